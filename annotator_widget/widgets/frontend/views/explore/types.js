// The state of `widgets/views/explorer.py`.

/** @import { Annotations, LabelKind, Sentence } from "../../types.js" */

/**
 * @typedef {"informativeness" | "entity_uncertainty" | "relation_uncertainty" | "density"} Measure
 * @typedef {{beta: number, weight: number, sort: string, descending: boolean, colour: string,
 *   search: string, label: string, show: string, lasso: number[][]}} Query
 * @typedef {Record<Measure, number | null> & {sentence: number, point: number, text: string,
 *   labels: string, score: string, model: string | null, status: string}} Row
 * @typedef {{id: string, kind: LabelKind, about: string[], bits: number,
 *   shares: [label: string | null, share: number][]}} Guess
 * @typedef {{id: number, document: string, status: string, model: string | null,
 *   sentence: Sentence & Annotations, heat: [start: number, end: number, bits: number][],
 *   guesses: Guess[], nearest: {id: number, similarity: number, text: string}[]}} Detail
 * @typedef {{query: Query, rows: Row[], offset: number, page: number, matching: number,
 *   ticked: number[], ticked_points: number[], chosen: number | null, chosen_point: number | null,
 *   detail: Detail | null, model: string | null, learning: boolean, serving: string | null,
 *   counts: {current: number, stale: number, unscored: number}, scoring: boolean,
 *   can_stop: boolean, batch_size: number, project_beta: number, scale: number[] | null}} View
 * @typedef {import("../shell.js").Shell<View>} Explorer
 */

export {};
