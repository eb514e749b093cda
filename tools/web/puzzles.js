// A published variant's puzzles, to solve on the board.

import { button, capital, div, el } from "./dom.js";
import { PREFIX, read, write } from "./saved.js";
import { sound } from "./sound.js";
import { Table, movesNamed } from "./table.js";
import { emptyRecord } from "./tree.js";

/** How long a move stays on the board before it is answered or taken back. */
const PAUSE_MS = 500;
const KEY = `${PREFIX}solved`;

export class Puzzles {
  table = new Table();
  #index = -1;
  #timer = 0;
  /** Whether the solution is being played out for the user. */
  #isGivenUp = false;
  #isWrong = false;
  #task = el("p");
  #status = el("p", { className: "status", role: "status" });
  #hint = button("Hint", () => this.#showHint());
  #solution = button("Show the solution", () => this.#giveUp());
  #next = button(
    "Next puzzle",
    () => (location.hash = `puzzles?puzzle=${((this.#index + 1) % this.puzzles.length) + 1}`),
  );

  /**
   * @param {import("./app.js").App} app
   * @param {GameRecord[]} puzzles
   */
  constructor(app, puzzles) {
    const { table } = this;
    this.puzzles = puzzles;
    this.links = puzzles.map((_, index) =>
      el("a", { href: `#puzzles?puzzle=${index + 1}`, ariaLabel: `Puzzle ${index + 1}` }, String(index + 1)),
    );
    this.analyse = button("Analyse", () => app.analyse(puzzles[this.#index], table.played().moves));
    table.onChange = () => this.#judge();
    table.mayMove = () => {
      const { plies, isRight, isDone } = this.#progress();
      return isRight && !isDone && plies % 2 === 0 && !table.ply.children.length && !this.#isGivenUp;
    };
    const actions = div("row", this.#hint, this.#solution, this.analyse, this.#next);
    const panel = div(
      "panel",
      div("card play", this.#status, this.#task, actions, table.controls, table.moves),
      div("card", div("numbers", ...this.links)),
    );
    this.element = div("desk puzzles", table.element, panel);
  }

  /** @param {URLSearchParams} query */
  async enter(query) {
    const [wanted, solved] = [Number(query.get("puzzle")) - 1, this.#solved()];
    const open = this.#index >= 0 ? this.#index : this.puzzles.findIndex(({ fen }) => !solved.includes(fen));
    [this.#index, this.#isGivenUp, this.#isWrong] = [
      this.puzzles[wanted] ? wanted : Math.max(0, open),
      false,
      false,
    ];
    const { choice, fen, tags } = this.puzzles[this.#index];
    this.#task.textContent = `${tags.find(([name]) => name === "Event")?.[1]}. Only one move does it.`;
    await this.table.load(emptyRecord(choice, fen));
    this.table.flip(this.table.root.view?.turn === "black");
  }

  leave() {
    clearTimeout(this.#timer);
  }

  /** @returns {(string | null)[]} */
  #solved() {
    return read("localStorage", KEY) ?? [];
  }

  #progress() {
    const { moves } = this.puzzles[this.#index].line;
    // A solution may end in the middle of a turn, before the wait that the board adds.
    const played = this.table.root
      .tip()
      .path()
      .filter(({ isWait }, index) => !isWait || index < moves.length);
    const isRight = played.every(({ uci }, index) => uci === moves[index]?.uci);
    return {
      plies: played.length,
      isRight,
      isDone: isRight && played.length === moves.length,
      next: moves[played.length],
    };
  }

  #judge() {
    const [{ table }, { plies, isRight, isDone, next }] = [this, this.#progress()];
    const [tip, { fen }] = [table.root.tip(), this.puzzles[this.#index]];
    const later = (/** @type {() => unknown} */ action) => (this.#timer = setTimeout(action, PAUSE_MS));
    clearTimeout(this.#timer);
    if (plies && table.ply === tip && (!isRight || plies % 2)) this.#isWrong = !isRight;
    if (!isRight) later(() => (tip.remove(), table.go(table.root.tip())));
    else if (!isDone && table.ply === tip && (plies % 2 || this.#isGivenUp))
      later(() => table.play(next.uci));
    if (isDone && !this.#isGivenUp && !this.#solved().includes(fen)) {
      write("localStorage", KEY, [...this.#solved(), fen]);
      sound("end");
    }
    const side = capital(table.root.view?.turn ?? "");
    const going = this.#isWrong
      ? "That is not the move. Try another."
      : plies
        ? "That is the move. Keep going."
        : `${side} to move`;
    this.#status.textContent = this.#isGivenUp ? "This is the solution." : isDone ? "Solved!" : going;
    this.#status.className = `status ${isDone ? "over" : this.#isWrong ? "blunder" : ""}`;
    this.#hint.hidden = this.#solution.hidden = isDone || this.#isGivenUp;
    [this.analyse.hidden, this.#next.className] = [!isDone, isDone ? "primary" : ""];
    const solved = this.#solved();
    this.links.forEach((link, index) => {
      link.ariaCurrent = index === this.#index ? "true" : null;
      link.classList.toggle("solved", solved.includes(this.puzzles[index].fen));
    });
  }

  #showHint() {
    if (!this.table.mayMove()) return;
    const moves = movesNamed(this.table.ply.view, this.#progress().next.uci);
    this.table.board.point(moves.map(({ from }) => ({ from, to: from })));
  }

  #giveUp() {
    this.#isGivenUp = true;
    this.table.go(this.table.root.tip());
  }
}
