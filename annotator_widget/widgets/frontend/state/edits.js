// Pure edits of one sentence's annotations. Nothing is changed in place, so undo keeps old values.

import { isSymmetric } from "./schema.js";

/** @import { Annotations, Entity, Relation, Schema } from "../types.js" */
/** @typedef {{annotations: Annotations, id: string}} Outcome The id is the annotation to select. */

/** @param {unknown} first @param {unknown} second */
export const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** @param {Annotations} annotations */
export const everything = ({ entities, relations }) => [...entities, ...relations];

/** @param {Annotations} annotations */
export const suggestionIds = (annotations) =>
  everything(annotations).flatMap(({ id, suggested }) => (suggested ? [id] : []));

/** @param {Entity} first @param {Entity} second */
const sameEntity = (first, second) =>
  first.label === second.label && same(first.spans, second.spans);

/** @param {Relation} first @param {Relation} second @param {Schema} schema */
function sameRelation(first, second, schema) {
  if (first.label !== second.label) return false;
  if (first.source === second.source && first.target === second.target) return true;
  const reversed = first.source === second.target && first.target === second.source;
  return reversed && isSymmetric(schema, first.label);
}

/** @template {{id: string}} T @param {T[]} list @param {T} value */
const replaceOrAppend = (list, value) =>
  list.some(({ id }) => id === value.id)
    ? list.map((other) => (other.id === value.id ? value : other))
    : [...list, value];

/**
 * Turns suggestions into labels. A relation takes its two entities along.
 * @param {Annotations} annotations
 * @param {string[]} ids
 * @returns {Annotations}
 */
export function accept({ entities, relations }, ids) {
  const chosen = relations.filter(({ id }) => ids.includes(id));
  const accepted = new Set([...ids, ...chosen.flatMap(({ source, target }) => [source, target])]);
  /** @template {Entity | Relation} T @param {T} value */
  const mark = (value) => (accepted.has(value.id) ? { ...value, suggested: false } : value);
  return { entities: entities.map(mark), relations: relations.map(mark) };
}

/**
 * Removes annotations, and the relations of the entities among them.
 * @param {Annotations} annotations
 * @param {string[]} ids
 * @returns {Annotations}
 */
export function remove({ entities, relations }, ids) {
  /** @param {string} id */
  const stays = (id) => !ids.includes(id);
  return {
    entities: entities.filter(({ id }) => stays(id)),
    relations: relations.filter(({ id, source, target }) => [id, source, target].every(stays)),
  };
}

/**
 * Adds an entity or replaces the one with its id. An identical one is accepted instead.
 * @param {Annotations} annotations
 * @param {Entity} entity
 * @returns {Outcome}
 */
export function putEntity(annotations, entity) {
  const twins = annotations.entities.filter((other) => sameEntity(other, entity));
  const repeats = twins.length > 0 && !twins.some(({ id }) => id === entity.id);
  const entities = repeats ? annotations.entities : replaceOrAppend(annotations.entities, entity);
  const { id } = repeats ? twins[0] : entity;
  return { annotations: accept({ entities, relations: annotations.relations }, [id]), id };
}

/**
 * Adds a relation or replaces the one with its id. An identical one is accepted instead.
 * @param {Annotations} annotations
 * @param {Relation} relation
 * @param {Schema} schema
 * @returns {Outcome}
 */
export function putRelation({ entities, relations }, relation, schema) {
  const twin = relations.find((other) => sameRelation(other, relation, schema));
  const { id } = twin ?? relation;
  const changed = { entities, relations: twin ? relations : replaceOrAppend(relations, relation) };
  return { annotations: accept(changed, [id]), id };
}

/** @param {Annotations} annotations */
export const withoutSuggestions = (annotations) => remove(annotations, suggestionIds(annotations));

/**
 * The user's own annotations with the suggestions of `offered`, less those that repeat one of
 * them or have lost an entity.
 * @param {Annotations} annotations
 * @param {Annotations} offered
 * @param {Schema} schema
 * @returns {Annotations}
 */
export function withSuggestionsOf(annotations, offered, schema) {
  const own = withoutSuggestions(annotations);
  const taken = new Set(everything(own).map(({ id }) => id));
  /** @param {Entity | Relation} value */
  const isNew = ({ id, suggested }) => suggested && !taken.has(id);
  const entities = own.entities.concat(
    offered.entities.filter((one) => isNew(one) && !own.entities.some((o) => sameEntity(o, one))),
  );
  const present = new Set(entities.map(({ id }) => id));
  const relations = offered.relations
    .filter((one) => isNew(one) && present.has(one.source) && present.has(one.target))
    .filter((one) => !own.relations.some((other) => sameRelation(other, one, schema)));
  return { entities, relations: own.relations.concat(relations) };
}

/**
 * Annotations from left to right, each relation after the later of its entities.
 * @param {Annotations} annotations
 * @returns {(Entity | Relation)[]}
 */
export function inReadingOrder({ entities, relations }) {
  const sorted = entities.toSorted((a, b) => a.spans[0][0] - b.spans[0][0]);
  const rank = new Map(sorted.map(({ id }, index) => [id, index]));
  /** @param {Relation} relation */
  const later = ({ source, target }) => Math.max(rank.get(source) ?? 0, rank.get(target) ?? 0);
  return sorted.flatMap((entity, index) => [
    entity,
    ...relations.filter((relation) => later(relation) === index),
  ]);
}
