// The entry point of `project.audit()`.

import { button, dropdown, html, keycap, muted, panel } from "../../view/dom.js";
import { Stage } from "../../view/stage.js";
import { counted, group, meter, pager, quotation, section } from "../parts.js";
import { row, Shell } from "../shell.js";

/** @import { Annotations, Schema, Sentence } from "../../types.js" */
/** @import { Model } from "../shell.js" */

/**
 * @typedef {{key: string, sentence: number, kind: string, score: number, fix: string, text: string}} Row
 * @typedef {Row & {reason: string, lost: string[], subject: string, now: Sentence & Annotations,
 *   fixed: Sentence & Annotations, examples: {id: number, text: string}[]}} Case
 * @typedef {{rows: Row[], offset: number, page: number, index: number, matching: number,
 *   kind: string, kinds: string[], case: Case | null, done: number, too_few: boolean,
 *   engine: string | null, dismissed: number, judged: boolean, can_undo: boolean}} View
 */

/** @param {Sentence & Annotations} sentence @param {string} subject @param {Schema} schema */
function drawing(sentence, subject, schema) {
  const stage = new Stage();
  stage.node.classList.add("aw-figure");
  stage.onResize(() => {
    stage.draw(sentence, sentence, schema);
    stage.highlight("aw-selected", [subject]);
  });
  return stage.node;
}

/** By key. @param {Shell<View>} shell @returns {Record<string, () => void>} */
function commands(shell) {
  /** @param {string} type */
  const decide = (type) => () => shell.view.case && shell.send({ type, key: shell.view.case.key });
  /** @param {number} by */
  const move = (by) => () => shell.send({ type: "move", index: shell.view.index + by });
  return {
    a: decide("accept"),
    d: decide("dismiss"),
    e: () =>
      shell.view.case && shell.edit({ type: "annotate", sentences: [shell.view.case.sentence] }),
    u: () => shell.send({ type: "undo" }),
    ArrowDown: move(1),
    ArrowUp: move(-1),
  };
}

/** @param {Shell<View>} shell @param {View} view */
function header(shell, { done, engine, kind, kinds, dismissed }) {
  const judges = engine ? `against each other and ${engine} models` : "against each other";
  /** @type {[string, string][]} */
  const choices = kinds.map((name) => [name, name]);
  const restore = () => shell.send({ type: "restore" });
  return row(
    "aw-header",
    html("strong", {}, "Audit"),
    html("span", { class: "aw-muted aw-words" }, `${counted(done, "done sentence")}, ${judges}`),
    group(
      dismissed > 0 && button(restore, { class: "aw-link" }, `Restore ${dismissed} dismissed`),
      dropdown("Kind", [["", "All kinds"], ...choices], kind, (chosen) =>
        shell.send({ type: "filter", kind: chosen }),
      ),
    ),
  );
}

/** @param {Shell<View>} shell @param {View} view */
function list(shell, { rows, offset, index, too_few, judged }) {
  if (!rows.length) {
    const more = too_few ? " Models join in once there are more done sentences." : "";
    return html("div", { class: "aw-rest aw-muted" }, judged && `Nothing looks wrong.${more}`);
  }
  const lines = rows.map((one, place) => {
    const node = html(
      "tr",
      { "aria-current": offset + place === index && "true" },
      html("td", { class: "aw-score-column", title: one.score.toFixed(2) }, meter(one.score)),
      html("td", {}, one.fix),
      html("td", { class: "aw-muted", dir: "auto" }, one.text),
      html("td", { class: "aw-open-column" }, shell.editButton([one.sentence])),
    );
    node.addEventListener("click", () => shell.send({ type: "move", index: offset + place }));
    return node;
  });
  return html("table", { class: "aw-table aw-findings" }, html("tbody", {}, ...lines));
}

/** @param {Shell<View>} shell @param {Case} shown @param {Schema} schema */
function closeUp(shell, { fix, reason, lost, subject, now, fixed, examples }, schema) {
  const quotations = examples.map((example) => quotation(shell, example));
  return [
    html("section", { class: "aw-verdict" }, html("strong", {}, fix), html("div", {}, reason)),
    lost.length > 0 &&
      section("Imported lines that go with it", ...lost.map((line) => html("div", {}, line))),
    section("Now", drawing(now, subject, schema)),
    section("With the fix", drawing(fixed, subject, schema)),
    examples.length > 0 && section("Annotated that way elsewhere", ...quotations),
  ];
}

/** @param {{model: Model<View>, el: HTMLElement}} _ */
function render({ model, el }) {
  const shell = new Shell(model, "audit");
  const run = commands(shell);
  /** @param {string} key @param {string} text @param {unknown} enabled */
  const control = (key, text, enabled) => {
    const press = () => {
      run[key]();
      // The button may be disabled next, and the keys must go on working.
      shell.root.focus({ preventScroll: true });
    };
    const attributes = { class: "aw-button aw-quiet", disabled: !enabled };
    return button(press, attributes, keycap(key.toUpperCase()), text);
  };
  const top = panel(
    {},
    () => shell.view,
    (view) => [
      header(shell, view),
      list(shell, view),
      row(
        "aw-wrap",
        pager(view, (index) => shell.send({ type: "move", index })),
        group(
          muted("↑ ↓ move"),
          control("u", "Undo", view.can_undo),
          control("e", "Edit", view.case),
          control("d", "Dismiss", view.case),
          control("a", "Accept", view.case),
        ),
      ),
    ],
  );
  const bottom = panel(
    { class: "aw-case" },
    () => ({ shown: shell.view.case, schema: shell.view.schema }),
    ({ shown, schema }) => (shown ? closeUp(shell, shown, schema) : []),
  );
  shell.root.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
    const command = run[key.length === 1 ? key.toLowerCase() : key];
    if (!command || ctrlKey || metaKey || altKey || target instanceof HTMLSelectElement) return;
    event.preventDefault();
    // A held-down key must not decide what the user has not seen.
    if (!repeat || key.length > 1) command();
  });
  return shell.mount(el, [top.node, bottom.node], [top, bottom]);
}

export default { render };
