import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Asker } from "../../annotator_widget/widgets/frontend/state/asker.js";
import { Follower } from "../../annotator_widget/widgets/frontend/state/follower.js";
import { batch, entity, item, SUGGESTED, View } from "./support.js";

function open() {
  const view = new View(batch([item(1, SUGGESTED), item(2)]));
  const asker = new Asker(view.outbox);
  const follower = new Follower(view.queue, asker, () => {});
  follower.check();
  const asked = () => view.sent.filter(({ type }) => type === "ask");
  /** Suggests an arc to `target`. @param {number} index @param {string | null} target */
  const answer = (index, target) => {
    const relations = [{ ...SUGGESTED.relations[0], id: "new", target }];
    const value = { offer: { model: 2 }, undecided: { entities: SUGGESTED.entities, relations } };
    asker.receive({ ...asked()[index], type: "answer", value });
    return settled();
  };
  const arcs = () => view.sheet.annotations.relations.map(({ id }) => id);
  return { view, follower, asked, answer, arcs };
}

test("new relation suggestions are stored with their offer, and undo brings back both", async () => {
  const { view, follower, answer, arcs } = open();
  const editor = view.mark([23, 28], "Condition");
  follower.check();
  await answer(0, editor.id);
  assert.deepEqual([arcs(), view.last.type, view.last.offer], [["new"], "draft", { model: 2 }]);
  editor.travel("undo");
  assert.deepEqual([arcs(), view.last.offer], [["arc"], SUGGESTED.offer]);
});

test("only a change of the entities asks, and an answer that an edit overtook is dropped", async () => {
  const { view, follower, asked, answer, arcs } = open();
  const editor = view.editor();
  editor.select("drug");
  editor.accept();
  follower.check();
  assert.equal(asked().length, 0);
  const { id } = view.mark([23, 28], "Condition");
  follower.check();
  editor.select("arc");
  editor.remove();
  follower.check();
  await answer(0, id);
  assert.deepEqual([arcs(), asked().length], [[], 2]);
});

test("an answer that comes after the save changes nothing", async () => {
  const { view, follower, answer, arcs } = open();
  const { id } = view.mark([23, 28], "Condition");
  follower.check();
  view.queue.save();
  await answer(0, id);
  assert.deepEqual([arcs(), view.last.type], [["arc"], "save"]);
});

test("a question that cannot be sent is refused at once and never replayed", async () => {
  const view = new View(batch([item(1)]));
  view.connected = false;
  await assert.rejects(new Asker(view.outbox).ask("undo", { step: null }), /cannot be reached/);
  assert.deepEqual(view.outbox.pending, []);
});

test("a rewriting from outside reloads the sentence, once its own edits are stored", () => {
  const view = new View(batch([item(1)]));
  view.mark([0, 7], "Drug");
  const entities = [entity("drug", "Medicine", [0, 7])];
  view.queue.receiveBatch(batch([item(1, { entities, writer: view.outbox.client })], { epoch: 1 }));
  assert.equal(view.sheet.annotations.entities[0].label, "Drug");
  view.ack(view.last);
  assert.deepEqual(view.sheet.annotations.entities, entities);
});

test("a new batch leaves the user on the sentence that they went back to", () => {
  const view = new View(batch([item(1)]));
  view.save();
  view.queue.back();
  const items = [item(1, { status: "done" }), item(2)];
  view.queue.receiveBatch(batch(items, { number: 2, first: 1, position: 2 }));
  view.ack(view.last);
  assert.equal(view.sheet.item.id, 1);
});
