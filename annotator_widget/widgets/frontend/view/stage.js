import { breakLines } from "../layout/lines.js";
import * as metrics from "../layout/metrics.js";
import { hull } from "../layout/packing.js";
import { cutPieces, nestFragments } from "../layout/pieces.js";
import { composeScene, gutterFor } from "../layout/scene.js";
import { isRightToLeft, overlap } from "../text.js";
import { html, setPixels, svg } from "./dom.js";
import { captionOf, drawScene } from "./shapes.js";
import { measurer, Typesetter } from "./typeset.js";

/** @import { Point } from "../layout/arcs.js" */
/** @import { Rect, Scene } from "../layout/scene.js" */
/** @import { Annotations, Arc, Entity, Schema, Sentence, Span } from "../types.js" */

/** @param {Event} event @param {string} selector */
export const idAt = (event, selector) =>
  /** @type {Element} */ (event.target).closest(selector)?.getAttribute("data-id") ?? null;

/** @param {Span} outer @param {Span} inner */
const holds = (outer, inner) => outer[0] <= inner[0] && inner[1] <= outer[1];

/** One sentence with its annotations. It knows nothing of batches, editing or Python. */
export class Stage {
  text = new Typesetter();
  #shapes = svg("g");
  /** For what is drawn over the annotations. */
  overlay = svg("g", { class: "aw-sketch" });
  #labels = html("div");
  // It has no height, so drawing does not set off an observer of the width.
  #ruler = html("div");
  node = html(
    "div",
    { class: "aw-stage" },
    svg("svg", { "aria-hidden": "true" }, this.#shapes, this.overlay),
    this.text.node,
    this.#labels,
    this.#ruler,
  );
  /** Null until the stage is on the page and has a width. @type {Scene | null} */
  scene = null;
  /** @type {Arc[]} */
  #arcs = [];
  /** @type {unknown[]} */
  #drawn = [];
  #width = 0;
  #editable;

  /** An editable stage leaves room for new arcs, and gives suggestions a cross. */
  constructor({ editable = false } = {}) {
    this.#editable = editable;
  }

  /** @param {() => void} redraw */
  onResize(redraw) {
    const resized = () => {
      this.#width = 0;
      requestAnimationFrame(redraw);
    };
    new ResizeObserver(resized).observe(this.#ruler);
  }

  /**
   * Arguments are compared by identity, to draw only what is new.
   * @param {Sentence} sentence
   * @param {Annotations} annotations
   * @param {Schema} schema
   */
  draw(sentence, annotations, schema) {
    // Reading the width lays the page out, so it is kept until the observer says otherwise.
    this.#width ||= this.node.clientWidth;
    const width = this.#width;
    if (!width) return;
    const key = [sentence, annotations, schema, width];
    if (key.every((part, index) => part === this.#drawn[index])) return;
    this.#drawn = key;

    const { fontFamily } = getComputedStyle(this.node);
    const textWidth = measurer(`${metrics.TEXT_SIZE}px ${fontFamily}`);
    const [bold, plain] = [600, 400].map((weight) =>
      measurer(`${weight} ${metrics.LABEL_SIZE}px ${fontFamily}`),
    );
    /** @template {Entity | Arc} T @param {T} annotation */
    const sized = (annotation) => {
      const { name, sureness } = captionOf(annotation);
      const ink = ("spans" in annotation ? bold : plain)(name) + plain(sureness);
      const cross = this.#editable && annotation.suggested ? metrics.CROSS_WIDTH : 0;
      return { ...annotation, labelWidth: Math.ceil(ink) + 2 * metrics.LABEL_PADDING + cross };
    };
    /** @param {string} text */
    const measure = (text) => textWidth(text) + (text === " " ? metrics.WORD_SPACING : 0);

    const { entities } = annotations;
    const ids = new Set([null, ...entities.map(({ id }) => id)]);
    const fixed = (sentence.fixed ?? []).filter(
      (arc) => ids.has(arc.source) && ids.has(arc.target),
    );
    this.#arcs = [...annotations.relations, ...fixed];
    const links = this.#arcs.map(sized);
    const fragments = nestFragments(entities.map(sized), links);
    /** @param {number} gutter */
    const wrap = (gutter) => {
      const lineWidth = width - 2 * gutter;
      return breakLines(cutPieces(sentence, fragments, measure, lineWidth), lineWidth);
    };
    const narrowest = wrap(metrics.GUTTER);
    const gutter = gutterFor(narrowest, fragments, links, width);
    const rightToLeft = isRightToLeft(sentence.text) ?? false;
    const page = { width, gutter, rightToLeft, spare: this.#editable };
    const lines = this.text.set(gutter === metrics.GUTTER ? narrowest : wrap(gutter), page);
    this.scene = composeScene(lines, fragments, links, page);

    const shown = { text: sentence.text, entities, arcs: this.#arcs, crosses: this.#editable };
    const { shapes, labels } = drawScene(this.scene, shown, schema);
    this.text.stack(this.scene);
    this.#shapes.replaceChildren(...shapes);
    this.#labels.replaceChildren(...labels);
    this.node.classList.remove("aw-dimming");
    setPixels(this.node, { height: this.scene.height });
  }

  /** @param {string} className @param {(string | null | undefined)[]} ids */
  highlight(className, ids) {
    for (const node of this.node.querySelectorAll("[data-id]")) {
      node.classList.toggle(className, ids.includes(node.getAttribute("data-id")));
    }
  }

  /** An annotation, its arcs, and the entities at their ends. @param {string | null} id */
  linkedTo(id) {
    const arcs = this.#arcs.map((arc) => [arc.id, arc.source, arc.target]);
    return id ? [id, ...arcs.filter((ids) => ids.includes(id)).flat()] : [];
  }

  /** Brings an annotation and its links forward, and dims the rest. @param {string | null} id */
  pointAt(id) {
    this.highlight("aw-pointed", this.linkedTo(id));
    this.node.classList.toggle("aw-dimming", Boolean(id) && this.#arcs.length > 0);
  }

  /** @param {MouseEvent} event @returns {Point} */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.node.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** Where a span's text is, a rectangle a line. @param {Span} span @returns {Rect[]} */
  rectsOf(span) {
    return (this.scene?.lines ?? []).flatMap(({ top, pieces }) => {
      const characters = pieces
        .filter((piece) => overlap(piece.span, span))
        .flatMap((piece) => (holds(span, piece.span) ? [piece] : this.text.characters(piece)))
        .filter((character) => overlap(character.span, span));
      if (!characters.length) return [];
      return [{ ...hull(characters), top, bottom: top + metrics.TEXT_HEIGHT }];
    });
  }
}
