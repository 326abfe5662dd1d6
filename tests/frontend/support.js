import { Backup } from "../../annotator_widget/widgets/frontend/state/backup.js";
import { Clock } from "../../annotator_widget/widgets/frontend/state/clock.js";
import { Editor } from "../../annotator_widget/widgets/frontend/state/editor.js";
import { Outbox } from "../../annotator_widget/widgets/frontend/state/outbox.js";
import { Queue } from "../../annotator_widget/widgets/frontend/state/queue.js";

/** @import * as types from "../../annotator_widget/widgets/frontend/types.js" */

/** Whole numbers below a limit, the same for the same seed. @param {number} seed */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (/** @type {number} */ limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

const WORDS = [
  "a",
  "of",
  "tau",
  "𝛼-synuclein",
  "🧪",
  "布洛芬",
  "החולה",
  "e\u0301te\u0301",
  "p<0.05",
];
const GAPS = [" ", " ", " ", " ", " ", "  ", ", ", "/", "\n", "\r\n", "\t"];

/** @param {(limit: number) => number} random */
export function randomText(random) {
  const word = () => (random(40) ? WORDS[random(WORDS.length)] : "ACGT".repeat(40));
  return Array.from({ length: 1 + random(30) }, () => word() + GAPS[random(GAPS.length)]).join("");
}

/** @param {string} text @returns {types.Span[]} */
export const wordsOf = (text) =>
  Array.from(text.matchAll(/[\p{L}\p{M}\p{N}]+|\S/gu), (match) => {
    const start = [...text.slice(0, match.index)].length;
    return [start, start + [...match[0]].length];
  });

/** @type {types.Schema} */
export const SCHEMA = {
  entities: ["Drug", "Condition"].map((name) => ({ name, color: null })),
  relations: [
    { name: "treats", symmetric: false, pairs: [["Drug", "Condition"]] },
    { name: "causes", symmetric: false, pairs: [["Condition", "Condition"]] },
    { name: "or", symmetric: true, pairs: [["Condition", "Condition"]] },
  ],
  attributes: [{ name: "Negated", values: [], labels: ["Condition"] }],
};

/** @param {string} id @param {string} label @param {types.Span} span @returns {types.Entity} */
export const entity = (id, label, span, suggested = false) => ({
  id,
  label,
  spans: [span],
  attributes: {},
  suggested,
  confidence: suggested ? 0.8 : null,
});

export const SUGGESTED = {
  entities: [entity("drug", "Drug", [0, 7], true), entity("pain", "Condition", [14, 18], true)],
  relations: [
    {
      id: "arc",
      label: "treats",
      source: "drug",
      target: "pain",
      suggested: true,
      confidence: 0.7,
    },
  ],
  offer: { model: 1 },
};

/** @param {number} id @param {Partial<types.Item>} changes @returns {types.Item} */
export function item(id, changes = {}) {
  const text = "Aspirin eases pain and fever.";
  const unscored = { informativeness: null, entity_uncertainty: null, relation_uncertainty: null };
  return {
    ...{ id, document: "a.txt", text, words: wordsOf(text), before: "", after: "", links: {} },
    ...{ status: "open", revision: 0, entities: [], relations: [], offer: null },
    ...{ note: "", flagged: false, writer: null, apart: false },
    reason: { ...unscored, note: "", density: null, beta: null, top_share: null },
    ...changes,
  };
}

/** @param {types.Item[]} items @param {Partial<types.Batch>} changes @returns {types.Batch} */
export const batch = (items, changes = {}) => ({
  ...{ number: 1, mode: "keep", first: 0, position: items[0].id, items },
  ...{ route: null, left: null, epoch: 0 },
  ...changes,
});

/** @returns {Storage} */
export function memoryStorage() {
  const values = new Map();
  return {
    get length() {
      return values.size;
    },
    key: (index) => [...values.keys()].reverse()[index],
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => values.set(key, value),
    removeItem: (key) => values.delete(key),
    clear: () => values.clear(),
  };
}

/** A view with no page, whose kernel the test plays. */
export class View {
  /** Everything but visits. @type {types.Message[]} */
  sent = [];
  connected = true;

  /** @param {types.Batch} published */
  constructor(published, storage = memoryStorage()) {
    /** @param {types.Message} message */
    const send = (message) => {
      if (!this.connected) throw new Error("Cannot send");
      if (message.type !== "visit") this.sent.push(structuredClone(message));
    };
    this.outbox = new Outbox(send, new Backup("study", () => storage));
    this.queue = new Queue(published, SCHEMA, this.outbox, new Clock());
  }

  get sheet() {
    if (!this.queue.sheet) throw new Error("No sentence is on screen");
    return this.queue.sheet;
  }

  get last() {
    return /** @type {types.Snapshot & types.Stamp} */ (this.sent.at(-1));
  }

  /** Saves, and goes on without an answer. */
  save() {
    this.queue.save();
    this.queue.moveOn();
  }

  editor() {
    return new Editor(this.sheet, this.queue);
  }

  /** @param {types.Span} span @param {string} label */
  mark(span, label) {
    const editor = this.editor();
    editor.mark(span);
    editor.label(label);
    return editor;
  }

  /** @param {types.Stamp} message */
  ack({ client, seq }, changes = {}) {
    const reply = { client, seq, notice: null, identical: 0, reload: false, ...changes };
    this.queue.receiveReply({ type: "ack", ...reply });
  }

  /** @param {types.Stamp} message @param {boolean} retry */
  fail({ client, seq }, retry) {
    this.queue.receiveReply({ type: "error", client, seq, message: "No room", retry });
  }
}
