import { mergeSpans } from "../text.js";
import * as edits from "./edits.js";
import { randomId } from "./ids.js";
import { allowedAttributes, allowedRelations, hasLabel, isSymmetric } from "./schema.js";

/** @import { Sheet } from "./sheet.js" */
/** @import { Annotations, Entity, LabelKind, Relation } from "../types.js" */
/** @import { Schema, Selection, Span } from "../types.js" */

/**
 * @typedef {object} Host All that editing needs from a project.
 * @property {Schema} schema
 * @property {() => void} record Called after each change of the sheet.
 * @property {(kind: LabelKind, name: string) => void} addLabel
 */

const drawn = () => ({ id: `n${randomId()}`, suggested: false, confidence: null });

/** The selection in one sentence and the commands that act on it, whatever input calls them. */
export class Editor {
  /** @type {Selection} */
  selection = null;
  /** What the user should know about an edit. @type {string | null} */
  notice = null;
  #host;

  /** @param {Sheet} sheet @param {Host} host */
  constructor(sheet, host) {
    this.sheet = sheet;
    this.#host = host;
  }

  /** The selected annotation's id. */
  get id() {
    return this.selection && "id" in this.selection ? this.selection.id : null;
  }

  get entity() {
    return this.entityWithId(this.id);
  }

  get relation() {
    return this.sheet.annotations.relations.find(({ id }) => id === this.id);
  }

  /** The entities that the selected relation or unlabelled link joins. */
  get ends() {
    const link = this.selection?.kind === "link" ? this.selection : this.relation;
    const [source, target] = [link?.source, link?.target].map((id) => this.entityWithId(id));
    return source && target ? { source, target } : null;
  }

  /** The labels that the selection can take. @returns {{kind: LabelKind, names: string[]}} */
  get choices() {
    const { schema } = this.#host;
    const { ends } = this;
    return ends
      ? { kind: "relation", names: allowedRelations(schema, ends.source.label, ends.target.label) }
      : { kind: "entity", names: schema.entities.map(({ name }) => name) };
  }

  get canReverse() {
    const { schema } = this.#host;
    const { relation, ends } = this;
    if (!relation || !ends || isSymmetric(schema, relation.label)) return false;
    return allowedRelations(schema, ends.target.label, ends.source.label).includes(relation.label);
  }

  /** @param {string | null | undefined} id */
  entityWithId(id) {
    return this.sheet.annotations.entities.find((entity) => entity.id === id);
  }

  /** @param {string | null | undefined} id */
  select(id) {
    this.selection = id ? { kind: this.entityWithId(id) ? "entity" : "relation", id } : null;
  }

  /**
   * Selects the next or previous annotation, or nothing after the last.
   * @param {1 | -1} direction
   * @param {{suggested?: boolean}} [only]
   */
  step(direction, { suggested = false } = {}) {
    const order = edits.inReadingOrder(this.sheet.annotations);
    if (direction < 0) order.reverse();
    const rest = order.slice(order.findIndex(({ id }) => id === this.id) + 1);
    this.select(rest.find((annotation) => annotation.suggested || !suggested)?.id);
  }

  /** @param {Span} span */
  mark(span) {
    this.selection = { kind: "span", spans: [span] };
  }

  /** @param {Span} span */
  addFragment(span) {
    const { entity, selection } = this;
    const marked = selection?.kind === "span" ? selection.spans : [];
    if (entity) this.#putEntity({ ...entity, spans: mergeSpans([...entity.spans, span]) });
    else this.selection = { kind: "span", spans: mergeSpans([...marked, span]) };
  }

  /** @param {string} source @param {string} target */
  link(source, target) {
    this.selection = { kind: "link", source: target, target: source };
    const fitsBackwards = this.choices.names.length > 0;
    this.selection = { kind: "link", source, target };
    // An arc drawn against the only direction that the schema allows is turned round.
    if (fitsBackwards && !this.choices.names.length) {
      this.selection = { kind: "link", source: target, target: source };
    }
    const { names } = this.choices;
    if (names.length === 1) this.label(names[0]);
  }

  /** Labels or relabels the selection, adding the label if it is new. @param {string} label */
  label(label) {
    const { selection, entity, ends } = this;
    const { kind } = this.choices;
    this.notice = null;
    if (!hasLabel(this.#host.schema, kind, label)) this.#host.addLabel(kind, label);
    if (selection?.kind === "span") {
      this.#putEntity({ ...drawn(), label, spans: selection.spans, attributes: {} });
    } else if (entity) {
      const allowed = allowedAttributes(this.#host.schema, label).map(({ name }) => name);
      const kept = Object.entries(entity.attributes).filter(
        ([name]) => label === entity.label || allowed.includes(name),
      );
      this.#putEntity({ ...entity, label, attributes: Object.fromEntries(kept) });
    } else if (ends && this.choices.names.includes(label)) {
      const { source, target } = ends;
      const relation = this.relation ?? { ...drawn(), source: source.id, target: target.id };
      this.#putRelation({ ...relation, label });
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

  reverse() {
    const { relation } = this;
    if (!relation || !this.canReverse) return;
    this.#putRelation({ ...relation, source: relation.target, target: relation.source });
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
    const chosen = this.entity ?? this.relation;
    this.selection = null;
    if (!chosen) return;
    const before = edits.inReadingOrder(this.sheet.annotations);
    this.#commit(edits.remove(this.sheet.annotations, [chosen.id]));
    const left = new Set(edits.everything(this.sheet.annotations).map(({ id }) => id));
    const lines = before.flatMap(({ id }) =>
      left.has(id) ? [] : (this.sheet.item.links[id] ?? []),
    );
    if (lines.length) {
      this.notice = `These imported lines go with it:\n${[...new Set(lines)].join("\n")}`;
    }
    if (!chosen.suggested) return;
    const rest = before.slice(before.indexOf(chosen));
    this.select(rest.find(({ id, suggested }) => suggested && left.has(id))?.id);
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    this.selection = null;
    this.notice = null;
    if (this.sheet[direction]()) this.#host.record();
  }

  /** @param {Entity} entity */
  #putEntity(entity) {
    const { annotations, id } = edits.putEntity(this.sheet.annotations, entity);
    this.#commit(annotations);
    this.select(id);
  }

  /** @param {Relation} relation */
  #putRelation(relation) {
    const outcome = edits.putRelation(this.sheet.annotations, relation, this.#host.schema);
    this.#commit(outcome.annotations);
    this.select(outcome.id);
  }

  /** @param {Annotations} annotations */
  #commit(annotations) {
    if (this.sheet.edit(annotations)) this.#host.record();
  }
}
