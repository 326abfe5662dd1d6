import { chordOf, FOR_JUPYTER } from "../input/keys.js";

/** @import { Workbench } from "./workbench.js" */

const HARMLESS = ["escape", "tab", "shift+tab", ...FOR_JUPYTER];

/**
 * Keeps input from the sentence while the kernel may be replacing it, and says so.
 * @param {Workbench} app
 * @param {HTMLElement} root
 */
export function blockWhileRewriting(app, root) {
  /** @param {Event} event */
  const block = (event) => {
    const { rewriting } = app;
    const target = /** @type {Element} */ (event.target);
    if (!rewriting || target.closest(".aw-drawer, [role=status]")) return;
    if (event instanceof KeyboardEvent && HARMLESS.includes(chordOf(event))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    rewriting.inTheWay = true;
    app.redraw();
  };
  for (const type of ["keydown", "pointerdown", "click", "dblclick"]) {
    root.addEventListener(type, block, { capture: true });
  }
}
