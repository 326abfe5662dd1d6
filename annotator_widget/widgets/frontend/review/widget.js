// The entry point of `project.review()`.

import { button, html, keycap, muted } from "../view/dom.js";
import { idAt, Stage } from "../view/stage.js";
import { commandFor } from "./keys.js";
import { pointsTable } from "./points.js";

/** @import { Model } from "../types.js" */
/** @import { Command, Send, View } from "./types.js" */

/** @param {View} view */
function header({ dispute, left }) {
  const open = dispute?.points.filter((point) => point.open).length;
  const points = dispute && `${open} of ${dispute.points.length} points open · `;
  return [
    html(
      "div",
      { class: "aw-group aw-progress" },
      html("strong", {}, "Review"),
      dispute && muted(points, html("bdi", {}, dispute.document)),
      dispute?.flagged && html("span", { class: "aw-flag" }, "Flagged"),
    ),
    muted(`${left.toLocaleString()} disputed`),
  ];
}

/** @param {View} view @param {Send} send */
function footer({ dispute, can_go_back }, send) {
  /** @param {"back" | "toggle_flag" | "skip" | "save"} type @param {string} text @param {string} key */
  const control = (type, text, key) => {
    const attributes = {
      class: `aw-button aw-quiet${type === "save" ? " aw-settle" : ""}`,
      disabled: type === "back" ? !can_go_back : !dispute,
    };
    return button(() => send({ type }), attributes, keycap(key), text);
  };
  return [
    muted(dispute && "A number takes that side; with Shift, on every point. ↑ ↓ move."),
    html(
      "div",
      { class: "aw-group aw-controls" },
      control("back", "Back", "B"),
      control("toggle_flag", "Flag", "G"),
      control("skip", "Skip", "S"),
      control("save", "Settle and next", "↵"),
    ),
  ];
}

/** @param {string} text */
const context = (text) => html("div", { class: "aw-context" }, html("span", { dir: "auto" }, text));

/** @param {{model: Model<{view: View}, Command & {sentence: number | null}>, el: HTMLElement}} _ */
function render({ model, el }) {
  const stage = new Stage();
  stage.node.classList.add("aw-figure");
  const root = html("div", {
    class: "aw-root aw-review",
    role: "application",
    "aria-label": "Review of disagreements. Press Escape to leave.",
    tabindex: 0,
    "data-lm-suppress-shortcuts": "true",
  });
  /** @type {Send} */
  const send = (command) => {
    model.send({ ...command, sentence: model.get("view").dispute?.id ?? null });
    // The control that was used is about to be replaced, and the focus must not fall with it.
    root.focus({ preventScroll: true });
  };

  const drawSentence = () => {
    const { dispute, schema } = model.get("view");
    if (!dispute) return;
    stage.draw(dispute.sentence, dispute.sentence, schema);
    stage.highlight("aw-selected", dispute.points[dispute.point]?.ids ?? []);
  };
  const draw = () => {
    const view = model.get("view");
    const { dispute, notice } = view;
    const again = button(() => send({ type: "refresh" }), { class: "aw-button" }, "Look again");
    const body = dispute
      ? html(
          "div",
          { class: "aw-sentence" },
          context(dispute.before),
          stage.node,
          context(dispute.after),
          dispute.note && html("div", { class: "aw-note", dir: "auto" }, `✎ ${dispute.note}`),
        )
      : html("div", { class: "aw-empty" }, "There is no disagreement to settle.", again);
    root.replaceChildren(
      html("div", { class: "aw-row aw-header" }, ...header(view)),
      body,
      dispute ? pointsTable(dispute, send) : "",
      html("div", { class: "aw-row aw-footer" }, ...footer(view, send)),
      notice ? html("div", { class: "aw-row aw-notice aw-warning", role: "alert" }, notice) : "",
    );
    drawSentence();
  };

  root.addEventListener("keydown", (event) => {
    const onButton = event.target !== root && ["Enter", " "].includes(event.key);
    if (event.ctrlKey || event.metaKey || event.altKey || onButton) return;
    if (event.key === "Escape") /** @type {HTMLElement | null} */ (el.closest(".jp-Cell"))?.focus();
    const command = commandFor(event, model.get("view").dispute?.names ?? []);
    if (!command) return;
    event.preventDefault();
    send(command);
  });
  stage.node.addEventListener("click", (event) => {
    const { dispute } = model.get("view");
    const id = idAt(event, "[data-id]") ?? "";
    const index = dispute?.points.findIndex(({ ids }) => ids.includes(id)) ?? -1;
    if (dispute && index >= 0) send({ type: "move", by: index - dispute.point });
  });
  stage.node.addEventListener("pointerover", (event) => stage.pointAt(idAt(event, "[data-id]")));
  stage.node.addEventListener("pointerleave", () => stage.pointAt(null));
  stage.onResize(drawSentence);
  model.on("change:view", draw);
  el.append(root);
  draw();
  return () => model.off("change:view", draw);
}

export default { render };
