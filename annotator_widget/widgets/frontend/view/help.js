import { html, panel } from "./dom.js";

/** @import { App } from "../app.js" */

const HELP = [
  ["Drag, double-click", "Mark words"],
  ["Alt + drag", "Mark characters"],
  ["Shift + drag", "Mark from one entity to another"],
  ["Ctrl or ⌘ + drag", "Add a fragment to the selection"],
  ["Drag between entities", "Draw an arc"],
  ["1 … 9, 0", "Label or relabel"],
  ["L", "Find or add a label"],
  ["Del, Backspace", "Delete or reject"],
  ["R", "Reverse the arc"],
  ["N, Shift + N", "Next or previous annotation"],
  ["Tab, Shift + Tab", "Next or previous suggestion"],
  ["A, Shift + A", "Accept one or all"],
  ["Ctrl + Z, Ctrl + Shift + Z", "Undo, redo"],
  ["Enter", "Save and go on"],
  ["S", "Skip"],
  ["B", "Go back"],
  ["Ctrl + S", "Save the notebook"],
  ["Esc", "Deselect, then leave the widget"],
];

/** @param {App} app */
export function help(app) {
  /** @param {string[]} entry */
  const row = ([keys, effect]) => html("div", {}, html("strong", {}, keys), effect);
  return panel(
    {},
    () => app.helpOpen,
    (open) => [open && html("div", { class: "aw-help" }, ...HELP.map(row))],
  );
}
