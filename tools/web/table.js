// A board with its game, which each part of the app has one of.

import { ask } from "./api.js";
import { Board } from "./board.js";
import { button, capital, causeOf, div, el, fill } from "./dom.js";
import { figure, nameOf, typeOf } from "./figures.js";
import { handOf } from "./hand.js";
import { hasCharacters, looksButton } from "./looks.js";
import { drawMoves } from "./moves.js";
import { shapesOf } from "./notes.js";
import { playerOf } from "./players.js";
import { sound } from "./sound.js";
import { Ply, WAIT } from "./tree.js";

/** Tags that are true only of the game as it was played. */
const OF_THE_END = ["Result", "Termination", "PlyCount"];

/**
 * The legal move that `uci` names, with or without its wall, in a list of one.
 * @param {View | null} view
 * @param {string} uci
 */
export function movesNamed(view, uci) {
  return view?.legal.filter((move) => move.uci === uci || uci.startsWith(`${move.uci},`)) ?? [];
}

/**
 * Whether one move leads from `earlier` to `ply`, with any wait after it.
 * @param {Ply} ply
 * @param {Ply} earlier
 */
function follows(ply, earlier) {
  return (ply.isWait ? ply.parent : ply)?.parent === earlier;
}

export class Table {
  /** @type {Choice} */
  choice = { variant: "" };
  /** @type {Variant | null} */
  variant = null;
  /** The start, unless it is the variant's. @type {string | null} */
  fen = null;
  root = new Ply();
  ply = this.root;
  /** @type {GameRecord["tags"]} */
  tags = [];
  /** A record's own result, which holds while its main line ends where it did. */
  #stated = { result: /** @type {string | null} */ (null), end: this.root };
  /** The last position that the board has shown. */
  #shown = this.root;
  /** While the board shows something else, no other position may take its place. */
  isLent = false;
  /** Called whenever another position is shown. */
  onChange = () => {};
  mayMove = () => true;
  /** Whether the side that is not to move may give its next move now. */
  mayPremove = () => false;
  /** @type {[from: string, to: string] | null} */
  #premove = null;
  /** What stands at the end of each side's strip. @type {Partial<Record<Color, HTMLElement>>} */
  clocks = {};

  /** @type {import("./board.js").Hands} */
  hands = {
    canLift: ({ color }) =>
      color === this.ply.view?.turn ? this.mayMove() && !this.ply.view.outcome : this.mayPremove(),
    move: (from, to) =>
      this.mayPremove() ? this.setPremove(from === to ? null : [from, to]) : this.#attempt(from, to),
    cancel: () => this.setPremove(null),
  };
  board = new Board(this.hands);
  #strips = [div("strip"), div("strip")];
  #typed = el("input", {
    placeholder: "Type a move",
    ariaLabel: "Type a move",
    autocapitalize: "off",
    spellcheck: false,
  });
  #looks = Object.assign(looksButton(), { hidden: true });
  #loads = 0;
  message = el("p", { className: "message", role: "alert" });
  frame = div("frame", this.board.element);
  element = div("table", this.#strips[0], this.frame, this.#strips[1], this.message);
  moves = el("div", { className: "moves", role: "group", ariaLabel: "Moves" });
  controls = div(
    "controls",
    button("«", () => this.key("Home"), { ariaLabel: "Start" }),
    button("‹", () => this.key("ArrowLeft"), { ariaLabel: "Back" }),
    button("›", () => this.key("ArrowRight"), { ariaLabel: "Forward" }),
    button("»", () => this.key("End"), { ariaLabel: "End" }),
    button("Flip", () => this.key("f")),
    this.#looks,
    this.#typed,
  );

  constructor() {
    this.#typed.onkeydown = async ({ key }) => {
      if (key !== "Enter" || !this.#typed.value.trim()) return;
      if (this.ply.view?.outcome || !this.mayMove()) this.say("No move can be made now.");
      else if (await this.play(this.#typed.value.trim())) this.#typed.value = "";
    };
  }

  /** @param {unknown} what */
  say(what) {
    this.message.textContent = capital(causeOf(what));
  }

  /** The game up to a position, as a question has it. */
  played(ply = this.ply) {
    return { ...this.choice, fen: this.fen, moves: ply.path().map(({ uci }) => uci) };
  }

  #result() {
    return this.root.tip() === this.#stated.end ? this.#stated.result : null;
  }

  /** @returns {GameRecord} */
  record() {
    const [{ choice, fen }, result] = [this, this.#result()];
    const tags = this.tags.filter(([name]) => result !== null || !OF_THE_END.includes(name));
    return structuredClone({ choice, fen, line: this.root.game(), tags, result });
  }

  /**
   * Shows the position after `path`, or else the last. A record that is refused changes nothing.
   * Resolves to false if a later load has overtaken it.
   * @param {GameRecord} record
   * @param {string[]} [path]
   * @param {() => void} [onTaken] Called once the record is the table's, before anything is drawn.
   */
  async load({ choice, fen, line, tags, result }, path, onTaken) {
    const [number, root] = [++this.#loads, Ply.of(line)];
    const ply = path ? root.follow(path) : root.tip();
    const at = (/** @type {Ply} */ ply) =>
      ask("position", { ...choice, fen, moves: ply.path().map(({ uci }) => uci) });
    const [variant, start, view] = await Promise.all([ask("variant", choice), at(root), at(ply)]);
    if (number !== this.#loads) return false;
    [root.view, ply.view, this.#stated] = [start, view, { result, end: root.tip() }];
    const named = { variant: variant.name, rules: choice.rules ?? null };
    Object.assign(this, { choice: named, variant, fen, root, ply, tags });
    this.element.style.setProperty("--files", String(variant.files));
    this.element.style.setProperty("--ranks", String(variant.ranks));
    this.#looks.hidden = !hasCharacters(variant);
    onTaken?.();
    await this.go(ply);
    return true;
  }

  /** @param {Ply} ply */
  async go(ply, slides = follows(ply, this.ply)) {
    if (this.isLent) return;
    this.ply = ply;
    try {
      ply.view ??= await ask("position", this.played(ply));
    } catch (error) {
      if (ply !== this.ply) return;
      this.ply = this.#shown;
      this.onChange();
      return this.say(error);
    }
    if (ply !== this.ply || !this.variant || this.isLent) return;
    const { outcome, check, delta } = ply.view;
    const isNext = follows(ply, this.#shown);
    if (isNext) sound(check ? "check" : delta.removed.length > delta.added.length ? "capture" : "move");
    if (isNext && outcome) sound("end");
    if (!isNext && ply !== this.#shown) this.setPremove(null);
    this.#shown = ply;
    this.say("");
    this.board.show(this.variant, ply.view, slides ? ply.view.delta : undefined);
    this.draw();
    this.onChange();
  }

  /**
   * Resolves to whether the move was made. If not, the message says why.
   * Where its turn goes on, the other side's wait is made with it.
   * @param {string} text In SAN or coordinates.
   */
  async play(text, slides = true) {
    const [from, played] = [this.ply, this.played()];
    const after = (/** @type {string[]} */ ...moves) =>
      ask("position", { ...played, moves: [...played.moves, ...moves] }).catch((error) => this.say(error));
    const view = await after(text);
    const waited = view?.legal[0]?.san === WAIT ? await after(text, WAIT) : undefined;
    if (!view?.last || from !== this.ply) return false;
    // What is tried after the end of a recorded game is no part of that game.
    const isPastEnd = from.parent && from === this.#stated.end && this.#result() !== null;
    let ply = Object.assign((isPastEnd ? from.twin() : from).child(view.last.uci, view.last.san), { view });
    if (waited?.last) ply = Object.assign(ply.child(waited.last.uci, WAIT), { view: waited });
    await this.go(ply, slides);
    return true;
  }

  /** @param {[from: string, to: string] | null} squares */
  setPremove(squares) {
    this.#premove = squares;
    this.board.foresee(squares ?? []);
  }

  /** Makes the move that was waiting, if it is legal now. A pawn becomes the strongest piece. */
  playPremove() {
    const [move] = this.#premove && this.mayMove() ? this.#movesBetween(...this.#premove) : [];
    this.setPremove(null);
    if (move) this.#make(move);
  }

  /**
   * Returns whether the key means anything here.
   * @param {string} key
   */
  key(key) {
    if (key === "f") this.flip(!this.board.flipped);
    const { parent, children, isWait } = this.ply;
    const next = children[0]?.uci ? children[0] : this.ply;
    /** @type {Record<string, Ply | undefined>} */
    const goals = {
      Home: this.root,
      ArrowLeft: (isWait ? parent?.parent : null) ?? parent ?? this.ply,
      ArrowRight: next.children[0]?.isWait ? next.children[0] : next,
      End: this.ply.tip(),
    };
    const goal = goals[key];
    if (goal && goal !== this.ply) this.go(goal);
    return goal !== undefined;
  }

  /** @param {boolean} flipped */
  flip(flipped) {
    this.board.flip(flipped);
    this.element.classList.toggle("flipped", flipped);
    this.draw();
  }

  /** Draws what stands around the board. */
  draw() {
    const [{ variant }, { view }] = [this, this.ply];
    if (!variant || !view) return;
    drawMoves(this.moves, this.root, this.ply, (ply) => this.go(ply));
    this.board.annotate(shapesOf(this.ply));
    /** @type {Color[]} */
    const colors = this.board.flipped ? ["white", "black"] : ["black", "white"];
    for (const [index, color] of colors.entries()) {
      const { hand, vacancies, checks, points } = view[color];
      const small = (/** @type {string} */ letter) =>
        el(
          "span",
          { role: "img", title: nameOf(variant, { color, letter }) },
          figure(variant, { color, letter }),
        );
      const legal = color === view.turn ? view.legal : [];
      const lifterOf = (/** @type {string} */ letter) => {
        const drops = legal.filter(({ uci }) => uci.replace(/^\+/, "").startsWith(`${letter}@`));
        const lift = (/** @type {HTMLElement} */ element) => this.#offerDrops(drops, element);
        return drops.length ? { lift, land: this.board.land.bind(this.board) } : null;
      };
      const pass = this.mayMove() && legal.find(({ targets }) => !targets.length);
      fill(this.#strips[index], [
        this.#player(variant, view, color),
        this.#captured(variant, view, color),
        hand.length > 0 && handOf(variant, color, hand, lifterOf),
        legal.length > 0 && view.step && el("span", {}, `Move ${view.step[0]} of ${view.step[1]}`),
        points !== null && el("span", {}, `Points: ${points}`),
        pass && button("Pass", () => this.mayMove() && !this.isLent && this.#make(pass)),
        checks !== null && el("span", {}, `Checks to win: ${checks}`),
        index === 1 && view.count !== null && el("span", {}, `Plies left in the count: ${view.count}`),
        vacancies &&
          el(
            "span",
            { className: "vacancies" },
            vacancies.length ? "Vacancies" : "No vacancy",
            ...vacancies.map(small),
          ),
        this.clocks[color],
      ]);
    }
  }

  /**
   * Its dot has the colour of its pieces.
   * @param {Variant} variant
   * @param {View} view
   * @param {Color} color
   */
  #player(variant, { turn, outcome }, color) {
    const element = el("strong", { className: color }, playerOf(this.tags, color));
    const tile = variant.pieces[0].tiles?.[color === "white" ? 0 : 1];
    element.classList.toggle("to-move", turn === color && !outcome);
    element.classList.toggle("inked", tile?.points === false);
    element.style.setProperty("--side", tile?.ink ?? "");
    return element;
  }

  /**
   * What `color` has taken, the strongest first.
   * @param {Variant} variant
   * @param {View} view
   * @param {Color} color
   */
  #captured(variant, view, color) {
    const other = color === "white" ? "black" : "white";
    const { lost } = view[other];
    const letters = [...new Set(lost)].sort(
      (a, b) => typeOf(variant, b).strength - typeOf(variant, a).strength,
    );
    const pile = (/** @type {string} */ letter) => {
      const [piece, count] = [
        { color: /** @type {Color} */ (other), letter },
        lost.filter((own) => own === letter).length,
      ];
      const title = `Captured: ${nameOf(variant, piece)}${count > 1 ? ` ×${count}` : ""}`;
      return el(
        "span",
        { role: "img", title },
        figure(variant, piece),
        count > 1 && el("small", {}, String(count)),
      );
    };
    return div("captured", ...letters.map(pile));
  }

  /**
   * Returns whether a piece in hand is now waiting for its square.
   * @param {Move[]} drops
   * @param {HTMLElement} element
   */
  #offerDrops(drops, element) {
    if (!this.mayMove() || this.isLent) return false;
    this.board.pick(
      drops.map(({ to }) => to),
      (square) => {
        element.ariaPressed = null;
        const moves = drops.filter(({ to }) => to === square);
        if (moves.length > 1) this.#choose(moves);
        else if (moves.length) this.#make(moves[0]);
      },
    );
    element.ariaPressed = "true";
    return true;
  }

  /**
   * Plays a move, or shows it and asks for its wall.
   * @param {Move} move
   */
  #make(move) {
    const [{ variant, board }, { view }] = [this, this.ply];
    if (!move.wall || !variant || !view) return this.play(move.uci, false);
    const { removed, added } = move.wall.delta;
    const kept = view.pieces.filter(({ square }) => !removed.some((piece) => piece.square === square));
    board.show(variant, { ...view, pieces: [...kept, ...added], legal: [], last: move, check: null });
    this.say(`choose a square for the ${variant.wall}.`);
    board.pick(move.wall.squares, async (square) => {
      this.say("");
      if (square && (await this.play(`${move.uci},${square}`, false))) return;
      if (view === this.ply.view && !this.isLent) board.show(variant, view);
    });
  }

  /**
   * The one that leaves the strongest piece there comes first.
   * @param {string} from
   * @param {string} to
   */
  #movesBetween(from, to) {
    const [{ variant }, { view }] = [this, this.ply];
    const strength = (/** @type {Move} */ { letter }) =>
      variant && letter ? typeOf(variant, letter).strength : 0;
    const moves = view?.legal.filter((move) => move.from === from && move.targets.includes(to)) ?? [];
    return moves.sort((a, b) => strength(b) - strength(a));
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #attempt(from, to) {
    const [{ view }, moves] = [this.ply, this.#movesBetween(from, to)];
    // One click offers a drop, and must not make it.
    if (!view || !this.mayMove() || (from === to && !moves.length)) return;
    if (moves.length < 2 && from !== to) return moves[0] ? this.#make(moves[0]) : this.play(from + to, false);
    this.#choose(moves, to);
  }

  /** @param {Move[]} moves */
  #choose(moves, square = moves[0].to) {
    const option = (/** @type {Move} */ move) => ({
      piece: { color: this.ply.view?.turn ?? "white", letter: move.letter ?? "" },
      label: move.san,
      take: () => this.#make(move),
    });
    this.board.choose(square, moves.map(option));
  }
}
