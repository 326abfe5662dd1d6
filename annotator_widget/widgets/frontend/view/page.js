import { body } from "./body.js";
import { html } from "./dom.js";
import { controls, why } from "./footer.js";
import { progress, standing } from "./header.js";
import { help } from "./help.js";
import { inspector } from "./inspector.js";
import { notices } from "./notices.js";
import { modeControl, palette } from "./palette.js";

/** @import { App } from "../app.js" */

/** The whole widget, from top to bottom. @param {App} app */
export function page(app) {
  /** @type {(() => void)[]} */
  const updates = [];
  /** @param {{node: HTMLElement, update: () => void}} part */
  const add = ({ node, update }) => {
    updates.push(update);
    return node;
  };
  const middle = body(app);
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
    html("div", { class: "aw-row aw-header" }, add(progress(app)), add(standing(app))),
    add(middle),
    add(inspector(app)),
    html("div", { class: "aw-row" }, add(palette(app)), add(modeControl(app))),
    html("div", { class: "aw-row aw-footer" }, add(why(app)), add(controls(app))),
    add(notices(app)),
    add(help(app)),
  );

  const update = () => {
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    for (const part of updates) part();
    // Focus that falls out of the widget would send the next keys to the notebook.
    if (focused && (!focused.isConnected || focused.matches(":disabled, [hidden]"))) {
      root.focus({ preventScroll: true });
    }
  };
  return { root, stage: middle.stage, update };
}
