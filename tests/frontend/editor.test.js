import assert from "node:assert/strict";
import test from "node:test";
import { batch, entity, item, SUGGESTED, View } from "./support.js";

const LABELLED = [
  entity("drug", "Drug", [0, 7]),
  entity("pain", "Condition", [14, 18]),
  entity("fever", "Condition", [23, 28]),
];

/** @param {Parameters<typeof item>[1]} changes */
function open(changes) {
  const view = new View(batch([item(1, changes)]));
  return { view, editor: view.editor() };
}

test("adding an identical entity does nothing, but a second label on its span is added", () => {
  const { view } = open({ entities: LABELLED });
  assert.equal(view.mark([0, 7], "Drug").id, "drug");
  assert.deepEqual(view.sent, []);
  assert.match(view.mark([0, 7], "Condition").id ?? "", /^n/);
  assert.equal(view.last.entities.length, 4);
});

test("drawing over a suggestion accepts it under its own id", () => {
  const { view } = open(SUGGESTED);
  view.mark([0, 7], "Drug");
  const flags = view.last.entities.map(({ id, suggested }) => `${id} ${suggested}`);
  assert.deepEqual(flags, ["drug false", "pain true"]);
});

test("accepting an arc accepts its entities, and rejecting an entity drops its arcs", () => {
  const { view, editor } = open(SUGGESTED);
  editor.select("arc");
  editor.accept();
  assert.ok([...view.last.entities, ...view.last.relations].every((one) => !one.suggested));
  editor.travel("undo");
  editor.select("drug");
  editor.remove();
  assert.deepEqual([view.last.relations, editor.id], [[], "pain"]);
});

test("only relations that the schema allows are offered, and a lone one applies at once", () => {
  const { view, editor } = open({ entities: LABELLED });
  editor.link("pain", "fever");
  assert.deepEqual(editor.choices.names, ["causes", "or"]);
  editor.label("treats");
  assert.match(editor.notice ?? "", /does not allow/);
  assert.deepEqual(view.sent, []);
  editor.link("drug", "pain");
  assert.equal(editor.relation?.label, "treats");
  assert.equal(editor.canReverse, false);
});

test("a symmetric relation is the same in both directions, and a directed one reverses", () => {
  const { view, editor } = open({ entities: LABELLED });
  for (const [source, target, label] of [
    ["pain", "fever", "or"],
    ["fever", "pain", "or"],
    ["pain", "fever", "causes"],
  ]) {
    editor.link(source, target);
    editor.label(label);
  }
  editor.reverse();
  const arcs = view.last.relations.map(({ source, label }) => `${source} ${label}`);
  assert.deepEqual(arcs, ["pain or", "fever causes"]);
});

test("a new label is sent before its first use and can be picked at once", () => {
  const { view } = open({});
  const editor = view.mark([0, 7], "Brand");
  assert.equal(view.sent.map(({ type }) => type).join(), "label,draft");
  assert.deepEqual(editor.choices.names, ["Drug", "Condition", "Brand"]);
});

test("relabelling keeps the id and drops attributes that no longer apply", () => {
  const { view, editor } = open({ entities: LABELLED });
  editor.select("pain");
  editor.setAttribute("Negated", true);
  assert.deepEqual(view.last.entities[1].attributes, { Negated: true });
  editor.label("Drug");
  assert.deepEqual(view.last.entities[1], entity("pain", "Drug", [14, 18]));
});

test("a fragment joins the selected entity in text order", () => {
  const { view, editor } = open({ entities: LABELLED });
  editor.select("fever");
  editor.addFragment([8, 13]);
  assert.deepEqual(view.last.entities[2].spans.flat(), [8, 13, 23, 28]);
});

test("deleting tells of the imported lines that go, also those of the entity's arcs", () => {
  const { editor } = open({
    ...SUGGESTED,
    links: { drug: ["#1"], arc: ["#2"], pain: ["#3"] },
  });
  editor.select("drug");
  editor.remove();
  assert.deepEqual(editor.notice?.split("\n").slice(1), ["#1", "#2"]);
});

test("an edit reopens a done sentence, and undoing it finishes it again", () => {
  const { view } = open({ status: "done", entities: LABELLED });
  const editor = view.mark([8, 13], "Drug");
  editor.travel("undo");
  editor.travel("redo");
  assert.equal(view.sent.map(({ type }) => type).join(), "draft,save,draft");
});

/** @param {ReturnType<typeof open>["editor"]} editor */
const marked = (editor) => editor.spans?.flat();

test("the cursor selects the entity that it lands on, and Space goes round to the bare word", () => {
  const whole = entity("both", "Condition", [14, 28]);
  const { editor } = open({ entities: [...LABELLED, whole] });
  editor.move(1);
  editor.move(1);
  assert.deepEqual([marked(editor), editor.unlabelled], [[8, 13], false]);
  editor.move(1);
  const round = [0, 1, 2, 3].map(() => {
    const { id } = editor;
    editor.cycle();
    return id;
  });
  assert.deepEqual(round, ["pain", "both", null, "pain"]);
});

test("a selection grows and shrinks by words, and then by characters", () => {
  const { editor } = open({});
  editor.move(1);
  for (const direction of /** @type {const} */ ([1, 1, -1]))
    editor.move(direction, { extend: true });
  assert.deepEqual(marked(editor), [0, 13]);
  editor.move(-1, { extend: true, byCharacter: true });
  assert.deepEqual([marked(editor), editor.unlabelled], [[0, 12], true]);
});

test("a boundary never empties an entity, and passes over an identical one", () => {
  const { editor } = open({ entities: [...LABELLED, entity("long", "Condition", [14, 22])] });
  editor.select("pain");
  editor.moveEdge(1, -1, false);
  assert.deepEqual(marked(editor), [14, 18]);
  editor.moveEdge(1, 1, false);
  assert.deepEqual([editor.id, marked(editor)], ["pain", [14, 28]]);
});

test("a fragment is added after holding, joins its neighbour over a space, and can be dropped", () => {
  const { editor } = open({ entities: LABELLED });
  editor.select("drug");
  for (const steps of [1, 3]) {
    editor.hold();
    for (let step = 0; step < steps; step++) editor.move(1);
    editor.release();
  }
  assert.deepEqual([editor.id, marked(editor)], ["drug", [0, 13, 23, 28]]);
  editor.dropFragment();
  assert.deepEqual(marked(editor), [0, 13]);
});

test("aiming a link stops only at entities that the schema lets it join", () => {
  const { editor } = open({ entities: [...LABELLED, entity("verb", "Drug", [8, 13])] });
  editor.select("drug");
  editor.startLink();
  const targets = /** @type {const} */ ([1, 1, -1, -1]).map((direction) => {
    editor.move(direction);
    return editor.ends?.target.id;
  });
  assert.deepEqual(targets, ["fever", "fever", "pain", "pain"]);
});

test("correcting a guessed label is undone with the drawing", () => {
  const { view } = open({});
  const editor = view.mark([0, 7], "Condition");
  editor.guessed = editor.id;
  editor.label("Drug");
  editor.travel("undo");
  assert.deepEqual(view.last.entities, []);
});
