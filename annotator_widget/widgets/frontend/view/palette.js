import { colorOf, tinted } from "./colors.js";
import { button, dropdown, html, keycap, panel } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Mode } from "../types.js" */

export const LABEL_KEYS = [..."1234567890"];

/** @type {[Mode, string][]} */
const MODES = [
  ["keep", "keep on save"],
  ["confirm", "confirm each"],
  ["off", "off"],
];

/** The labels that the selection can take, and a box to find or add one. @param {App} app */
export function palette(app) {
  const input = html("input", { type: "text", class: "aw-name", "aria-label": "Label name" });
  const read = () => {
    const { kind, names } = app.choices;
    const current = (app.editor?.entity ?? app.editor?.relation)?.label;
    const typed = app.naming ? input.value.trim().toLowerCase() : "";
    const chips = names
      .map((name, index) => ({ name, key: LABEL_KEYS[index] }))
      .filter(({ name }) => name.toLowerCase().includes(typed));
    return { kind, chips, current, naming: app.naming, schema: app.queue.schema };
  };
  const startNaming = app.act(() => {
    app.naming = true;
  });
  const list = panel({ class: "aw-contents" }, read, ({ kind, chips, current, naming, schema }) => [
    ...chips.map(({ name, key }) => {
      const attributes = { class: "aw-chip", "aria-pressed": String(name === current) };
      const pick = app.act(() => app.label(name));
      const chip = button(pick, attributes, key && keycap(key), html("bdi", {}, name));
      return tinted(chip, kind === "entity" ? colorOf(schema, name) : "gray");
    }),
    !naming && button(startNaming, { class: "aw-quiet aw-muted" }, "+ label"),
  ]);
  const node = html("div", { class: "aw-palette", role: "group", "aria-label": "Labels" });
  node.append(list.node, input);

  input.addEventListener("input", list.update);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    const typed = input.value.trim();
    // A slip of the Shift key must not make a second label.
    const alike = app.choices.names.filter((known) => known.toLowerCase() === typed.toLowerCase());
    const name = alike.length === 1 ? alike[0] : typed;
    app.naming = false;
    if (event.key === "Enter" && name) app.label(name);
    app.redraw();
  });

  const update = () => {
    const opening = app.naming && input.hidden;
    const { kind } = app.choices;
    // Relations are usually fewer, and a shorter row would move the buttons below.
    node.style.minHeight = kind === "relation" || app.naming ? `${node.offsetHeight}px` : "";
    if (opening) input.value = "";
    input.hidden = !app.naming;
    input.placeholder = app.editor?.id ? "Relabel as… ⏎" : `New ${kind} label ⏎`;
    list.update();
    if (opening) input.focus();
  };
  return { node, update };
}

/** @param {App} app */
export function modeControl(app) {
  const choose = app.act((/** @type {string} */ to) => app.queue.setMode(/** @type {Mode} */ (to)));
  return panel(
    { class: "aw-group aw-muted" },
    () => app.queue.mode,
    (mode) => [html("label", {}, "Suggestions", dropdown(MODES, mode, choose))],
  );
}
