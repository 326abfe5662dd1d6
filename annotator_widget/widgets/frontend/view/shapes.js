// Turns a scene into SVG shapes and HTML labels. All the nodes of an annotation carry its id.

import { roundedPath } from "../layout/arcs.js";
import { LABEL_HEIGHT, LABEL_SIZE } from "../layout/metrics.js";
import { isSymmetric } from "../state/schema.js";
import { isRightToLeft, percent, quote } from "../text.js";
import { colorOf, GREY, tinted } from "./colors.js";
import { html, setPixels, svg } from "./dom.js";

/** @import { Point } from "../layout/arcs.js" */
/** @import { Rect, Scene } from "../layout/scene.js" */
/** @import { Arc, Entity, Schema } from "../types.js" */

/** A label's text, and in lighter type how sure a suggestion is. @param {Entity | Arc} annotation */
export function captionOf(annotation) {
  const { label, suggested, confidence } = annotation;
  const attributes = Object.entries("attributes" in annotation ? annotation.attributes : {});
  const details = attributes.map(([name, value]) => (value === true ? name : value));
  const sureness = suggested && confidence !== null ? ` ${percent(confidence)}` : "";
  return { name: [label, ...details].join(" · ") + (annotation.note ? " ✎" : ""), sureness };
}

/** @param {Rect} rect @param {string} className */
export const rectangle = ({ left, right, top, bottom }, className) =>
  svg("rect", {
    class: className,
    x: left,
    y: top,
    width: right - left,
    height: bottom - top,
    rx: 5,
  });

/**
 * A box is open on the side where it wraps: it is drawn wider, and that end is cut off.
 * @param {Scene["boxes"][number]} box
 * @param {string} text
 */
function boxShape(box, text) {
  const cuts = [box.wraps.before, box.wraps.after].map((wraps) => (wraps ? 6 : 0));
  const [left, right] = isRightToLeft(text) ? cuts.reverse() : cuts;
  const shape = rectangle({ ...box, left: box.left - left, right: box.right + right }, "aw-box");
  if (left || right) shape.style.clipPath = `inset(-2px ${right || -2}px -2px ${left || -2}px)`;
  return shape;
}

/** @param {Point} tip */
const arrowhead = ({ x, y }) => svg("path", { class: "aw-head", d: `M${x} ${y}l-4 -7h8z` });

/** @param {Entity | Arc} annotation @param {string} className */
const identity = (annotation, className) => ({
  class: [className, annotation.suggested && "aw-suggested", "fixed" in annotation && "aw-fixed"]
    .filter(Boolean)
    .join(" "),
  "data-id": annotation.id,
});

/**
 * @param {Entity | Arc} annotation
 * @param {Rect} rect
 * @param {string} className
 * @param {string} subject What the label is on, for tooltips and screen readers.
 * @param {boolean} crosses
 */
function labelNode(annotation, { left, right, top }, className, subject, crosses) {
  const { name, sureness } = captionOf(annotation);
  const kind = annotation.suggested ? `suggested${sureness}` : "fixed" in annotation && "read-only";
  const told = `${name}: ${subject}${kind ? ` (${kind})` : ""}`;
  const title = [told, annotation.suggested && annotation.by, annotation.note]
    .filter(Boolean)
    .join("\n");
  const attributes = { type: "button", tabindex: -1, title, "aria-label": told, dir: "auto" };
  const node = html(
    "button",
    { ...identity(annotation, `aw-label ${className}`), ...attributes },
    name,
    sureness && html("span", { class: "aw-sureness" }, sureness),
    crosses && annotation.suggested && html("span", { class: "aw-cross", title: "Reject" }),
  );
  setPixels(node, { left, top, width: right - left, height: LABEL_HEIGHT });
  setPixels(node, { "font-size": LABEL_SIZE, "line-height": LABEL_HEIGHT });
  return node;
}

/** @param {Scene["tags"][number]} tag */
function underline({ bars, top }) {
  const y = top - 1.5;
  const solid = bars.map(({ left, right }) => `M${left + 2} ${y}H${right - 2}`);
  const gaps = bars.slice(1).map(({ left }, index) => `M${bars[index].right + 2} ${y}H${left}`);
  return [
    svg("path", { class: "aw-bar", d: solid.join("") }),
    svg("path", { class: "aw-bar aw-gap", d: gaps.join("") }),
  ];
}

/**
 * @param {Scene} scene
 * @param {{text: string, entities: Entity[], arcs: Arc[], crosses: boolean}} shown
 * @param {Schema} schema
 */
export function drawScene(scene, { text, entities, arcs, crosses }, schema) {
  const entityById = new Map(entities.map((entity) => [entity.id, entity]));
  const arcById = new Map(arcs.map((arc) => [arc.id, arc]));
  /** @param {string} id */
  const entityOf = (id) => /** @type {Entity} */ (entityById.get(id));
  const quoted = new Map(entities.map(({ id, spans }) => [id, quote(text, spans)]));
  /** @param {string | null} id */
  const textOf = (id) => quoted.get(id ?? "") ?? "another sentence";
  /** @param {string} id @param {SVGElement[]} parts */
  const entityGroup = (id, parts) =>
    tinted(
      svg("g", identity(entityOf(id), "aw-entity"), ...parts),
      colorOf(schema, entityOf(id).label),
    );

  /** @type {SVGElement[]} */
  const shapes = scene.boxes.toReversed().map((box) => entityGroup(box.id, [boxShape(box, text)]));
  /** @type {HTMLElement[]} */
  const labels = [];
  for (const tag of scene.tags) {
    const entity = entityOf(tag.id);
    const className = tag.continued ? "aw-entity-label aw-continued" : "aw-entity-label";
    const label = labelNode(entity, tag, className, textOf(tag.id), crosses);
    labels.push(tinted(label, colorOf(schema, entity.label)));
    if (tag.bars.length) shapes.push(entityGroup(tag.id, underline(tag)));
  }
  for (const { id, points, labels: places } of scene.arcs) {
    const relation = /** @type {Arc} */ (arcById.get(id));
    const symmetric = isSymmetric(schema, relation.label);
    const d = roundedPath(points);
    const [first, last] = [points[0], points[points.length - 1]];
    const ends = [
      symmetric && relation.source ? [first] : [],
      relation.target ? [last] : [],
    ].flat();
    const paths = ["aw-grip", "aw-stroke"].map((name) => svg("path", { class: name, d }));
    const color = colorOf(schema, relation.label, "relation");
    /** @template {HTMLElement | SVGElement} T @param {T} node */
    const painted = (node) => (color === GREY ? node : tinted(node, color));
    shapes.push(painted(svg("g", identity(relation, "aw-arc"), ...paths, ...ends.map(arrowhead))));
    const subject = [relation.source, relation.target].map(textOf).join(symmetric ? " ↔ " : " → ");
    labels.push(
      ...places.map((place) =>
        painted(labelNode(relation, place, "aw-arc-label", subject, crosses)),
      ),
    );
  }
  return { shapes, labels };
}
