import { breakLines } from "../layout/lines.js";
import * as metrics from "../layout/metrics.js";
import { hull, middleOf } from "../layout/packing.js";
import { cutPieces, nestFragments } from "../layout/pieces.js";
import { composeScene } from "../layout/scene.js";
import { isRightToLeft, overlap } from "../text.js";
import { html, setPixels, svg } from "./dom.js";
import { captionOf, drawScene, rectangle } from "./shapes.js";
import { measurer, Typesetter } from "./typeset.js";

/** @import { Point } from "../layout/arcs.js" */
/** @import { Scene } from "../layout/scene.js" */
/** @import { Annotations, Entity, Relation, Schema, Span } from "../types.js" */

/** One sentence with its annotations. It knows nothing of batches, editing or Python. */
export class Stage {
  text = new Typesetter();
  #shapes = svg("g");
  #sketch = svg("g", { class: "aw-sketch" });
  #labels = html("div");
  node = html(
    "div",
    { class: "aw-stage" },
    svg("svg", { "aria-hidden": "true" }, this.#shapes, this.#sketch),
    this.text.node,
    this.#labels,
  );
  /** Null until the stage is on the page and has a width. @type {Scene | null} */
  scene = null;
  /** @type {Relation[]} */
  #relations = [];
  #drawn = "";

  /**
   * @param {{text: string, words: Span[]}} sentence
   * @param {Annotations} annotations
   * @param {Schema} schema
   */
  draw(sentence, annotations, schema) {
    const width = this.node.clientWidth;
    if (!width) return;
    const { fontFamily } = getComputedStyle(this.node);
    const key = JSON.stringify([sentence.text, annotations, schema, width, fontFamily]);
    if (key === this.#drawn) return;
    this.#drawn = key;

    const textWidth = measurer(`${metrics.TEXT_SIZE}px ${fontFamily}`);
    const [bold, plain] = [600, 400].map((weight) =>
      measurer(`${weight} ${metrics.LABEL_SIZE}px ${fontFamily}`),
    );
    /** @template {Entity | Relation} T @param {T} annotation */
    const sized = (annotation) => {
      const { name, sureness } = captionOf(annotation);
      const ink = ("spans" in annotation ? bold : plain)(name) + plain(sureness);
      return { ...annotation, labelWidth: Math.ceil(ink) + 2 * metrics.LABEL_PADDING };
    };
    /** @param {string} text */
    const measure = (text) => textWidth(text) + (text === " " ? metrics.WORD_SPACING : 0);

    const gutter = metrics.gutterWidth(annotations.relations.length);
    const page = { width, gutter, rightToLeft: isRightToLeft(sentence.text) ?? false };
    const lineWidth = width - 2 * gutter;
    const fragments = nestFragments(annotations.entities.map(sized));
    const pieces = cutPieces(sentence, fragments, measure, lineWidth);
    const lines = this.text.set(breakLines(pieces, lineWidth), page);
    this.scene = composeScene(lines, fragments, annotations.relations.map(sized), page);

    const { shapes, labels } = drawScene(this.scene, sentence.text, annotations, schema);
    this.text.stack(this.scene);
    this.#shapes.replaceChildren(...shapes);
    this.#labels.replaceChildren(...labels);
    this.#relations = annotations.relations;
    setPixels(this.node, { height: this.scene.height });
  }

  /** @param {"aw-selected" | "aw-pointed"} className @param {(string | null)[]} ids */
  highlight(className, ids) {
    for (const node of this.node.querySelectorAll("[data-id]")) {
      node.classList.toggle(className, ids.includes(node.getAttribute("data-id")));
    }
  }

  /** Brings forward an annotation and what it is linked to. @param {string | null} id */
  pointAt(id) {
    const linked = this.#relations
      .map((relation) => [relation.id, relation.source, relation.target])
      .filter((ids) => id && ids.includes(id));
    this.highlight("aw-pointed", [id, ...linked.flat()]);
  }

  /**
   * Shows what is marked but not labelled yet. An arc's end is an entity's id or a point.
   * @param {{spans?: Span[], source?: string, target?: string | Point}} marked
   */
  sketch({ spans = [], source, target }) {
    const [from, to] = [source, target].map((end) =>
      typeof end === "string" ? this.#top(end) : end,
    );
    /** @type {SVGElement[]} */
    const nodes = spans.flatMap((span) => this.#rects(span)).map((r) => rectangle(r, "aw-marked"));
    if (from && to) {
      const y = Math.min(from.y, to.y) - 36;
      const d = `M${from.x} ${from.y}C${from.x} ${y} ${to.x} ${y} ${to.x} ${to.y}`;
      nodes.push(svg("path", { d }), svg("circle", { cx: to.x, cy: to.y, r: 3 }));
    }
    this.#sketch.replaceChildren(...nodes);
  }

  /** @param {MouseEvent} event @returns {Point} */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.node.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {string} id */
  #top(id) {
    const box = this.scene?.boxes.find((other) => other.id === id);
    return box && { x: middleOf(box), y: box.top };
  }

  /** @param {Span} span */
  #rects(span) {
    return (this.scene?.lines ?? []).flatMap(({ top, pieces }) => {
      const characters = pieces
        .filter((piece) => overlap(piece.span, span))
        .flatMap((piece) => this.text.characters(piece))
        .filter((character) => overlap(character.span, span));
      if (!characters.length) return [];
      const { left, right } = hull(characters);
      return [{ left: left - 2, right: right + 2, top, bottom: top + metrics.TEXT_HEIGHT }];
    });
  }
}
