// Setting up a position. It only writes a FEN, which the rules then judge.

import { button, capital, div, el, fill, labelled, offer } from "./dom.js";
import { WALL, figure, nameOf } from "./figures.js";

/** @typedef {Omit<Piece, "square">} Stamp */

/**
 * @param {Variant} variant
 * @param {Piece[]} pieces
 */
function placement({ files, ranks, squares }, pieces) {
  const sign = (/** @type {Variant["squares"][0]} */ { name, hole }) => {
    const piece = pieces.find(({ square }) => square === name);
    return hole ? "*" : piece ? (piece.color === "white" ? piece.token : piece.token.toLowerCase()) : " ";
  };
  const rows = Array.from({ length: ranks }, (_, rank) =>
    squares
      .slice(rank * files, (rank + 1) * files)
      .map(sign)
      .join(""),
  );
  return rows
    .reverse()
    .join("/")
    .replace(/ +/g, (gap) => String(gap.length));
}

export class Editor {
  /** @type {Piece[]} */
  #pieces = [];
  /** What a tap puts down. @type {Stamp | "move" | "erase"} */
  #tool = "move";
  /** The placements before each change, the latest last. @type {Piece[][]} */
  #history = [];
  #undo = button("Undo", () => this.#show(this.#history.pop() ?? this.#pieces));
  #palette = div("palette");
  #turn = offer(el("select"), [
    ["w", "White"],
    ["b", "Black"],
  ]);
  #rights = el("input", { size: 6, spellcheck: false, autocapitalize: "off" });
  #rightsLabel = labelled("Castling, as in a FEN", this.#rights);
  #held = el("input", { size: 10, spellcheck: false, autocapitalize: "off" });
  #heldLabel = labelled("In hand, as in a FEN", this.#held);

  /**
   * @param {import("./table.js").Table} table
   * @param {(fen: string | null) => unknown} finish Gets null if the user gives up.
   */
  constructor(table, finish) {
    this.table = table;
    addEventListener("beforeunload", (event) => this.#isAtStake() && event.preventDefault());
    const done = () => {
      if (!table.variant) return;
      const held = this.#heldLabel.hidden ? "" : `[${this.#held.value.replace(/[\s[\]]/g, "")}]`;
      const rights = this.#rights.value.trim() || "-";
      finish(`${placement(table.variant, this.#pieces)}${held} ${this.#turn.value} ${rights}`);
    };
    this.element = div(
      "card editor",
      this.#palette,
      div("row", labelled("To move", this.#turn), this.#rightsLabel, this.#heldLabel),
      div(
        "row",
        button("Done", done, { className: "primary" }),
        this.#undo,
        button("Clear", () => this.#change([])),
        button("Cancel", () => this.mayLeave() && finish(null)),
      ),
    );
  }

  #isAtStake() {
    return this.table.isLent && (this.#history.length > 0 || this.#held.value !== this.#held.defaultValue);
  }

  mayLeave() {
    return !this.#isAtStake() || confirm("Give up the position that you are setting up?");
  }

  open() {
    const [{ variant, board }, { view }] = [this.table, this.table.ply];
    if (!variant || !view) return;
    [, this.#turn.value, this.#rights.value] = view.fen.split(" ");
    this.#rightsLabel.hidden = !variant.castles;
    const held = view.fen.match(/\[(.*)\]/);
    this.#heldLabel.hidden = !held;
    this.#held.value = this.#held.defaultValue = held?.[1] ?? "";
    const without = (/** @type {string[]} */ ...squares) =>
      this.#pieces.filter(({ square }) => !squares.includes(square));
    board.isDrawing = false;
    board.hands = {
      canLift: () => true,
      move: (from, to) =>
        this.#change([
          ...without(from, to),
          ...this.#pieces.filter(({ square }) => square === from).map((piece) => ({ ...piece, square: to })),
        ]),
      tap: (square) => {
        if (this.#tool !== "move")
          this.#change([...without(square), ...(this.#tool === "erase" ? [] : [{ ...this.#tool, square }])]);
        return this.#tool !== "move";
      },
    };
    this.#history = [];
    this.#lay(variant);
    this.#show([...view.pieces, ...view.walls.map((square) => ({ ...WALL, square }))]);
  }

  /** @param {Piece[]} pieces */
  #change(pieces) {
    this.#history.push(this.#pieces);
    this.#show(pieces);
  }

  /** @param {Piece[]} pieces */
  #show(pieces) {
    [this.#pieces, this.#undo.disabled] = [pieces, !this.#history.length];
    if (this.table.variant)
      this.table.board.show(this.table.variant, { pieces, walls: [], legal: [], last: null, check: null });
  }

  /** @param {Variant} variant */
  #lay(variant) {
    /** @type {(color: Color) => Stamp[]} */
    const stamps = (color) =>
      variant.pieces.flatMap(({ letter, label, shifts }) => {
        const plain = { color, letter, token: label.startsWith("+") ? label : letter, mark: null };
        return shifts
          ? [
              { ...plain, mark: "can shift" },
              { ...plain, token: `${letter}~` },
            ]
          : [plain];
      });
    const tool = (/** @type {Stamp | "move" | "erase"} */ stamp) => {
      const element =
        typeof stamp === "string"
          ? el("button", {}, capital(stamp))
          : el("button", { title: nameOf(variant, stamp) }, figure(variant, stamp));
      element.onclick = () => {
        this.#tool = stamp;
        for (const other of this.#palette.querySelectorAll("button"))
          other.ariaPressed = String(other === element);
      };
      return element;
    };
    const hand = tool("move");
    fill(this.#palette, [
      div("", ...stamps("white").map(tool)),
      div("", ...stamps("black").map(tool)),
      div("", hand, tool("erase"), variant.wall && tool(WALL)),
    ]);
    hand.click();
  }
}
