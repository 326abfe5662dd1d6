// The entry point of `project.progress()`.

import { button, html, muted, panel } from "../../view/dom.js";
import { counted, fixed, meter, section, table, tag } from "../parts.js";
import { row, Shell } from "../shell.js";
import { chart } from "./chart.js";

/** @import { Schema } from "../../types.js" */
/** @import { Model } from "../shell.js" */
/** @import { Forecast, Point } from "./chart.js" */

/**
 * @typedef {object} View
 * @property {number} done
 * @property {boolean} outdated
 * @property {string[]} verdict
 * @property {Point[]} curve
 * @property {Forecast | null} forecast
 * @property {({kind: string, label: string, annotations: number, in_checks: number}
 *   & Record<"precision" | "recall" | "f1", number | null>)[]} labels
 * @property {{kind: string, annotated: string, predicted: string, count: number, sentences: number[]}[]} confusions
 * @property {{kind: string, shown: number, edited: number, rejected: number, share_accepted: number}[]} suggestions
 * @property {{suggestions: boolean, sentences: number, seconds_per_annotation: number | null}[]} time
 */

const CURVE = "F1 with its 90% interval; dotted, the forecast";

/** @param {number | null} share */
const points = (share) => fixed(share === null ? null : 100 * share, 0);

/** @param {View & {schema: Schema}} view */
function labelTable({ labels, schema }) {
  const rows = labels.map(({ kind, label, annotations, in_checks, precision, recall, f1 }) => [
    tag(schema, label, kind === "entities" ? "entity" : "relation"),
    ...[annotations, in_checks].map((count) => count.toLocaleString()),
    ...[precision, recall, f1].map(points),
    f1 !== null && meter(f1),
  ]);
  const headings = ["Label", "#Annotated", "#In checks", "#Precision", "#Recall", "#F1", ""];
  return section("Labels", rows.length ? table(headings, rows) : muted("There are none yet."));
}

/** @param {Shell<View>} shell @param {View} view */
function confusionTable(shell, { confusions }) {
  const rows = confusions.map(({ annotated, predicted, count, sentences }) => [
    html("bdi", {}, annotated),
    html("bdi", {}, predicted),
    String(count),
    shell.editButton(sentences, `Open ${counted(sentences.length, "sentence")}`),
  ]);
  const headings = ["Annotated", "Predicted", "#Times", "#"];
  return rows.length > 0 && section("Commonest confusions in the checks", table(headings, rows));
}

/** @param {View} view */
function effort({ suggestions, time }) {
  const outcomes = suggestions.map(({ kind, shown, edited, rejected, share_accepted }) => [
    kind,
    shown.toLocaleString(),
    ...[share_accepted, edited / shown, rejected / shown].map((share) => `${points(share)}%`),
  ]);
  const timings = time.map(({ suggestions, sentences, seconds_per_annotation }) => [
    suggestions ? "with suggestions" : "without suggestions",
    sentences.toLocaleString(),
    fixed(seconds_per_annotation, 1),
  ]);
  return [
    section(
      "Suggestions",
      outcomes.length
        ? table(["", "#Shown", "#Accepted", "#Edited", "#Rejected"], outcomes)
        : muted("No sentence with suggestions has been saved yet."),
    ),
    section(
      "Time",
      timings.length
        ? table(["", "#Sentences", "#Seconds an annotation"], timings)
        : muted("No sentence has been saved in the editor yet."),
    ),
  ];
}

/** @param {{model: Model<View>, el: HTMLElement}} _ */
function render({ model, el }) {
  const shell = new Shell(model, "progress-view");
  const measure = () => shell.send({ type: "measure" });
  const body = panel(
    {},
    () => shell.view,
    (view) => {
      const [lead, outlook, basis] = view.verdict;
      const { curve, forecast, done } = view;
      const columns = curve.length
        ? [
            [section(CURVE, chart(curve, forecast)), confusionTable(shell, view)],
            [labelTable(view), ...effort(view)],
          ]
        : [[labelTable(view)], effort(view)];
      return [
        row(
          "aw-header",
          html("strong", {}, "Progress"),
          html("span", { class: "aw-muted aw-words" }, `${counted(done, "sentence")} done`),
          view.outdated && button(measure, { class: "aw-link" }, "Measure again"),
        ),
        html(
          "section",
          { class: "aw-verdict", role: "status" },
          html(curve.length ? "strong" : "div", {}, lead),
          html("div", {}, outlook),
          muted(basis),
        ),
        html(
          "div",
          { class: "aw-columns" },
          ...columns.map((sections) => html("div", {}, ...sections)),
        ),
      ];
    },
  );
  return shell.mount(el, [body.node], [body]);
}

export default { render };
