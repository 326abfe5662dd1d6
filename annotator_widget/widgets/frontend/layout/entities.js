// Where entities lie along their lines: boxes round the text, and labels in tiers below it.

import { overlap } from "../text.js";
import { clamp } from "./metrics.js";
import { centred, hull, middleOf, packRows, widthOf } from "./packing.js";
import { sidePadding } from "./pieces.js";

/** @import { Extent } from "./packing.js" */
/** @import { Fragment, Mark, Piece } from "./pieces.js" */

/** @typedef {Piece & Extent} PlacedPiece */
/** @typedef {{before: boolean, after: boolean}} Wraps Whether a box goes on in other lines. */
/** @typedef {Extent & {mark: Mark, line: number, level: number, wraps: Wraps}} Box */
/**
 * @typedef {object} Tag An entity's label on one of its lines.
 * @property {Mark} mark
 * @property {Extent} label
 * @property {Extent[]} bars Underlines that tie the label to its text, where that is not plain.
 * @property {number} tier
 * @property {boolean} continued Whether the entity began on an earlier line.
 */

/**
 * A fragment has a box for each stretch of its text: lines and changes of direction split it.
 * @param {PlacedPiece[][]} lines
 * @param {Fragment[]} fragments
 * @param {Extent} bounds
 * @returns {Box[]}
 */
export function placeBoxes(lines, fragments, bounds) {
  const visualLines = lines.map((pieces) => pieces.toSorted((a, b) => a.left - b.left));
  return fragments.flatMap(({ mark, span, level, ends }) => {
    const stretches = visualLines.flatMap((pieces, line) =>
      runsOf(pieces, (piece) => overlap(piece.span, span)).map((run) => ({ line, run })),
    );
    const inked = stretches
      .map(({ line, run }) => ({ line, run: run.filter(({ blank }) => !blank) }))
      .filter(({ run }) => run.length > 0);
    const width = inked.flatMap(({ run }) => run).reduce((sum, piece) => sum + piece.width, 0);
    const x = sidePadding(level, ends, width);
    return (inked.length ? inked : stretches).map(({ line, run }, _, all) => {
      const text = hull(run);
      const left = clamp(text.left - x, bounds.left, bounds.right - x);
      const right = clamp(text.right + x, left + x, bounds.right);
      const wraps = { before: line > all[0].line, after: line < all[all.length - 1].line };
      return { mark, line, level, left, right, wraps };
    });
  });
}

/**
 * Short entities take the tiers nearest the text, and discontinuous ones come last.
 * @param {Box[]} boxes Those of all lines.
 * @param {number} line
 * @param {Extent} bounds
 * @returns {Tag[]}
 */
export function placeTags(boxes, line, bounds) {
  const here = boxes.filter((box) => box.line === line);
  const tags = [...new Set(here.map(({ mark }) => mark))]
    .map((mark) => {
      const own = here.filter((box) => box.mark === mark).sort((a, b) => a.left - b.left);
      const label = centred(middleOf(hull(own)), mark.labelWidth, bounds);
      return { mark, own, label, split: mark.spans.length > 1 || own.length > 1 };
    })
    .sort((a, b) => +a.split - +b.split || widthOf(hull(a.own)) - widthOf(hull(b.own)));
  const tiers = packRows(
    tags.map(({ own, label }) => hull([...own, label])),
    1,
  );
  return tags.map(({ mark, own, label, split }, index) => ({
    mark,
    label,
    tier: tiers[index],
    bars: split || tiers[index] > 0 ? own : [],
    continued: boxes.some((box) => box.mark === mark && box.line < line),
  }));
}

/** @template T @param {T[]} values @param {(value: T) => boolean} belongs */
function runsOf(values, belongs) {
  /** @type {T[][]} */
  const runs = [[]];
  for (const value of values) {
    if (belongs(value)) runs[runs.length - 1].push(value);
    else if (runs[runs.length - 1].length) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}
