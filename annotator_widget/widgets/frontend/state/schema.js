/** @import { LabelKind, Schema } from "../types.js" */

/** @param {Schema} schema @param {string} label */
export const isSymmetric = (schema, label) =>
  schema.relations.some(({ name, symmetric }) => name === label && symmetric);

/**
 * The relation labels that may join entities with these two labels.
 * @param {Schema} schema
 * @param {string} source
 * @param {string} target
 */
export function allowedRelations(schema, source, target) {
  return schema.relations
    .filter(({ pairs }) => !pairs || pairs.some(([from, to]) => from === source && to === target))
    .map(({ name }) => name);
}

/** @param {Schema} schema @param {string} label */
export const allowedAttributes = (schema, label) =>
  schema.attributes.filter(({ labels }) => !labels || labels.includes(label));

/** @param {Schema} schema @param {LabelKind} kind @param {string} label */
export const hasLabel = (schema, kind, label) =>
  (kind === "entity" ? schema.entities : schema.relations).some(({ name }) => name === label);

/** @param {Schema} schema @param {LabelKind} kind @param {string} name @returns {Schema} */
export function withLabel(schema, kind, name) {
  if (hasLabel(schema, kind, name)) return schema;
  return kind === "entity"
    ? { ...schema, entities: [...schema.entities, { name, color: null }] }
    : { ...schema, relations: [...schema.relations, { name, symmetric: false, pairs: null }] };
}
