// The entry point of `project.explore()`.

import { html } from "../../view/dom.js";
import { Shell } from "../shell.js";
import { controls, header } from "./controls.js";
import { detail } from "./detail.js";
import { PoolMap } from "./map.js";
import { poolTable } from "./table.js";

/** @import { Model } from "../shell.js" */
/** @import { View } from "./types.js" */

/** @param {{model: Model<View>, el: HTMLElement}} _ */
function render({ model, el }) {
  const shell = new Shell(model, "explore");
  const [top, bar, table, map, close] = [
    header(shell),
    controls(shell),
    poolTable(shell),
    new PoolMap(shell),
    detail(shell),
  ];
  shell.onMessage = (message, buffers) => map.receive(message, buffers);
  shell.root.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || /** @type {Element} */ (event.target).matches("input, select")) return;
    event.preventDefault();
    const { rows, chosen } = shell.view;
    const next = rows[rows.findIndex(({ sentence }) => sentence === chosen) + by];
    if (next) shell.send({ type: "choose", sentence: next.sentence });
  });
  const linked = html("div", { class: "aw-linked-views" }, table.node, map.node);
  const parts = [top, bar, table, map, close];
  const unmount = shell.mount(el, [top.node, bar.node, linked, close.node], parts);
  shell.send({ type: "hello" });
  return () => {
    unmount();
    map.close();
  };
}

export default { render };
