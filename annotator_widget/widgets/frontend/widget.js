// The entry point of `project.annotate()`: connects anywidget's model to the state and the page.

import { advice, suggestionControls } from "./project/advice.js";
import { around } from "./project/around.js";
import { blockWhileRewriting } from "./project/blocking.js";
import { COMMANDS } from "./project/commands.js";
import { progress, standing } from "./project/header.js";
import { notices, serving } from "./project/notices.js";
import { why } from "./project/reason.js";
import { Workbench } from "./project/workbench.js";
import { Backup } from "./state/backup.js";
import { Clock } from "./state/clock.js";
import { Outbox } from "./state/outbox.js";
import { Queue } from "./state/queue.js";
import { body } from "./view/body.js";
import { controls, hint } from "./view/buttons.js";
import { inspector } from "./view/inspector.js";
import { page, row } from "./view/page.js";
import { palette } from "./view/palette.js";

/** @import { Answer, Batch, Message, Model, Reply, Schema, Status } from "./types.js" */
/** @typedef {{project: string, schema: Schema, batch: Batch, status: Status}} Traits */

const STALL_MILLISECONDS = 4000;
const LEAVING_MILLISECONDS = 200;
const BUTTONS = { back: "Back", undo: "Undo", redo: "Redo", skip: "Skip", save: "Save and next" };

/** @param {Workbench} app */
function build(app) {
  const manage = hint(app, "labels", "manage");
  manage?.classList.add("aw-muted");
  const parts = [
    row("aw-header", progress(app), standing(app)),
    body(app, around(app)),
    inspector(app, advice(app)),
    row("aw-choices", palette(app, manage), suggestionControls(app)),
    row("aw-footer", why(app), controls(app, BUTTONS)),
    serving(app),
  ];
  return page(app, parts, notices(app));
}

/** @param {{model: Model<Traits, Message>, el: HTMLElement}} context */
function render({ model, el }) {
  const clock = new Clock();
  const backup = new Backup(model.get("project"), () => localStorage);
  const outbox = new Outbox((message) => model.send(message), backup);
  const queue = new Queue(model.get("batch"), model.get("schema"), outbox, clock);
  const app = new Workbench(queue, model.get("status"), COMMANDS);
  const root = build(app);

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
  const { draw } = app;
  app.draw = () => {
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
    draw();
  };

  // Traits that change together are taken in together, before anything is drawn.
  const takeTraits = app.act(() => {
    queue.publishedSchema = model.get("schema");
    app.status = model.get("status");
    if (queue.batch !== model.get("batch")) queue.receiveBatch(model.get("batch"));
  });
  /** @param {Reply | Answer} reply */
  const takeReply = (reply) => {
    if (reply.type === "answer") return app.asker.receive(reply);
    queue.receiveReply(reply);
    app.redraw();
  };
  const changes = "change:schema change:status change:batch";
  model.on(changes, takeTraits);
  model.on("msg:custom", takeReply);

  blockWhileRewriting(app, root);
  // Input that outruns the kernel's answer to a save is meant for the next sentence.
  for (const type of ["keydown", "pointerdown"]) {
    const hurry = (/** @type {Event & {repeat?: boolean}} */ { repeat }) => {
      if (queue.leaving && !repeat) moveOn();
    };
    root.addEventListener(type, hurry, { capture: true });
  }
  for (const type of ["keydown", "pointerdown", "pointermove"]) {
    root.addEventListener(type, () => clock.tick(), { capture: true });
  }
  const noteVisibility = () => clock.setVisible(!document.hidden);
  document.addEventListener("visibilitychange", noteVisibility);
  noteVisibility();

  el.append(root);
  app.redraw();

  return () => {
    model.off(changes, takeTraits);
    model.off("msg:custom", takeReply);
    document.removeEventListener("visibilitychange", noteVisibility);
    window.clearTimeout(stallTimer);
    window.clearTimeout(leavingTimer);
    app.draw = () => {};
    root.remove();
  };
}

export default { render };
