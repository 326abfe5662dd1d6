// What can be done in a project, beyond editing the sentence.

import { DECIDING, EDITING } from "../input/commands.js";
import { clamp } from "../layout/metrics.js";
import { figure } from "../view/figure.js";
import { noteDrawer } from "../view/note.js";
import { everywhereDrawer, patternOf } from "./everywhere.js";
import { historyDrawer } from "./history.js";
import { labelsDrawer } from "./labels.js";
import { searchDrawer } from "./search.js";

/** @import { Command } from "../input/commands.js" */
/** @import { Workbench } from "./workbench.js" */

const SLIDER_STEP = 0.1;

/** @param {"before" | "after"} side @returns {Pick<Command<Workbench>, "when" | "run">} */
const joining = (side) => ({
  when: ({ queue: { sheet } }) => sheet?.item[side] && !sheet.item.apart,
  run(app) {
    const { queue } = app;
    if (queue.sheet)
      app.request("join", { sentence: queue.sheet.item.id, side }, (id) => queue.showById(id));
  },
});

/** @type {Command<Workbench>[]} */
const OWN = [
  {
    name: "example",
    keys: ["w"],
    when: (app) => app.example,
    run(app) {
      const { example, queue } = app;
      if (!example) return;
      const node = figure(example, example, queue.schema);
      app.toggle({ title: `Done alike in ${example.document}`, node, sheet: queue.sheet });
    },
    help: ["Suggestions", "See a done example like it", "W", "Click the quotation"],
  },
  {
    name: "threshold",
    keys: ["-", "=", "+", "shift++", "shift+="],
    when: ({ queue }) => queue.mode !== "off",
    run(app, chord) {
      const least = app.least + (chord === "-" ? SLIDER_STEP : -SLIDER_STEP);
      app.setLeast(clamp(Math.round(least * 100) / 100, 0, 1));
    },
    help: ["Suggestions", "Show fewer or more", "- +", "The slider"],
  },
  {
    name: "late",
    keys: ["v"],
    when: ({ queue }) => queue.lateSuggestions,
    run: ({ queue }) => queue.retakeSuggestions(),
    help: ["Suggestions", "Show those of a new model", "V"],
  },
  {
    name: "everywhere",
    keys: ["e"],
    when: ({ editor }) => editor && patternOf(editor),
    run: (app) => app.toggle(everywhereDrawer(app)),
    help: ["Project", "Label this term or pair everywhere", "E"],
  },
  {
    name: "sentence note",
    keys: ["c", "shift+c"],
    run(app) {
      const { queue } = app;
      app.drawer = noteDrawer(app, "Note on the sentence", queue.remark.note, (note) =>
        queue.setRemark({ note }),
      );
    },
  },
  {
    name: "flag",
    keys: ["g"],
    run: ({ queue }) => queue.setRemark({ flagged: !queue.remark.flagged }),
    help: ["Project", "Flag the sentence", "G"],
  },
  {
    name: "join after",
    keys: ["j"],
    ...joining("after"),
    help: ["Project", "Join the next or previous sentence", "J Shift+J", "Point at it"],
  },
  { name: "join before", keys: ["shift+j"], ...joining("before") },
  {
    name: "split",
    keys: ["k"],
    when: ({ editor, queue }) =>
      editor?.spans && editor.spans[0][0] > 0 && !queue.sheet?.item.apart,
    run(app) {
      const [sentence, offset] = [app.queue.sheet?.item.id, app.editor?.spans?.[0][0]];
      if (sentence && offset) app.request("split", { sentence, offset });
    },
    help: ["Project", "Split the sentence before the selection", "K"],
  },
  {
    name: "history",
    keys: ["h"],
    run: (app) => app.toggle(historyDrawer(app)),
    help: ["Project", "See or restore earlier versions", "H"],
  },
  {
    name: "labels",
    keys: ["m"],
    when: () => true,
    run: (app) => app.toggle(labelsDrawer(app)),
    help: ["Project", "Manage the labels", "M"],
  },
  {
    name: "search",
    keys: ["/"],
    when: () => true,
    run: (app) => app.toggle(searchDrawer(app)),
    help: ["Project", "Choose which sentences to go through", "/"],
  },
  {
    name: "back",
    keys: ["b"],
    when: ({ queue }) => queue.index > 0,
    run: ({ queue }) => queue.back(),
    help: ["Go on", "Go back", "B", "Click a pip"],
  },
];

export const COMMANDS = [...EDITING, ...DECIDING, ...OWN];
