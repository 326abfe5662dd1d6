// The entry point of `project.graph()`'s picture.

import { button, html, muted, panel } from "../../view/dom.js";
import { counted, quotation, searchBox, tag } from "../parts.js";
import { row, Shell } from "../shell.js";
import { picture } from "./picture.js";

/** @import { Model } from "../shell.js" */
/** @import { Edge, Node } from "./picture.js" */

/**
 * @typedef {{node: number | null, edge: number | null, title: string[], total: number,
 *   sentences: {id: number, text: string}[]}} Sources
 * @typedef {{size: number[], totals: number[], nodes: Node[], edges: Edge[], search: string,
 *   sources: Sources | null}} View
 */

/** @param {Shell<View>} shell @param {Sources | null} sources */
function sourceRows(shell, sources) {
  if (!sources) return [row("", muted("Click a term or an arrow for the sentences behind it."))];
  const { node, title, total, sentences } = sources;
  const shown = sentences.length < total ? `the first ${sentences.length} of ` : "";
  const centre = () => shell.send({ type: "centre", node });
  return [
    row(
      "",
      html("strong", {}, ...title.flatMap((part) => [html("bdi", {}, part), " "])),
      html("span", { class: "aw-muted aw-words" }, shown + counted(total, "sentence")),
      node !== null && button(centre, { class: "aw-link" }, "Show its neighbours"),
    ),
    html("section", {}, ...sentences.map((sentence) => quotation(shell, sentence))),
  ];
}

/** Dims all but the chosen term with its links, or the chosen link. @param {Element} parent @param {View} view */
function spotlight(parent, { sources, edges }) {
  const lit = edges.map(({ ends }, i) => i === sources?.edge || ends.includes(sources?.node ?? -1));
  const near = [sources?.node, ...edges.flatMap(({ ends }, index) => (lit[index] ? ends : []))];
  for (const [index, node] of parent.querySelectorAll(".aw-edge").entries()) {
    node.classList.toggle("aw-faded", Boolean(sources) && !lit[index]);
  }
  for (const [index, node] of parent.querySelectorAll(".aw-node").entries()) {
    node.classList.toggle("aw-faded", Boolean(sources) && !near.includes(index));
  }
}

/** @param {{model: Model<View>, el: HTMLElement}} _ */
function render({ model, el }) {
  const shell = new Shell(model, "graph");
  const search = searchBox("Find a term", shell.view.search, (text) =>
    shell.sendLatest({ type: "search", text }),
  );
  const summary = html("span", { class: "aw-muted aw-words" });
  const drawn = panel(
    {},
    () => {
      const { size, nodes, edges, schema, totals } = shell.view;
      return { size, nodes, edges, schema, totals };
    },
    (view) => {
      const [terms, links] = view.totals;
      summary.textContent = `${view.nodes.length} of ${counted(terms, "term")}, ${view.edges.length} of ${counted(links, "link")}`;
      const lack = terms ? "No term matches." : "No done sentence has an entity yet.";
      if (!view.nodes.length) return [html("div", { class: "aw-rest aw-muted" }, lack)];
      const labels = [...new Set(view.nodes.map(({ label }) => label))].sort();
      const legend = labels.map((label) => tag(view.schema, label));
      return [picture(view), html("section", { class: "aw-legend" }, ...legend)];
    },
  );
  /** @param {Event} event */
  const choose = ({ target }) => {
    const chosen = /** @type {Element} */ (target).closest("g")?.dataset ?? {};
    const [node, edge] = [chosen.node, chosen.edge].map((index) => (index ? Number(index) : null));
    shell.send({ type: "choose", node, edge });
  };
  drawn.node.addEventListener("click", choose);
  drawn.node.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
  const sources = panel(
    {},
    () => shell.view.sources,
    (chosen) => sourceRows(shell, chosen),
  );
  const follow = () => {
    spotlight(drawn.node, shell.view);
    if (document.activeElement !== search) search.value = shell.view.search;
  };
  const header = row("aw-header", html("strong", {}, "Knowledge graph"), summary, search);
  return shell.mount(el, [header, drawn.node, sources.node], [drawn, sources, { update: follow }]);
}

export default { render };
