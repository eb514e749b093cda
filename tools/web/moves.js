// The list of moves, with comments and side lines.

import { button, div, el, fill } from "./dom.js";

/** @typedef {import("./tree.js").Ply} Ply */

/** Such as a clock's time. They are kept, but not shown. */
const COMMANDS = /\[%[^\]]*\]/g;
/** @type {Record<number, string>} */
const SIGNS = {
  1: "!",
  2: "?",
  3: "!!",
  4: "??",
  5: "!?",
  6: "?!",
  10: " =",
  13: " ∞",
  14: " ⩲",
  15: " ⩱",
  16: " ±",
  17: " ∓",
  18: " +−",
  19: " −+",
};
/** @type {Record<number, string>} */
const FAULTS = { 2: "mistake", 4: "blunder", 6: "inaccuracy" };

/** @param {Ply} ply */
export function faultOf(ply) {
  return ply.glyphs.map((glyph) => FAULTS[glyph]).find(Boolean) ?? "";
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
    const parts = /** @type {HTMLElement[]} */ (comments(first.preface));
    let isBroken = true;
    for (const ply of first.onward()) {
      const number = (count % 2 === 0 || isBroken) && `${count >> 1}${count % 2 ? "…" : "."}`;
      const text = ply.san + ply.glyphs.map((glyph) => SIGNS[glyph] ?? "").join("");
      const move = button(text, () => go(ply), {
        className: faultOf(ply),
        tabIndex: -1,
        ariaCurrent: ply === current ? "true" : null,
      });
      const others = ply.parent?.children[0] === ply ? ply.parent.children.slice(1) : [];
      parts.push(
        el("span", { className: "ply" }, number && el("i", {}, number), move),
        ...comments(ply.comments),
      );
      parts.push(...others.map((other) => div("side-line", ...line(other, count))));
      isBroken = ply.comments.length + others.length > 0;
      count += 1;
    }
    return parts;
  }
  const [first] = root.children;
  fill(
    list,
    first && root.view ? line(first, 2 * root.view.number + Number(root.view.turn === "black")) : [],
  );
  const shown = list.querySelector("[aria-current]");
  // Not scrollIntoView, which would move a phone's page away from the board.
  list.scrollTop = shown instanceof HTMLElement ? shown.offsetTop - list.clientHeight / 2 : 0;
}
