import { available } from "../input/commands.js";
import { button, html, keycap } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Part } from "./dom.js" */

/** @param {App} app @param {string} name */
export const commandNamed = (app, name) => available(app, (command) => command.name === name);

/** @param {string} chord */
const capOf = (chord) =>
  chord
    .replace("shift+", "⇧")
    .replace(/^(del|esc)\w+/, "$1")
    .replace(/[a-z]/, (letter) => letter.toUpperCase());

/**
 * A quiet button that shows its command's key, or nothing if the command does not apply now.
 * @param {App} app
 * @param {string} name
 */
export function hint(app, name, text = name) {
  const command = commandNamed(app, name);
  if (!command) return null;
  const run = app.act(() => commandNamed(app, name)?.run(app, ""));
  return button(run, { class: "aw-quiet" }, keycap(capOf(command.keys[0])), text);
}

/** @param {App} app @param {string} text @param {() => unknown} change */
export const action = (app, text, change) => button(app.act(change), { class: "aw-button" }, text);

/**
 * The buttons at the foot, the last being the main one. They are made once, so that they keep the
 * keyboard's focus.
 * @param {App} app
 * @param {Record<string, string>} texts By command.
 * @returns {Part}
 */
export function controls(app, texts) {
  /** @param {string} name */
  const run = (name) => commandNamed(app, name)?.run(app, "");
  const names = Object.keys(texts);
  const buttons = names.map((name) => action(app, texts[name], () => run(name)));
  const save = buttons[buttons.length - 1];
  save.classList.add("aw-primary");
  // The second click of a double click would save a sentence that nobody has read.
  save.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), {
    capture: true,
  });
  save.append(html("span", { "aria-hidden": "true" }, " ⏎"));
  const attributes = { class: "aw-quiet", "aria-label": "Show the keys" };
  const help = button(
    app.act(() => run("help")),
    attributes,
    keycap("?"),
  );
  const update = () => {
    names.forEach((name, index) => {
      buttons[index].disabled = !commandNamed(app, name);
    });
  };
  return { node: html("div", { class: "aw-group aw-controls" }, ...buttons, help), update };
}

/** @param {"error" | "warning" | "info"} tone @param {string} text @param {(Node | false | null)[]} actions */
export const noticeRow = (tone, text, ...actions) =>
  html("div", { class: `aw-row aw-notice aw-${tone}` }, html("div", {}, text), ...actions);
