import { IDEOGRAPH } from "./pieces.js";

/** @import { Piece } from "./pieces.js" */

/** @param {Piece} piece */
const advance = ({ before, width, after }) => before + width + after;

/** @param {Piece} previous @param {Piece} next */
function mayBreak(previous, next) {
  if (previous.newline) return true;
  if (next.blank) return false;
  const opensBracket = /[\p{Ps}\p{Pi}]$/u.test(previous.text);
  return previous.blank || (IDEOGRAPH.test(next.text) && !opensBracket);
}

/**
 * Wraps between words, at the text's own line breaks, and inside a word only if no line could
 * hold it. White space may hang over the end of a line.
 * @param {Piece[]} pieces
 * @param {number} lineWidth
 * @returns {Piece[][]}
 */
export function breakLines(pieces, lineWidth) {
  /** @type {Piece[][]} */
  const words = [];
  pieces.forEach((piece, index) => {
    if (index === 0 || mayBreak(pieces[index - 1], piece)) words.push([]);
    words[words.length - 1].push(piece);
  });

  /** @type {Piece[][]} */
  const lines = [];
  let used = Number.POSITIVE_INFINITY;
  for (const word of words) {
    const width = word.reduce((sum, piece) => sum + (piece.blank ? 0 : advance(piece)), 0);
    word.forEach((piece, index) => {
      const needed = index === 0 ? width : advance(piece);
      if ((index === 0 || !piece.blank) && used + needed > lineWidth) {
        lines.push([]);
        used = 0;
      }
      lines[lines.length - 1].push(piece);
      used = piece.newline ? Number.POSITIVE_INFINITY : used + advance(piece);
    });
  }
  return lines;
}
