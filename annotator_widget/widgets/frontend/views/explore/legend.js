import { colorOf, hexOf } from "../../view/colors.js";
import { html, muted, panel } from "../../view/dom.js";
import { fixed } from "../parts.js";

/** @import { Explorer } from "./types.js" */

// From sure to unsure. It gets stronger against the page, in either theme.
const RAMPS = {
  light: ["#a9d3e0", "#6f9fe0", "#9a58c4", "#c2185b"],
  dark: ["#2c5170", "#6d63c9", "#e0629a", "#ffd166"],
};

/** @param {string} color */
const channels = (color) =>
  [1, 3, 5].map((at) => Number.parseInt(hexOf(color).slice(at, at + 2), 16)).concat(255);

/** @param {Element} root */
const rampOf = (root) => RAMPS[getComputedStyle(root).colorScheme === "dark" ? "dark" : "light"];

/** @param {Explorer} shell */
export function mapColours({ root, view }) {
  const style = getComputedStyle(root);
  const isScale = view.query.colour !== "labels";
  const stops = rampOf(root).map(channels);
  const shades = isScale
    ? Array.from({ length: 255 }, (_, step) => {
        const at = (step / 255) * (stops.length - 1);
        const [from, to] = stops.slice(Math.floor(at));
        return from.map((value, index) => value + (to[index] - value) * (at % 1));
      })
    : view.schema.entities.map(({ name }) => channels(colorOf(view.schema, name)));
  return { paper: channels(style.backgroundColor), ink: channels(style.color), shades, isScale };
}

/** @param {Explorer} shell */
export function legend(shell) {
  /** @param {string} style @param {string} text */
  const key = (style, text) => html("span", { class: "aw-key" }, html("i", { style }), text);
  return panel(
    { class: "aw-legend aw-muted" },
    () => {
      const { query, scale, schema, counts } = shell.view;
      const isPartial = counts.unscored > 0;
      return { colour: query.colour, scale, schema, isPartial, ramp: rampOf(shell.root) };
    },
    ({ colour, scale, schema, isPartial, ramp }) => {
      if (!scale) return [];
      const gradient = `background: linear-gradient(90deg, ${ramp.join()})`;
      const bar = html("span", { class: "aw-ramp", style: gradient });
      const labels = schema.entities.map(({ name }) =>
        key(`background: ${hexOf(colorOf(schema, name))}`, name),
      );
      return [
        ...(colour === "labels" ? labels : [muted(fixed(scale[0]), bar, fixed(scale[1]))]),
        key("border: 1px solid var(--aw-ink)", "done"),
        isPartial && key("background: var(--aw-rule)", "unscored"),
      ];
    },
  );
}
