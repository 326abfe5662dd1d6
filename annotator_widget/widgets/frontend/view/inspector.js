// The bar under the sentence: what is selected, and what can be done with it.

import { suggestionIds } from "../state/edits.js";
import { allowedAttributes, isSymmetric } from "../state/schema.js";
import { percent, plural, quote } from "../text.js";
import { button, dropdown, html, keycap, muted, panel } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Editor } from "../state/editor.js" */
/** @import { Entity, Span } from "../types.js" */
/** @import { Child } from "./dom.js" */

/** @param {App} app */
export function inspector(app) {
  const { queue } = app;
  const read = () => [
    [queue.sheet?.item.id, queue.sheet?.status, queue.sheet?.annotations, app.editor?.selection],
    [queue.schema, queue.mode, queue.lateSuggestions],
  ];
  return panel({ class: "aw-row aw-inspector" }, read, () => {
    const { editor } = app;
    if (!editor) return [];
    const summary = html("div", { class: "aw-summary" }, ...describe(app, editor));
    summary.title = summary.textContent ?? "";
    return [summary, html("div", { class: "aw-group" }, ...actions(app, editor))];
  });
}

/** @param {App} app @param {Editor} editor @returns {Child[]} */
function describe({ queue }, editor) {
  const { selection, entity, relation, ends, sheet } = editor;
  /** @param {{spans: Span[]}} marked */
  const named = ({ spans }) => html("bdi", {}, quote(sheet.item.text, spans));
  const { suggested, confidence = null } = entity ?? relation ?? {};
  const sureness = confidence === null ? "" : `, ${percent(confidence)} sure`;
  const origin = suggested && muted(`suggested${sureness}`);
  const choices = editor.choices.names.length;

  if (entity)
    return [html("strong", {}, named(entity), " · ", html("bdi", {}, entity.label)), origin];
  if (ends) {
    const arrow = relation && isSymmetric(queue.schema, relation.label) ? " ↔ " : " → ";
    const label = html("bdi", {}, relation?.label ?? "?");
    const none = `no relation from ${ends.source.label} to ${ends.target.label} yet: add one below`;
    const path = html("strong", {}, named(ends.source), arrow, label, arrow, named(ends.target));
    return [path, relation ? origin : muted(choices ? "pick a relation" : none)];
  }
  if (selection?.kind === "span") {
    const hint = choices ? "pick a label" : "add a first label below";
    return [html("strong", {}, named(selection)), muted(hint)];
  }
  const count = suggestionIds(sheet.annotations).length;
  if (count) {
    const fate = queue.mode === "keep" ? "saving keeps them" : "saving drops those not accepted";
    return [html("strong", {}, plural(count, "suggestion")), muted(fate)];
  }
  if (sheet.status === "done") return [muted("This sentence is done. An edit reopens it.")];
  return [muted("Drag over words to mark them. Drag from one entity to another to relate them.")];
}

/** @param {App} app @param {Editor} editor @returns {Child[]} */
function actions(app, editor) {
  /** @param {string} key @param {string} name @param {() => void} change */
  const action = (key, name, change) =>
    button(app.act(change), { class: "aw-quiet" }, keycap(key), name);
  const { entity, relation, selection } = editor;
  const chosen = entity ?? relation;
  const late = app.queue.lateSuggestions;
  const anySuggested = suggestionIds(editor.sheet.annotations).length > 0;
  const showLate = app.act(() => app.queue.retakeSuggestions());
  /** @param {Span[]} spans */
  const markWhole = (spans) => editor.mark([Math.min(...spans.flat()), Math.max(...spans.flat())]);
  const { ends } = editor;
  return [
    late > 0 && button(showLate, { class: "aw-offer" }, `Show ${plural(late, "suggestion")}`),
    ...(entity ? attributeControls(app, editor, entity) : []),
    editor.canReverse && action("R", "reverse", () => editor.reverse()),
    ends &&
      !relation &&
      button(
        app.act(() => markWhole([...ends.source.spans, ...ends.target.spans])),
        { class: "aw-quiet" },
        "mark as a span instead",
      ),
    chosen?.suggested && action("A", "accept", () => editor.accept()),
    chosen && action("Del", chosen.suggested ? "reject" : "delete", () => editor.remove()),
    selection && !("id" in selection) && action("Esc", "cancel", () => editor.select(null)),
    anySuggested && !selection && action("⇧A", "accept all", () => editor.acceptAll()),
    anySuggested && action("Tab", "next", () => editor.step(1, { suggested: true })),
  ];
}

/** @param {App} app @param {Editor} editor @param {Entity} entity */
function attributeControls(app, editor, entity) {
  const current = new Map(Object.entries(entity.attributes));
  return allowedAttributes(app.queue.schema, entity.label).map(({ name, values }) => {
    const set = app.act((/** @type {true | string | null} */ to) => editor.setAttribute(name, to));
    if (values.length) {
      /** @type {[string, string][]} */
      const options = ["", ...values].map((value) => [value, value || "none"]);
      const menu = dropdown(options, String(current.get(name) ?? ""), (to) => set(to || null));
      return html("label", {}, name, menu);
    }
    const box = html("input", { type: "checkbox", checked: current.has(name) });
    box.addEventListener("change", () => set(box.checked || null));
    return html("label", {}, box, name);
  });
}
