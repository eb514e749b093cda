// Setting up a position. It only writes a FEN, which the server then judges.

import { button, capital, div, el, fill, labelled, offer } from "./dom.js";
import { figure, nameOf } from "./figures.js";

/** @typedef {Omit<Man, "square">} Kind */

/**
 * @param {Variant} variant
 * @param {Man[]} men
 */
function placement({ files, ranks, squares }, men) {
  const sign = (/** @type {Variant["squares"][0]} */ { name, hole }) => {
    const man = men.find(({ square }) => square === name);
    return hole ? "*" : man ? (man.color === "white" ? man.token : man.token.toLowerCase()) : " ";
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
  /** @type {Man[]} */
  #men = [];
  /** What a tap puts down. @type {Kind | "move" | "erase"} */
  #tool = "move";
  #palette = div("palette");
  #turn = offer(el("select"), [
    ["w", "White"],
    ["b", "Black"],
  ]);
  #rights = el("input", { size: 6, spellcheck: false, autocapitalize: "off" });
  #rightsLabel = labelled("Castling, as in a FEN", this.#rights);

  /**
   * @param {import("./table.js").Table} table
   * @param {(fen: string | null) => unknown} finish Gets null if the user gives up.
   */
  constructor(table, finish) {
    this.table = table;
    const clear = () => {
      this.#rights.value = "-";
      this.#show([]);
    };
    const done = () =>
      table.variant &&
      finish(
        `${placement(table.variant, this.#men)} ${this.#turn.value} ${this.#rights.value.trim() || "-"}`,
      );
    this.element = div(
      "card editor",
      this.#palette,
      div("row", labelled("To move", this.#turn), this.#rightsLabel),
      div(
        "row",
        button("Done", done, { className: "primary" }),
        button("Clear", clear),
        button("Cancel", () => finish(null)),
      ),
    );
  }

  open() {
    const [{ variant, board }, { view }] = [this.table, this.table.ply];
    if (!variant || !view) return;
    [, this.#turn.value, this.#rights.value] = view.fen.split(" ");
    this.#rightsLabel.hidden = !variant.castles;
    const without = (/** @type {string[]} */ ...squares) =>
      this.#men.filter(({ square }) => !squares.includes(square));
    board.hands = {
      canLift: () => true,
      move: (from, to) =>
        this.#show([
          ...without(from, to),
          ...this.#men.filter(({ square }) => square === from).map((man) => ({ ...man, square: to })),
        ]),
      tap: (square) => {
        if (this.#tool !== "move")
          this.#show([...without(square), ...(this.#tool === "erase" ? [] : [{ ...this.#tool, square }])]);
        return this.#tool !== "move";
      },
    };
    this.#lay(variant);
    this.#show(view.men);
  }

  /** @param {Man[]} men */
  #show(men) {
    this.#men = men;
    if (this.table.variant)
      this.table.board.show(this.table.variant, { men, legal: [], last: null, check: null });
  }

  /** @param {Variant} variant */
  #lay(variant) {
    /** @type {(color: Color) => Kind[]} */
    const kinds = (color) =>
      variant.pieces.flatMap(({ letter, shifts }) => {
        const plain = { color, letter, token: letter, mark: null };
        return shifts
          ? [
              { ...plain, mark: "can shift" },
              { ...plain, token: `${letter}~` },
            ]
          : [plain];
      });
    const tool = (/** @type {Kind | "move" | "erase"} */ kind) => {
      const element =
        typeof kind === "string"
          ? el("button", {}, capital(kind))
          : el("button", { title: nameOf(variant, kind) }, figure(variant, kind));
      element.onclick = () => {
        this.#tool = kind;
        for (const other of this.#palette.querySelectorAll("button"))
          other.ariaPressed = String(other === element);
      };
      return element;
    };
    const hand = tool("move");
    fill(this.#palette, [
      div("", ...kinds("white").map(tool)),
      div("", ...kinds("black").map(tool)),
      div("", hand, tool("erase")),
    ]);
    hand.click();
  }
}
