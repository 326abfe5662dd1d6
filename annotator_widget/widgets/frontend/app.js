import { Editor } from "./state/editor.js";
import { allowedAttributes } from "./state/schema.js";
import { Stage } from "./view/stage.js";

/** @import { Command } from "./input/commands.js" */
/** @import { Host } from "./state/editor.js" */
/** @import { Sheet } from "./state/sheet.js" */
/** @import { Selection } from "./types.js" */

/**
 * @typedef {object} Keeper What holds the sentence on screen: a project's queue, or one text.
 * @property {Sheet | null} sheet
 * @property {() => void} save
 * @property {() => void} skip
 * @property {{labels: boolean, fragments: boolean}} allows New labels, and entities in fragments.
 * @typedef {Host & Keeper} Desk
 */
/**
 * @typedef {object} Drawer A panel that opens under the buttons.
 * @property {string} title
 * @property {HTMLElement} node
 * @property {() => void} [update]
 * @property {unknown} [sheet] The sheet that it is about, with which it goes.
 */
/** @typedef {{name: string, hint?: string | null, on: boolean, pick: () => void}} Choice */

/** A likeliest label that comes later than this is only offered: the user has moved on. */
const PROMPT_MILLISECONDS = 400;

/** The editor's state. Input changes it inside `act`, which then redraws. */
export class App {
  stage = new Stage({ editable: true });
  /** What the box for typing is open for. @type {"label" | "attribute" | null} */
  finding = null;
  /** @type {Drawer | null} */
  drawer = null;
  /** While the pointer is down, nothing may move under it. */
  pressing = false;
  draw = () => {};
  /** @type {Editor | null} */
  #editor = null;
  /** @type {{selection: Selection, label: string | null}} */
  #guess = { selection: null, label: null };

  /** @param {Desk} desk @param {Command<any>[]} commands */
  constructor(desk, commands) {
    this.desk = desk;
    this.commands = commands;
  }

  /** The editor of the sentence on screen. */
  get editor() {
    const { sheet } = this.desk;
    if (this.#editor?.sheet !== sheet) this.#editor = sheet && new Editor(sheet, this.desk);
    return this.#editor;
  }

  /** The label that Enter would give to what is marked. */
  get likely() {
    const { editor } = this;
    if (!editor?.unlabelled || editor.held) return null;
    const { names } = editor.choices;
    if (editor.ends && names.length === 1) return names[0];
    return this.#guess.selection === editor.selection ? this.#guess.label : null;
  }

  /** The label that new spans take, where there is such a thing. @returns {string | null} */
  get brush() {
    return null;
  }

  /** What digits and chips pick from now. @returns {{kind: "entity" | "relation" | "attribute", list: Choice[]}} */
  get choices() {
    const { editor } = this;
    const { schema } = this.desk;
    const entity = editor?.entity;
    if (this.finding === "attribute" && entity) {
      const list = allowedAttributes(schema, entity.label).flatMap(
        ({ name, values, description }) =>
          (values.length ? values : [/** @type {const} */ (true)]).map((value) => {
            const on = entity.attributes[name] === value;
            const pick = () => editor.setAttribute(name, on ? null : value);
            return {
              name: value === true ? name : `${name}: ${value}`,
              hint: description,
              on,
              pick,
            };
          }),
      );
      return { kind: "attribute", list };
    }
    const kind = editor?.choices.kind ?? "entity";
    const allowed = editor && new Set(editor.choices.names);
    const current = editor?.annotation?.label ?? this.likely ?? this.brush;
    const list = (kind === "entity" ? schema.entities : schema.relations)
      .filter(({ name }) => !allowed || allowed.has(name))
      .map(({ name, description: hint }) => {
        return { name, hint, on: name === current, pick: () => this.label(name) };
      });
    return { kind, list };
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

  redraw() {
    const { editor, drawer } = this;
    if (editor?.id && !editor.annotation) editor.select(null);
    if (drawer?.sheet && drawer.sheet !== editor?.sheet) this.drawer = null;
    if (this.finding === "attribute" && !editor?.entity) this.finding = null;
    if (editor?.selection?.kind === "link" && !editor.ends) editor.select(null);
    if (editor?.unlabelled && !editor.held && editor.selection !== this.#guess.selection) {
      this.#chooseLabel(editor);
    }
    this.draw();
  }

  /** Opens a drawer, or closes it if it is the one that is open. @param {Drawer} drawer */
  toggle(drawer) {
    this.drawer = this.drawer?.title === drawer.title ? null : drawer;
  }

  /** Enter finishes whatever is half done before it saves. */
  confirm() {
    const { editor, likely } = this;
    if (editor?.held) editor.release();
    else if (likely) this.label(likely);
    else this.save();
  }

  save() {
    const { editor } = this;
    if (editor && (editor.unlabelled || editor.held?.kind === "span")) {
      editor.notice = "What you marked has no label yet. Give it one, or press Esc to drop it.";
    } else this.desk.save();
  }

  /** @param {string} name */
  label(name) {
    this.finding = null;
    if (this.editor) this.editor.label(name);
    else if (!this.choices.list.some((known) => known.name === name)) {
      this.desk.addLabel("entity", name);
    }
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    this.editor?.travel(direction);
  }

  /** @param {"undo" | "redo"} direction */
  canTravel(direction) {
    return Boolean(this.desk.sheet?.[direction === "undo" ? "past" : "future"].length);
  }

  /** Labels for the unlabelled selection, likeliest first. @returns {Promise<string[]>} */
  async rankLabels() {
    return [];
  }

  /** Gives what was just drawn its likeliest label. @param {Editor} editor @param {string} label */
  takeGuess(editor, label) {
    editor.label(label);
    editor.guessed = editor.id;
  }

  /** @param {Editor} editor */
  async #chooseLabel(editor) {
    const [{ selection }, asked] = [editor, performance.now()];
    this.#guess = { selection, label: null };
    const drawn = selection && "drawn" in selection && selection.drawn;
    const { schema, allows } = this.desk;
    // With nothing to pick from, the user types a name, whose letters must not act as commands.
    const known = editor.choices.kind === "entity" ? schema.entities : schema.relations;
    if (drawn && allows.labels && !known.length) this.finding = "label";
    const ranked = await this.rankLabels();
    if (this.editor !== editor || editor.selection !== selection) return;
    const label = ranked.find((name) => editor.choices.names.includes(name));
    if (!label || editor.doubles) return;
    this.#guess.label = label;
    const prompt = performance.now() - asked < PROMPT_MILLISECONDS;
    if (drawn && prompt && !this.pressing && !this.finding) this.takeGuess(editor, label);
    this.redraw();
  }
}
