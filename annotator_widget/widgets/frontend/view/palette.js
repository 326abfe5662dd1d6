import { LABEL_KEYS } from "../input/commands.js";
import { isNewName, matching } from "../state/finder.js";
import { colorOf, GREY, tinted } from "./colors.js";
import { button, html, keycap, panel } from "./dom.js";

/** @import { App, Choice } from "../app.js" */
/** @import { Part } from "./dom.js" */

/** Up to this many labels are all shown. Of more, only those with a digit are, until asked. */
const FEW = 14;

/**
 * What the selection can take, and a box to find or add it.
 * @param {App} app
 * @param {(Node | null)[]} extras
 * @returns {Part}
 */
export function palette(app, ...extras) {
  const input = html("input", { type: "text", class: "aw-name", "aria-label": "Label name" });
  let [expanded, active] = [false, 0];

  /** @returns {(Choice & {key?: string, isNew?: boolean})[]} */
  const listed = () => {
    const { kind, list } = app.choices;
    const keyed = list.map((choice, index) => ({ ...choice, key: LABEL_KEYS[index] }));
    const name = app.finding ? input.value.trim() : "";
    if (!name) {
      const showsAll = app.finding || expanded || list.length <= FEW;
      return keyed.filter(({ key, on }) => showsAll || key || on);
    }
    const add = () =>
      kind === "attribute" ? app.editor?.setAttribute(name, true) : app.label(name);
    const adds =
      app.desk.allows.labels &&
      isNewName(
        list.map((known) => known.name),
        name,
      );
    return [
      ...matching(list, name),
      ...(adds ? [{ name, on: false, pick: add, isNew: true }] : []),
    ];
  };
  /** @param {Choice | undefined} choice */
  const pick = (choice) => {
    choice?.pick();
    app.finding = null;
  };
  const find = app.act(() => Object.assign(app, { finding: "label" }));
  const toggle = app.act(() => {
    expanded = !expanded;
  });

  const read = () => {
    const { kind, list } = app.choices;
    const chips = listed().map((choice) => {
      const color =
        kind === "attribute" || choice.isNew ? GREY : colorOf(app.desk.schema, choice.name, kind);
      return { ...choice, color };
    });
    const next = app.finding && (input.value.trim() || active) ? active : -1;
    return { chips, next, total: list.length, finding: app.finding, expanded };
  };
  const list = panel({ class: "aw-contents" }, read, ({ chips, next, total, finding }) => [
    ...chips.map(({ name, key, hint, on, isNew, color }, index) => {
      const state = { "aria-pressed": String(on), "aria-current": index === next && "true" };
      const press = app.act(() => pick(listed().find((choice) => choice.name === name)));
      const cap = index === next ? "⏎" : isNew ? "⇧⏎" : key;
      const text = html("bdi", {}, isNew ? `Add “${name}”` : name);
      return tinted(
        button(press, { class: "aw-chip", title: hint, ...state }, cap && keycap(cap), text),
        color,
      );
    }),
    !finding &&
      total > FEW &&
      button(
        toggle,
        { class: "aw-quiet aw-muted" },
        expanded ? "fewer" : `${total - chips.length} more`,
      ),
    !finding &&
      (app.desk.allows.labels || total > LABEL_KEYS.length) &&
      button(
        find,
        { class: "aw-quiet aw-muted" },
        keycap("L"),
        app.desk.allows.labels ? "+ label" : "find",
      ),
    ...(finding ? [] : extras),
  ]);
  const node = html("div", { class: "aw-palette", role: "group", "aria-label": "Labels" });
  node.append(input, list.node);

  input.addEventListener("input", () => {
    active = 0;
    list.update();
  });
  input.addEventListener("keydown", (event) => {
    const { key, shiftKey, isComposing } = event;
    const choices = listed();
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    // Before anything is typed, the digits on the attribute chips still pick them.
    const digit = app.finding === "attribute" && !input.value ? LABEL_KEYS.indexOf(key) : -1;
    if (isComposing) return;
    if (step) active = (active + step + choices.length) % (choices.length || 1);
    else if (digit >= 0) pick(choices[digit]);
    else if (key !== "Enter") return;
    else if (!input.value.trim() && !active) pick(undefined);
    else if (choices.length)
      pick((shiftKey && choices.find(({ isNew }) => isNew)) || choices[active]);
    event.preventDefault();
    event.stopPropagation();
    app.redraw();
  });

  let usual = true;
  const update = () => {
    const opening = app.finding && input.hidden;
    const { kind } = app.choices;
    // Relations and matches are usually fewer, and a shorter row would move the buttons below.
    const wasUsual = usual;
    usual = kind === "entity" && !app.finding;
    if (usual !== wasUsual) node.style.minHeight = usual ? "" : `${node.offsetHeight}px`;
    if (opening) [input.value, active] = ["", 0];
    input.hidden = !app.finding;
    const noun =
      kind === "attribute" ? "an attribute" : kind === "entity" ? "a label" : "a relation";
    input.placeholder = `Find ${app.desk.allows.labels ? "or add " : ""}${noun}`;
    list.update();
    if (opening) input.focus();
  };
  return { node, update };
}
