/** @import { LabelKind, Schema } from "../types.js" */

export const GREY = "gray";
const HUES = [255, 35, 155, 305, 90, 200, 350, 125, 60, 278, 178, 328];

/**
 * A label's own colour, or else the palette's. The styles take only its hue and chroma, so any
 * colour gives legible tints in both themes.
 * @param {Schema} schema
 * @param {string} label
 * @param {LabelKind} kind Relations have no colour until they are given one.
 */
export function colorOf(schema, label, kind = "entity") {
  const labels = kind === "entity" ? schema.entities : schema.relations;
  const index = labels.findIndex(({ name }) => name === label);
  const color = labels[index]?.color;
  if (color && CSS.supports("color", color)) return color;
  if (index < 0 || kind !== "entity") return GREY;
  const round = Math.floor(index / HUES.length);
  return `oklch(0.7 ${round % 2 ? 0.04 : 0.12} ${HUES[index % HUES.length] + 9 * round})`;
}

/** Any CSS colour as a colour input takes it. @param {string} color */
export function hexOf(color) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  if (!context) return "#808080";
  context.fillStyle = color;
  context.fillRect(0, 0, 1, 1);
  const channels = [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @template {HTMLElement | SVGElement} T @param {T} node @param {string} color */
export function tinted(node, color) {
  node.classList.add("aw-tinted");
  node.style.setProperty("--aw-color", color);
  return node;
}
