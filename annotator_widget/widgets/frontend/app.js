import { Editor } from "./state/editor.js";

/** @import { Queue } from "./state/queue.js" */
/** @import { Status } from "./types.js" */

/** Everything that the page shows. Input changes it inside `act`, which then redraws. */
export class App {
  helpOpen = false;
  /** Whether the box for typing a label is open. */
  naming = false;
  /** Whether messages have been pending for so long that the kernel is busy or gone. */
  stalled = false;
  /** @type {string | null} */
  dismissedError = null;
  redraw = () => {};
  /** @type {Editor | null} */
  #editor = null;

  /** @param {Queue} queue @param {Status} status */
  constructor(queue, status) {
    this.queue = queue;
    this.status = status;
  }

  /** The editor of the sentence on screen. */
  get editor() {
    const { sheet } = this.queue;
    if (this.#editor?.sheet !== sheet) this.#editor = sheet && new Editor(sheet, this.queue);
    return this.#editor;
  }

  /**
   * Wraps a change so that the page follows it.
   * @template {unknown[]} Arguments
   * @param {(...values: Arguments) => unknown} change
   * @returns {(...values: Arguments) => void}
   */
  act(change) {
    return (...values) => {
      change(...values);
      this.redraw();
    };
  }

  /** The labels that digits and chips give now. */
  get choices() {
    const names = this.queue.schema.entities.map(({ name }) => name);
    return this.editor?.choices ?? { kind: /** @type {const} */ ("entity"), names };
  }

  save() {
    const { editor } = this;
    if (editor?.selection && !editor.id) {
      editor.notice = "What you marked has no label yet. Give it one, or press Esc to drop it.";
    } else this.queue.save();
  }

  /** @param {string} name */
  label(name) {
    this.naming = false;
    if (this.editor) this.editor.label(name);
    else if (!this.choices.names.includes(name)) this.queue.addLabel("entity", name);
  }
}
