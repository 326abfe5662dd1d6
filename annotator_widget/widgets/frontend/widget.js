// The entry point: connects anywidget's model to the state, the page and the input.

import { App } from "./app.js";
import { listenToKeys } from "./input/keys.js";
import { listenToPointer } from "./input/pointer.js";
import { Backup } from "./state/backup.js";
import { Clock } from "./state/clock.js";
import { Outbox } from "./state/outbox.js";
import { Queue } from "./state/queue.js";
import { page } from "./view/page.js";

/** @import { Batch, Message, Reply, Schema, Status } from "./types.js" */
/** @typedef {{project: string, schema: Schema, batch: Batch, status: Status}} Traits */
/**
 * @typedef {object} Model
 * @property {<Name extends keyof Traits>(name: Name) => Traits[Name]} get
 * @property {(message: Message) => void} send
 * @property {(event: string, listener: (reply: Reply) => void) => void} on
 * @property {(event: string, listener: (reply: Reply) => void) => void} off
 */

const STALL_MILLISECONDS = 4000;
const LEAVING_MILLISECONDS = 200;

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  const clock = new Clock();
  const backup = new Backup(model.get("project"), () => localStorage);
  const outbox = new Outbox((message) => model.send(message), backup);
  const queue = new Queue(model.get("batch"), model.get("schema"), outbox, clock);
  const app = new App(queue, model.get("status"));
  const { root, stage, update } = page(app);

  /** @type {Message | undefined} */
  let oldest;
  let stallTimer = 0;
  const stall = app.act(() => {
    app.stalled = true;
    // Interrupting the kernel can swallow the message that it was handling.
    if (!outbox.failure) outbox.retry();
  });
  let leavingTimer = 0;
  const moveOn = app.act(() => queue.moveOn());
  app.redraw = () => {
    if (!queue.leaving) {
      window.clearTimeout(leavingTimer);
      leavingTimer = 0;
    } else leavingTimer ||= window.setTimeout(moveOn, LEAVING_MILLISECONDS);
    if (outbox.pending[0] !== oldest) {
      oldest = outbox.pending[0];
      app.stalled = false;
      window.clearTimeout(stallTimer);
      if (oldest) stallTimer = window.setTimeout(stall, STALL_MILLISECONDS);
    }
    update();
  };

  /** @type {[string, (reply: Reply) => void][]} */
  const listeners = [
    ["change:batch", app.act(() => queue.receiveBatch(model.get("batch")))],
    [
      "change:schema",
      app.act(() => Object.assign(queue, { publishedSchema: model.get("schema") })),
    ],
    ["change:status", app.act(() => Object.assign(app, { status: model.get("status") }))],
    ["msg:custom", app.act((reply) => queue.receiveReply(reply))],
  ];
  for (const [event, listener] of listeners) model.on(event, listener);

  // Input that outruns the kernel's answer to a save is meant for the next sentence.
  for (const type of ["keydown", "pointerdown"]) {
    const hurry = (/** @type {Event & {repeat?: boolean}} */ { repeat }) => {
      if (queue.leaving && !repeat) moveOn();
    };
    root.addEventListener(type, hurry, { capture: true });
  }
  listenToKeys(app, root);
  listenToPointer(app, stage, root);
  for (const type of ["keydown", "pointerdown", "pointermove"]) {
    root.addEventListener(type, () => clock.tick(), { capture: true });
  }
  const noteVisibility = () => clock.setVisible(!document.hidden);
  document.addEventListener("visibilitychange", noteVisibility);
  noteVisibility();

  // The ruler has no height, so drawing does not set the observer off again.
  const ruler = root.appendChild(document.createElement("div"));
  const resizing = new ResizeObserver(() => requestAnimationFrame(app.redraw));
  resizing.observe(ruler);
  el.append(root);
  app.redraw();

  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    document.removeEventListener("visibilitychange", noteVisibility);
    resizing.disconnect();
    window.clearTimeout(stallTimer);
    window.clearTimeout(leavingTimer);
    root.remove();
  };
}

export default { render };
