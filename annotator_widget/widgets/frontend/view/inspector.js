// The bar under the sentence: what is selected, and what can be done with it.

import { allowedAttributes, isSymmetric } from "../state/schema.js";
import { quote } from "../text.js";
import { hint } from "./buttons.js";
import { button, dropdown, html, muted, panel } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Editor } from "../state/editor.js" */
/** @import { Entity, Span } from "../types.js" */
/** @import { Child, Part } from "./dom.js" */

/**
 * @typedef {object} Extras What a project adds to the bar.
 * @property {() => unknown} [state] Whatever else the two below depend on.
 * @property {(editor: Editor) => Child[] | null} [remarks] On the selection, or on the sentence.
 * @property {(editor: Editor) => Child[]} [actions]
 */

const IDLE =
  "Drag over words to mark them, or use the arrow keys. Drag between entities to link them.";
/** More attributes than this would crowd the bar, so they are left to the palette. */
const FEW_ATTRIBUTES = 3;

/** @param {App} app @param {Extras} [extras] @returns {Part} */
export function inspector(app, extras = {}) {
  const read = () => {
    const { editor, desk, likely } = app;
    if (!editor) return null;
    const { selection, held, annotation, ends, guessed, sheet, canReverse } = editor;
    const others = [sheet.item.text, sheet.annotations.entities.length > 1, desk.schema.attributes];
    const marked = [selection, held, annotation, ends, guessed, likely, canReverse];
    return [marked, others, editor.choices.names.length, extras.state?.()];
  };
  const part = panel({ class: "aw-row aw-inspector" }, read, () => {
    const { editor } = app;
    if (!editor) return [];
    const remarks =
      extras.remarks?.(editor) ?? (editor.selection || editor.held ? [] : [muted(IDLE)]);
    const note = editor.annotation?.note;
    const summary = html(
      "div",
      { class: "aw-summary" },
      ...describe(app, editor),
      note && muted(`✎ ${note} `),
      ...remarks,
    );
    summary.title = summary.textContent ?? "";
    const buttons = [...(extras.actions?.(editor) ?? []), ...actions(app, editor)];
    return [summary, html("div", { class: "aw-group" }, ...buttons)];
  });
  part.node.ariaLive = "polite";
  return part;
}

/** @param {App} app @param {Editor} editor @returns {Child[]} */
function describe({ desk, likely }, editor) {
  const { selection, entity, relation, ends, sheet, held } = editor;
  /** @param {{spans: Span[]}} marked */
  const named = ({ spans }) => html("bdi", {}, quote(sheet.item.text, spans));
  const any = editor.choices.names.length > 0;
  const guessed =
    editor.guessed && editor.guessed === editor.id && muted("likeliest label; a digit changes it ");
  const taking = likely && `Enter takes ${likely}, or pick another`;

  if (held) return [html("strong", {}, "Another fragment"), muted("mark its words")];
  if (entity) {
    return [html("strong", {}, named(entity), " · ", html("bdi", {}, entity.label)), guessed];
  }
  if (ends) {
    const arrow = relation && isSymmetric(desk.schema, relation.label) ? " ↔ " : " → ";
    const label = html("bdi", {}, relation?.label ?? likely ?? "?");
    const none = `no relation from ${ends.source.label} to ${ends.target.label} yet`;
    const aiming = selection?.kind === "link" && !selection.drawn && " · ← → or a click aims";
    const path = html("strong", {}, named(ends.source), arrow, label, arrow, named(ends.target));
    return [path, relation ? guessed : muted(taking ?? (any ? "pick a relation" : none), aiming)];
  }
  if (selection?.kind !== "span") return [];
  const advice = taking ?? (any ? "pick a label" : "add a first label below");
  return [html("strong", {}, named(selection)), muted(advice)];
}

/** @param {App} app @param {Editor} editor @returns {Child[]} */
function actions(app, editor) {
  const { entity, relation, annotation, ends, held } = editor;
  if (held) return [hint(app, "fragment", "done"), hint(app, "cancel")];
  if (annotation?.suggested) {
    return [
      ...(entity ? attributeControls(app, editor, entity) : [hint(app, "reverse")]),
      hint(app, "accept"),
      hint(app, "delete", "reject"),
      hint(app, "next"),
    ];
  }
  const whole = ends && [...ends.source.spans, ...ends.target.spans].flat();
  const markWhole = app.act(() => whole && editor.mark([Math.min(...whole), Math.max(...whole)]));
  return [
    ...(entity ? attributeControls(app, editor, entity) : []),
    ends && !relation && button(markWhole, { class: "aw-quiet" }, "mark as a span instead"),
    ...["link", "reverse", "fragment", "drop fragment", "note"].map((name) => hint(app, name)),
    annotation ? hint(app, "delete") : editor.unlabelled && hint(app, "cancel"),
  ];
}

/** @param {App} app @param {Editor} editor @param {Entity} entity */
function attributeControls(app, editor, entity) {
  const current = new Map(Object.entries(entity.attributes));
  const allowed = allowedAttributes(app.desk.schema, entity.label);
  if (allowed.length > FEW_ATTRIBUTES) return [hint(app, "attribute", "attributes")];
  return allowed.map(({ name, values, description: title }) => {
    const set = app.act((/** @type {true | string | null} */ to) => editor.setAttribute(name, to));
    if (values.length) {
      /** @type {[string, string][]} */
      const options = ["", ...values].map((value) => [value, value || "none"]);
      const menu = dropdown(name, options, String(current.get(name) ?? ""), (to) =>
        set(to || null),
      );
      return html("label", { title }, name, menu);
    }
    const box = html("input", { type: "checkbox", checked: current.has(name), "aria-label": name });
    box.addEventListener("change", () => set(box.checked || null));
    return html("label", { title }, box, name);
  });
}
