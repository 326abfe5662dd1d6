import { same } from "../state/edits.js";
import { html, setPixels } from "./dom.js";
import { sketch } from "./sketch.js";

/** @import { App } from "../app.js" */
/** @import { Editor } from "../state/editor.js" */
/** @import { Part } from "./dom.js" */

/** The body keeps the height of the tallest sentence, up to this, so that the buttons stay put. */
const TALLEST_KEPT = 360;
const SELECTED = ".aw-cursor, .aw-marked, .aw-label.aw-selected";

/**
 * The sentence, between whatever is shown above and below it.
 * @param {App} app
 * @param {{above?: Part, below?: Part, empty?: Part}} [around]
 * @returns {Part}
 */
export function body(app, { above, below, empty } = {}) {
  const { stage } = app;
  const sentence = html("div", { class: "aw-sentence" }, above?.node, stage.node, below?.node);
  const node = html("div", { class: "aw-body" }, sentence, empty?.node);
  /** @type {Editor | null} */
  let shown = null;
  let tallest = 0;

  const update = () => {
    const { editor } = app;
    if (app.pressing && editor === shown) return;
    const isNew = editor !== shown;
    shown = editor;
    sentence.hidden = !editor;
    for (const part of [above, below, empty]) part?.update();
    if (!editor) return;
    const { item, annotations } = editor.sheet;
    stage.draw(item, annotations, app.desk.schema);
    showSelection(app, editor);
    const byKey = Boolean(node.closest(".aw-root")?.matches(":focus[data-keys]"));
    requestAnimationFrame(() => fit(byKey && (isNew ? ".aw-line" : SELECTED)));
  };
  /** Both steps read the layout, so they wait for the frame. @param {string | false} wanted */
  const fit = (wanted) => {
    // In a tall sentence the selection may be off the screen, and so may a new sentence's start.
    if (wanted) stage.node.querySelector(wanted)?.scrollIntoView({ block: "nearest" });
    if (tallest < TALLEST_KEPT && node.offsetHeight > tallest) {
      tallest = Math.min(node.offsetHeight, TALLEST_KEPT);
      setPixels(node, { "min-height": tallest });
    }
  };
  return { node, update };
}

/** @param {App} app @param {Editor} editor */
function showSelection({ stage }, { selection, held, entity, id, cursor }) {
  const link = selection?.kind === "link" ? selection : null;
  const marked = [held, selection].flatMap((one) => (one?.kind === "span" ? one.spans : []));
  stage.highlight("aw-selected", [
    id,
    held && "id" in held ? held.id : null,
    link?.source,
    link?.target,
  ]);
  stage.highlight("aw-linked", stage.linkedTo(id));
  sketch(stage, {
    spans: marked,
    passing: selection?.kind === "span" && selection.passing,
    source: link?.source,
    target: link?.target,
    cursor: (entity && !same(entity.spans, [cursor])) || (held && !selection) ? cursor : null,
    resizing: entity,
  });
}
