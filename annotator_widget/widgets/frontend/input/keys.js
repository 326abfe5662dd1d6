import { available, LABEL_KEYS } from "./commands.js";

/** @import { App } from "../app.js" */

// Saving the notebook, and the command palette.
export const FOR_JUPYTER = ["ctrl+s", "ctrl+shift+c"];
/** @type {Record<string, string>} */
const SIGNS = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };

/**
 * A name such as "ctrl+shift+z". Digits, and keys that give letters of other alphabets, go by their
 * place on the keyboard, so that French, German and Russian layouts work.
 * @param {Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">} event
 */
export function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // Some layouts need Shift for these.
  if ("?/".includes(key) && key && !ctrlKey && !metaKey) return key;
  const foreign = /^([^ -~]|Dead)$/u.test(key);
  const byPlace = /^Digit\d$/.test(code) || (/^Key.$/.test(code) && foreign);
  const isSign = code in SIGNS && !/^[a-z[\],.]$/i.test(key) && !shiftKey;
  const name = (byPlace ? code.slice(-1) : isSign ? SIGNS[code] : key).toLowerCase();
  const shifted = shiftKey && !LABEL_KEYS.includes(name) && !"[],.".includes(name);
  return [(ctrlKey || metaKey) && "ctrl", altKey && "alt", shifted && "shift", name]
    .filter(Boolean)
    .join("+");
}

/** @param {App} app @param {HTMLElement} root */
export function listenToKeys(app, root) {
  root.addEventListener("keydown", (event) => {
    if (event.isComposing || !respond(app, root, event)) return;
    event.preventDefault();
    event.stopPropagation();
    // A resting pointer must not dim what the keys work on.
    app.stage.pointAt(null);
    app.redraw();
  });
  // A clicked control must not keep the focus, or Enter would press it again instead of saving.
  root.addEventListener("mousedown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (!target.closest("button") || target.closest(".aw-drawer")) return;
    event.preventDefault();
    root.focus({ preventScroll: true });
  });
  let byPointer = false;
  for (const type of ["pointerdown", "keydown"]) {
    root.addEventListener(type, () => (byPointer = type === "pointerdown"), { capture: true });
  }
  root.addEventListener(
    "change",
    ({ target }) => {
      const typing = /** @type {Element} */ (target).closest(".aw-drawer, .aw-name");
      if (byPointer && !typing) root.focus({ preventScroll: true });
    },
    { capture: true },
  );
}

/** @param {App} app @param {HTMLElement} root @param {KeyboardEvent} event @returns {boolean} Whether the key is used up. */
function respond(app, root, event) {
  const chord = chordOf(event);
  const target = /** @type {Element} */ (event.target);
  const { editor } = app;
  if (FOR_JUPYTER.includes(chord)) {
    passOn(root, event);
    return true;
  }
  if (chord === "enter" && target instanceof HTMLInputElement && target.type !== "color") {
    if (target.closest(".aw-drawer")) return enter(target);
  }
  if (target !== root && chord !== "escape") {
    if (target.closest(".aw-drawer, .aw-name, select, [type=range]")) return false;
    if (chord === "enter" || chord === " ") return event.repeat;
  }
  if (chord === "tab" || chord === "shift+tab") {
    if (target !== root || !editor) return false;
    // Past the last suggestion Tab moves on to the controls, which act on the selection.
    const { selection, held } = editor;
    editor.step(event.shiftKey ? -1 : 1, { suggested: true });
    if (editor.selection) return true;
    Object.assign(editor, { selection, held });
    return false;
  }
  const command = available(app, ({ keys }) => keys.includes(chord));
  if (command && (command.repeats || !event.repeat)) command.run(app, chord);
  else if (chord === "escape" && !event.repeat) leave(root);
  return app.commands.some(({ keys }) => keys.includes(chord));
}

/** JupyterLab cancels what Enter would do in a box within a cell. @param {HTMLInputElement} input */
function enter(input) {
  if (input.form) input.form.requestSubmit();
  else {
    // Leaving a box commits its text.
    input.blur();
    input.focus();
  }
  return true;
}

/** Repeats the key just outside the widget, where JupyterLab listens. @param {HTMLElement} root @param {KeyboardEvent} event */
function passOn(root, { key, code, keyCode, ctrlKey, metaKey, shiftKey }) {
  const init = { key, code, keyCode, ctrlKey, metaKey, shiftKey, bubbles: true, cancelable: true };
  root.parentElement?.dispatchEvent(new KeyboardEvent("keydown", init));
}

/** @param {HTMLElement} root */
function leave(root) {
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  /** @type {HTMLElement | null} */ (root.closest(".jp-Cell"))?.focus({ preventScroll: true });
}
