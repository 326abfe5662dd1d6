import assert from "node:assert/strict";
import test from "node:test";
import { batch, entity, item, SUGGESTED, View } from "./support.js";

const NOTHING = { entities: [], relations: [] };

test("saving moves to the next unfinished sentence, wraps round, then waits for a batch", () => {
  const view = new View(batch([item(1), item(2), item(3, { status: "done" })], { position: 2 }));
  view.save();
  assert.equal(view.sheet.item.id, 1);
  view.queue.skip();
  assert.equal(view.queue.sheet, null);
  const done = item(2, { status: "done" });
  view.queue.receiveBatch(batch([done, item(4)], { number: 2, first: 1, position: 4 }));
  assert.equal(view.sheet.item.id, 4);
  view.queue.back();
  assert.equal(view.sheet.item.id, 2);
});

test("skipping a done sentence leaves it done", () => {
  const view = new View(batch([item(1, { status: "done" }), item(2)]));
  view.queue.skip();
  assert.deepEqual([view.sent, view.sheet.item.id], [[], 2]);
});

for (const [mode, kept] of /** @type {const} */ ([
  ["keep", 2],
  ["confirm", 0],
])) {
  test(`in mode ${mode} a save sends the suggestions and leaves ${kept} entities`, () => {
    const view = new View(batch([item(1, SUGGESTED)], { mode }));
    view.save();
    assert.deepEqual([view.last.entities, view.last.mode], [SUGGESTED.entities, mode]);
    view.queue.back();
    const flags = view.sheet.annotations.entities.map(({ suggested }) => suggested);
    assert.deepEqual(flags, Array(kept).fill(false));
  });
}

test("a new model changes the coming sentences but only offers for the one on screen", () => {
  const view = new View(batch([item(1), item(2)]));
  view.queue.receiveBatch(batch([item(1, SUGGESTED), item(2, SUGGESTED)]));
  assert.deepEqual([view.sheet.annotations, view.queue.lateSuggestions], [NOTHING, 3]);
  view.save();
  assert.deepEqual([view.last.entities, view.last.offer], [[], null]);
  assert.deepEqual(view.sheet.annotations.entities, SUGGESTED.entities);
});

test("suggestions that were switched off are never sent, even after undo", () => {
  const view = new View(batch([item(1, SUGGESTED), item(2, SUGGESTED)]));
  const editor = view.mark([23, 28], "Condition");
  view.queue.setMode("off");
  editor.travel("undo");
  assert.deepEqual([view.last.entities, view.last.mode], [[], "off"]);
  view.save();
  assert.deepEqual([view.sheet.annotations, view.sheet.offer], [NOTHING, null]);
});

test("switching suggestions on adds them to the user's edits without repeating any", () => {
  const view = new View(batch([item(1)], { mode: "off" }));
  const { id } = view.mark([0, 7], "Drug");
  view.queue.receiveBatch(batch([item(1, SUGGESTED)]));
  const { entities, relations } = view.sheet.annotations;
  assert.deepEqual([entities.map((one) => one.id), relations], [[id, "pain"], []]);
});

test("a new batch does not interrupt an edit that is on its way", () => {
  const view = new View(batch([item(1)]));
  view.save();
  view.queue.back();
  view.mark([0, 7], "Drug");
  view.queue.receiveBatch(batch([item(1), item(2)], { number: 2, first: 1, position: 2 }));
  assert.equal(view.sheet.item.id, 1);
});

test("an edit that lost against another tab's gives way to it", () => {
  const view = new View(batch([item(1)]));
  view.mark([0, 7], "Drug");
  const theirs = [entity("pain", "Condition", [14, 18])];
  view.queue.receiveBatch(batch([item(1, { entities: theirs, revision: 5 })]));
  view.ack(view.last, { reload: true, notice: "Changed elsewhere" });
  assert.deepEqual([view.sheet.annotations.entities, view.sheet.revision], [theirs, 5]);
  assert.equal(view.queue.notice, "Changed elsewhere");
});

test("finishing identical sentences moves on when one of them is on screen", () => {
  const view = new View(batch([item(1), item(2), item(3)]));
  view.save();
  view.ack(view.last, { identical: 1 });
  view.queue.finishIdentical();
  assert.deepEqual([view.last.type, view.last.sentence], ["finish_identical", 1]);
  view.queue.receiveBatch(batch([...[1, 2].map((id) => item(id, { status: "done" })), item(3)]));
  view.ack(view.last);
  assert.equal(view.sheet.item.id, 3);
});

test("the sentence after a save has the suggestions that came with the answer", () => {
  const view = new View(batch([item(1), item(2)]));
  view.queue.save();
  assert.equal(view.sheet.item.id, 1);
  view.queue.receiveBatch(batch([item(1, { status: "done" }), item(2, SUGGESTED)]));
  view.ack(view.last);
  assert.equal(view.sheet.item.id, 2);
  assert.deepEqual(view.sheet.annotations.entities, SUGGESTED.entities);
});

test("with a save unanswered, the next one does not wait", () => {
  const view = new View(batch([item(1), item(2), item(3)]));
  view.save();
  view.queue.save();
  assert.equal(view.sheet.item.id, 3);
});
