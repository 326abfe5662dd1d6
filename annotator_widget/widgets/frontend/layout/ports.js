// Where each end of an arc meets the top of its entity's box.

import { clamp } from "./metrics.js";
import { freeParts, middleOf, widest, widthOf } from "./packing.js";

/** @import { Box } from "./entities.js" */
/** @import { Extent } from "./packing.js" */

/**
 * @typedef {object} Link An arc, as far as layout cares. An end that is null lies in another sentence.
 * @property {string} id
 * @property {string | null} source
 * @property {string | null} target
 * @property {number} labelWidth
 */
/** @typedef {{box: Box, x: number}} Port */
/** @typedef {"left" | "right"} Side */
/** @typedef {{link: Link, ports: [Port, Port], side: Side | null}} Route `side` is its gutter. */

const PORT_SPACING = 14;
const LEAST_SPACING = 5;
const LEAST_LANDING = 16;

/**
 * @param {Link[]} links
 * @param {Box[]} boxes
 * @param {number} width
 * @returns {Route[]}
 */
export function placePorts(links, boxes, width) {
  /** Boxes with the same middle share out its ports. */
  /** @type {Map<string, {extent: Extent, ends: {port: Port, heading: number}[]}>} */
  const landings = new Map();

  const routes = links.flatMap((link) => {
    const pair = nearestBoxes(link, boxes);
    if (!pair) return [];
    const extents = pair.map((box) => landingOf(box, boxes));
    const middles = extents.map(middleOf);
    const nearerSide = middles[0] + middles[1] < width ? "left" : "right";
    const side = pair[0].line === pair[1].line ? null : nearerSide;
    const leaves = !(link.source && link.target);
    const ports = pair.slice(0, leaves ? 1 : 2).map((box, end) => {
      const port = { box, x: middles[end] };
      const goal = side ? { left: -width, right: 2 * width }[side] : middles[1 - end];
      const key = `${box.line}:${Math.round(port.x)}`;
      const landing = landings.get(key) ?? { extent: extents[end], ends: [] };
      if (widthOf(extents[end]) < widthOf(landing.extent)) landing.extent = extents[end];
      landing.ends.push({ port, heading: goal - port.x || 1 });
      landings.set(key, landing);
      return port;
    });
    return [/** @type {Route} */ ({ link, ports: [ports[0], ports.at(-1)], side })];
  });

  for (const { extent, ends } of landings.values()) {
    // The shortest arcs take the outer ports on their side, so that arcs nest and do not cross.
    ends.sort((a, b) => 1 / a.heading - 1 / b.heading);
    const spacing = Math.min(PORT_SPACING, widthOf(extent) / ends.length);
    ends.forEach(({ port }, index) => {
      port.x = middleOf(extent) + (index - (ends.length - 1) / 2) * spacing;
    });
  }
  keepApart([...new Set(routes.flatMap(({ ports }) => ports))]);
  return routes;
}

/** Boxes that overlap may have put ports in one place. Each stays on its own box. @param {Port[]} ports */
function keepApart(ports) {
  ports.sort((a, b) => a.box.line - b.box.line || a.x - b.x);
  for (const direction of [1, -1]) {
    ports.slice(1).forEach((port, index) => {
      const { x, box } = ports[index];
      if (box.line !== port.box.line || (port.x - x) * direction >= LEAST_SPACING) return;
      port.x = clamp(x + direction * LEAST_SPACING, port.box.left + 1, port.box.right - 1);
    });
    ports.reverse();
  }
}

/** The two entities' boxes with the fewest lines between them. @param {Link} link @param {Box[]} boxes */
function nearestBoxes({ source, target }, boxes) {
  const targets = boxes.filter(({ mark }) => mark.id === (target ?? source));
  const pairs = boxes
    .filter(({ mark }) => mark.id === (source ?? target))
    .flatMap((from) => targets.map((to) => [from, to]));
  /** @param {Box[]} pair */
  const linesApart = ([from, to]) => Math.abs(from.line - to.line);
  /** @param {Box[]} pair */
  const room = ([from, to]) => widthOf(from) + widthOf(to);
  return pairs.sort((a, b) => linesApart(a) - linesApart(b) || room(b) - room(a)).at(0);
}

/** The part of a box that holds no other, so that it is clear whose arc it is. @param {Box} box @param {Box[]} boxes */
function landingOf(box, boxes) {
  const inner = boxes.filter(({ line, level }) => line === box.line && level < box.level);
  const parts = freeParts(box, inner).filter((part) => widthOf(part) >= LEAST_LANDING);
  return parts.length ? widest(parts) : box;
}
