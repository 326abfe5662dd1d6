import assert from "node:assert/strict";
import test from "node:test";
import { roundedPath } from "../../annotator_widget/widgets/frontend/layout/arcs.js";
import { breakLines } from "../../annotator_widget/widgets/frontend/layout/lines.js";
import { GUTTER, TEXT_HEIGHT } from "../../annotator_widget/widgets/frontend/layout/metrics.js";
import { cutPieces, nestFragments } from "../../annotator_widget/widgets/frontend/layout/pieces.js";
import { composeScene, entitiesAt } from "../../annotator_widget/widgets/frontend/layout/scene.js";
import { mergeSpans, overlap } from "../../annotator_widget/widgets/frontend/text.js";
import { randomText, seeded, wordsOf } from "./support.js";

/** @import { Rect } from "../../annotator_widget/widgets/frontend/layout/scene.js" */

/** A crowded sentence laid out in a font of fixed width. @param {number} seed */
function randomLayout(seed) {
  const random = seeded(seed);
  const text = randomText(random);
  const { length } = [...text];
  /** @returns {[number, number]} */
  const span = () => {
    const start = random(length);
    return [start, Math.min(length, start + 1 + random(25))];
  };
  const marks = Array.from({ length: 1 + random(14) }, (_, index) => ({
    id: `T${index}`,
    spans: mergeSpans(random(4) ? [span()] : [span(), span()]),
    labelWidth: random(30) ? 20 + random(120) : 2000,
  }));
  const links = Array.from({ length: random(16) }, (_, index) => ({
    id: `R${index}`,
    source: marks[random(marks.length)].id,
    target: marks[random(marks.length)].id,
    labelWidth: 20 + random(120),
  }));
  const page = { width: 320 + random(900), gutter: GUTTER + random(20), spare: true };
  const lineWidth = page.width - 2 * page.gutter;
  const fragments = nestFragments(marks, links);
  /** @param {string} shown */
  const measure = (shown) => 11 * [...shown].length;
  const pieces = cutPieces({ text, words: wordsOf(text) }, fragments, measure, lineWidth);
  const lines = breakLines(pieces, lineWidth).map((line) => {
    let x = page.gutter;
    return line.map((piece) => {
      const left = x + piece.before;
      x = left + piece.width + piece.after;
      return { ...piece, left, right: left + piece.width };
    });
  });
  const scene = composeScene(lines, fragments, links, page);
  const ink = scene.lines.flatMap(({ top, pieces }) =>
    pieces.filter(({ blank }) => !blank).map((p) => ({ ...p, top, bottom: top + TEXT_HEIGHT })),
  );
  const labels = [...scene.tags, ...scene.arcs.flatMap((arc) => arc.labels)];
  return { text, marks, links, page, scene, ink, labels };
}

const LAYOUTS = Array.from({ length: 300 }, (_, seed) => randomLayout(seed));

/** @param {string} name @param {(layout: ReturnType<typeof randomLayout>) => void} check */
function always(name, check) {
  test(name, () => {
    for (const [seed, layout] of LAYOUTS.entries()) {
      assert.doesNotThrow(() => check(layout), `seed ${seed}`);
    }
  });
}

/** @param {Rect} a @param {Rect} b */
const collide = (a, b) =>
  overlap([a.left, a.right], [b.left, b.right]) && overlap([a.top, a.bottom], [b.top, b.bottom]);

always("every character is shown once, in order, at its own offset", ({ text, scene, ink }) => {
  const characters = [...text];
  const spans = scene.lines.flatMap(({ pieces }) => pieces.map(({ span }) => span));
  assert.equal(spans.map((span) => characters.slice(...span).join("")).join(""), text);
  for (const piece of ink) assert.equal(piece.text, characters.slice(...piece.span).join(""));
});

always("a line break in the text ends the line", ({ scene }) => {
  for (const { pieces } of scene.lines) assert.ok(!pieces.slice(0, -1).some((p) => p.newline));
});

always("no label covers another label, a box or the text", ({ scene, ink, labels }) => {
  for (const [index, label] of labels.entries()) {
    const others = [...labels.slice(0, index), ...ink, ...scene.boxes];
    assert.ok(!others.some((other) => collide(label, other)));
  }
});

always("nothing is clipped", ({ scene, ink, labels, page }) => {
  const corners = [...labels, ...ink, ...scene.boxes].flatMap(({ left, right, top, bottom }) => [
    { x: left, y: top },
    { x: right, y: bottom },
  ]);
  for (const { x, y } of [...corners, ...scene.arcs.flatMap(({ points }) => points)]) {
    assert.ok(x >= 0 && x <= page.width && y >= 0 && y <= scene.height);
  }
});

always("an entity's boxes hold its text and no other", ({ marks, scene, ink }) => {
  for (const { id, spans } of marks) {
    const boxes = scene.boxes.filter((box) => box.id === id);
    for (const piece of ink) {
      const held = boxes.some(
        (box) => collide(box, piece) && box.left <= piece.left && piece.right <= box.right,
      );
      const inside = spans.some((span) => overlap(span, piece.span));
      assert.equal(held, inside);
    }
  }
});

always("every entity can be picked by its label", ({ marks, scene }) => {
  const picked = scene.tags.map(({ left, top }) => entitiesAt(scene, { x: left + 2, y: top + 2 }));
  assert.deepEqual(new Set(picked.flatMap(({ ids }) => ids)), new Set(marks.map(({ id }) => id)));
});

always("every arc ends on its own entities and crosses no text", ({ links, scene, ink }) => {
  assert.equal(scene.arcs.length, links.length);
  for (const [index, { points }] of scene.arcs.entries()) {
    const ends = [points[0], points[points.length - 1]];
    for (const [end, id] of [links[index].source, links[index].target].entries()) {
      assert.ok(entitiesAt(scene, ends[end]).ids.includes(id));
    }
    for (const [step, to] of points.slice(1).entries()) {
      const [left, right] = [points[step].x, to.x].sort((a, b) => a - b);
      const [top, bottom] = [points[step].y, to.y].sort((a, b) => a - b);
      assert.ok(!ink.some((piece) => collide(piece, { left, right, top, bottom })));
    }
    assert.doesNotMatch(roundedPath(points), /NaN/);
  }
});
