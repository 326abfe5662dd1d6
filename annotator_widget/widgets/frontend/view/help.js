import { html, muted } from "./dom.js";

/** @import { App, Drawer } from "../app.js" */

/** @param {App} app @returns {Drawer} */
export function helpDrawer(app) {
  const entries = app.commands.flatMap(({ help }) => (help ? [help] : []));
  const sections = [...new Set(entries.map(([group]) => group))].map((name) => {
    const rows = entries
      .filter(([group]) => group === name)
      .map(([, does, keys, mouse]) => {
        const caps = keys.split(" ").map((key) => (key === "…" ? key : html("kbd", {}, key)));
        const effect = html("span", {}, does, mouse && muted(` · ${mouse}`));
        return html("div", {}, html("span", { class: "aw-caps" }, ...caps), effect);
      });
    return html("section", {}, html("strong", {}, name), ...rows);
  });
  return { title: "Keys and mouse", node: html("div", { class: "aw-help" }, ...sections) };
}
