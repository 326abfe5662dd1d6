// What the views share: the root, the line to Python, and the rows that say what is going on.

import { button, html, muted, panel } from "../view/dom.js";

/** @import { Child, Part } from "../view/dom.js" */
/** @import { Schema } from "../types.js" */

/** @typedef {{type: string} & Record<string, unknown>} Message */
/** @typedef {{activity: {note: string, share: number | null}[], notice: string | null, editing: boolean}} Status */
/**
 * @template View
 * @typedef {object} Model
 * @property {((name: "view") => View & {schema: Schema}) & ((name: "status") => Status)} get
 * @property {(message: Message) => void} send
 * @property {(events: string, listener: (message: any, buffers: DataView[]) => void) => void} on
 * @property {(events: string, listener: (message: any, buffers: DataView[]) => void) => void} off
 */

const UNREACHABLE = "The kernel cannot be reached. If it restarted, run the cell again.";
const PATIENCE_MILLISECONDS = 3000;

/** @template View */
export class Shell {
  /** Is given the messages that are not acknowledgements. @type {(message: any, buffers: DataView[]) => void} */
  onMessage = () => {};
  #model;
  #unreachable = false;
  #status;
  /** What to do when Python has dealt with a message. @type {Map<number, () => void>} */
  #waiting = new Map();
  /** By type, the message that waits for the one before it. @type {Map<string, Message | null>} */
  #held = new Map();

  /** @param {Model<View>} model @param {string} name */
  constructor(model, name) {
    this.#model = model;
    this.root = html("div", {
      class: `aw-root aw-view aw-${name}`,
      role: "region",
      "aria-label": name,
      tabindex: 0,
      "data-lm-suppress-shortcuts": "true",
    });
    this.#status = panel(
      {},
      () => ({ ...model.get("status"), ...(this.#unreachable && { notice: UNREACHABLE }) }),
      (status) => this.#statusRows(status),
    );
  }

  get view() {
    return this.#model.get("view");
  }

  /** @param {Message} message @param {() => void} [then] */
  send(message, then = () => {}) {
    const seq = Math.random();
    this.#waiting.set(seq, then);
    try {
      this.#model.send({ ...message, seq });
    } catch {
      this.#unreachable = true;
      this.#status.update();
    }
  }

  /** For input that comes faster than answers: what piles up is merged. @param {Message} message */
  sendLatest(message) {
    const { type } = message;
    if (this.#held.has(type)) {
      this.#held.set(type, { ...this.#held.get(type), ...message });
      return;
    }
    this.#held.set(type, null);
    let isOver = false;
    const release = () => {
      if (isOver) return;
      isOver = true;
      const next = this.#held.get(type);
      this.#held.delete(type);
      if (next) this.sendLatest(next);
    };
    window.setTimeout(release, PATIENCE_MILLISECONDS);
    this.send(message, release);
  }

  /** Sends a message that opens the editor, and takes the user there. @param {Message} message */
  edit(message) {
    this.send(message, () => this.#visitEditor(40));
  }

  /** @param {number[]} sentences @param {string} text */
  editButton(sentences, text = "Open") {
    const open = () => this.edit({ type: "annotate", sentences });
    return button(open, { class: "aw-link", title: "Open in the editor" }, text);
  }

  /** @param {HTMLElement} el @param {Child[]} children @param {Pick<Part, "update">[]} parts */
  mount(el, children, parts) {
    const update = () => {
      for (const part of [...parts, this.#status]) part.update();
    };
    /** @param {any} message @param {DataView[]} buffers */
    const receive = (message, buffers) => {
      if (message.type !== "ack") return this.onMessage(message, buffers);
      this.#waiting.get(message.seq)?.();
      this.#waiting.delete(message.seq);
    };
    this.root.append(...children.map((child) => child || ""), this.#status.node);
    this.root.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") /** @type {HTMLElement | null} */ (el.closest(".jp-Cell"))?.focus();
    });
    this.#model.on("change:view change:status", update);
    this.#model.on("msg:custom", receive);
    el.append(this.root);
    update();
    return () => {
      this.#model.off("change:view change:status", update);
      this.#model.off("msg:custom", receive);
    };
  }

  /** The editor is a widget of its own, which appears when its code has loaded. @param {number} tries */
  #visitEditor(tries) {
    const box = this.root.closest(".widget-vbox");
    const editor = box?.querySelector(".aw-root:not(.aw-view, [data-visited])");
    if (editor instanceof HTMLElement) {
      editor.dataset.visited = "";
      editor.scrollIntoView({ block: "nearest" });
      editor.focus({ preventScroll: true });
    } else if (tries) window.setTimeout(() => this.#visitEditor(tries - 1), 100);
  }

  /** @param {Status} status */
  #statusRows({ activity, notice, editing }) {
    const close = () => this.send({ type: "close_editor" });
    return [
      ...activity.map(({ note, share }) =>
        row("aw-activity", muted(note), html("progress", { value: share, "aria-label": note })),
      ),
      notice && html("div", { class: "aw-row aw-notice aw-warning", role: "alert" }, notice),
      editing &&
        row("", muted("The editor is below."), button(close, { class: "aw-link" }, "Close it")),
    ];
  }
}

/** @param {string} className @param {Child[]} children */
export const row = (className, ...children) =>
  html("div", { class: `aw-row ${className}` }, ...children);
