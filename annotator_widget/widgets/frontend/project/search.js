import { action } from "../view/buttons.js";
import { dropdown, html, muted } from "../view/dom.js";

/** @import { Drawer } from "../app.js" */
/** @import { Search } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */

/** @type {[string, string][]} */
const ORIGINS = [
  ["", "any origin"],
  ["accepted", "suggested, saved unedited"],
  ["edited", "edited"],
  ["drawn", "drawn"],
  ["imported", "imported"],
];

/** @param {Workbench} app @param {Search | null} search Null is the ranked queue. */
export const follow = (app, search) =>
  app.request("follow", { search }, () => {
    app.drawer = null;
    app.queue.showPosition();
  });

/** @param {Workbench} app @returns {Drawer} */
export function searchDrawer(app) {
  const { schema, sheet } = app.queue;
  /** @param {string} name @param {string[]} values */
  const menu = (name, values) =>
    dropdown(
      name,
      ["", ...values].map((value) => [value, value || `any ${name.toLowerCase()}`]),
      "",
    );
  const labels = new Set([...schema.entities, ...schema.relations].map(({ name }) => name));
  const attributes = {
    type: "text",
    "aria-label": "Text",
    placeholder: "Text to find",
    dir: "auto",
  };
  const fields = {
    text: html("input", { ...attributes, "data-first": true }),
    label: menu("Label", [...labels]),
    status: menu("Status", ["unfinished", "open", "draft", "done", "skipped"]),
    origin: dropdown("Origin", ORIGINS, ""),
  };
  const flagged = html("input", { type: "checkbox" });
  const form = html(
    "form",
    { class: "aw-group aw-wrap" },
    ...Object.values(fields),
    html("label", {}, flagged, "flagged"),
    html("button", { type: "submit", class: "aw-button aw-primary" }, "Search"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const given = Object.entries(fields).map(([name, { value }]) => [name, value.trim() || null]);
    follow(app, { ...Object.fromEntries(given), flagged: flagged.checked || null });
  });
  const ways = html(
    "div",
    { class: "aw-group aw-wrap" },
    muted("Or go through"),
    action(app, "The ranked queue", () => follow(app, null)),
    sheet && action(app, "This document", () => follow(app, { document: sheet.item.document })),
    action(app, "Partly finished documents", () => follow(app, { partly_finished: true })),
  );
  return { title: "Which sentences", node: html("div", { class: "aw-search" }, form, ways) };
}
