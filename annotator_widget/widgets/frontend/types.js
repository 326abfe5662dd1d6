// What Python and the browser say to each other. Offsets are code points, end excluded.

/** @typedef {[start: number, end: number]} Span */
/** @typedef {"keep" | "confirm" | "off"} Mode */
/** @typedef {"open" | "draft" | "done" | "skipped"} SentenceStatus */
/** @typedef {"entity" | "relation"} LabelKind */

/**
 * @typedef {object} Entity
 * @property {string} id
 * @property {string} label
 * @property {Span[]} spans
 * @property {Record<string, true | string>} attributes
 * @property {boolean} suggested
 * @property {number | null} confidence
 */

/**
 * @typedef {object} Relation
 * @property {string} id
 * @property {string} label
 * @property {string} source
 * @property {string} target
 * @property {boolean} suggested
 * @property {number | null} confidence
 */

/** @typedef {{entities: Entity[], relations: Relation[]}} Annotations */

/**
 * @typedef {object} Schema A null list of pairs or labels allows any.
 * @property {{name: string, color: string | null}[]} entities
 * @property {{name: string, symmetric: boolean, pairs: [string, string][] | null}[]} relations
 * @property {{name: string, values: string[], labels: string[] | null}[]} attributes
 */

/**
 * @typedef {object} Reason
 * @property {string} note
 * @property {number | null} informativeness
 * @property {number | null} entity_uncertainty
 * @property {number | null} relation_uncertainty
 * @property {number | null} density
 * @property {number | null} beta
 * @property {number | null} top_share
 */

/**
 * @typedef {object} Item A sentence as Python last published it.
 * @property {number} id
 * @property {string} document
 * @property {string} text
 * @property {Span[]} words
 * @property {string} before
 * @property {string} after
 * @property {SentenceStatus} status
 * @property {number} revision
 * @property {Entity[]} entities
 * @property {Relation[]} relations
 * @property {object | null} offer Python's record of what it suggested; only ever echoed.
 * @property {Record<string, string[]>} links Imported lines that go with an annotation, by its id.
 * @property {Reason} reason
 */

/**
 * @typedef {object} Batch
 * @property {number} number
 * @property {Mode} mode
 * @property {number} first The items before this index are the previous batch.
 * @property {number | null} position
 * @property {Item[]} items
 */

/**
 * @typedef {object} Status
 * @property {number} done
 * @property {number} total
 * @property {boolean} learning
 * @property {boolean} next_ready
 * @property {string} engine
 * @property {string | null} error
 */

/**
 * @typedef {Annotations & {type: "draft" | "save" | "skip", sentence: number, revision: number,
 *   offer: object | null, mode: Mode, seconds: number}} Snapshot
 * @typedef {Snapshot
 *   | {type: "visit", sentence: number, offer: object | null}
 *   | {type: "label", kind: LabelKind, name: string}
 *   | {type: "finish_identical", sentence: number}
 *   | {type: "mode", mode: Mode}} Request
 * @typedef {{client: string, seq: number}} Stamp
 * @typedef {Request & Stamp} Message
 * @typedef {Stamp & ({type: "ack", notice: string | null, identical: number, reload: boolean}
 *   | {type: "error", message: string, retry: boolean})} Reply
 */

/**
 * What the next command applies to. A span or a link is marked but has no label yet.
 * @typedef {{kind: "span", spans: Span[]} | {kind: "link", source: string, target: string}
 *   | {kind: LabelKind, id: string} | null} Selection
 */

export {};
