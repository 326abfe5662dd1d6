import { colorOf, tinted } from "../../view/colors.js";
import { svg } from "../../view/dom.js";

/** @import { Schema } from "../../types.js" */

/** @typedef {{text: string, name: string, label: string, count: number, at: number[], box: number[]}} Node */
/** @typedef {{label: string, count: number, symmetric: boolean, ends: number[]}} Edge */

/** Where the line from a node's centre to a point leaves its box. @param {Node} node @param {number[]} towards */
function border({ at, box }, towards) {
  const [dx, dy] = [towards[0] - at[0], towards[1] - at[1]];
  const share = Math.min((box[0] / 2 + 2) / Math.abs(dx), (box[1] / 2 + 2) / Math.abs(dy));
  return [at[0] + dx * share, at[1] + dy * share];
}

/** @param {Edge} edge @param {Node[]} nodes @param {number} rank Among the edges of the same two nodes. */
function edgeShapes({ label, count, symmetric, ends }, nodes, rank) {
  const [from, to] = ends.map((end) => nodes[end]);
  const [dx, dy] = [0, 1].map((axis) => to.at[axis] - from.at[axis]);
  const side = (rank % 2 ? 1 : -1) * (ends[0] < ends[1] ? 1 : -1);
  const bend = (34 * Math.ceil(rank / 2) * side) / (Math.hypot(dx, dy) || 1);
  const control = [from.at[0] + dx / 2 - dy * bend, from.at[1] + dy / 2 + dx * bend];
  if (from === to) control[1] -= 56 + 24 * rank;
  const [start, end] = [from, to].map((node, index) => {
    const [x, y] = border(node, control);
    return [x + (from === to ? 20 * index - 10 : 0), y];
  });
  const [x, y] = [0, 1].map((axis) => (start[axis] + 2 * control[axis] + end[axis]) / 4);
  const angle = (Math.atan2(end[1] - control[1], end[0] - control[0]) * 180) / Math.PI;
  const transform = `translate(${end}) rotate(${angle})`;
  const width = 1 + Math.min(2.5, Math.log2(count) / 1.5);
  return [
    svg("path", { class: "aw-wire", d: `M${start}Q${control} ${end}`, "stroke-width": width }),
    svg("text", { x, y }, count > 1 ? `${label} ×${count}` : label),
    !symmetric && svg("path", { class: "aw-head", d: "M1 0L-8 4V-4Z", transform }),
  ];
}

/** @param {Node} node */
const nodeShapes = ({ text, name, label, count, at: [x, y], box: [width, height] }) => [
  svg("title", {}, `${text}: ${label}, ×${count}`),
  svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }),
  svg("text", { x, y }, name),
];

/** @param {{size: number[], nodes: Node[], edges: Edge[], schema: Schema}} view */
export function picture({ size, nodes, edges, schema }) {
  const pairs = edges.map(({ ends }) => ends.toSorted().join());
  const wires = edges.map((edge, index) => {
    const rank = pairs.slice(0, index).filter((pair) => pair === pairs[index]).length;
    const attributes = { class: "aw-edge", "data-edge": index };
    return svg("g", attributes, ...edgeShapes(edge, nodes, rank));
  });
  const boxes = nodes.map((node, index) => {
    const attributes = { class: "aw-node", "data-node": index, role: "button", tabindex: 0 };
    return tinted(svg("g", attributes, ...nodeShapes(node)), colorOf(schema, node.label));
  });
  const attributes = {
    class: "aw-picture",
    viewBox: `0 0 ${size.join(" ")}`,
    "aria-label": "Knowledge graph",
  };
  return svg("svg", attributes, ...wires, ...boxes);
}
