import { randomId } from "./ids.js";

/** @import { Backup } from "./backup.js" */
/** @import { Message, Reply, Request, Snapshot, Stamp } from "../types.js" */

/** @param {Message} message @returns {message is Snapshot & Stamp} */
export const isSnapshot = (message) => "entities" in message;

/** @param {Message} later @param {Message} earlier */
function replaces(later, earlier) {
  if (later.client !== earlier.client) return false;
  if (isSnapshot(later) && isSnapshot(earlier)) return later.sentence === earlier.sentence;
  if (later.type === "remark" && earlier.type === "remark")
    return later.sentence === earlier.sentence;
  return later.type === "mode" && earlier.type === "mode";
}

/** Numbers messages, sends them in order and keeps each until Python has it on disk. */
export class Outbox {
  client = randomId();
  /** Why Python could not store a message that is worth sending again. @type {string | null} */
  failure = null;
  /** @type {Set<Message>} */
  #sent = new Set();
  #seq = 0;
  #send;

  /** @param {(message: Message) => void} send @param {Backup} backup */
  constructor(send, backup) {
    this.#send = send;
    this.backup = backup;
    /** Oldest first, starting with what earlier views left. */
    this.pending = backup.read();
  }

  /** @param {Request} request */
  post(request) {
    const message = this.#stamp(request);
    this.pending.push(message);
    this.backup.write(message);
    this.flush();
  }

  /**
   * Sends a request that may be lost, unless it would overtake others.
   * @param {Request} request
   * @returns {number | null} Its number, if it went.
   */
  mention(request) {
    if (!this.pending.every((message) => this.#sent.has(message))) return null;
    const message = this.#stamp(request);
    return this.#try(message) ? message.seq : null;
  }

  /** Sends what is unsent. This view's messages wait for replayed ones, which they build on. */
  flush() {
    const replayed = this.pending.filter(({ client }) => client !== this.client);
    for (const message of replayed.length ? replayed : this.pending) {
      if (this.#sent.has(message)) continue;
      if (!this.#try(message)) return;
      this.#sent.add(message);
    }
  }

  retry() {
    this.failure = null;
    this.#sent.clear();
    this.flush();
  }

  /** @param {Reply} reply @returns {Message | undefined} The message that is no longer pending. */
  settle(reply) {
    const message = this.pending.find((m) => m.client === reply.client && m.seq === reply.seq);
    if (!message) return undefined;
    if (reply.type === "error" && reply.retry) {
      this.failure = reply.message;
      return undefined;
    }
    // A message that failed or got lost must not be retried over a later one that was stored.
    const earlier =
      reply.type === "ack" ? this.pending.slice(0, this.pending.indexOf(message)) : [];
    const outdated = earlier.filter((other) => replaces(message, other));
    const settled = [message, ...outdated];
    for (const gone of settled) {
      this.backup.erase(gone);
      this.#sent.delete(gone);
    }
    this.pending = this.pending.filter((other) => !settled.includes(other));
    if (!this.pending.length) this.failure = null;
    return message;
  }

  /** @param {number} sentence */
  snapshots(sentence) {
    return this.pending.filter(isSnapshot).filter((message) => message.sentence === sentence);
  }

  /**
   * Bases this view's waiting snapshots on the revision that a replayed message produced.
   * @param {number} sentence
   * @param {number} revision
   */
  rebase(sentence, revision) {
    for (const message of this.snapshots(sentence)) {
      if (message.client === this.client) message.revision = revision;
    }
    // All are written again to keep their order in the backup.
    for (const message of this.pending) this.backup.write(message);
  }

  /** @param {Request} request @returns {Message} */
  #stamp(request) {
    return { ...request, client: this.client, seq: ++this.#seq };
  }

  /** Sending throws once the kernel has restarted. @param {Message} message */
  #try(message) {
    try {
      this.#send(message);
      return true;
    } catch {
      return false;
    }
  }
}
