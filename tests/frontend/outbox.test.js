import assert from "node:assert/strict";
import test from "node:test";
import { batch, item, memoryStorage, View } from "./support.js";

const twoOpen = () => batch([item(1), item(2)]);

test("the next view replays what was not acknowledged, in order, and shows it", () => {
  const storage = memoryStorage();
  const first = new View(twoOpen(), storage);
  first.mark([0, 7], "Drug");
  first.ack(first.last);
  first.connected = false;
  first.save();
  first.mark([14, 18], "Condition");

  const second = new View(twoOpen(), storage);
  assert.equal(second.sent.length, 2);
  assert.deepEqual(second.sent, first.outbox.pending);
  assert.deepEqual([second.sheet.item.id, second.sheet.annotations.entities.length], [2, 1]);
  for (const message of second.sent) second.ack(message);
  assert.deepEqual([second.outbox.pending, storage.length], [[], 0]);
});

test("an edit made during a replay waits for it and builds on its revision", () => {
  const storage = memoryStorage();
  new View(twoOpen(), storage).mark([0, 7], "Drug");
  const view = new View(twoOpen(), storage);
  view.mark([14, 18], "Condition");
  assert.equal(view.sent.length, 1);
  view.queue.receiveBatch(batch([item(1, { revision: 7 }), item(2)]));
  view.ack(view.last);
  assert.deepEqual([view.last.revision, view.last.entities.length], [7, 2]);
  view.save();
  assert.equal(view.last.revision, 7);
});

test("messages that could not be sent go first when the connection is back", () => {
  const view = new View(twoOpen());
  view.connected = false;
  view.save();
  view.connected = true;
  view.queue.skip();
  assert.equal(view.sent.map(({ type }) => type).join(), "save,skip");
});

test("a write that may work later stays pending and is retried unchanged", () => {
  const view = new View(twoOpen());
  view.save();
  view.fail(view.last, true);
  assert.deepEqual([view.outbox.failure, view.outbox.pending.length], ["No room", 1]);
  view.outbox.retry();
  assert.deepEqual(view.sent, [view.last, view.last]);
});

test("a failed draft is not retried over a later one", () => {
  const view = new View(twoOpen());
  view.mark([0, 7], "Drug");
  view.fail(view.last, true);
  view.mark([14, 18], "Condition");
  view.ack(view.last);
  assert.deepEqual([view.outbox.failure, view.outbox.pending], [null, []]);
});

test("a refused edit leaves the screen, and says why", () => {
  const view = new View(twoOpen());
  view.mark([0, 7], "Drug");
  view.fail(view.last, false);
  assert.deepEqual([view.sheet.annotations.entities, view.queue.notice], [[], "No room"]);
});

test("a full or damaged storage does not stop the work", () => {
  const storage = memoryStorage();
  storage.setItem('annotator-widget:"study":a:1', "{");
  storage.setItem = () => assert.fail("The quota is used up");
  const view = new View(twoOpen(), storage);
  view.save();
  assert.deepEqual([view.sent.length, view.outbox.backup.works], [1, false]);
});
