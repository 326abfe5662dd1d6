import { button, html, keycap, muted, panel } from "./dom.js";
import { explain } from "./reason.js";

/** @import { App } from "../app.js" */

/** @param {App} app */
export function why(app) {
  return panel(
    { class: "aw-why" },
    () => app.queue.sheet?.item.reason ?? null,
    (reason) => {
      if (!reason) return [];
      const { score, formula, remarks } = explain(reason);
      if (!score && !remarks) return [];
      const lead = html("span", { class: "aw-muted aw-lead" }, "Why this sentence ");
      return [lead, html("strong", {}, score), formula, score ? muted(remarks) : remarks];
    },
  );
}

/** The buttons are made once, so that they keep the keyboard's focus. @param {App} app */
export function controls(app) {
  const { queue } = app;
  /** @type {[name: string, change: () => void, enabled: () => unknown][]} */
  const commands = [
    ["Back", () => queue.back(), () => queue.index > 0],
    ["Undo", () => app.editor?.travel("undo"), () => queue.sheet?.past.length],
    ["Redo", () => app.editor?.travel("redo"), () => queue.sheet?.future.length],
    ["Skip", () => queue.skip(), () => queue.sheet],
    ["Save and next", () => app.save(), () => queue.sheet],
  ];
  const buttons = commands.map(([name, change]) =>
    button(app.act(change), { class: "aw-button" }, name),
  );
  const save = buttons[buttons.length - 1];
  save.classList.add("aw-primary");
  // The second click of a double click would save a sentence that nobody has read.
  save.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), {
    capture: true,
  });
  save.append(html("span", { "aria-hidden": "true" }, " ⏎"));
  const toggleHelp = app.act(() => {
    app.helpOpen = !app.helpOpen;
  });
  const help = button(
    toggleHelp,
    { class: "aw-quiet", "aria-label": "Show the keys" },
    keycap("?"),
  );
  const update = () => {
    commands.forEach(([, , enabled], index) => {
      buttons[index].disabled = !enabled();
    });
    help.setAttribute("aria-expanded", String(app.helpOpen));
  };
  return { node: html("div", { class: "aw-group aw-controls" }, ...buttons, help), update };
}
