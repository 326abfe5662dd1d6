import { button, html, muted, panel } from "../../view/dom.js";
import { fixed, pager } from "../parts.js";
import { row } from "../shell.js";
import { ask, modelName } from "./controls.js";

/** @import { Explorer, Measure, Row, View } from "./types.js" */

/** @type {[Measure, string, string][]} */
export const MEASURES = [
  ["informativeness", "I(s)", "Informativeness: (entity + relation uncertainty) × density^β"],
  ["entity_uncertainty", "Entities", "How unsure the model is of the entities"],
  ["relation_uncertainty", "Relations", "How unsure the model is of the relations"],
  ["density", "Density", "How representative it is"],
];

/** @param {Explorer} shell @param {string} name @param {Row[]} rows */
function tick(shell, name, rows) {
  const sentences = rows.map(({ sentence }) => sentence);
  const checked = rows.length > 0 && sentences.every((id) => shell.view.ticked.includes(id));
  const box = html("input", { type: "checkbox", "aria-label": name, checked });
  box.addEventListener("change", () =>
    shell.send({ type: "tick", sentences, ticked: box.checked }),
  );
  return box;
}

/** @param {Explorer} shell @param {string} sort @param {string} text @param {string} [title] */
function heading(shell, sort, text, title) {
  const { query } = shell.view;
  const isSorted = query.sort === sort;
  const descending = isSorted ? !query.descending : Boolean(title);
  const order = isSorted && (query.descending ? "descending" : "ascending");
  const control = button(() => ask(shell, { sort, descending }), { title }, text);
  return html(
    "th",
    { class: title ? "aw-number" : `aw-${sort}-column`, "aria-sort": order },
    control,
  );
}

/** @param {Explorer} shell @param {Row} one */
function line(shell, one) {
  const isWaiting = ["open", "draft"].includes(one.status);
  const stale = one.score === "stale" && one.model && `Scored by ${modelName(one.model)}`;
  const mark = isWaiting ? one.score !== "current" && one.score : one.status;
  const node = html(
    "tr",
    {
      class: stale && "aw-stale",
      title: stale,
      "aria-current": one.sentence === shell.view.chosen && "true",
    },
    html("td", {}, tick(shell, `Select sentence ${one.sentence}`, [one])),
    html("td", { class: "aw-text-column", dir: "auto" }, html("div", {}, one.text)),
    ...MEASURES.map(([name]) => html("td", { class: "aw-number" }, fixed(one[name], 3))),
    html(
      "td",
      { class: "aw-labels-column aw-muted", title: one.labels },
      html("div", {}, mark && html("i", {}, `${mark} `), one.labels),
    ),
    html("td", {}, shell.editButton([one.sentence])),
  );
  node.addEventListener("click", ({ target }) => {
    if (/** @type {Element} */ (target).closest("button, input")) return;
    shell.send({ type: "choose", sentence: one.sentence });
  });
  return node;
}

/** @param {Explorer} shell @param {Pick<View, "ticked" | "matching" | "batch_size">} view */
function queueButton(shell, { ticked, matching, batch_size }) {
  const count = ticked.length || Math.min(matching, batch_size);
  const text = `Annotate ${ticked.length ? `${count} selected` : `the top ${count}`}`;
  const attributes = { class: "aw-button aw-primary", disabled: !count };
  return button(() => shell.edit({ type: "queue" }), attributes, text);
}

/** @param {Explorer} shell */
export function poolTable(shell) {
  return panel(
    { class: "aw-pool" },
    () => {
      const { rows, offset, page, matching, ticked, chosen, batch_size, query } = shell.view;
      const order = [query.sort, query.descending];
      return { rows, offset, page, matching, ticked, chosen, batch_size, order };
    },
    (view) => {
      const head = html(
        "tr",
        {},
        html("th", { class: "aw-tick-column" }, tick(shell, "Select the page", view.rows)),
        heading(shell, "text", "Sentence"),
        ...MEASURES.map((measure) => heading(shell, ...measure)),
        heading(shell, "labels", "Predicted"),
        html("th", { class: "aw-open-column" }),
      );
      const body = html("tbody", {}, ...view.rows.map((one) => line(shell, one)));
      const untick = () => shell.send({ type: "tick", sentences: view.ticked, ticked: false });
      return [
        html("table", { class: "aw-table" }, html("thead", {}, head), body),
        html("div", { class: "aw-rest" }, !view.rows.length && muted("No sentence matches.")),
        row(
          "",
          pager(view, (offset) => shell.send({ type: "page", offset })),
          html(
            "div",
            { class: "aw-group" },
            view.ticked.length > 0 && button(untick, { class: "aw-link" }, "Deselect"),
            queueButton(shell, view),
          ),
        ),
      ];
    },
  );
}
