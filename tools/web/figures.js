// The picture and the name of a piece.

import { div, el, svg } from "./dom.js";
import { tileOf } from "./looks.js";

const CHESS_PIECES = ["king", "queen", "rook", "bishop", "knight", "pawn"];

/** @type {Record<string, string>} */
export const MARKS = {
  "can shift": "+",
  "must shift": "!",
  veteran: "★",
  "can swap": "↔",
  "can gate": "↓",
  "has its first leap": "1",
};

/** A wall or the duck, which is drawn like a piece. @type {Omit<Piece, "square">} */
export const WALL = { color: "white", letter: "*", token: "*", mark: null };

/**
 * @param {Variant} variant
 * @param {string} letter
 */
export function typeOf(variant, letter) {
  return variant.pieces.find((piece) => piece.letter === letter) ?? variant.pieces[0];
}

/**
 * @param {Variant} variant
 * @param {{color: Color, letter: string, mark?: string | null}} piece
 */
export function nameOf(variant, { color, letter, mark }) {
  if (letter === WALL.letter) return variant.wall ?? "wall";
  return `${color} ${typeOf(variant, letter).name}${mark ? `, ${mark}` : ""}`;
}

/** The figures that are not chess pieces have no colours of their own. */
const PAINTS = {
  white: { fill: "#fff", stroke: "#000", "stroke-width": 38 },
  black: { fill: "#000", stroke: "#f4ead8", "stroke-width": 14 },
};

/**
 * What a piece is drawn with, in a square of 45 units.
 * @param {Variant} variant
 * @param {{color: Color, letter: string}} piece
 */
export function drawings(variant, { color, letter }) {
  const type =
    letter === WALL.letter
      ? { figure: [variant.wall ?? "wall"], lettered: false, label: "", tiles: null }
      : typeOf(variant, letter);
  const places =
    type.figure.length > 1
      ? [
          [-5, 8, 37],
          [14, 3, 35],
        ]
      : [[0, 0, 45]];
  const parts = type.figure.map((name, index) => {
    const [x, y, size] = places[index];
    const isChessPiece = CHESS_PIECES.includes(name);
    const isIcon = !isChessPiece && letter !== WALL.letter;
    const href = `#${isChessPiece ? `${color}-` : ""}${name}`;
    const paint = isIcon ? { ...PAINTS[color], "paint-order": "stroke", "stroke-linejoin": "round" } : {};
    return svg("use", { href, x, y, width: size, height: size, ...paint });
  });
  const tile = type.tiles?.[color === "white" ? 0 : 1];
  return { parts: parts.reverse(), label: type.lettered ? type.label : "", tile };
}

/**
 * @param {Variant} variant
 * @param {{color: Color, letter: string, mark?: string | null}} piece
 */
export function figure(variant, { color, letter, mark }) {
  const { parts, label, tile } = drawings(variant, { color, letter });
  const [box, kind] = [{ viewBox: "0 0 45 45", "aria-hidden": "true" }, tile ? "pictured" : ""];
  return div(
    `piece ${color}`,
    tile && svg("svg", { ...box, class: `written ${tile.points ? "wedge" : ""}` }, ...tileOf(tile)),
    svg("svg", { ...box, class: kind }, ...parts),
    label && el("b", { className: `letter ${kind}`, ariaHidden: "true" }, label),
    mark && el("b", { className: `mark ${mark.split(" ").pop()}`, ariaHidden: "true" }, MARKS[mark]),
  );
}
