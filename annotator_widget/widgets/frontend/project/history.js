import { action } from "../view/buttons.js";
import { html, muted } from "../view/dom.js";
import { figure } from "../view/figure.js";

/** @import { Drawer } from "../app.js" */
/** @import { Version } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */

/** @type {Record<string, string>} */
const ACTIONS = {
  save: "Saved",
  draft: "Edited",
  skip: "Skipped",
  undo: "Put back",
  import: "Imported",
  join: "Joined",
  everywhere: "Labelled everywhere",
  rename: "A label renamed",
  merge: "Labels merged",
  delete: "A label deleted",
  revert: "A step undone",
  settle: "Settled",
  clash: "Made in another window, and not applied",
};
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Workbench} app @returns {Drawer} */
export function historyDrawer(app) {
  const { sheet, schema } = app.queue;
  const node = html("div", { class: "aw-list aw-history" }, muted("Looking…"));
  const drawer = { title: "History", node, sheet };
  if (!sheet) return drawer;

  /** @param {Version} version @param {number} index */
  const entry = (version, index) => {
    const restore = action(app, "Restore", () => {
      app.editor?.restore(version);
      app.drawer = null;
    });
    restore.toggleAttribute("data-first", index === 0);
    const credit = [version.annotator, version.at && MOMENT.format(new Date(version.at))];
    const what = ACTIONS[version.action] ?? version.action.replace(/^./, (c) => c.toUpperCase());
    const heading = [html("strong", {}, what), muted(credit.filter(Boolean).join(" · ")), restore];
    const { text, words } = sheet.item;
    return html(
      "div",
      {},
      html("div", { class: "aw-group" }, ...heading),
      figure({ text, words }, version, schema),
    );
  };
  app.request("history", { sentence: sheet.item.id }, (versions) => {
    const entries = versions.toReversed().map(entry);
    node.replaceChildren(...(entries.length ? entries : [muted("Nothing has been saved yet.")]));
  });
  return drawer;
}
