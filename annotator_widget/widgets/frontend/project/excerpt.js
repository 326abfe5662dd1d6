import { html } from "../view/dom.js";

/** @import { Span } from "../types.js" */

/**
 * The stretch of a text around some spans, with those marked.
 * @param {string} text
 * @param {Span[]} spans
 * @param {number} context How many characters to keep on each side, at most.
 */
export function excerpt(text, spans, context) {
  const characters = [...text];
  const edges = [...new Set(spans.flat())].sort((a, b) => a - b);
  /** @param {number} start @param {number} [end] */
  const slice = (start, end) => characters.slice(start, end).join("");
  const [before, after] = [slice(0, edges[0]), slice(edges[edges.length - 1])];
  const inner = edges.slice(1).map((end, index) => {
    const part = slice(edges[index], end);
    return spans.some(([from, to]) => from < end && end <= to) ? html("mark", {}, part) : part;
  });
  const lead = [...before].slice(-context).join("");
  const tail = [...after].slice(0, context).join("");
  return html(
    "bdi",
    {},
    lead === before ? lead : `…${lead.replace(/^\S*\s/, "")}`,
    ...inner,
    tail === after ? tail : `${tail.replace(/\s\S*$/, "")}…`,
  );
}
