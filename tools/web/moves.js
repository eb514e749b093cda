// The list of moves, with comments and side lines.

import { button, div, el, fill } from "./dom.js";

/** @typedef {import("./tree.js").Ply} Ply */

/** Such as a clock's time. They are kept, but not shown. */
export const COMMANDS = /\[%[^\]]*\]/g;
/** @type {Record<number, string>} */
export const SIGNS = {
  1: "!",
  2: "?",
  3: "!!",
  4: "??",
  5: "!?",
  6: "?!",
  10: " =",
  13: " ∞",
  14: " +=",
  15: " =+",
  16: " ±",
  17: " ∓",
  18: " +−",
  19: " −+",
};
/** @type {Record<number, string>} */
const FAULTS = { 2: "mistake", 4: "blunder", 6: "inaccuracy" };

/**
 * What a review found, or what the glyphs say of a move that it has not seen.
 * @param {Ply} ply
 */
export function faultOf({ review, glyphs }) {
  return (review ? review.fault : glyphs.map((glyph) => FAULTS[glyph]).find(Boolean)) ?? "";
}

/**
 * An annotator's judgement of a move stands, and a review's is shown where there is none.
 * @param {Ply} ply
 */
function signsOf({ review, glyphs }) {
  const found = Object.keys(FAULTS)
    .map(Number)
    .filter((glyph) => FAULTS[glyph] === review?.fault);
  const isJudged = glyphs.some((glyph) => glyph >= 1 && glyph <= 6);
  return [...(isJudged ? [] : found), ...glyphs].map((glyph) => SIGNS[glyph] ?? "").join("");
}

/**
 * SAN writes a pass as a move of the king to its own square, which is easily misread.
 * @param {Ply} ply
 */
function textOf({ uci, san, isWait }) {
  return /^([a-z]\d+)\1$/.test(uci) && !isWait ? "pass" : san;
}

/**
 * @param {HTMLElement} list
 * @param {Ply} root
 * @param {Ply} current
 * @param {(ply: Ply) => unknown} go
 */
export function drawMoves(list, root, current, go) {
  const comments = (/** @type {string[]} */ texts) =>
    texts
      .map((text) => text.replace(COMMANDS, "").trim())
      .filter(Boolean)
      .map((text) => el("span", { className: "comment" }, text));
  /**
   * @param {Ply} first
   * @param {number} count Twice its move number, and one more if it is Black's.
   * @returns {HTMLElement[]}
   */
  function line(first, count) {
    const parts = /** @type {HTMLElement[]} */ ([]);
    let isBroken = true;
    for (const ply of first.onward()) {
      parts.push(...comments(ply.preface));
      if (!ply.san) continue;
      const number = (count % 2 === 0 || isBroken) && `${count >> 1}${count % 2 ? "…" : "."}`;
      const move = button(textOf(ply) + signsOf(ply), () => go(ply), {
        className: faultOf(ply),
        title: ply.review?.fault ?? "",
        disabled: !ply.uci,
        tabIndex: -1,
        ariaCurrent: ply === current ? "true" : null,
      });
      const others = ply.parent?.children[0] === ply ? ply.parent.children.slice(1) : [];
      parts.push(
        el("span", { className: "ply" }, number && el("i", {}, number), move),
        ...comments(ply.comments),
      );
      parts.push(...others.map((other) => div("side-line", ...line(other, count))));
      isBroken = comments(ply.comments).length + others.length > 0;
      count += 1;
    }
    return parts;
  }
  const [first] = root.children;
  const moves =
    first && root.view ? line(first, 2 * root.view.number + Number(root.view.turn === "black")) : [];
  fill(list, [...comments(root.comments), ...moves]);
  const shown = list.querySelector("[aria-current]");
  // Not scrollIntoView, which would move a phone's page away from the board.
  list.scrollTop = shown instanceof HTMLElement ? shown.offsetTop - list.clientHeight / 2 : 0;
}
