import { accept, same, suggestionIds, withoutSuggestions, withSuggestionsOf } from "./edits.js";

/** @import { Annotations, Item, Mode, Schema, SentenceStatus, Snapshot } from "../types.js" */

/** This view's working copy of one sentence, with its undo history. */
export class Sheet {
  /** @type {Annotations[]} */
  past = [];
  /** @type {Annotations[]} */
  future = [];

  /** @param {Item} item */
  constructor(item) {
    this.item = item;
    this.revision = item.revision;
    this.offer = item.offer;
    /** @type {SentenceStatus} */
    this.status = item.status;
    /** @type {Annotations} */
    this.annotations = { entities: item.entities, relations: item.relations };
    /** The annotations with which the sentence counts as done. */
    this.saved = item.status === "done" ? this.annotations : null;
  }

  get edited() {
    return this.past.length + this.future.length > 0;
  }

  /** @param {Annotations} annotations @returns {boolean} Whether anything changed. */
  edit(annotations) {
    if (same(annotations, this.annotations)) return false;
    this.future = [annotations];
    return this.redo();
  }

  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  /**
   * Does what Python does with a snapshot, without waiting for it.
   * @param {Snapshot} snapshot
   */
  apply({ type, entities, relations, offer, mode }) {
    const sent = { entities, relations };
    this.offer = offer;
    if (type === "save") {
      this.saved = mode === "keep" ? accept(sent, suggestionIds(sent)) : withoutSuggestions(sent);
      this.annotations = this.saved;
      this.status = "done";
    } else {
      this.annotations = sent;
      this.status = type === "skip" ? "skipped" : "draft";
    }
  }

  /**
   * Swaps the suggestions for those of `item`. The history changes too, or undo would bring
   * hidden ones back.
   * @param {Item} item
   * @param {Mode} mode
   * @param {Schema} schema
   */
  retakeSuggestions(item, mode, schema) {
    const hidden = mode === "off" || this.status === "done";
    /** @param {Annotations} annotations */
    const retake = (annotations) =>
      hidden ? withoutSuggestions(annotations) : withSuggestionsOf(annotations, item, schema);
    this.annotations = retake(this.annotations);
    this.past = this.past.map(retake);
    this.future = this.future.map(retake);
    const offer = hidden ? null : item.offer;
    // Python needs the old offer to tell accepted suggestions from drawn annotations.
    this.offer = this.edited || this.status !== "open" ? (offer ?? this.offer) : offer;
  }

  /** @param {Annotations[]} from @param {Annotations[]} to */
  #travel(from, to) {
    const annotations = from.pop();
    if (!annotations) return false;
    to.push(this.annotations);
    this.annotations = annotations;
    this.status = same(annotations, this.saved) ? "done" : "draft";
    return true;
  }
}
