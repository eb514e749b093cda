// A game against the engine, or with both sides by hand.

import { Task, ask } from "./api.js";
import { button, capital, div, download, el, labelled, offer } from "./dom.js";
import { VariantMenu } from "./pieces.js";
import { Saved } from "./saved.js";
import { Table } from "./table.js";

export class Play {
  table = new Table();
  /** @type {Saved<{record: GameRecord, side: string, level: string, resigned: Color | null, flipped: boolean}>} */
  #saved = new Saved("play");
  #engine = new Task();
  #isShown = false;
  /** @type {Color | null} */
  #resigned = null;
  #side = offer(el("select"), [
    ["white", "White"],
    ["black", "Black"],
    ["both", "Both sides"],
  ]);
  #level = el("select");
  #status = el("p", { className: "status", role: "status" });
  #hint = button("Hint", () => this.#showHint());
  #undo = button("Take back", () => this.#takeBack());
  #resign = button("Resign", () => this.#giveUp());

  /** @param {import("./app.js").App} app */
  constructor(app) {
    const { table } = this;
    offer(
      this.#level,
      Array.from({ length: app.start.levels }, (_, index) => [`${index + 1}`, `${index + 1}`]),
    ).value = "3";
    this.menu = new VariantMenu(app.start.variants, (choice) => this.replace(choice));
    this.#side.onchange = () => {
      table.flip(this.#side.value === "black");
      this.#refresh();
    };
    this.#level.onchange = table.onChange = () => this.#refresh();
    table.mayMove = () =>
      !this.#resigned && !table.ply.children.length && !this.#isEngines(table.ply.view?.turn);
    const more = [
      button("New game", () => this.begin(table.choice), { className: "primary" }),
      button("Analyse", () => app.analyse(this.#record())),
      button("Save PGN", () => this.#save().catch((error) => table.say(error))),
    ];
    const game = div(
      "card",
      this.#status,
      table.moves,
      table.controls,
      div("row", this.#undo, this.#hint, this.#resign),
    );
    const setup = div(
      "card",
      div("row", this.menu.menu, labelled("You play", this.#side), labelled("Level", this.#level)),
      div("row", ...more),
    );
    this.element = div("desk", table.element, div("panel", game, setup, this.menu.guide));
  }

  async enter() {
    this.#isShown = true;
    if (this.table.variant) return this.#refresh();
    const saved = this.#saved.read();
    if (!saved) return this.begin({ variant: "" });
    [this.#side.value, this.#level.value, this.#resigned] = [saved.side, saved.level, saved.resigned];
    this.table.flip(saved.flipped);
    await this.table.load(saved.record).catch(async (error) => {
      await this.begin({ variant: "" });
      this.table.say(`The last game cannot be continued: ${error.message}`);
    });
  }

  leave() {
    this.#isShown = false;
    this.#engine.stop();
    if (this.table.variant) this.#keep();
  }

  /**
   * Begins a game of another variant, if the user will give up the one in progress.
   * @param {Choice} choice
   */
  async replace(choice) {
    const { line } = (this.table.variant ? this.table.record() : this.#saved.read()?.record) ?? {};
    const isAtStake =
      (line?.moves.length ?? 0) > 1 && !this.#resigned && !this.table.root.tip().view?.outcome;
    const agrees = !isAtStake || confirm("Give up the game in progress?");
    if (agrees) await this.begin(choice);
    else this.menu.show(this.table, true);
    return agrees;
  }

  /** @param {Choice} choice */
  async begin(choice) {
    this.#engine.stop();
    try {
      const { shuffled } = await ask("variant", choice);
      this.#resigned = null;
      await this.table.load({ choice, fen: shuffled });
    } catch (error) {
      this.table.say(error);
    }
  }

  /** @param {Color} [color] */
  #isEngines(color) {
    return this.#side.value !== "both" && color !== this.#side.value;
  }

  #keep() {
    const [side, level, { flipped }] = [this.#side.value, this.#level.value, this.table.board];
    const game = { record: this.table.record(), resigned: this.#resigned };
    const [before, shared] = [this.#saved.read(), this.#saved.latest()].map((own) =>
      JSON.stringify({ record: own?.record, resigned: own?.resigned }),
    );
    this.#saved.write(
      { ...game, side, level, flipped },
      before === shared || before !== JSON.stringify(game),
    );
  }

  /** @returns {GameRecord} */
  #record() {
    const { white, black } = this.table.names;
    const result = this.#resigned ? { white: "0-1", black: "1-0" }[this.#resigned] : undefined;
    return {
      ...this.table.record(),
      result,
      tags: [
        ["Event", "Casual game"],
        ["White", white],
        ["Black", black],
      ],
    };
  }

  async #save() {
    const { choice, line = {}, ...rest } = this.#record();
    download("game.pgn", (await ask("write", { ...choice, line, ...rest })).text);
  }

  /** @param {View} view */
  #statusText(view) {
    if (this.table.ply.children.length) return "An earlier position. Go to the end to play on.";
    if (this.#resigned) return `${capital(this.#resigned)} resigns, ${this.#record().result}`;
    if (view.outcome) return `${view.outcome}, ${view.result}`;
    if (this.#isEngines(view.turn)) return "The engine is thinking…";
    return (
      (this.#side.value === "both" ? `${capital(view.turn)} to move` : "Your move") +
      (view.check ? ", in check" : "")
    );
  }

  #refresh() {
    const [{ table }, { view, children }] = [this, this.table.ply];
    this.#engine.stop();
    if (!view) return;
    for (const color of /** @type {Color[]} */ (["white", "black"])) {
      table.names[color] = this.#isEngines(color) ? `symchess level ${this.#level.value}` : capital(color);
    }
    table.draw();
    this.menu.show(table);
    this.#keep();
    const isOver = Boolean(this.#resigned || table.root.tip().view?.outcome);
    this.#status.textContent = this.#statusText(view);
    this.#status.classList.toggle("over", isOver && !children.length);
    this.#hint.disabled = isOver || !table.mayMove();
    this.#resign.disabled = isOver;
    this.#undo.disabled = !this.#resigned && !this.#lastOwnMove();
    if (this.#isShown && !isOver && !children.length && this.#isEngines(view.turn)) {
      const question = { ...table.played(), level: Number(this.#level.value) };
      this.#engine.start("reply", question, ({ uci }) => table.play(uci)).catch((error) => table.say(error));
    }
  }

  #showHint() {
    const { table } = this;
    const show = (/** @type {{uci: string}} */ { uci }) => {
      const moves = table.ply.view?.legal.filter((move) => move.uci === uci) ?? [];
      table.board.point(moves);
      this.#status.textContent = `Try ${moves[0].san}`;
    };
    this.#engine.start("reply", table.played(), show).catch((error) => table.say(error));
  }

  #lastOwnMove() {
    const { root } = this.table;
    const turns = /** @type {Color[]} */ (
      root.view?.turn === "black" ? ["black", "white"] : ["white", "black"]
    );
    return root
      .tip()
      .path()
      .filter((_, index) => !this.#isEngines(turns[index % 2]))
      .pop();
  }

  #takeBack() {
    this.#engine.stop();
    if (!this.#resigned) this.#lastOwnMove()?.remove();
    this.#resigned = null;
    this.table.go(this.table.root.tip());
  }

  #giveUp() {
    const { table } = this;
    const side = /** @type {Color | "both"} */ (this.#side.value);
    this.#resigned = side === "both" ? (table.root.tip().view?.turn ?? "white") : side;
    table.go(table.root.tip());
  }
}
