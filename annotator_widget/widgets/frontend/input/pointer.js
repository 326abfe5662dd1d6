import { entitiesAt } from "../layout/scene.js";
import { spanBetween } from "../text.js";
import { sketch } from "../view/sketch.js";
import { idAt } from "../view/stage.js";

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
 * @property {boolean} onCross
 * @property {boolean} onText
 * @property {{index: number, edge: number} | null} handle
 * @property {string | null} arc
 * @property {Span} character
 * @property {number} caret
 */

const DRAG_DISTANCE = 4;
const DOUBLE_CLICK_MILLISECONDS = 350;

/** @param {App} app @param {HTMLElement} root */
export function listenToPointer(app, root) {
  const { stage } = app;
  /** @type {{editor: Editor, start: Spot, dragged: boolean} | null} */
  let press = null;
  let pressedOnText = false;
  let rejectedAt = Number.NEGATIVE_INFINITY;

  /** @param {MouseEvent} event */
  const addsFragment = ({ ctrlKey, metaKey }) =>
    app.desk.allows.fragments && (ctrlKey || metaKey || Boolean(app.editor?.held));
  /** @param {Editor} editor @param {Span} span @param {MouseEvent} event */
  const mark = (editor, span, event) =>
    addsFragment(event) ? editor.addFragment(span) : editor.mark(span, { drawn: true });

  /**
   * @param {"pointerdown" | "pointermove" | "pointerup" | "dblclick"} type
   * @param {(event: MouseEvent, spot: Spot, editor: Editor) => void} handle
   */
  const on = (type, handle) =>
    stage.node.addEventListener(type, (event) => {
      const { editor } = app;
      if (press?.editor !== editor) press = null;
      if (editor && stage.scene?.lines.length) {
        handle(event, spotOf(stage, stage.scene, event), editor);
      }
      app.pressing = press !== null;
      if (type === "pointerup" || type === "dblclick") app.redraw();
    });

  on("pointerdown", (event, start, editor) => {
    if (event.button !== 0) return;
    event.preventDefault();
    root.focus({ preventScroll: true });
    stage.node.setPointerCapture(/** @type {PointerEvent} */ (event).pointerId);
    // The second click on a cross would hit whatever has taken its place.
    const bounced = event.timeStamp - rejectedAt < DOUBLE_CLICK_MILLISECONDS;
    press = bounced && start.onCross ? null : { editor, start, dragged: false };
    pressedOnText = !bounced && !start.onLabel && !start.arc && !start.handle;
  });

  on("pointermove", (event, spot, editor) => {
    if (!press) return stage.pointAt(editor.unlabelled ? null : (spot.arc ?? spot.ids[0] ?? null));
    const { x, y } = press.start.point;
    press.dragged ||= Math.hypot(spot.point.x - x, spot.point.y - y) > DRAG_DISTANCE;
    if (!press.dragged) return;
    const { source, target, span } = meaningOf(press.start, spot, event, editor);
    stage.pointAt(null);
    stage.highlight("aw-pointed", [source, target]);
    sketch(stage, { spans: span ? [span] : [], source, target: target ?? spot.point });
  });

  on("pointerup", (event, spot, editor) => {
    if (!press) return;
    const { start, dragged } = press;
    const { selection } = editor;
    const { source, target, span } = dragged ? meaningOf(start, spot, event, editor) : {};
    // A link that was started with R, or with its button, ends where the user clicks.
    const aimedFrom = selection?.kind === "link" && !selection.drawn ? selection.anchor : null;
    const aimedAt = start.ids.find((id) => id !== aimedFrom);
    press = null;
    app.finding = null;
    if (source && target) editor.link(source, target);
    else if (span && start.handle) editor.setFragment(start.handle.index, span);
    else if (span) mark(editor, span, event);
    else if (start.handle) return;
    else if (start.onCross && !dragged) {
      editor.select(start.arc ?? start.ids[0]);
      editor.remove();
      editor.select(null);
      rejectedAt = event.timeStamp;
    } else if (aimedFrom && aimedAt) editor.link(aimedFrom, aimedAt);
    else if (!addsFragment(event)) click(editor, start);
    else if (editor.held && start.onText) {
      const word = snap(editor, ...start.character, event);
      if (word) editor.addFragment(word);
    }
  });

  on("dblclick", (event, { character }, editor) => {
    const span = pressedOnText && snap(editor, ...character, event);
    if (span) mark(editor, span, event);
  });

  stage.node.addEventListener("pointerleave", () => stage.pointAt(null));
  stage.node.addEventListener("pointercancel", () => {
    press = null;
    app.pressing = false;
    app.redraw();
  });
  // Assistive technology clicks without a pointer.
  stage.node.addEventListener("click", (event) => {
    if (event.detail > 0) return;
    app.editor?.select(idAt(event, "[data-id]"));
    app.redraw();
  });
}

/** @param {Editor} editor @param {Spot} spot */
function click(editor, { arc, ids, onText, character }) {
  if (onText) editor.placeCursor(character[0]);
  editor.select(arc ?? ids[0]);
  if (onText && !editor.selection) editor.moveTo(editor.cursor);
}

/** @param {Stage} stage @param {Scene} scene @param {MouseEvent} event @returns {Spot} */
function spotOf(stage, scene, event) {
  const point = stage.pointOf(event);
  const target = /** @type {Element} */ (event.target);
  const entities = entitiesAt(scene, point);
  const arc = entities.ids.length ? null : idAt(event, ".aw-arc, .aw-arc-label");
  const grip = /** @type {SVGElement | null} */ (target.closest(".aw-handle"))?.dataset;
  const handle = grip ? { index: Number(grip.index), edge: Number(grip.edge) } : null;
  const onCross = target.matches(".aw-cross");
  return { point, arc, handle, onCross, ...entities, ...stage.text.locate(scene, point) };
}

/**
 * A drag from a handle moves that edge, and one from a label is an arc. So is one from an entity's
 * text to another entity, unless a modifier is held. Any other drag marks a span.
 * @param {Spot} start
 * @param {Spot} end
 * @param {MouseEvent} event
 * @param {Editor} editor
 * @returns {{source?: string, target?: string, span?: Span | null}}
 */
function meaningOf(start, end, event, editor) {
  if (start.handle) {
    const { index, edge } = start.handle;
    const fixed = editor.spans?.[index]?.[1 - edge];
    if (fixed === undefined || (end.caret - fixed) * (edge ? 1 : -1) <= 0) return {};
    // The edge that stays is not snapped: it may have been set by character.
    const span = snap(editor, fixed, end.caret, event);
    return { span: span && /** @type {Span} */ (span.with(1 - edge, fixed)) };
  }
  if (start.arc) return {};
  if (start.onLabel || (end.onLabel && start.ids.length && !start.ids.includes(end.ids[0]))) {
    const [source] = start.ids;
    return { source, target: end.ids.find((id) => id !== source) };
  }
  const [source, target] = [start.ids[0], end.ids[0]];
  const apart = source && target && !end.ids.includes(source) && !start.ids.includes(target);
  const plain = !(event.shiftKey || event.altKey || event.ctrlKey || event.metaKey || editor.held);
  return apart && plain
    ? { source, target }
    : { span: snap(editor, start.caret, end.caret, event) };
}

/** @param {Editor} editor @param {number} anchor @param {number} focus @param {MouseEvent} event */
function snap({ sheet: { item } }, anchor, focus, event) {
  return spanBetween(item.text, anchor, focus, event.altKey ? [] : item.words);
}
