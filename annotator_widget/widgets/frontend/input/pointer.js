import { entitiesAt } from "../layout/scene.js";
import { spanBetween } from "../text.js";

/** @import { App } from "../app.js" */
/** @import { Point } from "../layout/arcs.js" */
/** @import { Scene } from "../layout/scene.js" */
/** @import { Editor } from "../state/editor.js" */
/** @import { Span } from "../types.js" */
/** @import { Stage } from "../view/stage.js" */

/**
 * @typedef {object} Spot What lies under the pointer.
 * @property {Point} point
 * @property {string[]} ids Entities, inner first.
 * @property {boolean} onLabel
 * @property {string | null} arc
 * @property {Span} character
 * @property {number} caret
 */

const DRAG_DISTANCE = 4;

/** @param {MouseEvent} event */
const addsFragment = (event) => event.ctrlKey || event.metaKey;

/** @param {App} app @param {Stage} stage @param {HTMLElement} root */
export function listenToPointer(app, stage, root) {
  /** @type {{editor: Editor, start: Spot, dragged: boolean} | null} */
  let press = null;
  let pressedOnText = false;

  /**
   * @param {"pointerdown" | "pointermove" | "pointerup" | "dblclick"} type
   * @param {(event: MouseEvent, spot: Spot, editor: Editor) => void} handle
   */
  const on = (type, handle) =>
    stage.node.addEventListener(type, (event) => {
      const { editor } = app;
      if (press?.editor !== editor) press = null;
      if (editor && stage.scene?.lines.length)
        handle(event, spotOf(stage, stage.scene, event), editor);
    });

  on("pointerdown", (event, start, editor) => {
    if (event.button !== 0) return;
    event.preventDefault();
    root.focus({ preventScroll: true });
    stage.node.setPointerCapture(/** @type {PointerEvent} */ (event).pointerId);
    press = { editor, start, dragged: false };
    pressedOnText = !start.onLabel && !start.arc;
  });

  on("pointermove", (event, spot, editor) => {
    if (!press) return stage.pointAt(spot.arc ?? spot.ids[0] ?? null);
    const { x, y } = press.start.point;
    press.dragged ||= Math.hypot(spot.point.x - x, spot.point.y - y) > DRAG_DISTANCE;
    if (!press.dragged) return;
    const { source, target, span } = meaningOf(press.start, spot, event, editor);
    stage.highlight("aw-pointed", [source ?? null, target ?? null]);
    stage.sketch({ spans: span ? [span] : [], source, target: target ?? spot.point });
  });

  on("pointerup", (event, spot, editor) => {
    if (!press) return;
    const { start, dragged } = press;
    press = null;
    app.naming = false;
    const { source, target, span } = dragged ? meaningOf(start, spot, event, editor) : {};
    if (source && target) editor.link(source, target);
    else if (span) mark(editor, span, event);
    else if (!addsFragment(event)) editor.select(start.arc ?? start.ids[0]);
    app.redraw();
  });

  on("dblclick", (event, { character }, editor) => {
    const span = pressedOnText && snap(editor, ...character, event);
    if (span) mark(editor, span, event);
    app.redraw();
  });

  stage.node.addEventListener("pointerleave", () => stage.pointAt(null));
  stage.node.addEventListener("pointercancel", () => {
    press = null;
    app.redraw();
  });
  // Assistive technology clicks without a pointer.
  stage.node.addEventListener("click", (event) => {
    if (event.detail > 0) return;
    app.editor?.select(idAt(event, "[data-id]"));
    app.redraw();
  });
}

/** @param {Event} event @param {string} selector */
const idAt = (event, selector) =>
  /** @type {Element} */ (event.target).closest(selector)?.getAttribute("data-id") ?? null;

/** @param {Stage} stage @param {Scene} scene @param {MouseEvent} event @returns {Spot} */
function spotOf(stage, scene, event) {
  const point = stage.pointOf(event);
  const entities = entitiesAt(scene, point);
  const arc = entities.ids.length ? null : idAt(event, ".aw-arc, .aw-arc-label");
  return { point, arc, ...entities, ...stage.text.locate(scene, point) };
}

/**
 * A drag from a label is an arc. So is one from an entity's text to another entity, unless a
 * modifier is held. Any other drag, as within one entity, marks a span.
 * @param {Spot} start
 * @param {Spot} end
 * @param {MouseEvent} event
 * @param {Editor} editor
 * @returns {{source?: string, target?: string, span?: Span | null}}
 */
function meaningOf(start, end, event, editor) {
  if (start.arc) return {};
  if (start.onLabel || (end.onLabel && start.ids.length && !start.ids.includes(end.ids[0]))) {
    const [source] = start.ids;
    return { source, target: end.ids.find((id) => id !== source) };
  }
  const [source, target] = [start.ids[0], end.ids[0]];
  const apart = source && target && !end.ids.includes(source) && !start.ids.includes(target);
  const plain = !(event.shiftKey || event.altKey || addsFragment(event));
  return apart && plain
    ? { source, target }
    : { span: snap(editor, start.caret, end.caret, event) };
}

/** @param {Editor} editor @param {number} anchor @param {number} focus @param {MouseEvent} event */
function snap({ sheet: { item } }, anchor, focus, event) {
  return spanBetween(item.text, anchor, focus, event.altKey ? [] : item.words);
}

/** @param {Editor} editor @param {Span} span @param {MouseEvent} event */
function mark(editor, span, event) {
  if (addsFragment(event)) editor.addFragment(span);
  else editor.mark(span);
}
