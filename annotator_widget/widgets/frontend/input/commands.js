// What editing can do. Keys, buttons and the help all come from these entries.

import { suggestionIds } from "../state/edits.js";
import { helpDrawer } from "../view/help.js";
import { noteDrawer } from "../view/note.js";
import { moveByLine, moveSideways } from "./moving.js";

/** @import { App } from "../app.js" */
/** @import { Direction } from "../state/cursor.js" */

/**
 * @template {App} [On=App]
 * @typedef {object} Command
 * @property {string} name
 * @property {string[]} keys As `chordOf` names them. The first is shown on buttons.
 * @property {(app: On) => unknown} [when] Whether it applies now; by default, to any sentence.
 * @property {(app: On, chord: string) => unknown} run
 * @property {boolean} [repeats] Whether a held key repeats it.
 * @property {[group: string, does: string, keys: string, mouse?: string]} [help]
 */

export const LABEL_KEYS = [..."1234567890"];

/** @param {string[]} keys @param {string[]} modifiers */
const withAny = (keys, ...modifiers) =>
  ["", ...modifiers].flatMap((held) => keys.map((key) => held + key));

/** @param {string} chord @returns {Direction} */
const directionOf = (chord) => (/shift|[[,]/.test(chord) ? -1 : 1);

/** @param {App} app */
const anySuggested = ({ editor }) => editor && suggestionIds(editor.sheet.annotations).length;

/** @type {Command[]} */
export const EDITING = [
  {
    name: "word",
    keys: withAny(["arrowleft", "arrowright"]),
    run: moveSideways,
    repeats: true,
    help: ["Mark", "Go to a word, and select its entity", "← →", "Click"],
  },
  {
    name: "line",
    keys: withAny(["arrowup", "arrowdown", "home", "end"], "shift+"),
    run: moveByLine,
    repeats: true,
    help: ["Mark", "Go by line, or to either end", "↑ ↓ Home End"],
  },
  {
    name: "extend",
    keys: ["shift+arrowleft", "shift+arrowright"],
    run: moveSideways,
    repeats: true,
    help: [
      "Mark",
      "Mark words",
      "Shift+← Shift+→",
      "Drag; with Shift from one entity into another",
    ],
  },
  {
    name: "character",
    keys: withAny(["arrowleft", "arrowright"], "shift+").map((key) => `alt+${key}`),
    run: moveSideways,
    repeats: true,
    help: ["Mark", "Go or mark by character", "Alt", "Alt + drag"],
  },
  {
    name: "cycle",
    keys: [" "],
    run: ({ editor }) => editor?.cycle(),
    help: ["Mark", "Select a longer entity here, or the bare word", "Space", "Double-click"],
  },
  {
    name: "step",
    keys: ["n", "shift+n"],
    run: ({ editor }, chord) => editor?.step(directionOf(chord)),
    repeats: true,
    help: [
      "Mark",
      "Select the next or previous entity or arc",
      "N Shift+N",
      "Click it or its label",
    ],
  },
  {
    name: "pick",
    keys: LABEL_KEYS,
    when: () => true,
    run: (app, digit) => app.choices.list[LABEL_KEYS.indexOf(digit)]?.pick(),
    help: ["Edit", "Label or relabel", "1 … 9 0", "Click a chip"],
  },
  {
    name: "find",
    keys: ["l"],
    when: () => true,
    run: (app) => Object.assign(app, { finding: "label" }),
    help: ["Edit", "Find or add a label by typing", "L"],
  },
  {
    name: "reverse",
    keys: ["r"],
    when: ({ editor }) => editor?.canReverse,
    run: ({ editor }) => editor?.reverse(),
  },
  {
    name: "link",
    keys: ["r"],
    when: ({ editor }) => editor?.entity && editor.sheet.annotations.entities.length > 1,
    run: ({ editor }) => editor?.startLink(),
    help: ["Edit", "Link, aiming with ← →; reverse an arc", "R", "Drag between entities"],
  },
  {
    name: "start",
    keys: withAny(["[", "]"], "alt+"),
    run: ({ editor }, chord) => editor?.moveEdge(0, directionOf(chord), chord.includes("alt")),
    repeats: true,
    help: ["Edit", "Move the start", "[ ]", "Drag its handle"],
  },
  {
    name: "end",
    keys: withAny([",", "."], "alt+"),
    run: ({ editor }, chord) => editor?.moveEdge(1, directionOf(chord), chord.includes("alt")),
    repeats: true,
    help: ["Edit", "Move the end", ", .", "Drag its handle"],
  },
  {
    name: "fragment",
    keys: ["f"],
    when: ({ editor, desk }) => desk.allows.fragments && (editor?.spans || editor?.held),
    run: ({ editor }) => (editor?.held ? editor.release() : editor?.hold()),
    help: ["Edit", "Add a fragment: F, mark it, F", "F", "Ctrl + drag"],
  },
  {
    name: "drop fragment",
    keys: ["shift+f"],
    when: ({ editor }) => (editor?.spans?.length ?? 0) > 1,
    run: ({ editor }) => editor?.dropFragment(),
    help: ["Edit", "Drop the fragment at the cursor", "Shift+F"],
  },
  {
    name: "attribute",
    keys: ["t"],
    when: ({ editor }) => editor?.entity,
    run: (app) => Object.assign(app, { finding: "attribute" }),
    help: ["Edit", "Set or clear an attribute", "T", "The bar under the sentence"],
  },
  {
    name: "note",
    keys: ["c"],
    when: ({ editor }) => editor?.annotation,
    run(app) {
      const { editor } = app;
      const { id, note = "" } = editor?.annotation ?? {};
      if (id)
        app.drawer = noteDrawer(app, "Note on the selection", note, (to) =>
          editor?.setNote(id, to),
        );
    },
    help: ["Edit", "Write a note", "C"],
  },
  {
    name: "delete",
    keys: ["delete", "backspace"],
    when: ({ editor }) => editor?.selection,
    run: ({ editor }) => editor?.remove(),
    help: ["Edit", "Delete, or reject a suggestion", "Del", "Click a suggestion's ×"],
  },
  {
    name: "undo",
    keys: ["ctrl+z"],
    when: (app) => app.canTravel("undo"),
    run: (app) => app.travel("undo"),
    repeats: true,
    help: ["Edit", "Undo, redo", "Ctrl+Z Ctrl+Y"],
  },
  {
    name: "redo",
    keys: ["ctrl+y", "ctrl+shift+z"],
    when: (app) => app.canTravel("redo"),
    run: (app) => app.travel("redo"),
    repeats: true,
  },
  {
    name: "save",
    keys: ["enter"],
    run: (app, chord) => (chord ? app.confirm() : app.save()),
    help: ["Go on", "Take the chosen label, or else save", "Enter"],
  },
  {
    name: "skip",
    keys: ["s"],
    run: ({ desk }) => desk.skip(),
    help: ["Go on", "Skip", "S"],
  },
  {
    name: "cancel",
    keys: ["escape"],
    when: (app) => app.finding || app.drawer || app.editor?.selection || app.editor?.held,
    run(app) {
      if (app.finding) app.finding = null;
      else if (app.drawer) app.drawer = null;
      else app.editor?.select(null);
    },
    help: ["Go on", "Close or deselect; then leave the widget", "Esc"],
  },
  {
    name: "help",
    keys: ["?"],
    when: () => true,
    run: (app) => app.toggle(helpDrawer(app)),
    help: ["Go on", "Show the keys", "?"],
  },
];

/** @type {Command[]} */
export const DECIDING = [
  {
    name: "next",
    keys: ["tab"],
    when: anySuggested,
    run: ({ editor }) => editor?.step(1, { suggested: true }),
    help: ["Suggestions", "Go to the next or previous one", "Tab Shift+Tab"],
  },
  {
    name: "accept",
    keys: ["a"],
    when: ({ editor }) => editor?.annotation?.suggested,
    run: ({ editor }) => editor?.accept(),
    help: ["Suggestions", "Accept one, or all", "A Shift+A"],
  },
  {
    name: "accept all",
    keys: ["shift+a"],
    when: anySuggested,
    run: ({ editor }) => editor?.acceptAll(),
  },
];

/** @param {App} app @param {(command: Command) => boolean} fits */
export const available = (app, fits) =>
  app.commands.find((command) => fits(command) && (command.when ? command.when(app) : app.editor));
