// Arcs run in lanes above their lines. Between lines they follow a track in a gutter.

import { TRACK_SPACING } from "./metrics.js";
import { centred, freeParts, hull, middleOf, packRows, widthOf } from "./packing.js";

/** @import { Extent } from "./packing.js" */
/** @import { Route } from "./ports.js" */

/**
 * @typedef {object} Run The level part of an arc above one line.
 * @property {Route} route
 * @property {number} line
 * @property {number} from
 * @property {number} to
 * @property {number} lane
 * @property {Extent | null} label
 */

const CORNER = 6;

/**
 * @param {Route[]} routes
 * @param {Extent} bounds Labels keep inside these, and tracks outside.
 * @returns {Run[][]} Each route's runs, from source to target.
 */
export function placeRuns(routes, bounds) {
  const tracks = placeTracks(routes, bounds);
  const runs = routes.map((route) => {
    const [source, target] = route.ports;
    const track = tracks.get(route);
    const parts =
      track === undefined
        ? [{ line: source.box.line, from: source.x, to: target.x }]
        : [
            { line: source.box.line, from: source.x, to: track },
            { line: target.box.line, from: track, to: target.x },
          ];
    const { labelWidth } = route.link;
    const longest = Math.max(...parts.map((part) => widthOf(reach(part))));
    return parts.map((part) => {
      // An arc between lines is named on both, unless one part is too short to hold its label.
      const isNamed = widthOf(reach(part)) >= Math.min(longest, labelWidth + 4 * CORNER);
      const label = isNamed ? centred((part.from + part.to) / 2, labelWidth, bounds) : null;
      return { ...part, route, label, lane: 0 };
    });
  });

  const all = runs.flat().sort((a, b) => widthOf(reach(a)) - widthOf(reach(b)));
  for (const line of new Set(all.map((run) => run.line))) {
    const here = all.filter((run) => run.line === line);
    const claims = here.map((run) => hull([reach(run), run.label ?? reach(run)]));
    packRows(claims, 4).forEach((lane, index) => {
      here[index].lane = lane;
    });
    for (const run of here) dodgeLegs(run, here, bounds);
  }
  return runs;
}

/** @param {{from: number, to: number}} run */
const reach = ({ from, to }) => ({ left: Math.min(from, to), right: Math.max(from, to) });

/** @param {Route[]} routes @param {Extent} bounds @returns {Map<Route, number>} */
function placeTracks(routes, bounds) {
  /** @param {Route} route */
  const lines = ({ ports }) => hull(ports.map(({ box }) => ({ left: box.line, right: box.line })));
  const tracks = new Map();
  for (const side of /** @type {const} */ (["left", "right"])) {
    const passing = routes
      .filter((route) => route.side === side)
      .sort((a, b) => widthOf(lines(a)) - widthOf(lines(b)));
    const rows = packRows(passing.map(lines), 1);
    const spacing = Math.min(TRACK_SPACING, (bounds.left - 2) / (Math.max(0, ...rows) + 1));
    passing.forEach((route, index) => {
      tracks.set(route, bounds[side] + (side === "left" ? -1 : 1) * (rows[index] + 1) * spacing);
    });
  }
  return tracks;
}

/**
 * Slides a label along its run, off the legs of higher arcs, if there is room.
 * @param {Run} run
 * @param {Run[]} neighbours
 * @param {Extent} bounds
 */
function dodgeLegs(run, neighbours, bounds) {
  if (!run.label) return;
  const legs = neighbours
    .filter(({ lane }) => lane > run.lane)
    .flatMap(({ from, to }) => [from, to].map((x) => ({ left: x - 2, right: x + 2 })));
  const { left, right } = reach(run);
  const straight = {
    left: Math.max(left + CORNER, bounds.left),
    right: Math.min(right - CORNER, bounds.right),
  };
  const [middle, width] = [middleOf(run.label), widthOf(run.label)];
  const places = freeParts(straight, legs)
    .filter((part) => widthOf(part) >= width)
    .map((part) => centred(middle, width, part))
    .sort((a, b) => Math.abs(middleOf(a) - middle) - Math.abs(middleOf(b) - middle));
  run.label = places[0] ?? run.label;
}

/** @typedef {{x: number, y: number}} Point */

/** An SVG path through the points, with round corners. @param {Point[]} points */
export function roundedPath(points) {
  /** @param {Point} corner @param {Point} other */
  const nearby = (corner, other) => {
    const [dx, dy] = [other.x - corner.x, other.y - corner.y];
    const share = Math.min(0.5, CORNER / Math.hypot(dx, dy));
    return `${corner.x + dx * share} ${corner.y + dy * share}`;
  };
  const commands = points.map((point, index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    const here = `${point.x} ${point.y}`;
    if (!previous) return `M${here}`;
    return next ? `L${nearby(point, previous)}Q${here} ${nearby(point, next)}` : `L${here}`;
  });
  return commands.join("");
}
