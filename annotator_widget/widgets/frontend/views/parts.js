// Small pieces that several views draw.

import { colorOf, tinted } from "../view/colors.js";
import { button, html, muted } from "../view/dom.js";

/** @import { Child } from "../view/dom.js" */
/** @import { LabelKind, Schema } from "../types.js" */
/** @import { Shell } from "./shell.js" */

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number | null} value @param {number} digits */
export const fixed = (value, digits = 2) => (value === null ? "–" : value.toFixed(digits));

/** @param {Child[]} children */
export const group = (...children) => html("div", { class: "aw-group" }, ...children);

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) =>
  html("section", {}, html("div", { class: "aw-title" }, title), ...children);

/** @param {Schema} schema @param {string} label @param {LabelKind} kind */
export const tag = (schema, label, kind = "entity") =>
  tinted(html("bdi", { class: "aw-tag" }, label), colorOf(schema, label, kind));

/** A share from 0 to 1, as a length. @param {number} share */
export const meter = (share) =>
  html("span", { class: "aw-meter", style: `--aw-share: ${share}`, "aria-hidden": "true" });

/** A heading that starts with "#" is over numbers. @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  /** @param {"th" | "td"} name @param {Child[]} cells */
  const line = (name, cells) =>
    html(
      "tr",
      {},
      ...cells.map((cell, index) =>
        html(name, { class: headings[index].startsWith("#") && "aw-number" }, cell),
      ),
    );
  const names = headings.map((heading) => heading.replace("#", ""));
  const body = html("tbody", {}, ...rows.map((cells) => line("td", cells)));
  return html("table", { class: "aw-table" }, html("thead", {}, line("th", names)), body);
}

/** @param {{offset: number, page: number, matching: number}} view @param {(offset: number) => void} go */
export function pager({ offset, page, matching }, go) {
  const last = Math.min(offset + page, matching);
  /** @param {string} name @param {string} text @param {number} to */
  const step = (name, text, to) => {
    const disabled = to < 0 || to >= matching;
    return button(() => go(to), { class: "aw-button", "aria-label": name, disabled }, text);
  };
  const [first, end, all] = [Math.min(offset + 1, last), last, matching].map((n) =>
    n.toLocaleString(),
  );
  return group(
    step("Previous page", "‹", offset - page),
    step("Next page", "›", offset + page),
    matching > 0 && muted(`${first}–${end} of ${all}`),
  );
}

/** @param {Shell<any>} shell @param {{id: number, text: string}} sentence @param {Child} lead */
export const quotation = (shell, { id, text }, lead = null) =>
  html(
    "div",
    { class: "aw-quotation" },
    lead,
    html("span", { class: "aw-words", dir: "auto" }, text),
    shell.editButton([id]),
  );

/** @param {string} name @param {string} value @param {(text: string) => void} search */
export function searchBox(name, value, search) {
  const node = html("input", { type: "text", placeholder: name, "aria-label": name, value });
  node.addEventListener("input", () => search(node.value));
  return node;
}
