/** @import { Schema } from "../types.js" */

const HUES = [255, 35, 155, 305, 90, 200, 350, 125, 60, 278, 178, 328];

/**
 * A label's own colour, or else the palette's. The styles take only its hue and chroma, so any
 * colour gives legible tints in both themes.
 * @param {Schema} schema
 * @param {string} label
 */
export function colorOf(schema, label) {
  const index = schema.entities.findIndex(({ name }) => name === label);
  if (index < 0) return "gray";
  const { color } = schema.entities[index];
  if (color && CSS.supports("color", color)) return color;
  const round = Math.floor(index / HUES.length);
  return `oklch(0.7 ${round % 2 ? 0.04 : 0.12} ${HUES[index % HUES.length] + 9 * round})`;
}

/** @template {HTMLElement | SVGElement} T @param {T} node @param {string} color */
export function tinted(node, color) {
  node.classList.add("aw-tinted");
  node.style.setProperty("--aw-color", color);
  return node;
}
