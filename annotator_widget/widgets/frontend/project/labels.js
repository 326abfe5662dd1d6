import { action, noticeRow } from "../view/buttons.js";
import { colorOf, hexOf } from "../view/colors.js";
import { button, dropdown, html, muted, panel } from "../view/dom.js";

/** @import { Drawer } from "../app.js" */
/** @import { Label, Step } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */
/** @typedef {{text: string, verb: string, run: () => void}} Question */

const KINDS = /** @type {const} */ ([
  ["entity", "entities", "Entities"],
  ["relation", "relations", "Relations"],
  ["attribute", "attributes", "Attributes"],
]);

/** @param {string} name @param {string} value @param {(value: string) => void} change */
function field(name, value, change, attributes = {}) {
  const node = html("input", {
    type: "text",
    "aria-label": name,
    value,
    dir: "auto",
    ...attributes,
  });
  // Taking a box off the page in mid-word also counts as a change, and is none.
  node.addEventListener("change", () =>
    queueMicrotask(() => node.isConnected && change(node.value.trim())),
  );
  return node;
}

/** @param {Workbench} app @returns {Drawer} */
export function labelsDrawer(app) {
  /** What cannot be done without a second click. @type {Question | null} */
  let question = null;
  /** @param {Question | null} next */
  const put = (next) => {
    question = next;
  };
  /** @param {Step} step */
  const took = (step) => Object.assign(app.queue, { step, notice: null });

  /** @param {(typeof KINDS)[number][0]} kind @param {Label} label @param {Label[]} all */
  const entry = (kind, { name, description }, all) => {
    const others = all.map((other) => other.name).filter((other) => other !== name);
    /** @param {string} into */
    const merge = (into) =>
      put({
        text: `Every “${name}” will become “${into}”.`,
        verb: "Merge",
        run: () => app.request("merge", { kind, name, to: into }, took),
      });
    /** @param {string} to */
    const rename = (to) => {
      if (others.includes(to)) merge(to);
      else if (to && to !== name) app.request("rename", { kind, name, to }, took);
    };
    const run = () => app.request("delete", { kind, name }, took);
    const remove = () =>
      app.request("usage", { kind, name }, (text) =>
        text ? put({ text, verb: "Delete", run }) : run(),
      );
    /** @type {[string, string][]} */
    const targets = ["", ...others].map((other) => [other, other || "merge into…"]);
    const color = kind === "attribute" ? null : colorOf(app.queue.schema, name, kind);
    return html(
      "div",
      {},
      color
        ? field(
            `Colour of ${name}`,
            hexOf(color),
            (to) => app.request("recolor", { kind, name, to }),
            { type: "color" },
          )
        : html("span"),
      field(`Name of ${name}`, name, app.act(rename)),
      field(
        `Description of ${name}`,
        description ?? "",
        (to) => app.request("describe", { kind, name, to }),
        { placeholder: "When to use it" },
      ),
      dropdown(
        `Merge ${name} into`,
        targets,
        "",
        app.act((into) => (into ? merge(into) : put(null))),
      ),
      button(remove, { class: "aw-quiet aw-muted", "aria-label": `Delete ${name}` }, "delete"),
    );
  };

  const list = panel(
    { class: "aw-list aw-labels" },
    () => app.queue.schema,
    (schema) =>
      KINDS.flatMap(([kind, key, title]) => {
        const adding = field(
          `New ${kind} label`,
          "",
          (name) => {
            adding.value = "";
            if (name) app.queue.addLabel(kind, name);
            app.redraw();
          },
          { placeholder: `+ ${kind}`, "data-first": kind === "entity" },
        );
        const heading = html("header", {}, html("strong", {}, title), adding);
        return [heading, ...schema[key].map((label) => entry(kind, label, schema[key]))];
      }),
  );
  const foot = panel(
    {},
    () => ({ question, last: !app.queue.step && app.status.undoable }),
    ({ question: asked, last }) => {
      if (!asked) {
        return [
          last &&
            html(
              "div",
              { class: "aw-group aw-wrap" },
              muted(last),
              action(app, "Undo that", () => app.undoStep(null)),
            ),
        ];
      }
      const confirm = action(app, asked.verb, () => {
        put(null);
        asked.run();
      });
      return [
        noticeRow(
          "warning",
          `${asked.text} This can be undone.`,
          confirm,
          action(app, "Cancel", () => put(null)),
        ),
      ];
    },
  );
  const update = () => [list, foot].map((part) => part.update());
  return { title: "Labels", node: html("div", {}, foot.node, list.node), update };
}
