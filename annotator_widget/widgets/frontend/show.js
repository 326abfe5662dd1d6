// The entry point of `aw.show`: replaces the plain HTML of an output with drawings.

import { html, muted } from "./view/dom.js";
import { figure } from "./view/figure.js";

/** @import { Annotations, Schema, Sentence } from "./types.js" */

/**
 * @param {{el: HTMLElement, css: string, schema: Schema, remark: string,
 *   passages: (Sentence & Annotations & {heading: string})[]}} context
 */
function render({ el, css, schema, remark, passages }) {
  const parts = passages.flatMap((passage) => [
    passage.heading && html("strong", { class: "aw-heading", dir: "auto" }, passage.heading),
    figure(passage, passage, schema),
  ]);
  const root = html("div", { class: "aw-root aw-static" }, ...parts, remark && muted(remark));
  // In a layer, the styles of an old output give way to those of a live widget on the same page.
  el.replaceChildren(html("style", {}, `@layer annotator-widget-output {${css}}`), root);
}

export default { render };
