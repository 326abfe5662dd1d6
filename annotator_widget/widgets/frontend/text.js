// Offsets here count code points, as Python does, so text is handled as `[...text]`.

/** @import { Span } from "./types.js" */

const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const segmenter = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/** @param {string} character */
export const isBlank = (character) => /^[\s\u0085]+$/.test(character);

/** @param {Span} first @param {Span} second */
export const overlap = (first, second) => first[0] < second[1] && second[0] < first[1];

/**
 * Whether the first letter is written right to left; undefined when there is no letter.
 * @param {string} text
 */
export function isRightToLeft(text) {
  const letter = text.match(/\p{L}/u);
  return letter ? RIGHT_TO_LEFT.test(letter[0]) : undefined;
}

/**
 * The spans of what a reader sees as single characters, accents and emoji sequences included.
 * @param {string} text
 * @returns {Span[]}
 */
export function graphemes(text) {
  let end = 0;
  return Array.from(segmenter.segment(text), ({ segment }) => {
    const start = end;
    end += [...segment].length;
    return [start, end];
  });
}

/**
 * The text between two carets without its outer white space, widened to the words it touches.
 * @param {string} text
 * @param {number} anchor
 * @param {number} focus
 * @param {Span[]} words Empty to select by character.
 * @returns {Span | null}
 */
export function spanBetween(text, anchor, focus, words) {
  const characters = [...text];
  /** @param {number} start @param {number} end @returns {Span | null} */
  const trimmed = (start, end) => {
    while (start < end && isBlank(characters[start])) start++;
    while (start < end && isBlank(characters[end - 1])) end--;
    return start < end ? [start, end] : null;
  };
  const span = trimmed(Math.min(anchor, focus), Math.max(anchor, focus));
  if (!span) return null;
  const offsets = [span, ...words.filter((word) => overlap(word, span))].flat();
  return trimmed(Math.min(...offsets), Math.max(...offsets));
}

/**
 * Sorts spans and joins those that touch or, as Python does, have only white space between them.
 * @param {Span[]} spans
 */
export function mergeSpans(spans, text = "") {
  /** @type {Span[]} */
  const merged = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && (start <= last[1] || isBlank(quote(text, [[last[1], start]])))) {
      last[1] = Math.max(last[1], end);
    } else merged.push([start, end]);
  }
  return merged;
}

/** @param {string} text @param {Span[]} spans */
export function quote(text, spans) {
  const characters = [...text];
  return spans.map((span) => characters.slice(...span).join("")).join(" … ");
}

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Rounding must not make a model look certain. @param {number} confidence */
export const percent = (confidence) => `${Math.min(99, Math.round(confidence * 100))}%`;
