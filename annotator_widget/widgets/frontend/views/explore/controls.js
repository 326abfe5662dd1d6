import { button, dropdown, html, muted, panel } from "../../view/dom.js";
import { counted, group, searchBox } from "../parts.js";
import { row } from "../shell.js";

/** @import { Explorer, Query, View } from "./types.js" */

/** @param {Explorer} shell @param {Partial<Query>} changes */
export const ask = (shell, changes) => shell.sendLatest({ type: "query", ...changes });

/** "crf@40" in words. @param {string} model */
export function modelName(model) {
  const at = model.lastIndexOf("@");
  return `${model.slice(0, at)}, trained on ${counted(Number(model.slice(at + 1)), "sentence")}`;
}

/** @param {View["counts"]} counts */
function coverage({ current, stale, unscored }) {
  if (!stale && !unscored) return `all ${counted(current, "sentence")} scored`;
  return Object.entries({ scored: current, stale, unscored })
    .flatMap(([name, count]) => (count ? [`${count.toLocaleString()} ${name}`] : []))
    .join(", ");
}

/** @param {Explorer} shell */
export function header(shell) {
  return panel(
    { class: "aw-row aw-header" },
    () => {
      const { model, learning, serving, counts, scoring, can_stop } = shell.view;
      return { model, learning, serving, counts, scoring, can_stop };
    },
    ({ model, learning, serving, counts, scoring, can_stop }) => {
      const state = [model ? modelName(model) : "No model yet", learning && "learning…", serving];
      /** @param {string} type @param {string} text */
      const link = (type, text) => button(() => shell.send({ type }), { class: "aw-link" }, text);
      return [
        html("strong", {}, "Explore"),
        html("span", { class: "aw-muted aw-words aw-which" }, state.filter(Boolean).join(" · ")),
        group(
          muted(coverage(counts)),
          can_stop && link("stop", "Stop"),
          !scoring && counts.stale + counts.unscored > 0 && link("score_all", "Score all"),
        ),
      ];
    },
  );
}

/**
 * It is built once, so that a new model cannot take it from under the pointer.
 * @param {Explorer} shell @param {"beta" | "weight"} name @param {string} text @param {number} max
 * @param {(value: number) => string} format
 */
function slider(shell, name, text, max, format) {
  const value = shell.view.query[name];
  const input = html("input", { type: "range", min: 0, max: Math.max(max, value), step: 0.05 });
  input.value = String(value);
  input.ariaLabel = text;
  const shown = html("output", {}, format(value));
  input.addEventListener("input", () => {
    shown.value = format(input.valueAsNumber);
    ask(shell, { [name]: input.valueAsNumber });
  });
  return html("label", {}, text, input, shown);
}

/** @param {Explorer} shell */
export function controls(shell) {
  const filters = panel(
    { class: "aw-group" },
    () => {
      const { schema, query } = shell.view;
      const names = [...schema.entities, ...schema.relations].map(({ name }) => name);
      return { names, label: query.label, show: query.show };
    },
    ({ names, label, show }) => {
      /** @type {[string, string][]} */
      const labels = names.map((name) => [name, name]);
      /** @type {[string, string][]} */
      const statuses = [
        ["waiting", "To do"],
        ["done", "Done"],
        ["all", "All"],
      ];
      return [
        dropdown("Predicted label", [["", "Any label"], ...labels], label, (chosen) =>
          ask(shell, { label: chosen }),
        ),
        dropdown("Status", statuses, show, (chosen) => ask(shell, { show: chosen })),
      ];
    },
  );
  const adopt = panel(
    { class: "aw-adopt" },
    () => shell.view.query.beta !== shell.view.project_beta,
    (differs) => {
      const attributes = { class: "aw-link", title: "Make this the project's β" };
      return [differs && button(() => shell.send({ type: "adopt_beta" }), attributes, "Keep")];
    },
  );
  /** @param {number} weight */
  const ratio = (weight) => `${Math.round(100 * weight)} : ${Math.round(100 - 100 * weight)}`;
  const search = searchBox("Search", shell.view.query.search, (text) =>
    ask(shell, { search: text }),
  );
  const node = row(
    "aw-wrap aw-bare",
    group(search, filters.node),
    group(
      slider(shell, "beta", "β", 4, (beta) => beta.toFixed(2)),
      adopt.node,
      slider(shell, "weight", "Entities : relations", 1, ratio),
    ),
  );
  return { node, update: () => [filters.update(), adopt.update()] };
}
