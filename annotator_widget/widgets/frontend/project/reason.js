import { html, muted, panel } from "../view/dom.js";

/** @import { Reason } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */

/** @param {Workbench} app */
export function why(app) {
  return panel(
    { class: "aw-why" },
    () => app.queue.sheet?.item.reason ?? null,
    (reason) => {
      if (!reason) return [];
      const { score, formula, remarks } = explain(reason);
      if (!score && !remarks) return [];
      const lead = html("span", { class: "aw-muted aw-lead" }, "Why this sentence ");
      return [lead, html("strong", {}, score), formula, score ? muted(remarks) : remarks];
    },
  );
}

/** @param {number | null} value */
const figure = (value) => (value ?? 0).toFixed(2);

/** Why a sentence was chosen, in the parts that are styled apart. @param {Reason} reason */
export function explain(reason) {
  const { informativeness, density, beta, top_share: share, note } = reason;
  if (informativeness === null) return { score: "", formula: "", remarks: note };
  const entities = figure(reason.entity_uncertainty);
  const relations = figure(reason.relation_uncertainty);
  const power = beta === null || beta === 1 ? "" : `^${beta}`;
  const weight = density === null ? "" : ` × density ${figure(density)}${power}`;
  const rank = share !== null && `top ${Math.max(1, Math.round(share * 100))}% of the pool`;
  return {
    score: `I(s) ${figure(informativeness)}`,
    formula: ` = (entities ${entities} + relations ${relations})${weight}`,
    remarks: [rank, note].flatMap((remark) => (remark ? [` · ${remark}`] : [])).join(""),
  };
}
