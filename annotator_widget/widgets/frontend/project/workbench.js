import { App } from "../app.js";
import { Asker } from "../state/asker.js";
import { Follower } from "../state/follower.js";

/** @import { Command } from "../input/commands.js" */
/** @import { Queue } from "../state/queue.js" */
/** @import { Example, Questions, Status } from "../types.js" */

/** These can replace the sentence on screen, and an edit sent after one would be lost. */
const REWRITING = ["join", "split", "apply_everywhere", "rename", "merge", "delete", "undo"];

/** The editor at work on a project: it also has a batch, a model, and a kernel to ask. */
export class Workbench extends App {
  /** Whether messages have been pending for so long that the kernel is busy or gone. */
  stalled = false;
  /** Standing messages that the user has read. @type {Set<string>} */
  dismissed = new Set();
  /** Why the last command was refused. @type {string | null} */
  refusal = null;
  /** The unanswered request that editing must wait for. @type {{inTheWay: boolean} | null} */
  rewriting = null;
  /** The slider's place until Python has it. @type {number | null} */
  #least = null;
  /** @type {{key: string, value: Example | null}} */
  #example = { key: "", value: null };
  #follower;

  /** @param {Queue} queue @param {Status} status @param {Command<any>[]} commands */
  constructor(queue, status, commands) {
    super(queue, commands);
    this.queue = queue;
    this.status = status;
    this.asker = new Asker(queue.outbox);
    this.#follower = new Follower(queue, this.asker, () => this.redraw());
    queue.beforeStoring = () => this.#follower.check();
  }

  /** A done annotation that is like the selected suggestion. */
  get example() {
    return this.#example.value;
  }

  /** How sure a suggestion must be to show. */
  get least() {
    return this.#least ?? this.status.least;
  }

  redraw() {
    this.#follower.check();
    this.#findExample();
    super.redraw();
  }

  /**
   * Asks Python for what the user asked for. A refusal is shown, and `then` is not called.
   * @template {keyof Questions} Name
   * @param {Name} question
   * @param {Parameters<Questions[Name]>[0]} about
   * @param {(value: ReturnType<Questions[Name]>) => unknown} [then]
   */
  request(question, about, then) {
    const own = { inTheWay: false };
    if (REWRITING.includes(question)) this.rewriting = own;
    const release = () => {
      if (this.rewriting === own) this.rewriting = null;
    };
    this.#attempt(this.asker.ask(question, about).finally(release).then(then));
  }

  /** @param {number} least */
  setLeast(least) {
    this.#least = least;
    const forget = () => {
      if (this.#least === least) this.#least = null;
    };
    this.#attempt(this.#follower.setLeast(least).finally(forget));
  }

  /** @param {number | null} id Of a step; null is the last one. */
  undoStep(id) {
    this.queue.step = null;
    this.request("undo", { step: id }, (told) => Object.assign(this.queue, { notice: told }));
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    if (direction === "undo" && this.queue.step) this.undoStep(this.queue.step.id);
    else super.travel(direction);
  }

  /** @param {"undo" | "redo"} direction */
  canTravel(direction) {
    return (direction === "undo" && this.queue.step !== null) || super.canTravel(direction);
  }

  async rankLabels() {
    const { editor, queue } = this;
    const { selection } = editor ?? {};
    if (!queue.sheet || queue.mode === "off" || queue.sheet.item.apart || this.stalled) return [];
    const shown = { sentence: queue.sheet.item.id, ...queue.sheet.annotations };
    const ranking =
      selection?.kind === "link"
        ? this.asker.ask("relation_labels", {
            ...shown,
            ends: [selection.source, selection.target],
          })
        : this.asker.ask("entity_labels", { sentence: shown.sentence, spans: editor?.spans ?? [] });
    return ranking.catch(() => []);
  }

  /** @param {Promise<unknown>} work */
  async #attempt(work) {
    this.refusal = null;
    await work.catch((error) => Object.assign(this, { refusal: error.message }));
    this.redraw();
  }

  async #findExample() {
    const { sheet } = this.queue;
    const chosen = this.editor?.annotation;
    const key = sheet && chosen?.suggested ? `${sheet.item.id} ${chosen.id}` : "";
    if (key === this.#example.key) return;
    const example = { key, value: /** @type {Example | null} */ (null) };
    this.#example = example;
    if (!sheet || !chosen || !key || this.stalled) return;
    const about = { sentence: sheet.item.id, id: chosen.id, ...sheet.annotations };
    example.value = await this.asker.ask("example", about).catch(() => null);
    this.redraw();
  }
}
