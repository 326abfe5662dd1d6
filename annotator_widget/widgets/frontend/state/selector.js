import { overlap } from "../text.js";
import { entitiesOn, unitAt, unitBeside, unitsOf } from "./cursor.js";
import { inReadingOrder } from "./edits.js";
import { allowedRelations } from "./schema.js";

/** @import { Direction } from "./cursor.js" */
/** @import { Sheet } from "./sheet.js" */
/** @import { LabelKind, Schema, Selection, Span } from "../types.js" */

/** The word cursor and the selection in one sentence. Nothing here changes an annotation. */
export class Selector {
  /** @type {Selection} */
  selection = null;
  /** The word or character that the keys act on. @type {Span | null} */
  cursor = null;
  /** The entity or span that waits while its next fragment is marked. @type {Selection} */
  held = null;
  /** The other end of a selection that Shift extends. @type {Span | null} */
  #anchor = null;
  #host;

  /** @param {Sheet} sheet @param {{schema: Schema}} host */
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

  get annotation() {
    return this.entity ?? this.relation;
  }

  /** The spans of the selected entity, or those that are marked. */
  get spans() {
    return this.selection?.kind === "span" ? this.selection.spans : this.entity?.spans;
  }

  /** The index among `spans` of the one that has the cursor, or -1. */
  get fragment() {
    const { cursor, spans } = this;
    return cursor && spans ? spans.findIndex((span) => overlap(span, cursor)) : -1;
  }

  /** Whether something was marked on purpose and has no label yet. */
  get unlabelled() {
    const { selection } = this;
    return selection?.kind === "link" || (selection?.kind === "span" && !selection.passing);
  }

  /** The entities that the selected relation or unlabelled link joins. */
  get ends() {
    const link = this.selection?.kind === "link" ? this.selection : this.relation;
    const [source, target] = [link?.source, link?.target].map((id) => this.entityWithId(id));
    return source && target ? { source, target } : null;
  }

  /** The labels that the selection can take. @returns {{kind: LabelKind, names: string[]}} */
  get choices() {
    const { ends } = this;
    return ends
      ? { kind: "relation", names: this.#allowed(ends.source.id, ends.target.id) }
      : { kind: "entity", names: this.#host.schema.entities.map(({ name }) => name) };
  }

  /** @param {string | null | undefined} id */
  entityWithId(id) {
    return this.sheet.annotations.entities.find((entity) => entity.id === id);
  }

  /** Selects an annotation, or nothing. The cursor follows. @param {string | null | undefined} id */
  select(id) {
    const { entities, relations } = this.sheet.annotations;
    const entity = entities.find((one) => one.id === id);
    const exists = id && (entity || relations.some((one) => one.id === id));
    this.held = null;
    this.selection = exists ? { kind: entity ? "entity" : "relation", id } : null;
    if (entity && this.fragment < 0) this.placeCursor(entity.spans[0][0]);
  }

  /** @param {number} offset */
  placeCursor(offset) {
    this.cursor = this.#anchor = unitAt(unitsOf(this.sheet.item), offset) ?? null;
  }

  /**
   * Selects the next or previous annotation, or nothing after the last.
   * @param {Direction} direction
   * @param {{suggested?: boolean}} [only]
   */
  step(direction, { suggested = false } = {}) {
    const order = inReadingOrder(this.sheet.annotations);
    if (direction < 0) order.reverse();
    const rest = order.slice(order.findIndex(({ id }) => id === this.id) + 1);
    this.select(rest.find((annotation) => annotation.suggested || !suggested)?.id);
  }

  /** @param {Span} span @param {{drawn?: boolean}} [how] */
  mark(span, how = {}) {
    const units = unitsOf(this.sheet.item);
    this.#anchor = unitAt(units, span[0]) ?? null;
    this.cursor = unitAt(units, span[1] - 1) ?? null;
    this.selection = { kind: "span", spans: [span], ...how };
  }

  /**
   * Moves the cursor a step or, while a link is aimed, its far end.
   * @param {Direction} direction
   * @param {{extend?: boolean, byCharacter?: boolean}} [how]
   */
  move(direction, { extend = false, byCharacter = false } = {}) {
    if (this.selection?.kind === "link") return this.#aimBeside(this.selection, direction);
    const units = unitsOf(this.sheet.item, byCharacter);
    if (byCharacter && this.cursor) {
      // Going from words to characters starts at the word's edge, so that it can be trimmed.
      const { cursor } = this;
      const inside = units.filter((unit) => overlap(unit, cursor));
      if (inside.length > 1 && !extend) return this.moveTo(inside.at(direction > 0 ? 0 : -1));
      if (inside.length > 1) {
        const backwards = this.#anchor && this.#anchor[0] > cursor[0];
        if (this.#anchor?.[0] === cursor[0]) this.#anchor = inside[0];
        this.cursor = inside.at(backwards ? 0 : -1) ?? cursor;
      }
    }
    this.moveTo(unitBeside(units, this.cursor, direction) ?? this.cursor, extend);
  }

  /**
   * Puts the cursor on a unit, which selects the shortest entity there, or else the unit.
   * @param {Span | null | undefined} unit
   */
  moveTo(unit, extend = false) {
    if (!unit) return;
    const anchor = (extend && this.#anchor) || unit;
    [this.#anchor, this.cursor] = [anchor, unit];
    const [entity] = extend || this.held ? [] : entitiesOn(this.sheet.annotations.entities, unit);
    /** @type {Span} */
    const span = [Math.min(anchor[0], unit[0]), Math.max(anchor[1], unit[1])];
    this.selection = entity
      ? { kind: "entity", id: entity.id }
      : { kind: "span", spans: [span], passing: !extend && !this.held };
  }

  /** Goes round what lies under the cursor: each entity from the shortest, then the bare word. */
  cycle() {
    if (!this.cursor) this.move(1);
    const { cursor } = this;
    if (!cursor) return;
    const here = this.held ? [] : entitiesOn(this.sheet.annotations.entities, cursor);
    const next = here[here.findIndex(({ id }) => id === this.id) + 1];
    this.#anchor = cursor;
    this.selection = next ? { kind: "entity", id: next.id } : { kind: "span", spans: [cursor] };
  }

  /** Sets the selection aside, for the next span that is marked to join it. */
  hold() {
    [this.held, this.selection] = [this.selection, null];
  }

  /** Starts a link from the selected entity to the next one that the schema lets it join. */
  startLink() {
    const { id } = this;
    if (!id) return;
    const start = { source: id, target: id, anchor: id };
    this.#aimBeside(start, 1);
    if (this.id) this.#aimBeside(start, -1);
  }

  /**
   * An arc aimed against the only direction that the schema allows is turned round.
   * @param {string} anchor
   * @param {string} other
   * @param {{drawn?: boolean}} [how]
   */
  aim(anchor, other, how = {}) {
    const turned = !this.#allowed(anchor, other).length && this.#allowed(other, anchor).length;
    const [source, target] = turned ? [other, anchor] : [anchor, other];
    this.selection = { kind: "link", source, target, anchor, ...how };
  }

  /** @param {{source: string, target: string, anchor: string}} link @param {Direction} direction */
  #aimBeside({ source, target, anchor }, direction) {
    const order = inReadingOrder({ ...this.sheet.annotations, relations: [] }).map(({ id }) => id);
    if (direction < 0) order.reverse();
    const others = order.filter((id) => id !== anchor);
    /** @param {string} id */
    const fits = (id) => this.#allowed(anchor, id).length + this.#allowed(id, anchor).length > 0;
    // Where nothing fits, any entity will do: the user is about to add a relation label.
    const anyFits = others.some(fits);
    const rest = order.slice(order.indexOf(source === anchor ? target : source) + 1);
    const next = rest.find((id) => id !== anchor && (fits(id) || !anyFits));
    if (next) this.aim(anchor, next);
  }

  /** @param {string} source @param {string} target */
  #allowed(source, target) {
    const [from, to] = [source, target].map((id) => this.entityWithId(id)?.label ?? "");
    return allowedRelations(this.#host.schema, from, to);
  }
}
