import { html, setPixels } from "./dom.js";
import { Stage } from "./stage.js";

/** @import { App } from "../app.js" */

/** The body keeps the height of the tallest sentence, up to this, so that the buttons stay put. */
const TALLEST_KEPT = 360;

/** The sentence between its neighbours, or why there is none. @param {App} app */
export function body(app) {
  const stage = new Stage();
  const [before, after] = [0, 1].map(() => html("div", { class: "aw-context", dir: "auto" }));
  const sentence = html("div", { class: "aw-sentence" }, before, stage.node, after);
  const empty = html("div", { class: "aw-empty" });
  const node = html("div", { class: "aw-body" }, sentence, empty);

  const update = () => {
    const { editor } = app;
    sentence.hidden = !editor;
    empty.hidden = Boolean(editor);
    empty.textContent = editor ? "" : whyEmpty(app);
    if (!editor) return;
    const { item, annotations } = editor.sheet;
    before.textContent = before.title = item.before;
    after.textContent = after.title = item.after;
    sentence.dataset.sentence = String(item.id);
    stage.draw(item, annotations, app.queue.schema);
    stage.highlight("aw-selected", [editor.id]);
    stage.sketch(editor.selection && !("id" in editor.selection) ? editor.selection : {});
    if (node.offsetHeight) {
      setPixels(node, { "min-height": Math.min(node.offsetHeight, TALLEST_KEPT) });
    }
  };
  return { node, stage, update };
}

/** @param {App} app */
function whyEmpty({ queue, status }) {
  if (status.total === 0) return "Add some text with project.add(…), then annotate it here.";
  if (queue.batch.first < queue.batch.items.length || queue.outbox.pending.length) {
    return "Batch finished. Waiting for the kernel to send the next one…";
  }
  return "Nothing is left to annotate. Write the files with project.export(…), or add more text.";
}
