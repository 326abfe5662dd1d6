// Stacks the lines, each with its arcs above and its labels below, into final coordinates.

import { placeRuns } from "./arcs.js";
import { placeBoxes, placeTags } from "./entities.js";
import {
  boxPadding,
  clamp,
  GUTTER,
  LABEL_HEIGHT,
  LANE_HEIGHT,
  TEXT_HEIGHT,
  TIER_HEIGHT,
  TRACK_SPACING,
} from "./metrics.js";
import { placePorts } from "./ports.js";

/** @import { Point } from "./arcs.js" */
/** @import { Box, PlacedPiece, Wraps } from "./entities.js" */
/** @import { Extent } from "./packing.js" */
/** @import { Fragment, Piece } from "./pieces.js" */
/** @import { Link } from "./ports.js" */

/** @typedef {Extent & {top: number, bottom: number}} Rect */
/**
 * @typedef {object} Scene
 * @property {number} height
 * @property {{top: number, pieces: PlacedPiece[]}[]} lines
 * @property {(Rect & {id: string, wraps: Wraps})[]} boxes Inner ones first.
 * @property {(Rect & {id: string, bars: Extent[], continued: boolean})[]} tags
 * @property {{id: string, points: Point[], labels: Rect[]}[]} arcs
 */

/** Kept free above the first line, so that the first arcs do not push the text down. */
const SPARE_LANES = 2;
const LINE_GAP = 8;
/** How far boxes and labels may reach into a gutter. */
const OVERHANG = 10;

/**
 * A gutter wide enough for the arcs that pass between these lines, about half on each side.
 * @param {Piece[][]} lines
 * @param {Fragment[]} fragments
 * @param {Link[]} links
 * @param {number} width
 */
export function gutterFor(lines, fragments, links, width) {
  const starts = lines.map(([{ span }]) => span[0]);
  /** @type {Map<string | null, number>} */
  const lineOf = new Map(
    fragments.map(({ mark, span }) => [mark.id, starts.findLastIndex((at) => at <= span[0])]),
  );
  const reaches = links.map(({ source, target }) =>
    [source ?? target, target ?? source].map((id) => lineOf.get(id) ?? 0).sort((a, b) => a - b),
  );
  const passing = lines.map(
    (_, line) => reaches.filter(([from, to]) => from < to && from <= line && line <= to).length,
  );
  const needed = OVERHANG + 2 + TRACK_SPACING * Math.ceil(Math.max(0, ...passing) * 0.6);
  return clamp(needed, GUTTER, Math.round(width / 6));
}

/**
 * @param {PlacedPiece[][]} lines
 * @param {Fragment[]} fragments
 * @param {Link[]} links
 * @param {{width: number, gutter: number, spare?: boolean}} page
 * @returns {Scene}
 */
export function composeScene(lines, fragments, links, { width, gutter, spare }) {
  const bounds = { left: gutter - OVERHANG, right: width - gutter + OVERHANG };
  const boxes = placeBoxes(lines, fragments, bounds).sort((a, b) => a.level - b.level);
  const arcs = placeRuns(placePorts(links, boxes, width), bounds);

  let height = 0;
  const rows = lines.map((pieces, line) => {
    const tags = placeTags(boxes, line, bounds);
    const levels = boxes.filter((box) => box.line === line).map(({ level }) => level);
    const lanes = arcs.flat().flatMap((run) => (run.line === line ? [run.lane + 1] : []));
    const padding = boxPadding(Math.max(0, ...levels)).y;
    const count = Math.max(spare && !line ? SPARE_LANES : 0, ...lanes);
    const roof = height + LINE_GAP + LANE_HEIGHT * count;
    const headroom = count ? LABEL_HEIGHT / 2 : 0;
    const top = roof + headroom + padding;
    const floor = top + TEXT_HEIGHT + padding;
    height = floor + TIER_HEIGHT * Math.max(spare ? 1 : 0, ...tags.map(({ tier }) => tier + 1));
    return { pieces, tags, top, floor, ceiling: top - padding };
  });

  /** @param {Box} box */
  const frame = ({ line, level, left, right }) => {
    const { y } = boxPadding(level);
    return { left, right, top: rows[line].top - y, bottom: rows[line].top + TEXT_HEIGHT + y };
  };
  /** @param {Extent} extent @param {number} top */
  const labelAt = ({ left, right }, top) => ({ left, right, top, bottom: top + LABEL_HEIGHT });
  /** @param {{line: number, lane: number}} run */
  const laneY = ({ line, lane }) => rows[line].ceiling - (lane + 1) * LANE_HEIGHT;

  return {
    height: height + LINE_GAP,
    lines: rows.map(({ top, pieces }) => ({ top, pieces })),
    boxes: boxes.map((box) => ({ ...frame(box), id: box.mark.id, wraps: box.wraps })),
    tags: rows.flatMap(({ tags, floor }) =>
      tags.map(({ mark, label, tier, bars, continued }) => ({
        ...labelAt(label, floor + (tier + 1) * TIER_HEIGHT - LABEL_HEIGHT),
        id: mark.id,
        bars,
        continued,
      })),
    ),
    arcs: arcs.map((runs) => {
      const { link, ports } = runs[0].route;
      const [start, end] = ports.map(({ box, x }) => ({ x, y: frame(box).top }));
      const corners = runs.flatMap((run) => [run.from, run.to].map((x) => ({ x, y: laneY(run) })));
      const labels = runs.flatMap((run) =>
        run.label ? [labelAt(run.label, laneY(run) - LABEL_HEIGHT / 2)] : [],
      );
      if (!link.source) return { id: link.id, points: [corners[0], end], labels };
      if (!link.target) return { id: link.id, points: [start, corners[0]], labels };
      return { id: link.id, points: [start, ...corners, end], labels };
    }),
  };
}

/**
 * The entities at a point: the one whose label is there, or else those whose boxes are, inner first.
 * @param {Scene} scene
 * @param {Point} point
 */
export function entitiesAt(scene, { x, y }) {
  /** @param {Rect} rect */
  const holds = ({ left, right, top, bottom }) =>
    left <= x && x <= right && top <= y && y <= bottom;
  const tag = scene.tags.find(holds);
  const ids = tag ? [tag.id] : scene.boxes.filter(holds).map(({ id }) => id);
  return { ids, onLabel: Boolean(tag) };
}
