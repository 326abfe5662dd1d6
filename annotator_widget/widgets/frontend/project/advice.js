// What a project adds to the bar under the sentence, and the controls for suggestions.

import { suggestionIds } from "../state/edits.js";
import { percent, plural } from "../text.js";
import { commandNamed, hint } from "../view/buttons.js";
import { dropdown, html, muted, panel } from "../view/dom.js";
import { excerpt } from "./excerpt.js";

/** @import { Editor } from "../state/editor.js" */
/** @import { Mode } from "../types.js" */
/** @import { Child, Part } from "../view/dom.js" */
/** @import { Extras } from "../view/inspector.js" */
/** @import { Workbench } from "./workbench.js" */

/** @type {[Mode, string][]} */
const MODES = [
  ["keep", "keep on save"],
  ["confirm", "confirm each"],
  ["off", "off"],
];

/** @param {Workbench} app @returns {Extras} */
export function advice(app) {
  const { queue } = app;
  const count = () => (queue.sheet ? suggestionIds(queue.sheet.annotations).length : 0);
  return {
    state: () => [
      count(),
      queue.sheet?.status,
      queue.mode,
      queue.lateSuggestions,
      queue.remark,
      app.example,
    ],
    remarks(editor) {
      if (editor.selection || editor.held) return grounds(app, editor);
      const fate = queue.mode === "keep" ? "kept when you save" : "dropped unless accepted";
      if (count()) return [html("strong", {}, plural(count(), "suggestion")), muted(fate)];
      return editor.sheet.status === "done"
        ? [muted("This sentence is done. An edit reopens it.")]
        : null;
    },
    actions({ selection, annotation, held }) {
      const late = hint(app, "late", `show ${plural(queue.lateSuggestions, "suggestion")}`);
      late?.classList.add("aw-offer");
      if (held || annotation?.suggested) return [];
      if (selection)
        return [late, annotation ? hint(app, "everywhere") : hint(app, "split", "split here")];
      return [
        late,
        hint(app, "accept all"),
        hint(app, "next"),
        hint(app, "sentence note", "note"),
        hint(app, "flag", queue.remark.flagged ? "unflag" : "flag"),
        hint(app, "history"),
      ];
    },
  };
}

/** How sure a suggestion is, where it came from, and what it is like. @param {Workbench} app @param {Editor} editor @returns {Child[]} */
function grounds(app, { annotation }) {
  if (!annotation?.suggested) return [];
  const { confidence, by } = annotation;
  const { example } = app;
  const sureness = confidence === null ? "suggested" : `${percent(confidence)} sure`;
  const told = muted([sureness, by].filter(Boolean).join(" · "));
  if (!example) return [told];
  const open = app.act(() => commandNamed(app, "example")?.run(app, ""));
  const spans = example.entities.flatMap((entity) => entity.spans);
  // A real button would be cut off whole where the bar is too narrow for it.
  const attributes = { class: "aw-example aw-muted", role: "button" };
  const like = html("span", attributes, "like “", excerpt(example.text, spans, 24), "”");
  like.addEventListener("click", open);
  return [told, muted(" · "), like];
}

/** @param {Workbench} app @returns {Part} */
export function suggestionControls(app) {
  const choose = app.act((/** @type {string} */ to) => app.queue.setMode(/** @type {Mode} */ (to)));
  const menu = panel(
    {},
    () => app.queue.mode,
    (mode) => [html("label", {}, "Suggestions", dropdown("Suggestions", MODES, mode, choose))],
  );
  const range = {
    type: "range",
    min: 0,
    max: 100,
    step: 5,
    "aria-label": "Fewer or more suggestions",
  };
  const slider = html("input", range);
  slider.addEventListener(
    "change",
    app.act(() => app.setLeast((100 - slider.valueAsNumber) / 100)),
  );
  const amount = html("span", { class: "aw-group aw-amount" }, "fewer", slider, "more");
  /** @type {number | null} */
  let shown = null;
  const update = () => {
    menu.update();
    slider.disabled = app.queue.mode === "off";
    if (app.least === shown) return;
    shown = app.least;
    slider.valueAsNumber = 100 - 100 * shown;
    slider.title = slider.ariaValueText = `At least ${Math.round(100 * shown)}% sure`;
  };
  return { node: html("div", { class: "aw-group aw-muted" }, menu.node, amount), update };
}
