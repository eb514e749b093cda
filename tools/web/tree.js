// A game with its side lines. It holds a record as it is, and merges nothing.

import { variantTitle } from "./catalogue.js";

/** How a wait is written. */
export const WAIT = "--";
const EVAL = /\[%eval\s+(#?)([-+]?[\d.]+)[^\]]*\]/;

/** The position after a move. Its first child continues its line. */
export class Ply {
  /** @type {Ply[]} */
  children = [];
  /** @type {number[]} */
  glyphs = [];
  /** @type {string[]} */
  comments = [];
  /** What a side line says before its first move. @type {string[]} */
  preface = [];
  /** @type {Review | undefined} */
  review = undefined;
  /** @type {View | null} */
  view = null;

  /**
   * A move that is only text has no `uci`, and a side line of comments alone has no `san` either.
   * @param {Ply | null} parent
   */
  constructor(parent = null, uci = "", san = "") {
    this.parent = parent;
    this.uci = uci;
    this.san = san;
    parent?.children.push(this);
  }

  /**
   * The root of a game.
   * @param {Line} line
   */
  static of(line) {
    const root = new Ply();
    root.comments = [...line.comments];
    root.#graft({ ...line, comments: [] });
    return root;
  }

  /** Whether it is the pass of a side that waits between two moves of the other's turn. */
  get isWait() {
    return this.uci !== "" && this.san === WAIT;
  }

  /**
   * A review's score, or else the one in its comments.
   * @returns {Score | null}
   */
  get score() {
    if (this.review) return this.review;
    const [, mate, number] = this.comments.join(" ").match(EVAL) ?? [];
    if (mate) return { score: 32000 * Math.sign(Number(number)), mate: Number(number) };
    return number ? { score: Math.round(100 * Number(number)), mate: null } : null;
  }

  /**
   * The child for a move, which is added if it is new.
   * @param {string} uci
   * @param {string} san
   */
  child(uci, san) {
    return this.children.find((child) => child.uci === uci) ?? new Ply(this, uci, san);
  }

  /** The same move as a side line. That is how PGN holds what is tried after a game's last move. */
  twin() {
    const known = this.parent?.children.find((other) => other !== this && other.uci === this.uci);
    return Object.assign(known ?? new Ply(this.parent, this.uci, this.san), { view: this.view });
  }

  /** The moves that lead here. */
  path() {
    const plies = [];
    for (let ply = /** @type {Ply} */ (this); ply.parent; ply = ply.parent) plies.push(ply);
    return plies.reverse();
  }

  /**
   * The position that most of these moves lead to. Several lines may begin alike.
   * @param {string[]} moves
   */
  follow(moves) {
    let reached = [/** @type {Ply} */ (this)];
    for (const move of moves) {
      const next = reached.flatMap(({ children }) => children.filter(({ uci }) => uci === move));
      if (!next.length) break;
      reached = next;
    }
    return reached[0];
  }

  /** This, and the moves that continue its line. */
  onward() {
    const plies = [/** @type {Ply} */ (this)];
    while (plies[plies.length - 1].children.length) plies.push(plies[plies.length - 1].children[0]);
    return plies;
  }

  /** The last position of its line. */
  tip() {
    return this.onward().reduce((last, ply) => (ply.uci ? ply : last));
  }

  /** Makes its line the main one. */
  promote() {
    for (const ply of this.path()) {
      const siblings = ply.parent?.children ?? [];
      const [main] = siblings;
      siblings.splice(siblings.indexOf(ply), 1);
      const isBare = !ply.glyphs.length && !ply.comments.length && !ply.preface.length;
      if (main !== ply && main.uci === ply.uci && !main.children.length && isBare) main.#adopt(ply);
      else siblings.unshift(ply);
    }
  }

  remove() {
    if (this.parent) this.parent.children = this.parent.children.filter((other) => other !== this);
  }

  /** Keeps moves that are only text out of the main line, where PGN has no place for them. */
  settle() {
    const end = this.tip();
    if (!end.children.length) return;
    const legal = end.children.find(({ uci }) => uci);
    if (legal) {
      legal.promote();
      this.settle();
    } else if (end.parent) new Ply(end.parent, end.uci, end.san).#adopt(end);
    else end.children = [];
  }

  /**
   * The whole game, from its root.
   * @returns {Line}
   */
  game() {
    const line = this.children.length ? this.children[0].#line() : { comments: [], moves: [] };
    return { comments: [...this.comments, ...line.comments], moves: line.moves };
  }

  /** @param {Ply} other */
  #adopt(other) {
    for (const child of other.children.splice(0)) this.children.push(Object.assign(child, { parent: this }));
  }

  /** @param {Line} line */
  #graft({ comments, moves }) {
    if (!moves.length && comments.length) new Ply(this).preface = [...comments];
    let at = /** @type {Ply} */ (this);
    for (const step of moves) {
      const ply = new Ply(at, step.uci, step.san);
      [ply.glyphs, ply.comments, ply.review] = [[...step.glyphs], [...step.comments], step.review];
      if (at === this) ply.preface = [...comments];
      for (const variation of step.variations) at.#graft(variation);
      at = ply;
    }
  }

  /**
   * The line that begins with this move.
   * @returns {Line}
   */
  #line() {
    const step = (/** @type {Ply} */ ply) => {
      const { uci, san, glyphs, review, parent, children } = ply;
      const others = parent?.children[0] === ply ? parent.children.slice(1) : [];
      // A side line that has become the main one keeps its preface.
      const comments = [...ply.comments, ...(children[0]?.preface ?? [])];
      return { uci, san, glyphs, comments, variations: others.map((other) => other.#line()), review };
    };
    const plies = this.onward().filter(({ san }) => san);
    return { comments: this.preface, moves: plies.map(step) };
  }
}

/**
 * @param {Choice} choice
 * @param {string | null} fen
 * @returns {GameRecord}
 */
export function emptyRecord(choice, fen = null) {
  return { choice, fen, line: { comments: [], moves: [] }, tags: [], result: null };
}

/** @param {GameRecord} record */
export function titleOf({ choice, line }) {
  const moves = line.moves.slice(0, 5).map(({ san }) => san);
  const length = line.moves.length > moves.length ? `…, ${line.moves.length} plies` : "";
  return `${variantTitle(choice.variant)}: ${moves.join(" ") || "a position"}${length}`;
}

/** @param {Score} score */
export function scoreText({ score, mate }) {
  if (mate !== null) return mate ? `#${mate}` : score > 0 ? "1-0" : "0-1";
  return (score > 0 ? "+" : "") + (score / 100).toFixed(2);
}

/**
 * How much of a bar or a graph is White's.
 * @param {Score} score
 */
export function share({ score }) {
  return 1 / (1 + Math.exp(-score / 250));
}
