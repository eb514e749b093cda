// The board: it draws pieces, and turns drags, taps and keys into pairs of squares.

import { button, div, el, fill, svg } from "./dom.js";
import { WALL, figure, nameOf } from "./figures.js";
import { linesOf } from "./looks.js";

/** Pixels that a press may move and still be a tap. */
export const SLACK = 6;
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {Pick<View, "pieces" | "walls" | "legal" | "check"> & {last: Pick<Move, "from" | "to"> | null}} Picture
 * @typedef {{from: string, to: string, brush: string}} Shape An arrow, or a ring on one square. Its brush is G, R, Y or B.
 * @typedef {object} Hands What the user may do.
 * @property {(piece: Piece) => boolean} canLift
 * @property {(from: string, to: string) => unknown} move
 * @property {(square: string) => boolean} [tap] Whether it has dealt with a press by itself.
 * @property {() => void} [cancel] Any press calls it first.
 * @property {(shape: Shape) => unknown} [draw]
 */

/**
 * From the middle of one square to that of another, in units of a square.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} half Half the width of its shaft.
 */
export function arrow([x, y], [toX, toY], half) {
  const tip = Math.hypot(toX - x, toY - y);
  if (!tip) return svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 2 * half });
  const side = [
    [0.2, half],
    [tip - 0.38, half],
    [tip - 0.38, half + 0.15],
  ];
  const points = [...side, [tip, 0], ...side.reverse().map(([along, across]) => [along, -across])].join(" ");
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return svg("polygon", { points, transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${angle})` });
}

export class Board {
  #grid = el("div", { className: "squares", role: "group", ariaLabel: "Board" });
  #lines = svg("svg", { class: "ruling", "aria-hidden": "true" });
  #arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
  #chooser = el("div", { className: "chooser", role: "dialog", ariaLabel: "Choose a move", hidden: true });
  element = div("board", this.#lines, this.#grid, this.#arrows, this.#chooser);
  flipped = false;
  /** Whether any press draws, as the right button does. */
  isDrawing = false;
  /** @type {Shape[]} */
  #shapes = [];
  /** The one that is being drawn. @type {Shape | null} */
  #sketch = null;
  /** @type {Variant | null} */
  #variant = null;
  /** @type {Picture} */
  #picture = { pieces: [], walls: [], legal: [], last: null, check: null };
  /** In reading order. @type {HTMLButtonElement[]} */
  #cells = [];
  /** @type {string | null} */
  #selected = null;
  /** @type {{from: string, x: number, y: number, wasSelected: boolean, piece: HTMLElement | null} | null} */
  #drag = null;
  /** @type {{from: string, to: string}[]} */
  #pointed = [];
  /** @type {{squares: string[], done: (square: string | null) => unknown} | null} */
  #picking = null;

  /** @param {Hands} hands */
  constructor(hands) {
    this.hands = hands;
    this.#grid.onpointerdown = (event) => this.#grab(event);
    this.#grid.onpointermove = (event) => this.#carry(event);
    this.#grid.onpointerup = this.#grid.onpointercancel = (event) => this.#drop(event);
    this.#grid.oncontextmenu = (event) => event.preventDefault();
    this.#chooser.onpointerdown = () => (this.#chooser.hidden = true);
    this.#chooser.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === "Escape") this.#chooser.hidden = true;
    };
    // A pointer takes no focus, so that the arrow keys go on stepping through the game.
    this.#grid.onmousedown = (event) => event.preventDefault();
    this.#grid.onkeydown = (event) => this.#key(event);
    // A click without a pointer comes from the keyboard or a screen reader.
    this.#grid.onclick = (event) => {
      if (event.detail > 0 || !(event.target instanceof HTMLButtonElement)) return;
      if (event.target.name === this.#selected && !event.target.matches(".target")) this.#select(null);
      else this.#press(event.target.name);
    };
  }

  /**
   * @param {Variant} variant
   * @param {Picture} picture
   * @param {Delta} [delta] What to animate.
   */
  show(variant, picture, delta) {
    const [isNew, held] = [variant !== this.#variant, this.#pieceOn(this.#selected ?? "")];
    [this.#variant, this.#picture, this.#picking, this.#chooser.hidden] = [variant, picture, null, true];
    if (isNew) this.#lay(variant);
    this.#drawPieces(variant);
    // A piece that was picked up while the other side thought stays in the hand.
    const isKept =
      held && delta && this.#pieceOn(held.square)?.color === held.color && this.hands.canLift(held);
    if (!isKept) this.#drag = null;
    this.#select(isKept ? held.square : null);
    this.#shapes = [];
    this.point([]);
    if (delta) this.#slide(delta);
  }

  /**
   * Has the next press choose one of `squares`. Any other gives `done` null.
   * @param {string[]} squares
   * @param {(square: string | null) => unknown} done
   */
  pick(squares, done) {
    this.#select(null);
    this.#picking = { squares, done };
    for (const cell of this.#cells) cell.classList.toggle("target", squares.includes(cell.name));
  }

  /**
   * Ends a drag that began off the board, as a press where it ends would.
   * @param {PointerEvent} event
   */
  land(event) {
    const square = this.#squareUnder(event);
    if (square && this.#picking) this.#press(square);
  }

  /**
   * Has the user choose among the moves to a square. They stand in a column from there, in their order.
   * @param {string} square
   * @param {{piece: {color: Color, letter: string}, label: string, take: () => unknown}[]} options
   */
  choose(square, options) {
    const variant = this.#variant;
    if (!variant) return;
    const [[x, y], { files, ranks }] = [this.#place(square), variant];
    const [down, right] = [y < ranks / 2 ? 1 : -1, x < files / 2 ? 1 : -1];
    const room = down > 0 ? ranks - y : y + 1;
    const areAlike = new Set(options.map(({ piece }) => piece.letter)).size < options.length;
    const buttons = options.map(({ piece, label, take }, index) => {
      const option = button("", () => {}, { ariaLabel: label, title: nameOf(variant, piece) });
      option.append(figure(variant, piece), areAlike ? el("small", {}, label) : "");
      option.style.gridArea = `${y + 1 + down * (index % room)} / ${x + 1 + right * Math.floor(index / room)}`;
      // The press that opened it ends in a click, which must not choose.
      option.onpointerdown = take;
      option.onclick = ({ detail }) => detail === 0 && ((this.#chooser.hidden = true), take());
      return option;
    });
    fill(this.#chooser, buttons);
    this.#chooser.hidden = false;
    buttons[0].focus({ preventScroll: true });
  }

  /** @param {string[]} squares Those of a move that waits for its turn. */
  foresee(squares) {
    for (const cell of this.#cells) cell.classList.toggle("premove", squares.includes(cell.name));
  }

  /** @param {Shape[]} shapes */
  annotate(shapes) {
    this.#shapes = shapes;
    this.point(this.#pointed);
  }

  /** @param {boolean} flipped */
  flip(flipped) {
    [this.flipped, this.#chooser.hidden] = [flipped, true];
    if (!this.#variant) return;
    this.#lay(this.#variant);
    this.#drawPieces(this.#variant);
    this.#select(null);
    this.point(this.#pointed);
  }

  /**
   * Draws an arrow for each move, the first the boldest.
   * @param {{from: string, to: string}[]} moves
   */
  point(moves) {
    this.#pointed = moves;
    const pointed = moves.map((move, index) => ({ ...move, brush: index ? "other" : "best" }));
    const all = [...pointed, ...this.#shapes, ...(this.#sketch ? [this.#sketch] : [])];
    const arrows = all
      .filter(({ from, to }) => this.#cell(from) && this.#cell(to))
      .map(({ from, to, brush }) => {
        const [[x, y], half] = [this.#place(from), brush === "other" ? 0.05 : 0.085];
        const shape =
          from === to
            ? svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.46 })
            : arrow([x, y], this.#place(to), half);
        shape.classList.add(brush);
        return shape;
      });
    fill(this.#arrows, arrows);
  }

  /** @param {Variant} variant */
  #lay(variant) {
    const { files, ranks, squares, lines } = variant;
    this.#cells = squares.map((_, index) => {
      const [column, row] = [index % files, Math.floor(index / files)];
      const square =
        squares[this.flipped ? row * files + files - 1 - column : (ranks - 1 - row) * files + column];
      const kinds = [square.dark ? "dark" : "light", square.hole && "hole", square.goal && "goal"].filter(
        Boolean,
      );
      const cell = el("button", {
        type: "button",
        name: square.name,
        tabIndex: -1,
        className: kinds.join(" "),
      });
      if (row === ranks - 1) cell.dataset.file = square.name[0];
      if (column === 0) cell.dataset.rank = square.name.slice(1);
      return cell;
    });
    this.#cells[Math.max(0, ranks - 2) * files + Math.floor(files / 2)].tabIndex = 0;
    fill(this.#grid, this.#cells);
    this.element.style.setProperty("--files", String(files));
    this.element.style.setProperty("--ranks", String(ranks));
    for (const layer of [this.#lines, this.#arrows]) layer.setAttribute("viewBox", `0 0 ${files} ${ranks}`);
    fill(this.#lines, [linesOf(variant, this.flipped)]);
    this.element.classList.toggle("plain", lines.length > 0);
    // Lines that run through the squares, and not around them, begin half a square from the edge.
    this.element.classList.toggle("on-points", lines[0]?.[0][0] === 1);
  }

  /** @param {Variant} variant */
  #drawPieces(variant) {
    const { walls, last, check } = this.#picture;
    for (const cell of this.#cells) {
      const piece = walls.includes(cell.name) ? WALL : this.#pieceOn(cell.name);
      fill(cell, [piece && figure(variant, piece)]);
      cell.title = piece ? nameOf(variant, piece) : "";
      cell.ariaLabel = `${cell.name} ${cell.title}`.trim();
      cell.classList.toggle("last", cell.name === last?.from || cell.name === last?.to);
      cell.classList.toggle("check", cell.name === check);
    }
  }

  /**
   * Each added piece comes from where its like was removed, or else from where any of its side was.
   * @param {Delta} delta
   */
  #slide({ removed, added }) {
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    const [gone, come] = [new Set(removed), new Set(added)];
    for (const mayChange of [false, true]) {
      for (const piece of come) {
        const origin = [...gone].find(
          ({ color, letter }) => color === piece.color && (mayChange || letter === piece.letter),
        );
        if (!origin) continue;
        gone.delete(origin);
        come.delete(piece);
        const [[x, y], [toX, toY]] = [this.#place(origin.square), this.#place(piece.square)];
        const translate = [`${100 * (x - toX)}% ${100 * (y - toY)}%`, "0 0"];
        this.#cell(piece.square)?.firstElementChild?.animate(
          { translate },
          { duration: 160, easing: "ease-out" },
        );
      }
    }
  }

  /** @param {string} square */
  #pieceOn(square) {
    return this.#picture.pieces.find((piece) => piece.square === square);
  }

  /** @param {string} square */
  #cell(square) {
    return this.#cells.find((cell) => cell.name === square);
  }

  /** @param {string} square */
  #place(square) {
    const [index, files] = [this.#cells.findIndex((cell) => cell.name === square), this.#variant?.files ?? 1];
    return [index % files, Math.floor(index / files)];
  }

  /** @param {string | null} square */
  #select(square) {
    const picking = this.#picking;
    this.#picking = null;
    picking?.done(null);
    this.#selected = square;
    const moves = this.#picture.legal.filter((move) => move.from === square);
    for (const cell of this.#cells) {
      const move = moves.find(({ targets }) => targets.includes(cell.name));
      cell.ariaPressed = cell.name === square ? "true" : null;
      cell.classList.toggle("target", move !== undefined);
      cell.classList.toggle("special", move?.special ?? false);
    }
  }

  /**
   * Returns whether a piece is now held.
   * @param {string} square
   */
  #press(square) {
    this.hands.cancel?.();
    if (this.hands.tap?.(square)) return false;
    const picking = this.#picking;
    if (picking) {
      const isChosen = picking.squares.includes(square);
      if (isChosen) this.#picking = null;
      this.#select(null);
      if (isChosen) picking.done(square);
      return false;
    }
    const [from, piece] = [this.#selected, this.#pieceOn(square)];
    const lifts =
      piece !== undefined && this.hands.canLift(piece) && !this.#cell(square)?.classList.contains("target");
    this.#select(lifts ? square : null);
    if (from && !lifts) this.hands.move(from, square);
    else if (!piece && this.#picture.legal.some((move) => move.from === square))
      this.hands.move(square, square);
    return lifts;
  }

  /** @param {PointerEvent} event */
  #squareUnder({ clientX: x, clientY: y }) {
    const under = document.elementsFromPoint(x, y);
    return this.#cells.find((cell) => under.includes(cell))?.name;
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const from = this.#squareUnder(event);
    if (!from || !event.isPrimary) return;
    if (event.button === 2 || this.isDrawing) {
      const isBlue = event.altKey || event.metaKey;
      const brush = event.shiftKey || event.ctrlKey ? (isBlue ? "Y" : "R") : isBlue ? "B" : "G";
      this.#drag = null;
      this.#select(null);
      this.hands.cancel?.();
      if (this.hands.draw) this.#sketch = { from, to: from, brush };
      return this.#grid.setPointerCapture(event.pointerId);
    }
    if (event.button !== 0) return;
    const wasSelected = from === this.#selected;
    if (!this.#press(from)) return;
    this.#drag = { from, x: event.clientX, y: event.clientY, wasSelected, piece: null };
    this.#grid.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #carry(event) {
    const { clientX: x, clientY: y } = event;
    if (this.#sketch) {
      this.#sketch.to = this.#squareUnder(event) ?? this.#sketch.to;
      return this.point(this.#pointed);
    }
    const [drag, cell] = [this.#drag, this.#cell(this.#drag?.from ?? "")];
    if (!drag || !cell || (!drag.piece && Math.hypot(x - drag.x, y - drag.y) < SLACK)) return;
    const { left, top, width } = cell.getBoundingClientRect();
    drag.piece = cell.querySelector(".piece");
    drag.piece?.classList.add("held");
    drag.piece?.style.setProperty("translate", `${x - left - width / 2}px ${y - top - width / 2}px`);
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    const sketch = this.#sketch;
    this.#sketch = null;
    if (sketch && event.type === "pointerup") this.hands.draw?.(sketch);
    if (sketch) return this.point(this.#pointed);
    const [drag, to] = [this.#drag, event.type === "pointerup" ? this.#squareUnder(event) : undefined];
    this.#drag = null;
    if (!drag) return;
    drag.piece?.classList.remove("held");
    drag.piece?.style.removeProperty("translate");
    if (to !== drag.from || drag.wasSelected) this.#select(null);
    if (to && to !== drag.from && drag.piece) this.hands.move(drag.from, to);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key === "Escape") this.#select(null);
    const [cell, step, files] = [event.target, STEPS[event.key], this.#variant?.files ?? 1];
    if (!step || !(cell instanceof HTMLButtonElement)) return;
    event.preventDefault();
    event.stopPropagation();
    const [x, y] = this.#place(cell.name).map((at, axis) => at + step[axis]);
    const next = x >= 0 && x < files ? this.#cells[y * files + x] : undefined;
    if (!next) return;
    for (const other of this.#cells) other.tabIndex = other === next ? 0 : -1;
    next.focus();
  }
}
