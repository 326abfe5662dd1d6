// One sentence, close up.

import { html, muted, panel } from "../../view/dom.js";
import { figure } from "../../view/figure.js";
import { fixed, meter, quotation, section, table, tag } from "../parts.js";
import { row } from "../shell.js";

/** @import { Schema } from "../../types.js" */
/** @import { Detail, Explorer, Guess } from "./types.js" */

// The entropy at which a word is as hot as it gets: about that of three even labels.
const HOTTEST_BITS = 1.6;

/** @param {Detail} detail */
function heat({ sentence, heat }) {
  const characters = [...sentence.text];
  /** @param {number} start @param {number} [end] */
  const text = (start, end) => characters.slice(start, end).join("");
  const words = heat.flatMap(([start, end, bits], index) => {
    const style = `--aw-heat: ${Math.min(1, bits / HOTTEST_BITS)}`;
    const word = html("span", { style, title: `${fixed(bits)} bits` }, text(start, end));
    return [text(heat[index - 1]?.[1] ?? 0, start), word];
  });
  return html("div", { class: "aw-heat", dir: "auto" }, ...words);
}

/** @param {Guess} guess @param {Schema} schema */
function guessCells({ kind, about, bits, shares }, schema) {
  const ends = about.flatMap((name, index) => [index > 0 && " → ", html("bdi", {}, name)]);
  const chances = shares.map(([label, share]) =>
    html(
      "span",
      { class: "aw-chance" },
      label === null ? muted("nothing") : tag(schema, label, kind),
      ` ${Math.round(100 * share)}%`,
      meter(share),
    ),
  );
  return [html("span", {}, ...ends), html("div", { class: "aw-chances" }, ...chances), fixed(bits)];
}

/** @param {Explorer} shell @param {Detail} shown @param {Schema} schema */
function findings(shell, shown, schema) {
  const rows = shown.guesses.map((guess) => guessCells(guess, schema));
  const guesses = rows.length
    ? table(["Guess", "Likeliest label, and runners-up", "#Bits"], rows)
    : muted("The model finds nothing here.");
  const nearest = shown.nearest.map((one) => quotation(shell, one, muted(fixed(one.similarity))));
  return html(
    "div",
    { class: "aw-columns" },
    section("Guesses, least sure first", guesses),
    section(
      "Nearest done sentences, by similarity",
      ...nearest,
      !nearest.length && muted("None is done yet."),
    ),
  );
}

/** @param {Explorer} shell */
export function detail(shell) {
  return panel(
    { class: "aw-detail" },
    () => ({ shown: shell.view.detail, schema: shell.view.schema }),
    ({ shown, schema }) => {
      if (!shown)
        return [row("", muted("Click a row or a point to see what the model makes of it."))];
      const whose = shown.status === "done" ? "as annotated" : "as the model reads it";
      const place = muted(html("bdi", {}, shown.document), ` · ${whose}`);
      return [
        row("", place, shell.editButton([shown.id], "Open in the editor")),
        html("div", { class: "aw-drawing" }, figure(shown.sentence, shown.sentence, schema)),
        ...(shown.model
          ? [section("Doubt about each word's label", heat(shown)), findings(shell, shown, schema)]
          : [row("aw-bare", muted("No model can answer yet."))]),
      ];
    },
  );
}
