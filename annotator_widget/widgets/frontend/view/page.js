import { listenToKeys } from "../input/keys.js";
import { listenToPointer } from "../input/pointer.js";
import { action, noticeRow } from "./buttons.js";
import { button, html, keycap, panel } from "./dom.js";

/** @import { App, Drawer } from "../app.js" */
/** @import { Part } from "./dom.js" */

/** @param {string} className @param {Part[]} parts @returns {Part} */
export const row = (className, ...parts) => ({
  node: html("div", { class: `aw-row ${className}` }, ...parts.map(({ node }) => node)),
  update: () => parts.map((part) => part.update()),
});

/**
 * Puts the parts together from top to bottom, and connects them to the app and to the input.
 * Messages and drawers go last, where their coming and going moves nothing.
 * @param {App} app
 * @param {Part[]} parts
 * @param {Part} notices
 */
export function page(app, parts, notices) {
  const warning = panel(
    {},
    () => app.editor?.notice,
    (text) => {
      const dismiss = () => app.editor && Object.assign(app.editor, { notice: null });
      return [text && noticeRow("warning", text, action(app, "Dismiss", dismiss))];
    },
  );
  const drawer = drawerPart(app);
  const root = html(
    "div",
    {
      class: "aw-root",
      role: "application",
      "aria-label": "Annotator. Press ? for the keys, or Escape to leave.",
      // Without both of these, JupyterLab takes keys such as A and X as notebook commands.
      tabindex: 0,
      "data-lm-suppress-shortcuts": "true",
    },
    ...parts.map(({ node }) => node),
    html("div", { role: "status" }, warning.node, notices.node),
    drawer.node,
  );
  app.draw = () => {
    const hadFocus = root.contains(document.activeElement);
    for (const part of [...parts, warning, notices, drawer]) part.update();
    root.removeAttribute("data-keys");
    // Focus that falls out of the widget would send the next keys to the notebook.
    const focused = document.activeElement;
    if (hadFocus && (!root.contains(focused) || focused?.matches(":disabled, [hidden]"))) {
      root.focus({ preventScroll: true });
    }
  };
  root.addEventListener("keydown", () => root.toggleAttribute("data-keys", true), {
    capture: true,
  });
  listenToKeys(app, root);
  listenToPointer(app, root);
  app.stage.onResize(() => app.redraw());
  return root;
}

/** @param {App} app @returns {Part} */
function drawerPart(app) {
  const node = html("section", { class: "aw-drawer", hidden: true });
  const close = app.act(() => Object.assign(app, { drawer: null }));
  /** @type {Drawer | null} */
  let shown = null;
  /** @type {Element | null} */
  let greeted = null;
  const update = () => {
    const { drawer } = app;
    drawer?.update?.();
    if (drawer !== shown) {
      [shown, greeted] = [drawer, null];
      const title = html("strong", {}, drawer?.title);
      const top = html(
        "header",
        {},
        title,
        button(close, { class: "aw-quiet" }, keycap("Esc"), "close"),
      );
      node.replaceChildren(...(drawer ? [top, drawer.node] : []));
      node.hidden = !drawer;
      node.ariaLabel = drawer?.title ?? null;
      if (drawer) node.scrollIntoView({ block: "nearest" });
    }
    // What should have the focus may come only with the kernel's answer.
    const first = /** @type {HTMLElement | null} */ (node.querySelector("[data-first]"));
    if (first && !greeted) {
      greeted = first;
      node.scrollIntoView({ block: "nearest" });
      first.focus({ preventScroll: true });
    }
  };
  return { node, update };
}
