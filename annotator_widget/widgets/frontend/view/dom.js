// The only way that content enters the page: strings become text nodes, never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** @typedef {{node: HTMLElement, update: () => unknown}} Part */

/** @template {Element} T @param {T} node @param {Attributes} attributes @param {Child[]} children */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    node.setAttribute(name, value === true ? "" : String(value));
  }
  node.append(...present(children));
  return node;
}

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {() => void} action @param {Attributes} attributes @param {Child[]} children */
export function button(action, attributes, ...children) {
  const node = html("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", action);
  return node;
}

/**
 * @param {string} name
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} [choose]
 */
export function dropdown(name, options, chosen, choose) {
  const nodes = options.map(([value, text]) =>
    html("option", { value, selected: value === chosen }, text),
  );
  const node = html("select", { "aria-label": name }, ...nodes);
  node.addEventListener("change", () => choose?.(node.value));
  return node;
}

/** A hint that is left out of a control's accessible name. @param {string} key */
export const keycap = (key) => html("kbd", { "aria-hidden": "true" }, key);

/** @param {Child[]} children */
export const muted = (...children) => html("span", { class: "aw-muted" }, ...children);

/** @param {HTMLElement} node @param {Record<string, number>} lengths */
export function setPixels(node, lengths) {
  for (const [name, value] of Object.entries(lengths)) node.style.setProperty(name, `${value}px`);
}

/**
 * A part of the page that is rebuilt only when what it shows changes. Rebuilding at every message
 * from Python would take buttons away between press and release.
 * @template State
 * @param {Attributes} attributes
 * @param {() => State} read
 * @param {(state: State) => Child[]} build
 */
export function panel(attributes, read, build) {
  const node = html("div", attributes);
  /** @type {string | undefined} */
  let shown;
  const update = () => {
    const state = read();
    const key = JSON.stringify(state);
    if (key === shown) return;
    shown = key;
    const focused = node.contains(document.activeElement) ? document.activeElement : null;
    node.replaceChildren(...present(build(state)));
    if (focused && !focused.isConnected) refocus(node, focused);
  };
  return { node, update };
}

/** Gives the focus, and any half-typed text, to a control's successor. @param {Element} parent @param {Element} gone */
function refocus(parent, gone) {
  /** @param {Element} control */
  const nameOf = (control) => control.ariaLabel ?? control.textContent;
  const heir = [...parent.querySelectorAll(gone.tagName)].find(
    (one) => nameOf(one) === nameOf(gone),
  );
  if (
    heir instanceof HTMLInputElement &&
    gone instanceof HTMLInputElement &&
    gone.type === "text"
  ) {
    if (gone.value !== gone.defaultValue) heir.value = gone.value;
  }
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}
