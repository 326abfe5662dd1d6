import { same, suggestionIds } from "./edits.js";
import { isSnapshot } from "./outbox.js";
import { withLabel } from "./schema.js";
import { Sheet } from "./sheet.js";

/** @import { Clock } from "./clock.js" */
/** @import { Outbox } from "./outbox.js" */
/** @import { Batch, Item, LabelKind, Mode, Offered, Remark, Reply, Schema, Snapshot, Step } from "../types.js" */

/**
 * The batch as the user sees it: what Python published, overlaid with the messages that it has
 * not acknowledged. The sentence on screen is a working copy that Python's updates leave alone.
 */
export class Queue {
  /** @type {Sheet<Item> | null} */
  sheet = null;
  /** @type {string | null} */
  notice = null;
  /** The last saved sentence with open copies. @type {{item: Item, count: number} | null} */
  identical = null;
  /** Whether the sheet is saved, and stays only until Python answers. */
  leaving = false;
  allows = { labels: true, fragments: true };
  /** The change to many sentences that was the last thing done. @type {Step | null} */
  step = null;
  /** For a question about an edit that should not wait until the edit is on disk. */
  beforeStoring = () => {};
  /** The batch's epoch when the sheet was copied. */
  #epoch = 0;
  #clock;

  /** @param {Batch} batch @param {Schema} schema @param {Outbox} outbox @param {Clock} clock */
  constructor(batch, schema, outbox, clock) {
    this.batch = batch;
    this.publishedSchema = schema;
    this.outbox = outbox;
    this.#clock = clock;
    outbox.flush();
    this.showPosition();
  }

  get schema() {
    const labels = this.outbox.pending.filter((message) => message.type === "label");
    return labels.reduce((all, { kind, name }) => withLabel(all, kind, name), this.publishedSchema);
  }

  get mode() {
    const change = this.outbox.pending.findLast((message) => message.type === "mode");
    return change?.mode ?? this.batch.mode;
  }

  /** The note and flag of the sentence on screen. @returns {Remark} */
  get remark() {
    const remarks = this.outbox.pending.filter((message) => message.type === "remark");
    const { note = "", flagged = false } =
      remarks.findLast(({ sentence }) => sentence === this.sheet?.item.id) ??
      this.batch.items[this.index] ??
      {};
    return { note, flagged };
  }

  /** The index among the batch's items of the sentence on screen; past the end with none. */
  get index() {
    const index = this.batch.items.findIndex(({ id }) => id === this.sheet?.item.id);
    return index < 0 ? this.batch.items.length : index;
  }

  /** How many suggestions a new model has for a sentence that came on screen with none. */
  get lateSuggestions() {
    const { sheet } = this;
    const item = this.batch.items[this.index];
    if (!sheet || !item || sheet.edited || sheet.status === "done" || this.mode === "off") return 0;
    return suggestionIds(sheet.annotations).length ? 0 : suggestionIds(item).length;
  }

  /** @param {Item} item */
  statusOf(item) {
    return (item.id === this.sheet?.item.id ? this.sheet : this.#copy(item)).status;
  }

  /** @param {Item | undefined} item */
  show(item) {
    this.leaving = false;
    this.sheet = item ? this.#copy(item) : null;
    this.#epoch = this.batch.epoch;
    this.#clock.watch(item?.id ?? null);
    this.#visit();
  }

  /** @param {number} id */
  showById(id) {
    const item = this.batch.items.find((other) => other.id === id);
    if (item && id !== this.sheet?.item.id) this.show(item);
  }

  back() {
    if (this.index > 0) this.show(this.batch.items[this.index - 1]);
  }

  /** Stores an edit of the sheet. */
  record() {
    this.step = null;
    this.beforeStoring();
    this.#post(this.sheet?.status === "done" ? "save" : "draft");
  }

  /** Python's answer brings the next sentence the labels just saved, so a prompt one is awaited. */
  save() {
    const keepsUp = this.outbox.pending.every(({ type }) => type === "draft");
    this.#post("save");
    if (this.sheet && keepsUp && this.mode !== "off") this.leaving = true;
    else this.#advance();
  }

  /** Ends the wait after a save. */
  moveOn() {
    if (this.leaving) this.#advance();
  }

  skip() {
    // Passing over a finished sentence must not unfinish it.
    if (this.sheet?.status !== "done") this.#post("skip");
    this.#advance();
  }

  /** @param {LabelKind | "attribute"} kind @param {string} name */
  addLabel(kind, name) {
    this.outbox.post({ type: "label", kind, name });
  }

  /** @param {Partial<Remark>} change */
  setRemark(change) {
    if (!this.sheet) return;
    this.outbox.post({ type: "remark", sentence: this.sheet.item.id, ...this.remark, ...change });
  }

  /** Other suggestions do not make an open sentence a draft. @param {Offered} offered */
  takeOffer(offered) {
    if (this.sheet?.status === "done" || !this.sheet?.takeOffer(offered, this.schema)) return;
    if (this.sheet.status === "draft") this.#post("draft");
    else this.#visit();
  }

  /** @param {Mode} mode */
  setMode(mode) {
    this.outbox.post({ type: "mode", mode });
    if (mode === "off") this.retakeSuggestions();
  }

  retakeSuggestions() {
    const item = this.batch.items[this.index];
    this.sheet?.retakeSuggestions(item ?? this.sheet.item, this.mode, this.schema);
    this.#visit();
  }

  finishIdentical() {
    if (!this.identical) return;
    this.outbox.post({ type: "finish_identical", sentence: this.identical.item.id });
    this.identical = null;
  }

  /** @param {Batch} batch */
  receiveBatch(batch) {
    const { sheet, batch: old } = this;
    const before = old.items[this.index];
    this.batch = batch;
    // A rewriting that passed this sentence by leaves its undo history alone.
    if (this.#epoch === old.epoch && same(before, batch.items[this.index]))
      this.#epoch = batch.epoch;
    // A new batch does not take away a sentence that the user has gone back to.
    const stays = sheet && !this.leaving && this.index < batch.items.length;
    if ((batch.route !== old.route || batch.number !== old.number) && !stays) {
      this.showPosition();
    } else if (!sheet) this.#advance();
    else if (!this.#catchUp() && batch.mode !== old.mode) this.retakeSuggestions();
  }

  /** @param {Reply} reply */
  receiveReply(reply) {
    const message = this.outbox.settle(reply);
    if (!message) return;
    this.notice = (reply.type === "ack" ? reply.notice : reply.message) ?? this.notice;
    if (isSnapshot(message)) this.#settleSnapshot(message.sentence, reply);
    // The user asked for the sentence on screen to be finished too, if it is one of the copies.
    const finished = this.batch.items[this.index]?.status === "done" && !this.sheet?.edited;
    if (message.type === "finish_identical" && finished) this.sheet = null;
    this.outbox.flush();
    if (!this.sheet) this.#advance();
    else if (message.type === "save" && this.leaving) this.moveOn();
    else this.#catchUp();
  }

  /** Reloads the sheet if it was changed from elsewhere and has no edit on its way. */
  #catchUp() {
    const { sheet, batch } = this;
    if (!sheet || this.leaving || this.outbox.snapshots(sheet.item.id).length) return false;
    const item = batch.items[this.index];
    const rewritten =
      item && item.revision !== sheet.revision && item.writer !== this.outbox.client;
    if (batch.epoch === this.#epoch && !rewritten) return false;
    if (item) this.show(item);
    else this.showPosition();
    return true;
  }

  /** @param {number} sentence @param {Reply} reply */
  #settleSnapshot(sentence, reply) {
    const item = this.batch.items.find(({ id }) => id === sentence);
    const sheet = this.sheet?.item.id === sentence ? this.sheet : null;
    if (!item) return;
    if (reply.type === "ack" && reply.identical > 0) {
      this.identical = { item, count: reply.identical };
    }
    if (reply.type === "error" || reply.reload) {
      if (sheet && !this.outbox.snapshots(sentence).length) this.show(item);
    } else if (reply.client !== this.outbox.client) {
      this.outbox.rebase(sentence, item.revision);
      if (sheet) sheet.revision = item.revision;
    }
  }

  /** @param {Item} item */
  #copy(item) {
    const sheet = new Sheet(item);
    for (const snapshot of this.outbox.snapshots(item.id)) sheet.apply(snapshot);
    if (this.mode === "off") sheet.retakeSuggestions(item, "off", this.schema);
    return sheet;
  }

  /** @param {Snapshot["type"]} type */
  #post(type) {
    if (!this.sheet) return;
    if (type !== "draft") this.notice = this.step = null;
    const { item, revision, annotations, offer } = this.sheet;
    const seconds = this.#clock.take(item.id);
    const snapshot = { type, sentence: item.id, revision, offer, mode: this.mode, seconds };
    this.outbox.post({ ...snapshot, ...annotations });
    this.sheet.apply({ ...snapshot, ...annotations });
  }

  #visit() {
    if (!this.sheet) return;
    this.outbox.mention({ type: "visit", sentence: this.sheet.item.id, offer: this.sheet.offer });
  }

  /** Python's position lags behind the pending messages, so the last of them knows better. */
  showPosition() {
    const { items, first, position } = this.batch;
    const last = this.outbox.pending.findLast(isSnapshot);
    const lastIndex = items.findIndex(({ id }) => id === last?.sentence);
    if (lastIndex < first) this.show(items.find(({ id }) => id === position));
    else if (last?.type === "draft") this.show(items[lastIndex]);
    else this.#advance(lastIndex);
  }

  #advance(from = this.index) {
    const { items, first } = this.batch;
    const after = Math.max(first, from + 1);
    const candidates = [...items.slice(after), ...items.slice(first, after)];
    this.show(candidates.find((item) => ["open", "draft"].includes(this.#copy(item).status)));
  }
}
