import { accept, same, suggestionIds, withoutSuggestions, withSuggestionsOf } from "./edits.js";

/** @import { Annotations, Mode, Offered, Page, Schema, SentenceStatus } from "../types.js" */
/** @import { Snapshot } from "../types.js" */

/**
 * A suggestion that is in the offer and not on screen counts as rejected, so undo restores both.
 * @typedef {{annotations: Annotations, offer: object | null}} Version
 */

/**
 * This view's working copy of one sentence, with its undo history.
 * @template {Page} [Item=Page]
 */
export class Sheet {
  /** @type {Version[]} */
  past = [];
  /** @type {Version[]} */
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

  /**
   * @param {Annotations} annotations
   * @param {boolean} amend Whether this is part of the last edit, for undo.
   * @returns {boolean} Whether anything changed.
   */
  edit(annotations, amend = false) {
    if (same(annotations, this.annotations)) return false;
    this.future = [{ annotations, offer: this.offer }];
    return this.#travel(this.future, amend ? [] : this.past);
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
      if (entities !== this.annotations.entities || relations !== this.annotations.relations) {
        this.annotations = sent;
      }
      this.status = type === "skip" ? "skipped" : "draft";
    }
  }

  /**
   * Swaps the untouched suggestions for newer ones, which is no step for undo.
   * @param {Offered} offered
   * @param {Schema} schema
   * @returns {boolean} Whether anything changed.
   */
  takeOffer({ offer, undecided }, schema) {
    const annotations = withSuggestionsOf(this.annotations, undecided, schema);
    if (same([annotations, offer], [this.annotations, this.offer])) return false;
    Object.assign(this, { annotations, offer });
    return true;
  }

  /**
   * Swaps the suggestions for those of `item`. The history changes too, or undo would bring
   * hidden ones back.
   * @param {Item} item
   * @param {Mode} mode
   * @param {Schema} schema
   */
  retakeSuggestions(item, mode, schema) {
    const hidden = mode === "off";
    const fresh = hidden ? null : item.offer;
    // Python needs the old offer to tell accepted suggestions from drawn annotations.
    const touched = this.edited || this.status !== "open";
    /** @param {Version} version */
    const retake = ({ annotations, offer }) => ({
      annotations: hidden
        ? withoutSuggestions(annotations)
        : withSuggestionsOf(annotations, item, schema),
      offer: touched ? (fresh ?? offer) : fresh,
    });
    Object.assign(this, retake(this));
    this.past = this.past.map(retake);
    this.future = this.future.map(retake);
  }

  /** @param {Version[]} from @param {Version[]} to */
  #travel(from, to) {
    const version = from.pop();
    if (!version) return false;
    to.push({ annotations: this.annotations, offer: this.offer });
    Object.assign(this, version);
    // Saving would decide any suggestions that a done sentence shows, so those make it a draft.
    const isSaved = same(this.annotations, this.saved) && !suggestionIds(this.annotations).length;
    this.status = isSaved ? "done" : "draft";
    return true;
  }
}
