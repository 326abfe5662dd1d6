// What the body shows beside the sentence: its neighbours and its note, or why there is none.

import { action, hint } from "../view/buttons.js";
import { html, panel } from "../view/dom.js";
import { follow } from "./search.js";

/** @import { Workbench } from "./workbench.js" */

/** @param {Workbench} app */
export function around(app) {
  const { queue } = app;
  /** @param {"before" | "after"} side */
  const neighbour = (side) => {
    const text = queue.sheet?.item[side];
    const join = hint(app, `join ${side}`, "join");
    join?.setAttribute("aria-label", `Join the sentence ${side}`);
    return html(
      "div",
      { class: "aw-context" },
      html("span", { dir: "auto", title: text }, text),
      join,
    );
  };
  const above = panel(
    {},
    () => [queue.sheet?.item.before, queue.sheet?.item.apart],
    () => [neighbour("before")],
  );
  const below = panel(
    {},
    () => [queue.remark.note, queue.sheet?.item.after, queue.sheet?.item.apart],
    ([note]) => [
      neighbour("after"),
      !!note && html("div", { class: "aw-note", dir: "auto" }, `✎ ${note}`),
    ],
  );
  const empty = panel(
    { class: "aw-contents" },
    () => !queue.sheet && whyEmpty(app),
    (why) => {
      if (!why) return [];
      const onward =
        why.onward && action(app, "Go on with the ranked queue", () => follow(app, null));
      return [html("div", { class: "aw-empty" }, why.text, onward)];
    },
  );
  return { above, below, empty };
}

/** @param {Workbench} app */
function whyEmpty({ queue: { batch, outbox }, status }) {
  if (status.total === 0)
    return { text: "Add some text with project.add(…), then annotate it here." };
  if (batch.first < batch.items.length || outbox.pending.length) {
    return { text: "Batch finished. Waiting for the kernel to send the next one…" };
  }
  if (batch.route) return { text: `Nothing is left of: ${batch.route}.`, onward: true };
  return {
    text: "Nothing is left to annotate. Write the files with project.export(…), or add more text.",
  };
}
