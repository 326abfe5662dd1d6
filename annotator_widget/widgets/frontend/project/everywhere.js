import { plural, quote } from "../text.js";
import { action } from "../view/buttons.js";
import { html, muted } from "../view/dom.js";
import { excerpt } from "./excerpt.js";

/** @import { Drawer } from "../app.js" */
/** @import { Editor } from "../state/editor.js" */
/** @import { Pattern, Preview } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */

/** The selected term or pair, unless it is in fragments. @param {Editor} editor @returns {Pattern | null} */
export function patternOf({ entity, relation, ends, sheet }) {
  const [first, second] = entity ? [entity] : relation && ends ? [ends.source, ends.target] : [];
  if (!first || first.spans.length > 1 || (second && second.spans.length > 1)) return null;
  const term = { text: quote(sheet.item.text, first.spans), label: first.label };
  if (!second || !relation) return { ...term, attributes: first.attributes };
  const target = { target_text: quote(sheet.item.text, second.spans), target_label: second.label };
  return { ...term, attributes: {}, relation: relation.label, ...target };
}

/** @param {Workbench} app @returns {Drawer} */
export function everywhereDrawer(app) {
  const pattern = app.editor && patternOf(app.editor);
  const node = html("div", {}, muted("Looking…"));
  if (!pattern) return { title: "Everywhere", node };
  app.request("everywhere", { pattern }, (preview) =>
    node.replaceChildren(form(app, pattern, preview)),
  );
  const { text, label, relation, target_text: target } = pattern;
  const title = relation ? `“${text}” ${relation} “${target}”` : `“${text}” as ${label}`;
  return { title: `${title}, everywhere`, node, sheet: app.queue.sheet };
}

/** @param {Workbench} app @param {Pattern} pattern @param {Preview} preview */
function form(app, pattern, { occurrences, more }) {
  if (!occurrences.length) return muted("It occurs nowhere else without this label.");
  // Replacing a label that someone chose should be a decision, so those start unticked.
  const boxes = occurrences.map(({ key, replaces }) =>
    html("input", { type: "checkbox", value: key, checked: !replaces }),
  );
  const rows = occurrences.map(({ text, spans, document, status, replaces }, index) => {
    const place = [replaces && `now ${replaces}`, status, document].filter(Boolean).join(" · ");
    return html("label", {}, boxes[index], excerpt(text, spans, 60), muted(place));
  });
  const keys = () => boxes.filter(({ checked }) => checked).map(({ value }) => value);
  const apply = html("button", {
    type: "submit",
    class: "aw-button aw-primary",
    "data-first": true,
  });
  const count = () => {
    apply.textContent = `Label ${plural(keys().length, "occurrence")}`;
    apply.disabled = !keys().length;
  };
  /** @param {boolean} checked */
  const tickAll = (checked) => () => {
    for (const box of boxes) box.checked = checked;
    count();
  };
  const remark = `Open sentences stay unfinished.${more ? " There are more: apply, then look again." : ""}`;
  const node = html(
    "form",
    {},
    html(
      "div",
      { class: "aw-group aw-wrap" },
      apply,
      action(app, "All", tickAll(true)),
      action(app, "None", tickAll(false)),
      muted(remark),
    ),
    html("div", { class: "aw-list aw-occurrences" }, ...rows),
  );
  node.addEventListener("change", count);
  node.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const index = boxes.indexOf(/** @type {HTMLInputElement} */ (event.target)) + step;
    (index < 0 ? apply : boxes[index])?.focus();
  });
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    app.request("apply_everywhere", { pattern, keys: keys() }, (step) =>
      Object.assign(app.queue, { step, notice: null }),
    );
    app.drawer = null;
    app.redraw();
  });
  count();
  return node;
}
