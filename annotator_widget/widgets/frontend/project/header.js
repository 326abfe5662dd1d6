import { hint } from "../view/buttons.js";
import { button, html, panel } from "../view/dom.js";

/** @import { Workbench } from "./workbench.js" */

/** The batch, a pip for each sentence, and which one is on screen. @param {Workbench} app */
export function progress(app) {
  const { queue } = app;
  const read = () => {
    const { number, first, items, route, left } = queue.batch;
    const statuses = items.slice(first).map((item) => queue.statusOf(item));
    const [name, { flagged }] = [queue.sheet?.item.document, queue.remark];
    return { number, statuses, index: queue.index - first, name, route, left, flagged };
  };
  return panel({ class: "aw-group aw-progress" }, read, (state) => {
    const { number, statuses, index, name, route, left, flagged } = state;
    const pips = statuses.map((status, pip) => {
      const title = `Sentence ${pip + 1}, ${status}`;
      const open = () => pip === index || queue.show(queue.batch.items[queue.batch.first + pip]);
      const marks = { "data-status": status, "aria-current": pip === index && "step" };
      return button(app.act(open), { class: "aw-pip", title, "aria-label": title, ...marks });
    });
    const inBatch = index >= 0 && index < statuses.length;
    const place = inBatch ? `${index + 1} of ${statuses.length}` : "Previous batch";
    const beyond = left !== null && left > statuses.length ? `, ${left.toLocaleString()} left` : "";
    const title = route ?? (statuses.length ? `Batch ${number}` : "Annotator");
    return [
      html("strong", { class: "aw-batch", title }, title),
      html("span", { class: "aw-pips" }, ...pips),
      name !== undefined &&
        html(
          "span",
          { class: "aw-muted aw-place", title: name },
          `${place}${beyond} · `,
          html("bdi", {}, name),
        ),
      flagged && html("span", { class: "aw-flag" }, "Flagged"),
    ];
  });
}

/** How far the project is, what the model is doing, and whether all is on disk. @param {Workbench} app */
export function standing(app) {
  const read = () => ({ ...app.status, pending: app.queue.outbox.pending.length });
  return panel({ class: "aw-group aw-standing" }, read, (state) => {
    const { done, total, learning, serving, pending } = state;
    const ready = state.next_ready && !state.error;
    const doing = [ready && "next batch ready", learning && "learning"].filter(Boolean).join(", ");
    const attributes = { class: ready ? "aw-model aw-ready" : "aw-model", title: serving.note };
    return [
      hint(app, "search"),
      html("span", { class: "aw-muted", title: `of ${total} sentences` }, `${done} done`),
      html("span", attributes, serving.engine, doing && html("span", {}, `: ${doing}`)),
      html(
        "span",
        { class: pending ? "aw-saving aw-pending" : "aw-saving aw-muted" },
        pending ? `${pending} pending` : "Saved",
      ),
    ];
  });
}
