import assert from "node:assert/strict";
import test from "node:test";
import { chordOf } from "../../annotator_widget/widgets/frontend/input/keys.js";
import { explain } from "../../annotator_widget/widgets/frontend/project/reason.js";
import { Clock } from "../../annotator_widget/widgets/frontend/state/clock.js";
import {
  graphemes,
  isBlank,
  mergeSpans,
  spanBetween,
} from "../../annotator_widget/widgets/frontend/text.js";
import { item, randomText, seeded, wordsOf } from "./support.js";

test("offsets count code points", () => {
  const text = "🧪 𝛼-synuclein binds tau.";
  assert.deepEqual(spanBetween(text, 21, 22, wordsOf(text)), [20, 23]);
  assert.deepEqual(graphemes("🧪e\u0301x").flat(), [0, 1, 1, 3, 3, 4]);
});

test("a span loses its outer white space and keeps the inner", () => {
  const text = "  Severe  chest pain. ";
  assert.deepEqual(spanBetween(text, 20, 0, wordsOf(text)), [2, 20]);
  assert.equal(spanBetween(text, 8, 10, wordsOf(text)), null);
});

test("a snapped span holds the dragged characters and cuts no word", () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const text = randomText(random);
    const [characters, words] = [[...text], wordsOf(text)];
    const [anchor, focus] = [random(characters.length + 1), random(characters.length + 1)];
    const exact = spanBetween(text, anchor, focus, []);
    const snapped = spanBetween(text, focus, anchor, words);
    const dragged = characters.slice(Math.min(anchor, focus), Math.max(anchor, focus)).join("");
    assert.equal(exact ? characters.slice(...exact).join("") : "", dragged.trim());
    assert.equal(snapped === null, exact === null);
    if (!exact || !snapped) continue;
    assert.ok(snapped[0] <= exact[0] && exact[1] <= snapped[1]);
    assert.ok(!isBlank(characters[snapped[0]]) && !isBlank(characters[snapped[1] - 1]));
    assert.ok(snapped.every((cut) => words.every(([start, end]) => cut <= start || end <= cut)));
  }
});

test("merged spans are in order, apart, and cover the same offsets", () => {
  /** @param {number[][]} spans */
  const covered = (spans) =>
    Array.from({ length: 40 }, (_, at) => spans.some(([start, end]) => start <= at && at < end));
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const starts = Array.from({ length: 1 + random(5) }, () => random(30));
    /** @type {[number, number][]} */
    const spans = starts.map((start) => [start, start + 1 + random(8)]);
    const merged = mergeSpans(spans);
    assert.deepEqual(covered(merged), covered(spans));
    assert.ok(merged.flat().every((offset, index, all) => index === 0 || all[index - 1] < offset));
  }
});

test("the reason shows I(s) with its parts, or else the note", () => {
  const { reason } = item(1);
  const parts = { entity_uncertainty: 0.71, relation_uncertainty: 0.98, density: 0.84 };
  const scored = { ...reason, ...parts, informativeness: 1.42, beta: 1, top_share: 0.02 };
  /** @param {typeof reason} value */
  const shown = (value) => Object.values(explain(value)).join("");
  const formula = "I(s) 1.42 = (entities 0.71 + relations 0.98) × density 0.84";
  assert.equal(shown(scored), `${formula} · top 2% of the pool`);
  assert.equal(shown({ ...scored, beta: 2, top_share: null, note: "new" }), `${formula}^2 · new`);
  assert.equal(shown({ ...reason, note: "You picked it" }), "You picked it");
});

test("keys work on French and Russian keyboards", () => {
  const plain = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
  assert.equal(chordOf({ ...plain, key: "&", code: "Digit1" }), "1");
  assert.equal(chordOf({ ...plain, key: "a", code: "KeyQ" }), "a");
  assert.equal(chordOf({ ...plain, key: "я", code: "KeyZ", metaKey: true }), "ctrl+z");
  assert.equal(chordOf({ ...plain, key: "ü", code: "BracketLeft" }), "[");
  assert.equal(chordOf({ ...plain, key: "≤", code: "Comma", altKey: true }), "alt+,");
  assert.equal(chordOf({ ...plain, key: "?", code: "Digit7", shiftKey: true }), "?");
});

test("the clock leaves out idle gaps, hidden tabs and other sentences", () => {
  let now = 0;
  const clock = new Clock(() => now);
  clock.watch(1);
  now += 2000;
  clock.tick();
  now += 61_000;
  clock.setVisible(false);
  now += 5000;
  clock.setVisible(true);
  now += 1000;
  clock.watch(2);
  now += 500;
  assert.deepEqual([clock.take(1), clock.take(1), clock.take(2)], [3, 0, 0.5]);
});
