// The boards and pieces of the eastern games, and the choice between characters and figures.

import { button, el, svg } from "./dom.js";
import { PREFIX, read, write } from "./saved.js";

export const WOOD = "#e9c687";
const KEY = `${PREFIX}figures`;
const FONTS = '"Noto Serif CJK JP", "Hiragino Mincho ProN", "Yu Mincho", "Songti TC", serif';
const { classList } = document.documentElement;
classList.toggle("no-characters", read("localStorage", KEY) === true);

export function showsCharacters() {
  return !classList.contains("no-characters");
}

/** A piece has both of its drawings, so the choice needs no redrawing. */
export function looksButton() {
  const title = "Characters or figures";
  const toggle = () => write("localStorage", KEY, classList.toggle("no-characters"));
  const element = button("", toggle, { ariaLabel: title, title });
  element.append(el("span", { className: "written" }, "♞"), el("span", { className: "pictured" }, "字"));
  return element;
}

/** @param {Variant} variant */
export function hasCharacters({ pieces }) {
  return pieces.some(({ tiles }) => tiles);
}

/**
 * In a square of 45 units, and pointing up.
 * @param {Tile} tile
 */
export function tileOf({ character, ink, points }) {
  const wood = { fill: "#fdf1d3", stroke: "#5b4326" };
  const body = points
    ? [svg("path", { d: "M22.5 2.5L35.5 8L40 42.5H5L9.5 8Z", "stroke-linejoin": "round", ...wood })]
    : [
        svg("circle", { cx: 22.5, cy: 22.5, r: 20.5, ...wood }),
        svg("circle", { cx: 22.5, cy: 22.5, r: 17.5, fill: "none", stroke: ink }),
      ];
  const font = { "font-family": FONTS, "font-size": 23, "font-weight": 700, "text-anchor": "middle" };
  return [...body, svg("text", { x: 22.5, y: points ? 34 : 31, fill: ink, ...font }, character)];
}

/**
 * The lines of a board of one colour, in units of a square.
 * @param {Variant} variant
 * @param {boolean} flipped
 * @param {number[]} part The first and last column that is drawn, and then the first and last row.
 */
export function linesOf({ files, ranks, lines }, flipped, [left, right, top, bottom] = [0, files, 0, ranks]) {
  const place = (/** @type {number} */ x, /** @type {number} */ y) =>
    flipped ? [files - x / 2, y / 2] : [x / 2, ranks - y / 2];
  const isInside = (/** @type {number[]} */ [x, y]) =>
    x >= left && x <= right + 1 && y >= top && y <= bottom + 1;
  const paths = lines.map(([[x, y], [toX, toY]]) => {
    const length = Math.max(Math.abs(toX - x), Math.abs(toY - y));
    const points = Array.from({ length: length + 1 }, (_, step) =>
      place(x + step * Math.sign(toX - x), y + step * Math.sign(toY - y)),
    ).filter(isInside);
    return points.length > 1 ? `M${points[0]}L${points.at(-1)}` : "";
  });
  return svg("path", {
    d: paths.join(""),
    stroke: "#5b4326",
    "stroke-width": 0.025,
    "stroke-linecap": "square",
  });
}
