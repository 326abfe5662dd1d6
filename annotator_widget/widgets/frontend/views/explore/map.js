import { button, dropdown, html, muted, panel, setPixels, svg } from "../../view/dom.js";
import { group } from "../parts.js";
import { ask } from "./controls.js";
import { legend, mapColours } from "./legend.js";
import { paint, pixelOf, pointAt } from "./paint.js";
import { MEASURES } from "./table.js";

/** @import { Camera, Points } from "./paint.js" */
/** @import { Explorer } from "./types.js" */

const MOST_ZOOM = 64;
// A shorter drag is a click.
const LEAST_DRAG = 6;

export class PoolMap {
  /** @type {Points | null} */
  #points = null;
  /** @type {Camera} */
  #camera = { x: 0, y: 0, zoom: 1 };
  /** The pixels that the pointer has passed since it went down. @type {number[][] | null} */
  #trail = null;
  /** @type {number | null} */
  #hovered = null;
  #frame = 0;
  #canvas = html("canvas", { role: "img", "aria-label": "Map of the sentences" });
  #marks = svg("svg", { "aria-hidden": "true" });
  #tip = html("div", { class: "aw-peek", dir: "auto", hidden: true });
  #field = html("div", { class: "aw-field" }, this.#canvas, this.#marks, this.#tip);
  #resizes = new ResizeObserver(() => this.#repaint());
  #themes = new MutationObserver(() => this.#repaint());
  #shell;
  #parts;

  /** @param {Explorer} shell */
  constructor(shell) {
    this.#shell = shell;
    const [tools, key] = [this.#tools(), legend(shell)];
    this.#parts = [tools, key];
    const hint = muted(
      "Similar sentences lie together. Drag round some to select; Shift-drag moves.",
    );
    this.node = html("div", { class: "aw-map" }, tools.node, this.#field, key.node, hint);
    this.#listen();
    this.#resizes.observe(this.#field);
    // The style of the page changes when a theme has loaded, which is after its name does.
    this.#themes.observe(document.body, { attributes: true, childList: true });
  }

  close() {
    this.#resizes.disconnect();
    this.#themes.disconnect();
  }

  update() {
    for (const part of this.#parts) part.update();
    this.#drawMarks();
  }

  /** @param {{type: string, point: number, text: string}} message @param {DataView[]} buffers */
  receive({ type, point, text }, buffers) {
    if (type === "hover" && point === this.#hovered && this.#points) {
      const [, top] = pixelOf(this.#points, point, this.#camera, this.#size);
      Object.assign(this.#tip, { textContent: text, hidden: false });
      this.#tip.classList.toggle("aw-above", top > this.#size.height / 2);
      setPixels(this.#tip, { top });
    } else if (type === "map") {
      const [flags, shades, moved] = buffers.map(({ buffer, byteOffset, byteLength }) =>
        buffer.slice(byteOffset, byteOffset + byteLength),
      );
      const places = moved ? new Uint16Array(moved) : this.#points?.places;
      if (!places) return;
      this.#points = { places, flags: new Uint8Array(flags), shades: new Uint8Array(shades) };
      this.#repaint();
    }
  }

  get #size() {
    return { width: this.#field.clientWidth, height: this.#field.clientHeight };
  }

  #tools() {
    const shell = this.#shell;
    /** @type {[string, string][]} */
    const choices = [...MEASURES, ["labels", "Label"]].map(([name, text]) => [
      name,
      `Colour: ${text}`,
    ]);
    /** @param {string} name @param {string} text @param {number} by */
    const zoom = (name, text, by) =>
      button(() => this.#zoom(by), { class: "aw-button", "aria-label": name }, text);
    const clear = () => ask(shell, { lasso: [] });
    return panel(
      { class: "aw-tools" },
      () => ({ colour: shell.view.query.colour, hasLasso: shell.view.query.lasso.length > 0 }),
      ({ colour, hasLasso }) => [
        dropdown("Colour", choices, colour, (chosen) => ask(shell, { colour: chosen })),
        group(
          hasLasso && button(clear, { class: "aw-link" }, "Clear region"),
          zoom("Zoom out", "−", 1 / 2),
          zoom("Zoom in", "+", 2),
        ),
      ],
    );
  }

  #listen() {
    const field = this.#field;
    /** @param {MouseEvent} event */
    const pixel = ({ clientX, clientY }) => {
      const { left, top } = field.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    field.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      field.setPointerCapture(event.pointerId);
      this.#trail = event.shiftKey ? [] : [pixel(event)];
      this.#hover(null);
    });
    field.addEventListener("pointermove", (event) => {
      const { width, height } = this.#size;
      const { x, y, zoom } = this.#camera;
      if (!this.#trail) this.#hover(pixel(event));
      else if (this.#trail.length) this.#trail.push(pixel(event));
      else
        this.#look(x - event.movementX / width / zoom, y - event.movementY / height / zoom, zoom);
      this.#drawMarks();
    });
    field.addEventListener("pointerup", () => this.#release());
    field.addEventListener("pointerleave", () => this.#hover(null));
    field.addEventListener("wheel", (event) => {
      // Alone, the wheel scrolls the notebook. A pinch comes as Ctrl and the wheel.
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, pixel(event));
    });
  }

  #release() {
    const trail = this.#trail ?? [];
    this.#trail = null;
    if (!trail.length || !this.#points) return;
    const [left, top] = trail[0];
    if (trail.every(([x, y]) => Math.hypot(x - left, y - top) < LEAST_DRAG)) {
      const point = pointAt(this.#points, trail[0], this.#camera, this.#size);
      if (point !== null) this.#shell.send({ type: "choose", point });
      return this.#drawMarks();
    }
    const every = Math.ceil(trail.length / 60);
    const corners = trail.filter((_, index) => index % every === 0);
    if (corners.length > 2) ask(this.#shell, { lasso: corners.map((one) => this.#placeOf(one)) });
  }

  /** @param {number[]} pixel */
  #placeOf([left, top]) {
    const { x, y, zoom } = this.#camera;
    return [x + left / this.#size.width / zoom, y + top / this.#size.height / zoom];
  }

  /** @param {number[] | null} pixel */
  #hover(pixel) {
    const point = pixel && this.#points && pointAt(this.#points, pixel, this.#camera, this.#size);
    if (point === this.#hovered) return;
    this.#hovered = point;
    this.#tip.hidden = true;
    if (point !== null) this.#shell.sendLatest({ type: "hover", point });
  }

  /** @param {number} by */
  #zoom(by, pixel = [this.#size.width / 2, this.#size.height / 2]) {
    const zoom = Math.min(MOST_ZOOM, Math.max(1, this.#camera.zoom * by));
    const [x, y] = this.#placeOf(pixel);
    const { width, height } = this.#size;
    this.#look(x - pixel[0] / width / zoom, y - pixel[1] / height / zoom, zoom);
  }

  /** @param {number} left @param {number} top @param {number} zoom */
  #look(left, top, zoom) {
    const [x, y] = [left, top].map((value) => Math.max(0, Math.min(1 - 1 / zoom, value)));
    this.#camera = { x, y, zoom };
    this.#repaint();
  }

  #repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      const density = Math.min(2, devicePixelRatio);
      const [width, height] = Object.values(this.#size).map((side) => Math.round(side * density));
      if (!this.#points || !width || !height) return;
      const image = new ImageData(width, height);
      paint(image, this.#points, this.#camera, mapColours(this.#shell), density);
      Object.assign(this.#canvas, { width, height }).getContext("2d")?.putImageData(image, 0, 0);
      this.#canvas.dataset.points = String(this.#points.flags.length);
      this.update();
    });
  }

  /** The region, the selected sentences and the one that is shown close up. */
  #drawMarks() {
    const [points, camera, size] = [this.#points, this.#camera, this.#size];
    if (!points) return;
    const { query, ticked_points, chosen_point } = this.#shell.view;
    const region = this.#trail?.length
      ? this.#trail
      : query.lasso.map(([x, y]) => [
          (x - camera.x) * camera.zoom * size.width,
          (y - camera.y) * camera.zoom * size.height,
        ]);
    /** @param {(number | null)[]} indexes @param {string} name @param {number} r */
    const rings = (indexes, name, r) =>
      indexes.flatMap((index) => {
        if (index === null || index >= points.flags.length) return [];
        const [cx, cy] = pixelOf(points, index, camera, size);
        return [svg("circle", { class: name, cx, cy, r })];
      });
    this.#marks.replaceChildren(
      svg("polygon", { points: region.join(" ") }),
      ...rings(ticked_points, "aw-ticked", 6),
      ...rings([chosen_point], "aw-chosen", 8),
    );
  }
}
