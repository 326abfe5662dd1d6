import { html } from "./dom.js";

/** @import { App, Drawer } from "../app.js" */

/**
 * However it is closed, what was typed is kept.
 * @param {App} app
 * @param {string} title
 * @param {string} note
 * @param {(note: string) => void} store
 * @returns {Drawer}
 */
export function noteDrawer(app, title, note, store) {
  const placeholder = "Enter keeps the note; Shift+Enter starts a new line";
  const node = html("textarea", { "aria-label": title, placeholder, rows: 2, dir: "auto" });
  node.value = note;
  node.dataset.first = "";
  const drawer = { title, node, sheet: app.desk.sheet };
  let stored = note;
  const keep = () => {
    const typed = node.value.trim();
    if (typed !== stored && app.desk.sheet === drawer.sheet) store(typed);
    stored = typed;
  };
  // The box also loses the focus as a redraw takes it away, which must not start another.
  node.addEventListener("blur", () => {
    keep();
    queueMicrotask(() => app.redraw());
  });
  node.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Escape", "Enter"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.shiftKey) {
      // JupyterLab cancels the browser's own line break.
      node.setRangeText("\n", node.selectionStart, node.selectionEnd, "end");
      return;
    }
    keep();
    app.drawer = null;
    app.redraw();
  });
  return drawer;
}
