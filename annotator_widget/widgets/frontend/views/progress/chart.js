import { svg } from "../../view/dom.js";

/** @typedef {{sentences: number, f1: number, low: number, high: number, entity_f1: number | null, relation_f1: number | null}} Point */
/** @typedef {{more: number, value: number, low: number, high: number}} Forecast */

const [WIDTH, HEIGHT] = [560, 270];
const [LEFT, RIGHT, TOP, BOTTOM] = [36, WIDTH - 66, 10, HEIGHT - 38];

/** Round numbers from 0 to `most`. @param {number} most */
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = power * ([1, 2, 5].find((factor) => most / factor / power <= 6) ?? 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

/** @param {Point[]} curve @param {Forecast | null} forecast */
export function chart(curve, forecast) {
  const last = curve[curve.length - 1];
  const most = last.sentences + (forecast?.more ?? 0);
  /** @param {number} sentences */
  const x = (sentences) => LEFT + (sentences / most) * (RIGHT - LEFT);
  /** @param {number} f1 */
  const y = (f1) => BOTTOM - Math.min(1, f1) * (BOTTOM - TOP);
  /** @param {Exclude<keyof Point, "sentences">} name */
  const path = (name) => curve.map((point) => [x(point.sentences), y(point[name] ?? 0)]);
  /** @param {string} name @param {number[][]} points */
  const line = (name, points) => svg("polyline", { class: name, points: points.join(" ") });
  /** @param {string} text @param {number} left @param {number} top @param {string} anchor */
  const label = (text, left, top, anchor, name = "") =>
    svg("text", { x: left, y: top, "text-anchor": anchor, class: name }, text);

  const grid = [0, 20, 40, 60, 80, 100].flatMap((f1) => [
    svg("path", { class: "aw-grid", d: `M${LEFT} ${y(f1 / 100)}H${RIGHT}` }),
    label(String(f1), LEFT - 8, y(f1 / 100) + 4, "end"),
  ]);
  const hasBoth = last.entity_f1 !== null && last.relation_f1 !== null;
  /** @type {["entity_f1" | "relation_f1" | "f1", string][]} */
  const series = hasBoth
    ? [
        ["entity_f1", "entities"],
        ["relation_f1", "relations"],
        ["f1", "overall"],
      ]
    : [["f1", "F1"]];
  let lowest = Number.NEGATIVE_INFINITY;
  const lines = series
    .toSorted(([a], [b]) => (last[b] ?? 0) - (last[a] ?? 0))
    .flatMap(([name, text]) => {
      lowest = Math.max(lowest + 13, y(last[name] ?? 0) + 4);
      return [
        line(`aw-series aw-${name}`, path(name)),
        label(text, RIGHT + 6, lowest, "start", `aw-${name}`),
      ];
    });
  const dots = curve.map(({ sentences, f1, low, high }) => {
    const [value, from, to] = [f1, low, high].map((one) => Math.round(100 * one));
    const title = svg("title", {}, `${sentences} sentences: F1 ${value} (${from} to ${to})`);
    return svg("circle", { class: "aw-f1", cx: x(sentences), cy: y(f1), r: 3 }, title);
  });
  const ahead = forecast && [path("f1")[curve.length - 1], [x(most), y(last.f1 + forecast.value)]];
  return svg(
    "svg",
    {
      class: "aw-chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Learning curve",
    },
    ...grid,
    ...ticks(most).map((tick) => label(tick.toLocaleString(), x(tick), BOTTOM + 15, "middle")),
    label("Sentences learned from", (LEFT + RIGHT) / 2, HEIGHT - 4, "middle"),
    line("aw-band", [...path("low"), ...path("high").reverse()]),
    ahead && line("aw-series aw-f1 aw-ahead", ahead),
    ...lines,
    ...dots,
  );
}
