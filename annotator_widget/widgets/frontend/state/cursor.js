// Steps over a sentence's units, which are its words or its characters, in the text's own order.

import { graphemes, isBlank, overlap } from "../text.js";

/** @import { Entity, Sentence, Span } from "../types.js" */
/** @typedef {1 | -1} Direction */

/** @param {Sentence} sentence @param {boolean} byCharacter */
export function unitsOf({ text, words }, byCharacter = false) {
  if (words.length && !byCharacter) return words;
  const characters = [...text];
  return graphemes(text).filter(([start]) => !isBlank(characters[start]));
}

/** The unit at an offset, or the nearest after it. @param {Span[]} units @param {number} offset */
export const unitAt = (units, offset) => units.find(([, end]) => offset < end) ?? units.at(-1);

/**
 * The unit after or before the cursor. With no cursor, it is the first or the last.
 * @param {Span[]} units
 * @param {Span | null} cursor
 * @param {Direction} direction
 */
export function unitBeside(units, cursor, direction) {
  if (!cursor) return units.at(direction > 0 ? 0 : -1);
  return direction > 0
    ? units.find(([start]) => start >= cursor[1])
    : units.findLast(([, end]) => end <= cursor[0]);
}

/**
 * What a span can become when one edge moves, nearest first. It never gets empty.
 * @param {Span[]} units
 * @param {Span} span
 * @param {0 | 1} edge
 * @param {Direction} direction
 * @returns {Span[]}
 */
export function spansWithEdgeMoved(units, span, edge, direction) {
  const offsets = units.map((unit) => unit[edge]).filter((at) => (at - span[edge]) * direction > 0);
  return (direction > 0 ? offsets : offsets.reverse())
    .map((at) => /** @type {Span} */ (span.with(edge, at)))
    .filter(([start, end]) => start < end);
}

/** The entities that lie on a span, shortest first. @param {Entity[]} entities @param {Span} span */
export function entitiesOn(entities, span) {
  /** @param {Entity} entity */
  const length = ({ spans }) => spans.reduce((sum, [start, end]) => sum + end - start, 0);
  return entities
    .filter(({ spans }) => spans.some((own) => overlap(own, span)))
    .sort((a, b) => length(a) - length(b));
}
