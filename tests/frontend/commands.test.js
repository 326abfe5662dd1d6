import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { COMMANDS } from "../../annotator_widget/widgets/frontend/project/commands.js";

test("the manual's key table is the one that ? shows", () => {
  const manual = readFileSync(new URL("../../docs/widget.md", import.meta.url), "utf8");
  for (const [, does, keys, mouse = ""] of COMMANDS.flatMap(({ help }) => (help ? [help] : []))) {
    const caps = keys.replace(/[^ …]+/g, "`$&`");
    const row = `| ${does} | ${caps} | ${mouse} |`;
    assert.ok(manual.includes(row), `docs/widget.md lacks ${row}`);
  }
});
