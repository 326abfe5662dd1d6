import { button, html, muted, panel } from "./dom.js";

/** @import { App } from "../app.js" */

/** The batch, a pip for each sentence, and which one is on screen. @param {App} app */
export function progress(app) {
  const { queue } = app;
  const read = () => {
    const { number, first, items } = queue.batch;
    const statuses = items.slice(first).map((item) => queue.statusOf(item));
    return { number, statuses, index: queue.index - first, name: queue.sheet?.item.document };
  };
  return panel({ class: "aw-group aw-progress" }, read, ({ number, statuses, index, name }) => {
    const pips = statuses.map((status, pip) => {
      const title = `Sentence ${pip + 1}, ${status}`;
      const open = () => pip === index || queue.show(queue.batch.items[queue.batch.first + pip]);
      const state = { "data-status": status, "aria-current": pip === index && "step" };
      return button(app.act(open), { class: "aw-pip", title, "aria-label": title, ...state });
    });
    const inBatch = index >= 0 && index < statuses.length;
    const place = inBatch ? `${index + 1} of ${statuses.length}` : "Previous batch";
    return [
      html("strong", { class: "aw-batch" }, statuses.length ? `Batch ${number}` : "Annotator"),
      html("span", { class: "aw-pips" }, ...pips),
      name !== undefined &&
        html(
          "span",
          { class: "aw-muted aw-place", title: name },
          `${place} · `,
          html("bdi", {}, name),
        ),
    ];
  });
}

/** How far the project is, what the model is doing, and whether all is on disk. @param {App} app */
export function standing(app) {
  const read = () => ({ ...app.status, pending: app.queue.outbox.pending.length });
  return panel({ class: "aw-group" }, read, (state) => {
    const { done, total, learning, engine, pending } = state;
    const ready = state.next_ready && !state.error;
    const model = ready ? "Next batch ready" : learning && "Learning";
    const attributes = {
      class: ready ? "aw-model aw-ready" : "aw-model",
      title: engine,
    };
    return [
      html("span", { class: "aw-muted", title: `of ${total} sentences` }, `${done} done`),
      model && muted("·"),
      model && html("span", attributes, model, ready && learning && muted(", learning")),
      muted("·"),
      html(
        "span",
        { class: pending ? "aw-saving aw-pending" : "aw-saving aw-muted" },
        pending ? `${pending} pending` : "Saved",
      ),
    ];
  });
}
