// Making a piece by clicking the squares that it reaches.

import { ask } from "./api.js";
import { button, capital, causeOf, div, el, fill, labelled, offer } from "./dom.js";

/** The longest leap that Betza notation has a letter for. */
const RADIUS = 3;
/** O and X are easily read as castling and a capture, and P is the pawn. */
const LETTERS = [..."ABCDEFGHIJKLMNQRSTUVWYZ"];

/**
 * @param {string} text
 * @param {HTMLInputElement} box
 */
function ticked(text, box) {
  return el("label", { className: "tick" }, box, text);
}

export class Builder {
  /** By their steps. @type {Map<string, Way>} */
  #ways = new Map();
  /** @type {Variant | null} */
  #variant = null;
  #letter = el("select", { onchange: () => this.#take() });
  #name = el("input", { size: 12, maxLength: 40, autocapitalize: "off" });
  #mode = offer(el("select"), [
    ["both", "Moves and captures"],
    ["quiet", "Only moves"],
    ["takes", "Only captures"],
  ]);
  #repeats = el("input", { type: "checkbox" });
  #symmetry = offer(el("select"), [
    ["all", "In all directions"],
    ["sides", "Left and right alike"],
    ["none", "This square alone"],
  ]);
  #grid = el("div", { className: "reach builder", role: "group", ariaLabel: "The piece's moves" });
  #note = el("small", { role: "status" });
  /** In Betza notation. */
  #moves = "";

  /** @param {(letter: string, fields: {name: string, moves: string}) => void} add */
  constructor(add) {
    const put = () => {
      try {
        add(this.#letter.value, {
          name: this.#name.value.trim() || `piece ${this.#letter.value}`,
          moves: this.#moves,
        });
      } catch (error) {
        this.#note.textContent = causeOf(error);
      }
    };
    this.put = button("Put it in the file", put, { className: "primary" });
    this.#grid.style.setProperty("--side", String(2 * RADIUS + 1));
    const tools = div(
      "about",
      labelled("A click marks a square where it", this.#mode),
      labelled("Symmetry", this.#symmetry),
      ticked("It slides on along that line", this.#repeats),
    );
    this.element = el(
      "details",
      { className: "card" },
      el("summary", {}, "Build a piece"),
      div(
        "about",
        div("row", labelled("Letter", this.#letter), labelled("Piece's name", this.#name)),
        div("halves", this.#grid, tools),
        div("row", this.put, this.#note),
      ),
    );
  }

  /** @param {Variant} variant */
  follow(variant) {
    const isFirst = !this.#variant;
    this.#variant = variant;
    const nameOf = (/** @type {string} */ letter) =>
      variant.pieces.find((piece) => piece.letter === letter)?.name;
    offer(
      this.#letter,
      LETTERS.map((letter) => [letter, `${letter}: ${nameOf(letter) ?? "a new piece"}`]),
    );
    if (!isFirst) return;
    this.#letter.value = ["M", ...LETTERS].find((letter) => !nameOf(letter)) ?? "Q";
    this.#take();
  }

  /** Begins from the piece that has the chosen letter. */
  async #take() {
    const piece = this.#variant?.pieces.find(({ letter }) => letter === this.#letter.value);
    this.#ways = new Map(piece?.ways?.map((way) => [String(way.step), way]));
    this.#name.value = piece?.name ?? "";
    await this.#draw();
    if (piece && !piece.ways)
      this.#note.textContent =
        "Only the file can say the moves of this piece, such as a hop or a short range.";
  }

  /** @param {[number, number]} step */
  #click([x, y]) {
    const mode = this.#mode.value;
    const way = { moves: mode !== "takes", captures: mode !== "quiet", repeats: this.#repeats.checked };
    const known = this.#ways.get(String([x, y]));
    const isSame =
      known?.moves === way.moves && known.captures === way.captures && known.repeats === way.repeats;
    /** @type {[number, number][]} */
    const all = [
      [x, y],
      [-x, y],
      [x, -y],
      [-x, -y],
      [y, x],
      [-y, x],
      [y, -x],
      [-y, -x],
    ];
    for (const step of all.slice(0, { all: 8, sides: 2 }[this.#symmetry.value] ?? 1)) {
      if (isSame) this.#ways.delete(String(step));
      else this.#ways.set(String(step), { ...way, step });
    }
    this.#draw();
    this.#grid.querySelector(/** @type {"button"} */ (`[name="${[x, y]}"]`))?.focus();
  }

  async #draw() {
    const [ways, span] = [
      [...this.#ways.values()],
      Array.from({ length: 2 * RADIUS + 1 }, (_, at) => at - RADIUS),
    ];
    const cell = (/** @type {number} */ x, /** @type {number} */ y) => {
      if (!x && !y) return el("b", {}, this.#letter.value);
      const own = this.#ways.get(String([x, y]));
      const way =
        own ??
        ways.find(
          ({ step, repeats }) =>
            repeats && [2, 3].some((times) => times * step[0] === x && times * step[1] === y),
        );
      const look = !way ? "" : way.moves && way.captures ? "both" : way.moves ? "quiet" : "takes";
      const words = [
        y && `${Math.abs(y)} ${y > 0 ? "forward" : "back"}`,
        x && `${Math.abs(x)} ${x > 0 ? "right" : "left"}`,
      ];
      return button("", () => this.#click([x, y]), {
        className: `${look} ${way && !own ? "further" : ""}`,
        name: String([x, y]),
        ariaLabel: words.filter(Boolean).join(", "),
        ariaPressed: String(Boolean(own)),
      });
    };
    fill(
      this.#grid,
      span.flatMap((row) => span.map((x) => cell(x, -row))),
    );
    [this.put.disabled, this.#note.textContent] = [true, "Click the squares that it reaches. Up is forward."];
    if (!ways.length) return;
    try {
      this.#moves = await ask("betza", ways);
      [this.put.disabled, this.#note.textContent] = [false, `In Betza notation: ${this.#moves}`];
    } catch (error) {
      this.#note.textContent = capital(causeOf(error));
    }
  }
}
