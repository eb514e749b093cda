// The picture and the name of a piece.

import { div, el, svg } from "./dom.js";

const CHESS_PIECES = ["king", "queen", "rook", "bishop", "knight", "pawn"];

/** @type {Record<string, string>} */
export const MARKS = {
  "can shift": "+",
  "must shift": "!",
  veteran: "★",
  "can swap": "↔",
  "has its first leap": "1",
};

/**
 * @param {Variant} variant
 * @param {string} letter
 */
function typeOf(variant, letter) {
  return variant.pieces.find((piece) => piece.letter === letter) ?? variant.pieces[0];
}

/**
 * @param {Variant} variant
 * @param {{color: Color, letter: string, mark?: string | null}} piece
 */
export function nameOf(variant, { color, letter, mark }) {
  return `${color} ${typeOf(variant, letter).name}${mark ? `, ${mark}` : ""}`;
}

/**
 * @param {Variant} variant
 * @param {{color: Color, letter: string, mark?: string | null}} piece
 */
export function figure(variant, { color, letter, mark }) {
  const type = typeOf(variant, letter);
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
    const href = `figures.svg#${isChessPiece ? `${color}-` : ""}${name}`;
    return svg("use", { href, x, y, width: size, height: size, class: isChessPiece ? "" : "icon" });
  });
  return div(
    `piece ${color}`,
    svg("svg", { viewBox: "0 0 45 45", "aria-hidden": "true" }, ...parts.reverse()),
    type.lettered && el("b", { className: "letter", ariaHidden: "true" }, letter),
    mark && el("b", { className: `mark ${mark.split(" ").pop()}`, ariaHidden: "true" }, MARKS[mark]),
  );
}
