// What `review.py` and the browser say to each other.

/** @import { Annotations, Schema, Sentence } from "../types.js" */

/**
 * @typedef {object} Point
 * @property {string[]} ids
 * @property {string[][]} sides What each annotator has there, in words.
 * @property {string[] | null} chosen Whose side was taken.
 * @property {boolean} open
 */

/**
 * @typedef {object} Dispute
 * @property {number} id
 * @property {string} document
 * @property {string} before
 * @property {string} after
 * @property {string} note
 * @property {boolean} flagged
 * @property {Sentence & Annotations} sentence
 * @property {string[]} names
 * @property {Point[]} points
 * @property {number} point
 */

/**
 * @typedef {{schema: Schema, dispute: Dispute | null, left: number, can_go_back: boolean,
 *   notice: string | null}} View
 * @typedef {{type: "choose" | "choose_all", names: string[], point?: number}
 *   | {type: "move", by: number}
 *   | {type: "save" | "skip" | "back" | "toggle_flag" | "refresh"}} Command
 * @typedef {(command: Command) => void} Send
 */

export {};
