// A position, or a part of one, as a drawing that can be printed or saved.

import { arrow } from "./board.js";
import { svg } from "./dom.js";
import { MARKS, WALL, drawings } from "./figures.js";
import { WOOD, linesOf, showsCharacters, tileOf } from "./looks.js";

const SIDE = 45;
const MARGIN = 15;
const GROUNDS = { light: "#f0d9b5", dark: "#b58863", lightGoal: "#b1c39c", darkGoal: "#8b8e67" };

/**
 * @typedef {object} Subject
 * @property {Piece[]} pieces
 * @property {string[]} walls
 * @property {{from: string, to: string}[]} [arrows] The first is the boldest.
 * @property {string[]} [around] The drawing is cut down to these squares and their neighbours.
 * @property {boolean} [flipped]
 * @property {string[]} [notes] Lines of text to stand below the board.
 */

/**
 * @param {Variant} variant
 * @param {Omit<Piece, "square">} piece
 * @param {boolean} flipped
 */
function drawn(variant, piece, flipped) {
  const { parts, label, tile } = drawings(variant, piece);
  const isTurned = tile?.points && (piece.color === "black") !== flipped;
  const transform = `rotate(${isTurned ? 180 : 0} ${SIDE / 2} ${SIDE / 2})`;
  const badge = (
    /** @type {string} */ text,
    /** @type {number} */ x,
    /** @type {number} */ y,
    /** @type {string} */ fill,
  ) => [
    svg("circle", { cx: x, cy: y, r: 6.5, fill }),
    svg("text", { x, y: y + 3.5, fill: "#fff", "font-weight": 700 }, text),
  ];
  return [
    tile && svg("g", { class: "written", transform }, ...tileOf(tile)),
    svg("g", tile ? { class: "pictured" } : {}, ...parts, ...(label ? badge(label, 7, 38, "#4a3b2c") : [])),
    ...(piece.mark ? badge(MARKS[piece.mark], 37, 8, "#1560bd") : []),
  ];
}

/**
 * @param {Variant} variant
 * @param {Subject} subject
 * @param {string} title
 */
export function picture(variant, { pieces, walls, arrows = [], around, flipped = false, notes = [] }, title) {
  const { files, ranks, squares } = variant;
  const place = (/** @type {string} */ name) => {
    const index = squares.findIndex((square) => square.name === name);
    const [file, rank] = [index % files, Math.floor(index / files)];
    return flipped ? [files - 1 - file, rank] : [file, ranks - 1 - rank];
  };
  const [[left, right], [top, bottom]] = [files, ranks].map((size, axis) => {
    const used = around?.map((name) => place(name)[axis]) ?? [0, size - 1];
    const low = Math.max(0, Math.min(Math.min(...used) - 1, size - 3));
    return [low, Math.min(size - 1, Math.max(Math.max(...used) + 1, low + 2))];
  });
  const at = (/** @type {string} */ name) => {
    const [x, y] = place(name);
    return { x, y, transform: `translate(${x * SIDE} ${y * SIDE})` };
  };
  const cells = squares.flatMap(({ name, dark, hole, goal }) => {
    const { x, y, transform } = at(name);
    if (x < left || x > right || y < top || y > bottom) return [];
    const isPlain = variant.lines.length > 0;
    const ground = GROUNDS[`${dark && !isPlain ? "dark" : "light"}${goal ? "Goal" : ""}`];
    const fill = hole ? "none" : isPlain && !goal ? WOOD : ground;
    const label = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string} */ text) =>
      svg("text", { x, y, fill: "#888" }, text);
    return svg(
      "g",
      { transform },
      svg("rect", { width: SIDE, height: SIDE, fill, "shape-rendering": "crispEdges" }),
      y === bottom && label(SIDE / 2, SIDE + 11, name[0]),
      x === left && label(-MARGIN / 2, SIDE / 2 + 4, name.slice(1)),
    );
  });
  const standing = [...pieces, ...walls.map((square) => ({ ...WALL, square }))];
  const shafts = arrows.map(({ from, to }, index) => {
    const shape = arrow(place(from), place(to), index ? 0.045 : 0.075);
    return svg(
      "g",
      { transform: `scale(${SIDE})`, fill: index ? "#33333388" : "#15781bbb", stroke: "none" },
      shape,
    );
  });
  const [width, height] = [
    (right - left + 1) * SIDE + MARGIN,
    (bottom - top + 1) * SIDE + MARGIN * (1 + notes.length),
  ];
  return svg(
    "svg",
    {
      viewBox: `${left * SIDE - MARGIN} ${top * SIDE} ${width} ${height}`,
      width,
      height,
      role: "img",
      "font-family": "sans-serif",
      "font-size": 10,
      "text-anchor": "middle",
    },
    svg("title", {}, title),
    ...cells,
    svg("g", { transform: `scale(${SIDE})` }, linesOf(variant, flipped, [left, right, top, bottom])),
    ...standing.map((piece) =>
      svg("g", { transform: at(piece.square).transform }, ...drawn(variant, piece, flipped)),
    ),
    ...shafts,
    ...notes.map((note, index) =>
      svg(
        "text",
        { x: left * SIDE, y: (bottom + 1) * SIDE + MARGIN * (index + 2) - 4, "text-anchor": "start" },
        note,
      ),
    ),
  );
}

/**
 * As a file, which must hold the figures that it uses.
 * @param {SVGElement} drawing
 */
export function pictureFile(drawing) {
  for (const unseen of drawing.querySelectorAll(showsCharacters() ? ".pictured" : ".written"))
    unseen.remove();
  const names = new Set([...drawing.querySelectorAll("use")].map((use) => use.href.baseVal));
  drawing.append(svg("defs", {}, ...[...names].map((name) => document.querySelector(name)?.cloneNode(true))));
  return new XMLSerializer().serializeToString(drawing);
}
