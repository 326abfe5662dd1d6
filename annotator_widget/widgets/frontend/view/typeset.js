// Puts the lines of text on the page. The browser orders and shapes each line, which makes
// right-to-left text right, and the pieces' places are read back from it.

import { TEXT_HEIGHT, TEXT_SIZE, WORD_SPACING } from "../layout/metrics.js";
import { graphemes } from "../text.js";
import { html, setPixels } from "./dom.js";

/** @import { Point } from "../layout/arcs.js" */
/** @import { PlacedPiece } from "../layout/entities.js" */
/** @import { Extent } from "../layout/packing.js" */
/** @import { Piece } from "../layout/pieces.js" */
/** @import { Scene } from "../layout/scene.js" */
/** @import { Span } from "../types.js" */

/** @type {Map<string, OffscreenCanvasRenderingContext2D>} */
const contextByFont = new Map();

/** @param {string} font @returns {(text: string) => number} */
export function measurer(font) {
  const context = contextByFont.get(font) ?? new OffscreenCanvas(1, 1).getContext("2d");
  if (!context) throw new Error("This browser cannot measure text.");
  contextByFont.set(font, context);
  context.font = font;
  return (text) => context.measureText(text).width;
}

/** @template T @param {T[]} values @param {(value: T) => number} distance */
const nearest = (values, distance) =>
  values.reduce((best, value) => (distance(value) < distance(best) ? value : best));

/** @param {number} x @returns {(extent: Extent) => number} */
const distanceFrom = (x) => (extent) => Math.max(extent.left - x, x - extent.right, 0);

export class Typesetter {
  node = html("div", { class: "aw-text" });
  /** By the offset at which the piece starts. @type {Map<number, HTMLElement>} */
  #pieceNodes = new Map();

  constructor() {
    setPixels(this.node, {
      "font-size": TEXT_SIZE,
      "line-height": TEXT_HEIGHT,
      "word-spacing": WORD_SPACING,
    });
  }

  /**
   * @param {Piece[][]} lines
   * @param {{gutter: number, rightToLeft: boolean}} page
   * @returns {PlacedPiece[][]}
   */
  set(lines, { gutter, rightToLeft }) {
    this.#pieceNodes.clear();
    const lineNodes = lines.map((pieces) => {
      const attributes = { class: "aw-line", dir: rightToLeft ? "rtl" : "ltr" };
      const line = html("div", attributes, ...pieces.map((piece) => this.#pieceNode(piece)));
      setPixels(line, { left: gutter, right: gutter });
      return line;
    });
    this.node.replaceChildren(...lineNodes);
    const origin = this.node.getBoundingClientRect().left;
    return lines.map((pieces, line) =>
      pieces.map((piece, index) => {
        const { left, right } = lineNodes[line].children[index].getBoundingClientRect();
        return { ...piece, left: left - origin, right: right - origin };
      }),
    );
  }

  /** @param {Scene} scene */
  stack(scene) {
    scene.lines.forEach(({ top }, index) => {
      setPixels(/** @type {HTMLElement} */ (this.node.children[index]), { top });
    });
  }

  /**
   * The character nearest to a point, and the nearer of its two ends.
   * @param {Scene} scene
   * @param {Point} point
   * @returns {{character: Span, caret: number, onText: boolean}}
   */
  locate(scene, { x, y }) {
    const line = nearest(scene.lines, ({ top }) => Math.abs(top + TEXT_HEIGHT / 2 - y));
    const piece = nearest(line.pieces, distanceFrom(x));
    const { span, left, right } = nearest(this.characters(piece), distanceFrom(x));
    const inFirstHalf = x < (left + right) / 2 !== piece.rightToLeft;
    const onText =
      !piece.blank && distanceFrom(x)(piece) < 4 && line.top <= y && y <= line.top + TEXT_HEIGHT;
    return { character: span, caret: span[inFirstHalf ? 0 : 1], onText };
  }

  /** @param {PlacedPiece} piece @returns {(Extent & {span: Span})[]} */
  characters(piece) {
    const [offset] = piece.span;
    const text = this.#pieceNodes.get(offset)?.firstChild;
    if (piece.blank || !text) return [piece];
    const origin = this.node.getBoundingClientRect().left;
    const codePoints = [...piece.text];
    const range = document.createRange();
    return graphemes(piece.text).map(([start, end]) => {
      // The DOM counts UTF-16 units.
      range.setStart(text, codePoints.slice(0, start).join("").length);
      range.setEnd(text, codePoints.slice(0, end).join("").length);
      const { left, right } = range.getBoundingClientRect();
      return { span: [offset + start, offset + end], left: left - origin, right: right - origin };
    });
  }

  /** @param {Piece} piece */
  #pieceNode({ span, text, before, after, rightToLeft }) {
    const node = html("span", { "data-start": span[0], "data-end": span[1] }, text);
    const [left, right] = rightToLeft ? [after, before] : [before, after];
    if (left || right) setPixels(node, { "margin-left": left, "margin-right": right });
    this.#pieceNodes.set(span[0], node);
    return node;
  }
}
