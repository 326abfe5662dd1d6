// The entry point of `aw.Editor`: one text, with no project. Python keeps the undo history.

import { App } from "./app.js";
import { EDITING } from "./input/commands.js";
import { randomId } from "./state/ids.js";
import { withLabel } from "./state/schema.js";
import { Sheet } from "./state/sheet.js";
import { body } from "./view/body.js";
import { action, controls, noticeRow } from "./view/buttons.js";
import { panel } from "./view/dom.js";
import { inspector } from "./view/inspector.js";
import { page, row } from "./view/page.js";
import { palette } from "./view/palette.js";

/** @import { Desk } from "./app.js" */
/** @import { Command } from "./input/commands.js" */
/** @import { Editor } from "./state/editor.js" */
/** @import { Annotations, LabelKind, Model, Schema, Sentence } from "./types.js" */
/**
 * @typedef {object} Traits
 * @property {Sentence & Annotations & {turn: number, writer: string | null, redo: boolean}} _page
 * @property {Schema} _schema
 * @property {Desk["allows"]} _allows
 * @property {string | null} selected_class
 */

/** @type {Command[]} */
const COMMANDS = [
  ...EDITING,
  { name: "undo too", keys: ["backspace"], run: (app) => app.travel("undo") },
];

/** @implements {Desk} */
class Slate {
  client = randomId();
  /** Whether the sheet has this view's last edit. */
  #isAhead = false;
  #model;

  /** @param {Model<Traits, object>} model */
  constructor(model) {
    this.#model = model;
    this.allows = model.get("_allows");
    this.schema = model.get("_schema");
    this.turn = model.get("_page").turn;
    this.sheet = this.#published();
  }

  /** This view's own edits come back too. They are news only if another page came in between. */
  takePage() {
    const { turn, writer } = this.#model.get("_page");
    if (writer !== this.client || !this.#isAhead)
      [this.turn, this.sheet] = [turn, this.#published()];
    this.#isAhead &&= writer === this.client;
  }

  /** `turn` lets Python drop what was meant for an earlier text. @param {string} type */
  send(type, fields = {}) {
    this.#model.send({ type, turn: this.turn, client: this.client, ...fields });
  }

  record() {
    this.#isAhead = true;
    this.send("edit", this.sheet.annotations);
  }

  /** @param {LabelKind} kind @param {string} name */
  addLabel(kind, name) {
    this.schema = withLabel(this.schema, kind, name);
    this.send("label", { kind, name });
  }

  save() {
    this.send("submit");
  }

  skip() {
    this.send("skip");
  }

  #published() {
    const unstored = { links: {}, offer: null, revision: 0 };
    return new Sheet({ ...this.#model.get("_page"), ...unstored, status: "open" });
  }
}

/** As in ipyannotations, a digit picks a class, and what is then marked takes it. */
class Tagger extends App {
  /** @type {string | null} */
  error = null;
  #model;

  /** @param {Model<Traits, object>} model */
  constructor(model) {
    const slate = new Slate(model);
    super(slate, COMMANDS);
    this.slate = slate;
    this.#model = model;
    this.chosen = model.get("selected_class");
  }

  get brush() {
    return this.editor?.ends ? null : this.chosen;
  }

  /** @param {string} name */
  label(name) {
    if (!this.editor?.ends && !this.editor?.id) {
      this.chosen = name;
      this.slate.send("choose", { name });
    }
    super.label(name);
  }

  async rankLabels() {
    return this.brush ? [this.brush] : [];
  }

  /** Left selected, it would be relabelled by the digit for the next one. @param {Editor} editor @param {string} label */
  takeGuess(editor, label) {
    editor.label(label);
    editor.select(null);
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    this.slate.send(direction);
  }

  /** With nothing left to undo, Python calls the user's `on_undo`. @param {"undo" | "redo"} direction */
  canTravel(direction) {
    return direction === "undo" || this.#model.get("_page").redo;
  }
}

/** @param {{model: Model<Traits, object>, el: HTMLElement}} context */
function render({ model, el }) {
  const app = new Tagger(model);
  const buttons = controls(app, { undo: "Undo", redo: "Redo", skip: "Skip", save: "Submit" });
  const dismiss = () => action(app, "Dismiss", () => Object.assign(app, { error: null }));
  const errors = panel(
    {},
    () => app.error,
    (text) => [text && noticeRow("error", text, dismiss())],
  );
  const root = page(
    app,
    [body(app), inspector(app), row("aw-choices", palette(app), buttons)],
    errors,
  );
  root.classList.add("aw-tagger");

  /** @type {[string, (message: {error: string}) => void][]} */
  const listeners = [
    ["change:_page", app.act(() => app.slate.takePage())],
    ["change:_schema", app.act(() => Object.assign(app.slate, { schema: model.get("_schema") }))],
    [
      "change:selected_class",
      app.act(() => Object.assign(app, { chosen: model.get("selected_class") })),
    ],
    ["msg:custom", app.act(({ error }) => Object.assign(app, { error }))],
  ];
  for (const [event, listener] of listeners) model.on(event, listener);
  el.append(root);
  app.redraw();
  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    root.remove();
  };
}

export default { render };
