import { LABEL_KEYS } from "../view/palette.js";

/** @import { App } from "../app.js" */

/** @type {Record<string, (app: App) => unknown>} */
const COMMANDS = {
  enter: (app) => app.save(),
  s: ({ queue }) => queue.skip(),
  b: ({ queue }) => queue.back(),
  a: ({ editor }) => editor?.accept(),
  "shift+a": ({ editor }) => editor?.acceptAll(),
  delete: ({ editor }) => editor?.remove(),
  backspace: ({ editor }) => editor?.remove(),
  r: ({ editor }) => editor?.reverse(),
  n: ({ editor }) => editor?.step(1),
  "shift+n": ({ editor }) => editor?.step(-1),
  "ctrl+z": ({ editor }) => editor?.travel("undo"),
  "ctrl+shift+z": ({ editor }) => editor?.travel("redo"),
  "ctrl+y": ({ editor }) => editor?.travel("redo"),
  l: (app) => Object.assign(app, { naming: true }),
  "?": (app) => Object.assign(app, { helpOpen: !app.helpOpen }),
};
// Saving the notebook, and the command palette.
const FOR_JUPYTER = ["ctrl+s", "ctrl+shift+c"];
const REPEATABLE = ["n", "shift+n", "ctrl+z", "ctrl+shift+z", "ctrl+y"];

/**
 * A name such as "ctrl+shift+z". Digits, and the letters of other alphabets, go by their place on
 * the keyboard, so that French and Russian layouts work.
 * @param {Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">} event
 */
export function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (key === "?") return key;
  const byPlace = /^Digit\d$/.test(code) || (/^Key.$/.test(code) && /^[^ -~]$/u.test(key));
  const name = (byPlace ? code.slice(-1) : key).toLowerCase();
  const shifted = shiftKey && !LABEL_KEYS.includes(name);
  return [(ctrlKey || metaKey) && "ctrl", altKey && "alt", shifted && "shift", name]
    .filter(Boolean)
    .join("+");
}

/** @param {App} app @param {HTMLElement} root */
export function listenToKeys(app, root) {
  root.addEventListener("keydown", (event) => {
    if (!respond(app, root, event)) return;
    event.preventDefault();
    event.stopPropagation();
    app.redraw();
  });
  // A clicked button must not keep the focus, or Enter would press it again instead of saving.
  root.addEventListener("mousedown", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("button"))) return;
    event.preventDefault();
    root.focus({ preventScroll: true });
  });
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
  if (target.matches("input[type=text]")) return false;
  if (target !== root && (chord === "enter" || chord === " ")) return event.repeat;

  if (chord === "escape") {
    if (app.helpOpen || app.naming) Object.assign(app, { helpOpen: false, naming: false });
    else if (editor?.selection) editor.select(null);
    else leave(root);
  } else if (target.matches("select")) {
    return false;
  } else if ((chord === "tab" || chord === "shift+tab") && target === root && editor) {
    // Past the last suggestion Tab moves on to the controls, which act on the selection.
    const { selection } = editor;
    editor.step(event.shiftKey ? -1 : 1, { suggested: true });
    if (editor.selection) return true;
    editor.selection = selection;
    return false;
  } else if (LABEL_KEYS.includes(chord)) {
    const name = app.choices.names[LABEL_KEYS.indexOf(chord)];
    if (name !== undefined) app.label(name);
  } else if (Object.hasOwn(COMMANDS, chord)) {
    if (!event.repeat || REPEATABLE.includes(chord)) COMMANDS[chord](app);
  } else {
    return false;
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
