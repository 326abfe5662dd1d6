import assert from "node:assert/strict";
import test from "node:test";
import { isNewName, matching } from "../../annotator_widget/widgets/frontend/state/finder.js";

const NAMES = ["Disease", "Side_effect", "Severity", "DrugClass", "Drug", "Médicament", "疾病"];

/** @param {string} typed */
const found = (typed) =>
  matching(
    NAMES.map((name) => ({ name })),
    typed,
  ).map(({ name }) => name);

test("the name itself comes first, then starts, initials and any part", () => {
  assert.deepEqual(found("drug"), ["Drug", "DrugClass"]);
  assert.deepEqual(found("se"), ["Severity", "Side_effect", "Disease"]);
  assert.deepEqual(["dr cl", "medi", "病", "+"].map(found), [
    ["DrugClass"],
    ["Médicament"],
    ["疾病"],
    [],
  ]);
});

test("a name that differs only in case is not new", () => {
  assert.deepEqual(
    ["drug", "Dru", ""].map((typed) => isNewName(NAMES, typed)),
    [false, true, false],
  );
});
