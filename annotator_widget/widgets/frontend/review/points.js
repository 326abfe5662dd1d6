// The points of disagreement as a table: a row for each, and a column for each annotator.

import { button, html, keycap, muted } from "../view/dom.js";

/** @import { Dispute, Point, Send } from "./types.js" */

/** @param {Dispute} dispute @param {Send} send */
export function pointsTable({ names, points, point: current }, send) {
  /** @param {string} name @param {number} index */
  const heading = (name, index) => {
    const takeAll = () => send({ type: "choose_all", names: [name] });
    const attributes = { class: "aw-quiet", title: `Take all of ${name}'s (Shift+${index + 1})` };
    const key = index < 9 && keycap(String(index + 1));
    return html("th", { scope: "col" }, button(takeAll, attributes, key, html("bdi", {}, name)));
  };

  /** @param {Point} point @param {number} index */
  const row = ({ sides, chosen, open }, index) => {
    /** @param {string[]} whose @param {string} name @param {(Node | string)[]} content */
    const cell = (whose, name, ...content) => {
      const pressed = chosen?.length === whose.length && whose.every((one) => chosen.includes(one));
      const choose = () => send({ type: "choose", names: whose, point: index });
      const attributes = { class: "aw-side", "aria-pressed": String(pressed), title: name };
      return html("td", {}, button(choose, attributes, ...content));
    };
    const own = sides.map((side, annotator) => {
      const lines = side.map((told) => html("div", {}, told));
      const name = names[annotator];
      return cell([name], `As ${name} has it`, ...(side.length ? lines : [muted("nothing")]));
    });
    const lapsed = !open && !chosen;
    return html(
      "tr",
      { "aria-current": index === current && "true", class: lapsed && "aw-lapsed" },
      ...own,
      cell(names, "Keep all of these", "all"),
      cell([], "Keep none of these", "none"),
    );
  };

  const others = ["A", "0"].map((key) => html("th", { class: "aw-narrow" }, keycap(key)));
  return html(
    "table",
    { class: "aw-points", "aria-label": "Points of disagreement" },
    html("thead", {}, html("tr", {}, ...names.map(heading), ...others)),
    html("tbody", {}, ...points.map(row)),
  );
}
