// The cursor's keys, which go by what is on screen.

import { unitAt, unitsOf } from "../state/cursor.js";
import { isRightToLeft } from "../text.js";

/** @import { App } from "../app.js" */

/** @param {App} app @param {string} chord */
export function moveSideways({ editor }, chord) {
  if (!editor) return;
  const forwards = chord.endsWith("right") !== Boolean(isRightToLeft(editor.sheet.item.text));
  const how = { extend: chord.includes("shift"), byCharacter: chord.includes("alt") };
  editor.move(forwards ? 1 : -1, how);
}

/** Past the first or last line, the cursor goes to that end. @param {App} app @param {string} chord */
export function moveByLine({ editor, stage }, chord) {
  const { scene } = stage;
  if (!editor || !scene) return;
  const direction = /down|end/.test(chord) ? 1 : -1;
  if (editor.selection?.kind === "link") return editor.move(direction);
  const units = unitsOf(editor.sheet.item);
  let unit = units.at(direction > 0 ? -1 : 0);
  if (chord.includes("arrow")) {
    const [rect] = editor.cursor ? stage.rectsOf(editor.cursor) : [];
    const line =
      rect && scene.lines[scene.lines.findIndex(({ top }) => top === rect.top) + direction];
    if (!rect) [unit] = units;
    else if (line)
      unit = unitAt(
        units,
        stage.text.locate(scene, { x: rect.left + 2, y: line.top }).character[0],
      );
  }
  editor.moveTo(unit, chord.includes("shift"));
}
