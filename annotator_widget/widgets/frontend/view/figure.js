import { idAt, Stage } from "./stage.js";

/** @import { Annotations, Schema, Sentence } from "../types.js" */

/**
 * A sentence to look at. It draws itself once it is on the page, and again when its width changes.
 * @param {Sentence} sentence
 * @param {Annotations} annotations
 * @param {Schema} schema
 */
export function figure(sentence, annotations, schema) {
  const stage = new Stage();
  const { node } = stage;
  node.classList.add("aw-figure");
  stage.onResize(() => stage.draw(sentence, annotations, schema));
  node.addEventListener("pointerover", (event) => stage.pointAt(idAt(event, "[data-id]")));
  node.addEventListener("pointerleave", () => stage.pointAt(null));
  return node;
}
