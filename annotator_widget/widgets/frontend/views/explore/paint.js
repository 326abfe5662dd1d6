// Points as pixels. Writing them straight into an image is quick for a million, with no WebGL.

/** @typedef {{places: Uint16Array, shades: Uint8Array, flags: Uint8Array}} Points */

/** @typedef {{x: number, y: number, zoom: number}} Camera What is at the top left, and how large. */
/** @typedef {{width: number, height: number}} Size */

// As in `widgets/views/shades.py`.
const MATCHES = 1;
const DONE = 2;
const STALE = 4;
const NO_SHADE = 255;
const WHOLE = 65535;

/** @param {Points} points @param {number} index @param {Camera} camera @param {Size} size */
export const pixelOf = ({ places }, index, { x, y, zoom }, { width, height }) => [
  (places[2 * index] / WHOLE - x) * zoom * width,
  (places[2 * index + 1] / WHOLE - y) * zoom * height,
];

/** The point nearest to a pixel, or null if none is near. @param {Points} points @param {number[]} pixel @param {Camera} camera @param {Size} size */
export function pointAt(points, [left, top], camera, size) {
  let [best, least] = /** @type {[number | null, number]} */ ([null, 8 ** 2]);
  for (let index = 0; index < points.flags.length; index++) {
    const [x, y] = pixelOf(points, index, camera, size);
    const distance = (x - left) ** 2 + (y - top) ** 2 + (points.flags[index] & MATCHES ? 0 : 16);
    if (distance < least) [best, least] = [index, distance];
  }
  return best;
}

/** @param {number} outer @param {number} inner @returns {number[][]} */
function disc(outer, inner = -1) {
  const reach = Math.ceil(outer);
  const range = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  return range
    .flatMap((x) => range.map((y) => [x, y, Math.hypot(x, y)]))
    .map(([x, y, far]) => [x, y, Math.min(1, outer + 0.5 - far, far - inner + 0.5)])
    .filter(([, , cover]) => cover > 0);
}

/**
 * From the back: what is filtered out, unscored, done, stale, and scored from low to high.
 * @param {ImageData} image
 * @param {Points} points
 * @param {Camera} camera
 * @param {{paper: number[], ink: number[], shades: number[][], isScale: boolean}} colours
 * @param {number} density Pixels of the image to one of the page.
 */
export function paint(image, points, camera, colours, density) {
  const { data, width, height } = image;
  const { places, shades, flags } = points;
  const radius = density * Math.min(3.2, Math.max(0.6, 75 / Math.sqrt(flags.length / camera.zoom)));
  const ringSize = Math.max(radius, 2 * density);
  const [dot, ring] = [disc(radius), disc(ringSize, ringSize - 0.7 * density)].map((cells) =>
    Float32Array.from(cells.flatMap(([x, y, cover]) => [4 * (y * width + x), cover])),
  );
  new Uint32Array(data.buffer).fill(new Uint32Array(Uint8Array.from(colours.paper).buffer)[0]);

  /** @type {number[][]} */
  const layers = Array.from({ length: 12 }, () => []);
  for (let index = 0; index < flags.length; index++) {
    const rank = colours.isScale ? shades[index] >> 5 : 0;
    const shaded = shades[index] === NO_SHADE ? 1 : flags[index] & STALE ? 2 : 3 + rank;
    layers[flags[index] & DONE ? 11 : flags[index] & MATCHES ? shaded : 0].push(index);
  }
  const edge = Math.ceil(ringSize);
  for (const [layer, indexes] of layers.entries()) {
    const cells = layer === 11 ? ring : dot;
    const opacity = [0.07, 0.16, 0.3][layer] ?? (layer === 11 ? 0.7 : 0.9);
    for (const index of indexes) {
      const x = Math.round((places[2 * index] / WHOLE - camera.x) * camera.zoom * width);
      const y = Math.round((places[2 * index + 1] / WHOLE - camera.y) * camera.zoom * height);
      if (x < edge || y < edge || x >= width - edge || y >= height - edge) continue;
      const colour = (layer > 1 && colours.shades[shades[index]]) || colours.ink;
      // Grey points do not add up, or a large pool would be black.
      const under = layer < 2 ? colours.paper : null;
      for (let cell = 0; cell < cells.length; cell += 2) {
        const at = 4 * (y * width + x) + cells[cell];
        for (let channel = 0; channel < 3; channel++) {
          const was = data[at + channel];
          const mixed = under
            ? under[channel] + (colour[channel] - under[channel]) * opacity
            : colour[channel];
          data[at + channel] = was + (mixed - was) * cells[cell + 1] * (under ? 1 : opacity);
        }
      }
    }
  }
}
