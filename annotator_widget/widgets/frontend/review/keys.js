/** @import { Command } from "./types.js" */

/** @type {Record<string, Command>} */
const KEYS = {
  arrowdown: { type: "move", by: 1 },
  arrowup: { type: "move", by: -1 },
  enter: { type: "save" },
  s: { type: "skip" },
  b: { type: "back" },
  g: { type: "toggle_flag" },
};

/**
 * A digit takes that annotator's side, 0 nobody's and A everybody's; with Shift, on every point.
 * @param {KeyboardEvent} event
 * @param {string[]} names
 * @returns {Command | undefined}
 */
export function commandFor({ key, code, shiftKey, repeat }, names) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  const sides = key.toLowerCase() === "a" ? names : digit && sideOf(Number(digit), names);
  /** @type {Command | undefined} */
  const command = sides
    ? { type: shiftKey ? "choose_all" : "choose", names: sides }
    : KEYS[key.toLowerCase()];
  // A key that is held down decides nothing.
  return repeat && command?.type !== "move" ? undefined : command;
}

/** @param {number} digit @param {string[]} names */
function sideOf(digit, names) {
  if (digit > names.length) return undefined;
  return digit ? [names[digit - 1]] : [];
}
