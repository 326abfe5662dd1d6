import { mergeSpans } from "../text.js";
import { spansWithEdgeMoved, unitsOf } from "./cursor.js";
import * as edits from "./edits.js";
import { randomId } from "./ids.js";
import { allowedAttributes, allowedRelations, hasLabel, isSymmetric } from "./schema.js";
import { Selector } from "./selector.js";

/** @import { Direction } from "./cursor.js" */
/** @import { Sheet } from "./sheet.js" */
/** @import { Annotations, Entity, LabelKind, Relation, Schema, Span } from "../types.js" */

/**
 * @typedef {object} Host All that editing needs from whatever stores the sentence.
 * @property {Schema} schema
 * @property {() => void} record Called after each change of the sheet.
 * @property {(kind: LabelKind, name: string) => void} addLabel
 */

const drawn = () => ({ id: `n${randomId()}`, suggested: false, confidence: null });

/** The commands that act on the selection, whatever input calls them. */
export class Editor extends Selector {
  /** What the user should know about an edit. @type {string | null} */
  notice = null;
  /** The annotation just made with a label that the user did not pick. @type {string | null} */
  guessed = null;
  #host;

  /** @param {Sheet} sheet @param {Host} host */
  constructor(sheet, host) {
    super(sheet, host);
    this.#host = host;
  }

  get canReverse() {
    const { schema } = this.#host;
    const { relation, ends } = this;
    if (!ends || (relation && isSymmetric(schema, relation.label))) return false;
    const backwards = allowedRelations(schema, ends.target.label, ends.source.label);
    return relation
      ? backwards.includes(relation.label)
      : backwards.length > 0 || !this.choices.names.length;
  }

  /** Whether the unlabelled selection is just what some annotation already covers. */
  get doubles() {
    const { entities, relations } = this.sheet.annotations;
    const { selection } = this;
    if (selection?.kind === "span")
      return entities.some((e) => edits.same(e.spans, selection.spans));
    if (selection?.kind !== "link") return false;
    return relations.some((r) => r.source === selection.source && r.target === selection.target);
  }

  /** Joins a span to the selection, or to what was set aside for it. @param {Span} span */
  addFragment(span) {
    if (this.held) [this.selection, this.held] = [this.held, null];
    const passing = this.selection?.kind === "span" && this.selection.passing;
    this.placeCursor(span[1] - 1);
    this.#setSpans([...((!passing && this.spans) || []), span]);
  }

  /** Ends `hold`, adding the marked span if there is one. */
  release() {
    if (!this.held) return;
    const [span] = this.spans ?? [];
    if (span) this.addFragment(span);
    else [this.selection, this.held] = [this.held, null];
  }

  /** Drops the fragment that has the cursor, or else the last. */
  dropFragment() {
    const { spans, fragment } = this;
    if (spans && spans.length > 1) this.#setSpans(spans.toSpliced(fragment, 1));
  }

  /** @param {number} index @param {Span} span */
  setFragment(index, span) {
    if (this.spans) this.#setSpans(this.spans.with(index, span));
  }

  /** @param {0 | 1} edge @param {Direction} direction @param {boolean} byCharacter */
  moveEdge(edge, direction, byCharacter) {
    const { spans, entity, fragment } = this;
    if (!spans) return;
    const index = fragment < 0 ? edge * (spans.length - 1) : fragment;
    const units = unitsOf(this.sheet.item, byCharacter);
    const alike = this.sheet.annotations.entities.filter(({ label }) => label === entity?.label);
    const moved = spansWithEdgeMoved(units, spans[index], edge, direction).find(
      (span) => !alike.some((other) => edits.same(other.spans, spans.with(index, span))),
    );
    if (!moved) return;
    this.placeCursor(moved[edge] - edge);
    this.setFragment(index, moved);
  }

  /** An arc drawn with the pointer. @param {string} source @param {string} target */
  link(source, target) {
    this.aim(source, target, { drawn: true });
    const { names } = this.choices;
    if (names.length === 1) this.label(names[0]);
  }

  /** Labels or relabels the selection, adding the label if it is new. @param {string} label */
  label(label) {
    this.release();
    const { selection, entity, ends } = this;
    const { kind } = this.choices;
    // Correcting a guess is part of drawing, so one undo takes back both.
    const amend = this.guessed !== null && this.guessed === this.id;
    this.notice = null;
    if (!hasLabel(this.#host.schema, kind, label)) this.#host.addLabel(kind, label);
    if (selection?.kind === "span") {
      this.#putEntity({ ...drawn(), label, spans: selection.spans, attributes: {} });
    } else if (entity) {
      const allowed = allowedAttributes(this.#host.schema, label).map(({ name }) => name);
      const kept = Object.entries(entity.attributes).filter(
        ([name]) => label === entity.label || allowed.includes(name),
      );
      this.#putEntity({ ...entity, label, attributes: Object.fromEntries(kept) }, amend);
    } else if (ends && this.choices.names.includes(label)) {
      const { source, target } = ends;
      const relation = this.relation ?? { ...drawn(), source: source.id, target: target.id };
      this.#putRelation({ ...relation, label }, amend);
    } else if (ends) {
      this.notice = `The schema does not allow “${label}” from ${ends.source.label} to ${ends.target.label}.`;
    }
  }

  /** @param {string} name @param {true | string | null} value */
  setAttribute(name, value) {
    if (!this.entity) return;
    const attributes = { ...this.entity.attributes };
    if (value === null) delete attributes[name];
    else attributes[name] = value;
    this.#putEntity({ ...this.entity, attributes });
  }

  /** Writing on a suggestion accepts it. @param {string} id @param {string} note */
  setNote(id, note) {
    const { entities, relations } = this.sheet.annotations;
    /** @template {Entity | Relation} T @param {T} one */
    const noted = (one) => (one.id === id ? { ...one, note } : one);
    this.#commit(
      edits.accept({ entities: entities.map(noted), relations: relations.map(noted) }, [id]),
    );
  }

  reverse() {
    const { relation, selection } = this;
    if (!this.canReverse) return;
    /** @template {{source: string, target: string}} T @param {T} link */
    const turned = (link) => ({ ...link, source: link.target, target: link.source });
    if (relation) this.#putRelation(turned(relation));
    else if (selection?.kind === "link") this.selection = { ...turned(selection), drawn: false };
  }

  /** Accepts the selected suggestion and moves to the next. */
  accept() {
    if (!this.id) return;
    this.#commit(edits.accept(this.sheet.annotations, [this.id]));
    this.step(1, { suggested: true });
  }

  acceptAll() {
    const { annotations } = this.sheet;
    this.#commit(edits.accept(annotations, edits.suggestionIds(annotations)));
  }

  /** Deletes the selection. Rejecting a suggestion moves to the next. */
  remove() {
    const chosen = this.annotation;
    this.select(null);
    if (!chosen) return;
    const before = edits.inReadingOrder(this.sheet.annotations);
    this.#commit(edits.remove(this.sheet.annotations, [chosen.id]));
    const left = new Set(edits.everything(this.sheet.annotations).map(({ id }) => id));
    const lines = before.flatMap(({ id }) =>
      left.has(id) ? [] : (this.sheet.item.links[id] ?? []),
    );
    if (lines.length) this.notice = `These go with it:\n${[...new Set(lines)].join("\n")}`;
    if (!chosen.suggested) return;
    const rest = before.slice(before.indexOf(chosen));
    this.select(rest.find(({ id, suggested }) => suggested && left.has(id))?.id);
  }

  /** Puts another version of the sentence in place of this one. @param {Annotations} annotations */
  restore({ entities, relations }) {
    this.select(null);
    this.#commit({ entities, relations });
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    this.select(null);
    this.notice = this.guessed = null;
    if (this.sheet[direction]()) this.#host.record();
  }

  /** @param {Span[]} fragments */
  #setSpans(fragments) {
    const spans = mergeSpans(fragments, this.sheet.item.text);
    if (this.entity) this.#putEntity({ ...this.entity, spans });
    else this.selection = { kind: "span", spans };
  }

  /** @param {Entity} entity */
  #putEntity(entity, amend = false) {
    const { annotations, id } = edits.putEntity(this.sheet.annotations, entity);
    this.#commit(annotations, amend);
    this.select(id);
  }

  /** @param {Relation} relation */
  #putRelation(relation, amend = false) {
    const outcome = edits.putRelation(this.sheet.annotations, relation, this.#host.schema);
    this.#commit(outcome.annotations, amend);
    this.select(outcome.id);
  }

  /** @param {Annotations} annotations */
  #commit(annotations, amend = false) {
    this.guessed = null;
    if (this.sheet.edit(annotations, amend)) this.#host.record();
  }
}
