// Messages go below the buttons, where their coming and going moves nothing.

import { plural } from "../text.js";
import { button, html, panel } from "./dom.js";

/** @import { App } from "../app.js" */

const STALLED =
  "The kernel is busy or gone. Keep annotating, and if it restarted, run the cell again.";
const KEPT = "Your edits are kept in this browser until they are saved.";
const NOT_KEPT = "This browser cannot store your edits, so do not close or reload the page.";

/** @param {App} app */
export function notices(app) {
  const { queue } = app;
  const read = () => ({
    failure: queue.outbox.failure,
    waiting: app.stalled && `${STALLED} ${queue.outbox.backup.works ? KEPT : NOT_KEPT}`,
    error: app.status.error !== app.dismissedError && app.status.error,
    notice: queue.notice,
    warning: app.editor?.notice,
    identical: queue.identical && { text: queue.identical.item.text, count: queue.identical.count },
  });
  /** @param {string} name @param {() => unknown} change */
  const action = (name, change) => button(app.act(change), { class: "aw-button" }, name);
  /** @param {"error" | "warning" | "info"} tone @param {string} text @param {Node[]} actions */
  const row = (tone, text, ...actions) =>
    html("div", { class: `aw-row aw-notice aw-${tone}` }, html("div", {}, text), ...actions);
  const retry = () => action("Retry", () => queue.outbox.retry());
  /** @template {object} T @param {T} owner @param {Partial<T>} change */
  const dismiss = (owner, change) => action("Dismiss", () => Object.assign(owner, change));

  const finish = () => queue.finishIdentical();

  return panel(
    { role: "status" },
    read,
    ({ failure, waiting, error, notice, warning, identical }) => [
      failure && row("error", `Not saved: ${failure}`, retry()),
      !failure && waiting && row("warning", waiting, retry()),
      error && row("error", error, dismiss(app, { dismissedError: error })),
      warning && app.editor && row("warning", warning, dismiss(app.editor, { notice: null })),
      notice && row("info", notice, dismiss(queue, { notice: null })),
      identical &&
        row(
          "info",
          `“${identical.text}” occurs again.`,
          action(`Finish ${plural(identical.count, "identical sentence")} too`, finish),
          dismiss(queue, { identical: null }),
        ),
    ],
  );
}
