// Cuts a sentence into pieces that lie wholly inside or outside each entity.

import { graphemes, isBlank, isRightToLeft, overlap } from "../text.js";
import { boxPadding, clamp, PORT_WIDTH } from "./metrics.js";

/** @import { Span } from "../types.js" */

/**
 * @typedef {object} Mark An entity, as far as layout cares.
 * @property {string} id
 * @property {Span[]} spans
 * @property {number} labelWidth
 */

/**
 * @typedef {object} Fragment One span of a mark.
 * @property {Mark} mark
 * @property {Span} span
 * @property {number} level How many boxes deep it encloses.
 * @property {number} ends How many arcs may land on it.
 */

/**
 * @typedef {object} Piece
 * @property {Span} span
 * @property {string} text As shown: any white space is one space.
 * @property {boolean} blank
 * @property {boolean} newline
 * @property {boolean} rightToLeft
 * @property {number} width
 * @property {number} before The room that boxes and labels need, in reading order.
 * @property {number} after
 */

export const IDEOGRAPH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const NEWLINE = /[\n\r\v\f\u0085\u2028\u2029]/;
const DEEPEST_LEVEL = 6;
/** How much of the space between two words each may use before the text has to move. */
const SHARE_OF_SPACE = 5;
const MOST_WIDENING = 36;

/**
 * Shorter fragments nest inside longer ones.
 * @param {Mark[]} marks
 * @param {{source: string | null, target: string | null}[]} links
 * @returns {Fragment[]}
 */
export function nestFragments(marks, links) {
  const ends = links.flatMap(({ source, target }) => [source, target]);
  /** @param {Mark} mark */
  const endsOn = (mark) => ends.filter((id) => id === mark.id).length;
  const fragments = marks
    .flatMap((mark) => mark.spans.map((span) => ({ mark, span, level: 0, ends: endsOn(mark) })))
    .sort(
      (a, b) =>
        a.span[1] - a.span[0] - (b.span[1] - b.span[0]) ||
        a.mark.spans.length - b.mark.spans.length,
    );
  fragments.forEach((fragment, index) => {
    for (const inner of fragments.slice(0, index)) {
      if (overlap(inner.span, fragment.span)) {
        fragment.level = clamp(inner.level + 1, fragment.level, DEEPEST_LEVEL);
      }
    }
  });
  return fragments;
}

/**
 * @param {{text: string, words: Span[]}} sentence
 * @param {Fragment[]} fragments
 * @param {(text: string) => number} measure
 * @param {number} lineWidth
 * @returns {Piece[]}
 */
export function cutPieces({ text, words }, fragments, measure, lineWidth) {
  const characters = [...text];
  /** @param {Span} span */
  const slice = (span) => characters.slice(...span).join("");
  const clusters = graphemes(text);
  const alone = clusters.filter((span) => isBlank(slice(span)) || IDEOGRAPH.test(slice(span)));
  const cuts = [[0, characters.length], words, alone, fragments.map(({ span }) => span)].flat(2);
  const tooWide = between(cuts).filter((span) => measure(slice(span)) > lineWidth / 2);
  const letters = clusters.filter((cluster) => tooWide.some((span) => overlap(span, cluster)));
  const paragraphDirection = isRightToLeft(text) ?? false;

  const pieces = between([...cuts, ...letters.flat()]).map((span) => {
    const source = slice(span);
    const blank = isBlank(source);
    const shown = blank ? " " : source;
    return {
      span,
      text: shown,
      blank,
      newline: NEWLINE.test(source),
      rightToLeft: isRightToLeft(source) ?? (paragraphDirection && !/\p{N}/u.test(source)),
      width: measure(shown),
      before: 0,
      after: 0,
    };
  });
  for (const fragment of fragments) makeRoom(pieces, fragment);
  return pieces;
}

/**
 * A box is widened where its text is too short for the arcs that land on it.
 * @param {number} level
 * @param {number} ends
 * @param {number} textWidth
 */
export const sidePadding = (level, ends, textWidth) =>
  clamp((ends * PORT_WIDTH - textWidth) / 2, boxPadding(level).x, MOST_WIDENING);

/** @param {number[]} cuts @returns {Span[]} */
function between(cuts) {
  const sorted = [...new Set(cuts)].sort((a, b) => a - b);
  return sorted.slice(1).map((end, index) => [sorted[index], end]);
}

/**
 * Spaces a fragment out for its box and, between words, for a label or arcs wider than its text.
 * @param {Piece[]} pieces
 * @param {Fragment} fragment
 */
function makeRoom(pieces, { mark, span, level, ends }) {
  const first = pieces.findIndex((piece) => overlap(piece.span, span));
  const last = pieces.findLastIndex((piece) => overlap(piece.span, span));
  if (first < 0) return;
  const width = pieces.slice(first, last + 1).reduce((sum, piece) => sum + piece.width, 0);
  const overhang = mark.spans.length > 1 ? 0 : (mark.labelWidth - width) / 2;
  const padding = sidePadding(level, ends, width);
  /** @param {Piece | undefined} neighbour */
  const room = (neighbour) =>
    neighbour && !neighbour.blank
      ? padding + 1
      : clamp(overhang, padding, MOST_WIDENING) - SHARE_OF_SPACE;
  pieces[first].before = Math.max(pieces[first].before, room(pieces[first - 1]));
  pieces[last].after = Math.max(pieces[last].after, room(pieces[last + 1]));
}
