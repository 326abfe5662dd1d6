/** @import { Schema } from "../types.js" */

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
  /** @param {(string | null)[]} pair */
  const fits = ([from, to]) => (from ?? source) === source && (to ?? target) === target;
  return schema.relations
    .filter(({ pairs, symmetric }) =>
      pairs ? pairs.some((pair) => fits(pair) || (symmetric && fits(pair.toReversed()))) : true,
    )
    .map(({ name }) => name);
}

/** @param {Schema} schema @param {string} label */
export const allowedAttributes = (schema, label) =>
  schema.attributes.filter(({ labels }) => !labels || labels.includes(label));

const LISTS = /** @type {const} */ ({
  entity: "entities",
  relation: "relations",
  attribute: "attributes",
});

/** @param {Schema} schema @param {keyof LISTS} kind @param {string} label */
export const hasLabel = (schema, kind, label) =>
  schema[LISTS[kind]].some(({ name }) => name === label);

/** @param {Schema} schema @param {keyof LISTS} kind @param {string} name @returns {Schema} */
export function withLabel(schema, kind, name) {
  if (hasLabel(schema, kind, name)) return schema;
  const unrestricted = { symmetric: false, pairs: null, values: [], labels: null };
  return { ...schema, [LISTS[kind]]: [...schema[LISTS[kind]], { name, ...unrestricted }] };
}
