// Sizes in CSS pixels. Drawing takes its sizes from here, so the styles cannot disagree.

export const TEXT_SIZE = 20;
export const TEXT_HEIGHT = 26;
export const WORD_SPACING = 8;
export const LABEL_SIZE = 12;
export const LABEL_HEIGHT = 16;
export const LABEL_PADDING = 5;
export const CROSS_WIDTH = 14;
/** From one row of arcs, or of entity labels, to the next. */
export const LANE_HEIGHT = 22;
export const TIER_HEIGHT = 22;

/** How far a box reaches past its text, to the side and upwards. @param {number} level */
export const boxPadding = (level) => ({ x: 4 + 3 * level, y: 1 + 3 * level });

/** The least room beside the text, where arcs pass from line to line. */
export const GUTTER = 32;
export const TRACK_SPACING = 5;
/** The least room for each arc that ends on an entity. */
export const PORT_WIDTH = 7;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
