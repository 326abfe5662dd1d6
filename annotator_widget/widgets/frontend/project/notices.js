import { plural } from "../text.js";
import { action, noticeRow } from "../view/buttons.js";
import { html, panel } from "../view/dom.js";
import { follow } from "./search.js";

/** @import { Part } from "../view/dom.js" */
/** @import { Workbench } from "./workbench.js" */

const STALLED =
  "The kernel is busy or gone. Keep annotating, and if it restarted, run the cell again.";
const REWRITING = "The kernel has yet to make your last change. Editing goes on after that.";
const KEPT = "Your edits are kept in this browser until they are saved.";
const NOT_KEPT = "This browser cannot store your edits, so do not close or reload the page.";

/** @param {Workbench} app */
export function notices(app) {
  const { queue } = app;
  const read = () => ({
    failure: queue.outbox.failure,
    waiting: app.stalled && `${STALLED} ${queue.outbox.backup.works ? KEPT : NOT_KEPT}`,
    blocked: app.rewriting?.inTheWay,
    error: app.status.error && !app.dismissed.has(app.status.error) && app.status.error,
    refusal: app.refusal,
    notice: queue.notice,
    step: queue.step,
    identical: queue.identical && { text: queue.identical.item.text, count: queue.identical.count },
    late: Object.entries(app.status.late).filter(
      ([label]) => queue.batch.route !== `may need ${label}`,
    ),
  });
  const retry = () => action(app, "Retry", () => queue.outbox.retry());
  /** @template {object} T @param {T} owner @param {Partial<T>} change */
  const dismiss = (owner, change) => action(app, "Dismiss", () => Object.assign(owner, change));

  return panel({}, read, ({ failure, waiting, error, refusal, notice, step, identical, late }) => [
    failure && noticeRow("error", `Not saved: ${failure}`, retry()),
    !failure && waiting && noticeRow("warning", waiting, retry()),
    app.rewriting?.inTheWay &&
      noticeRow(
        "warning",
        REWRITING,
        action(app, "Stop waiting", () => Object.assign(app, { rewriting: null })),
      ),
    error &&
      noticeRow(
        "error",
        error,
        action(app, "Dismiss", () => app.dismissed.add(error)),
      ),
    refusal && noticeRow("warning", refusal, dismiss(app, { refusal: null })),
    notice && noticeRow("info", notice, dismiss(queue, { notice: null })),
    step &&
      noticeRow(
        "info",
        step.summary,
        action(app, "Undo that", () => app.undoStep(step.id)),
        dismiss(queue, { step: null }),
      ),
    identical &&
      noticeRow(
        "info",
        `“${identical.text}” occurs again.`,
        action(app, `Finish ${plural(identical.count, "identical sentence")} too`, () =>
          queue.finishIdentical(),
        ),
        dismiss(queue, { identical: null }),
      ),
    ...late.map(([label, count]) =>
      noticeRow(
        "info",
        `“${label}” is new, and ${plural(count, "done sentence")} may need it.`,
        action(app, "Go through them", () => follow(app, { needs: label })),
        action(app, "Dismiss", () => app.request("dismiss_late", { label })),
      ),
    ),
  ]);
}

/** Why this engine serves, and how far the next has got. @param {Workbench} app @returns {Part} */
export function serving(app) {
  const read = () => {
    const { note, progress } = app.status.serving;
    return note && !app.dismissed.has(note) ? { note, progress } : null;
  };
  return panel({}, read, (state) => {
    if (!state) return [];
    const { note, progress } = state;
    const last =
      progress === null
        ? action(app, "Dismiss", () => app.dismissed.add(note))
        : html("progress", { value: progress, "aria-label": note });
    return [html("div", { class: "aw-row aw-serving aw-muted" }, html("span", {}, note), last)];
  });
}
