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
 * @property {string} [note]
 * @property {string} [by] Where a suggestion came from.
 */

/**
 * @typedef {object} Relation
 * @property {string} id
 * @property {string} label
 * @property {string} source
 * @property {string} target
 * @property {boolean} suggested
 * @property {number | null} confidence
 * @property {string} [note]
 * @property {string} [by] Where a suggestion came from.
 */

/**
 * A relation, or an imported link that is only shown. An end that is null is in another sentence.
 * @typedef {Omit<Relation, "source" | "target">
 *   & {source: string | null, target: string | null, fixed?: boolean}} Arc
 */

/** @typedef {{text: string, words: Span[], fixed?: Arc[]}} Sentence */
/** @typedef {{entities: Entity[], relations: Relation[]}} Annotations */

/** @typedef {{name: string, color?: string | null, description?: string | null}} Label */
/**
 * @typedef {object} Schema Null, as a list or as a label in a pair, allows any.
 * @property {Label[]} entities
 * @property {(Label & {symmetric: boolean, pairs: (string | null)[][] | null})[]} relations
 * @property {(Label & {values: string[], labels: string[] | null})[]} attributes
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
 * @typedef {object} Stored
 * @property {SentenceStatus} status
 * @property {number} revision
 * @property {object | null} offer Python's record of what it suggested; only ever echoed.
 * @property {Record<string, string[]>} links What goes with an annotation if it is deleted, by its id.
 * @typedef {Sentence & Annotations & Stored} Page What the editor works on.
 */

/** @typedef {{note: string, flagged: boolean}} Remark */
/**
 * @typedef {object} Placed
 * @property {number} id
 * @property {string} document
 * @property {string} before
 * @property {string} after
 * @property {string | null} writer The view that made this revision.
 * @property {boolean} apart Whether it is read without help, and apart from others' versions.
 * @property {Reason} reason
 * @typedef {Page & Remark & Placed} Item A project's sentence, as Python last published it.
 */

/**
 * @typedef {object} Batch
 * @property {number} number
 * @property {Mode} mode
 * @property {number} first The items before this index are the previous batch.
 * @property {number | null} position
 * @property {Item[]} items
 * @property {string | null} route The search or list being gone through; null for the ranked queue.
 * @property {number | null} left
 * @property {number} epoch Goes up when sentences are rewritten from outside the editor.
 */

/**
 * @typedef {object} Status
 * @property {number} done
 * @property {number} total
 * @property {boolean} learning
 * @property {boolean} next_ready
 * @property {{engine: string, note: string | null, progress: number | null}} serving
 * @property {number} least
 * @property {string | null} undoable
 * @property {Record<string, number>} late By label, the done sentences that may need it.
 * @property {string | null} error
 */

/**
 * @typedef {Annotations & {type: "draft" | "save" | "skip", sentence: number, revision: number,
 *   offer: object | null, mode: Mode, seconds: number}} Snapshot
 * @typedef {Snapshot
 *   | {type: "visit", sentence: number, offer: object | null}
 *   | {type: "label", kind: LabelKind | "attribute", name: string}
 *   | Remark & {type: "remark", sentence: number}
 *   | {type: "ask", question: keyof Questions, about: object}
 *   | {type: "finish_identical", sentence: number}
 *   | {type: "mode", mode: Mode}} Request
 * @typedef {{client: string, seq: number}} Stamp
 * @typedef {Request & Stamp} Message
 * @typedef {Stamp & ({type: "ack", notice: string | null, identical: number, reload: boolean}
 *   | {type: "error", message: string, retry: boolean})} Reply
 */

/**
 * @typedef {{offer: object | null, undecided: Annotations}} Offered
 * @typedef {{id: number, summary: string}} Step
 * @typedef {Sentence & Annotations & {document: string}} Example
 * @typedef {Annotations & {at: string | null, annotator: string, action: string}} Version
 * @typedef {{text: string, label: string, attributes: Entity["attributes"], relation?: string,
 *   target_text?: string, target_label?: string}} Pattern
 * @typedef {{more: boolean, occurrences: {key: string, document: string, status: SentenceStatus,
 *   text: string, spans: Span[], replaces: string | null}[]}} Preview
 * @typedef {Record<string, string | boolean | null>} Search The keywords of Python's `Search`.
 * @typedef {Annotations & {sentence: number, offer?: object | null}} Shown
 * @typedef {{kind: string, name: string}} Named
 * @typedef {Stamp & {type: "answer", value?: any, error?: string}} Answer
 */

/**
 * @typedef {object} Questions What `questions.py` takes and gives.
 * @property {(about: Shown) => Offered} relink
 * @property {(about: Partial<Shown> & {least: number}) => Offered | null} least
 * @property {(about: {sentence: number, spans: Span[]}) => string[]} entity_labels
 * @property {(about: Shown & {ends: string[]}) => string[]} relation_labels
 * @property {(about: Shown & {id: string}) => Example | null} example
 * @property {(about: {sentence: number}) => Version[]} history
 * @property {(about: {sentence: number, side: "before" | "after"}) => number} join
 * @property {(about: {sentence: number, offset: number}) => number} split
 * @property {(about: {search: Search | null}) => null} follow
 * @property {(about: {pattern: Pattern}) => Preview} everywhere
 * @property {(about: {pattern: Pattern, keys: string[]}) => Step} apply_everywhere
 * @property {(about: Named & {to: string}) => Step} rename
 * @property {(about: Named & {to: string}) => Step} merge
 * @property {(about: Named & {to: string}) => null} recolor
 * @property {(about: Named & {to: string}) => null} describe
 * @property {(about: Named) => string | null} usage
 * @property {(about: Named) => Step} delete
 * @property {(about: {label: string}) => null} dismiss_late
 * @property {(about: {step: number | null}) => string} undo
 */

/**
 * @template Traits, Sent
 * @typedef {object} Model What is used of anywidget's.
 * @property {<Name extends keyof Traits>(name: Name) => Traits[Name]} get
 * @property {(message: Sent) => void} send
 * @property {(events: string, listener: (message: any) => void) => void} on
 * @property {(events: string, listener: (message: any) => void) => void} off
 */

/**
 * What the next command applies to. A span or a link is marked but has no label yet. It is `drawn`
 * if the pointer made it, and `passing` if it is only where the cursor rests.
 * @typedef {{kind: "span", spans: Span[], drawn?: boolean, passing?: boolean}
 *   | {kind: "link", source: string, target: string, anchor: string, drawn?: boolean}
 *   | {kind: LabelKind, id: string} | null} Selection
 */

export {};
