/** @typedef {{left: number, right: number}} Extent */

/** @param {Extent} extent */
export const widthOf = ({ left, right }) => right - left;

/** @param {Extent} extent */
export const middleOf = ({ left, right }) => (left + right) / 2;

/** @param {Extent[]} extents @returns {Extent} */
export const hull = (extents) => ({
  left: Math.min(...extents.map(({ left }) => left)),
  right: Math.max(...extents.map(({ right }) => right)),
});

/** @template {Extent} T @param {T[]} extents */
export const widest = (extents) => extents.reduce((a, b) => (widthOf(b) > widthOf(a) ? b : a));

/**
 * An extent of the given width, as near to `middle` as the bounds allow.
 * @param {number} middle
 * @param {number} width
 * @param {Extent} bounds
 * @returns {Extent}
 */
export function centred(middle, width, bounds) {
  const left = Math.max(bounds.left, Math.min(middle - width / 2, bounds.right - width));
  return { left, right: Math.min(left + width, bounds.right) };
}

/** The parts of an extent that no obstacle covers. @param {Extent} extent @param {Extent[]} obstacles */
export function freeParts({ left, right }, obstacles) {
  /** @type {Extent[]} */
  const parts = [];
  let from = left;
  for (const obstacle of obstacles.toSorted((a, b) => a.left - b.left)) {
    parts.push({ left: from, right: Math.min(obstacle.left, right) });
    from = Math.max(from, obstacle.right);
  }
  return [...parts, { left: from, right }].filter((part) => widthOf(part) > 0);
}

/**
 * Gives each extent in turn the first row in which it keeps `gap` from the others.
 * @param {Extent[]} extents
 * @param {number} gap
 */
export function packRows(extents, gap) {
  /** @type {Extent[][]} */
  const rows = [];
  return extents.map((extent) => {
    /** @param {Extent} other */
    const clear = (other) => other.right + gap <= extent.left || extent.right + gap <= other.left;
    const free = rows.findIndex((row) => row.every(clear));
    const row = free < 0 ? rows.push([]) - 1 : free;
    rows[row].push(extent);
    return row;
  });
}
