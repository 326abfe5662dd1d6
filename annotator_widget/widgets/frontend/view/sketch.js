// What is drawn over the annotations: the cursor, handles, and what has no label yet.

import { middleOf } from "../layout/packing.js";
import { svg } from "./dom.js";
import { rectangle } from "./shapes.js";

/** @import { Point } from "../layout/arcs.js" */
/** @import { Entity, Span } from "../types.js" */
/** @import { Stage } from "./stage.js" */

/**
 * @typedef {object} Marks
 * @property {Span[]} [spans]
 * @property {boolean} [passing] Whether the spans are only where the cursor rests.
 * @property {string} [source]
 * @property {string | Point} [target] An entity's id, or the pointer.
 * @property {Span | null} [cursor]
 * @property {Entity} [resizing]
 */

/** @param {Stage} stage @param {Marks} marks */
export function sketch(stage, { spans = [], passing, source, target, cursor, resizing }) {
  /** @param {string | Point | undefined} end */
  const place = (end) => {
    if (typeof end !== "string") return end;
    const box = stage.scene?.boxes.find(({ id }) => id === end);
    return box && { x: middleOf(box), y: box.top };
  };
  const [from, to] = [source, target].map(place);
  const className = passing ? "aw-marked aw-passing" : "aw-marked";
  /** @type {SVGElement[]} */
  const nodes = spans
    .flatMap((span) => stage.rectsOf(span))
    .map((rect) => rectangle({ ...rect, left: rect.left - 2, right: rect.right + 2 }, className));
  if (from && to) {
    const y = Math.max(4, Math.min(from.y, to.y) - 36);
    const d = `M${from.x} ${from.y}C${from.x} ${y} ${to.x} ${y} ${to.x} ${to.y}`;
    nodes.push(
      svg("path", { d }),
      svg("path", { class: "aw-tip", d: `M${to.x} ${to.y}l-4 -7h8z` }),
    );
  }
  for (const { left, right, bottom } of cursor ? stage.rectsOf(cursor) : []) {
    nodes.push(svg("path", { class: "aw-cursor", d: `M${left} ${bottom - 2.5}H${right}` }));
  }
  stage.overlay.replaceChildren(...nodes, ...(resizing ? handles(stage, resizing) : []));
}

/** @param {Stage} stage @param {Entity} entity */
function handles(stage, entity) {
  const lines = stage.scene?.lines ?? [];
  const boxes = stage.scene?.boxes.filter(({ id }) => id === entity.id) ?? [];
  return entity.spans.flatMap((span, index) =>
    [0, 1].flatMap((edge) => {
      // An entity's edges are edges of pieces.
      const line = lines.find(({ pieces }) => pieces.some((one) => one.span[edge] === span[edge]));
      const piece = line?.pieces.find((one) => one.span[edge] === span[edge]);
      if (!line || !piece) return [];
      const [x, y] = [middleOf(piece), line.top];
      const box = boxes.find((b) => b.left <= x && x <= b.right && b.top <= y && y < b.bottom);
      if (!box) return [];
      const mirrored = piece.rightToLeft;
      const at = Boolean(edge) === mirrored ? box.left : box.right;
      const middle = (box.top + box.bottom) / 2;
      const reach = { left: at - 4, right: at + 4, top: box.top, bottom: box.bottom };
      const grip = { left: at - 1.5, right: at + 1.5, top: middle - 7, bottom: middle + 7 };
      const attributes = { class: "aw-handle", "data-index": index, "data-edge": edge };
      return [svg("g", attributes, rectangle(reach, "aw-reach"), rectangle(grip, "aw-knob"))];
    }),
  );
}
