// A game with its side lines.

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
  /** @type {Score | null} */
  score = null;
  /** @type {View | null} */
  view = null;

  /** @param {Ply | null} parent */
  constructor(parent = null, uci = "", san = "") {
    this.parent = parent;
    this.uci = uci;
    this.san = san;
  }

  /**
   * The child for a move, which is added if it is new.
   * @param {string} uci
   * @param {string} san
   */
  child(uci, san) {
    const known = this.children.find((child) => child.uci === uci);
    return known ?? this.children[this.children.push(new Ply(this, uci, san)) - 1];
  }

  /** The moves that lead here. */
  path() {
    const plies = [];
    for (let ply = /** @type {Ply} */ (this); ply.parent; ply = ply.parent) plies.push(ply);
    return plies.reverse();
  }

  /** This, and the moves that continue its line. */
  onward() {
    const plies = [/** @type {Ply} */ (this)];
    while (plies[plies.length - 1].children.length) plies.push(plies[plies.length - 1].children[0]);
    return plies;
  }

  /** The last position of its line. */
  tip() {
    return this.onward().pop() ?? this;
  }

  /** Makes its line the main one. */
  promote() {
    for (const ply of this.path()) {
      if (ply.parent) ply.parent.children = [ply, ...ply.parent.children.filter((other) => other !== ply)];
    }
  }

  remove() {
    if (this.parent) this.parent.children = this.parent.children.filter((other) => other !== this);
  }

  /** @param {Line} line */
  graft(line) {
    let at = /** @type {Ply} */ (this);
    for (const [index, step] of line.moves.entries()) {
      const ply = at.child(step.uci, step.san);
      if (index === 0) ply.preface.push(...line.comments);
      ply.glyphs.push(...step.glyphs);
      for (const comment of step.comments) {
        const [, mate, number] = comment.match(EVAL) ?? [];
        if (mate) ply.score = { score: 32000 * Math.sign(Number(number)), mate: Number(number) };
        else if (number) ply.score = { score: Math.round(100 * Number(number)), mate: null };
        ply.comments.push(...[comment.replace(EVAL, "").trim()].filter(Boolean));
      }
      for (const variation of step.variations) at.graft(variation);
      at = ply;
    }
  }

  /**
   * The line that begins with this move.
   * @returns {Line}
   */
  line() {
    const step = (/** @type {Ply} */ ply) => {
      const { uci, san, glyphs, comments, score, parent } = ply;
      const command = score && score.mate !== 0 ? [`[%eval ${scoreText(score).replace("+", "")}]`] : [];
      const others = parent?.children[0] === ply ? parent.children.slice(1) : [];
      return {
        uci,
        san,
        glyphs,
        comments: [...command, ...comments],
        variations: others.map((other) => other.line()),
      };
    };
    return { comments: this.preface, moves: this.onward().map(step) };
  }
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
