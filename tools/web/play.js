// A game against the engine, or with both sides by hand.

import { Task, ask } from "./api.js";
import { variantTitle } from "./catalogue.js";
import { Clock, clockCommand } from "./clock.js";
import { button, capital, div, download, el, fill, labelled, offer } from "./dom.js";
import { NewGame, lastTerms } from "./newgame.js";
import { grid } from "./openings.js";
import { PieceGuide, rulesAddress } from "./pieces.js";
import { engineName, playerOf, players, today } from "./players.js";
import { Shelf } from "./shelf.js";
import { sound } from "./sound.js";
import { Table, movesNamed } from "./table.js";
import { emptyRecord, titleOf } from "./tree.js";

/**
 * @typedef {import("./tree.js").Ply} Ply
 * @typedef {import("./newgame.js").Terms} Terms
 * @typedef {{result: string, reason: string}} Ending
 * @typedef {object} Match
 * @property {GameRecord} record
 * @property {string} side
 * @property {string} level
 * @property {Color | null} resigned
 * @property {string[]} [movers] Who made each move. Without them, its tags say.
 * @property {string} [name] The user's.
 * @property {string} [date]
 * @property {import("./clock.js").Times | null} [times]
 * @property {Color | null} [flagged] The side whose time ran out.
 * @property {Ending | null} [ending] For the list of past games.
 * @typedef {import("./shelf.js").Entry<Match, boolean>} Entry Its view is whether the board is flipped.
 */

/** The menu of earlier games has the rest. */
const LISTED_GAMES = 50;

/** @param {Color} color */
function opposite(color) {
  return color === "white" ? "black" : "white";
}

/**
 * Whether the user has made a move in it.
 * @param {Match} match
 */
function isBegun({ record, side, movers }) {
  if (movers) return movers.some((name) => ["White", "Black"].includes(name));
  return record.line.moves.length > (side === "black" ? 1 : 0);
}

export class Play {
  table = new Table();
  /** @type {Shelf<Match, boolean>} */
  #shelf = new Shelf({
    name: "play",
    noun: "game",
    title: ({ record, resigned }) => titleOf(record) + (resigned ? `, ${capital(resigned)} resigned` : ""),
    isWork: isBegun,
    open: (entry) =>
      this.#shelf.mayReplace() &&
      (entry ? this.#resume(entry) : this.#begin(this.table.choice, this.#terms())).catch((error) =>
        this.table.say(error),
      ),
  });
  #engine = new Task();
  #isShown = false;
  #refreshes = 0;
  /** @type {Color | null} */
  #resigned = null;
  /** @type {Color | null} */
  #flagged = null;
  /** @type {Pick<Match, "name" | "date">} */
  #heading = {};
  #clock = new Clock((color) => {
    this.#flagged = color;
    this.#end();
  });
  /** A variant for which the dialog opens when the page is next shown. @type {Choice | null} */
  proposal = null;
  #title = el("a", { className: "title", title: "Read its rules" });
  #guide = new PieceGuide();
  #pastGames = div("listing");
  #past = el(
    "details",
    { className: "card", hidden: true },
    el("summary", {}, "Past games"),
    this.#pastGames,
  );
  /** Who made each move. Nobody makes a wait. @type {string[]} */
  #movers = [];
  /** The engine's latest move. @type {{from: Ply, uci: string, name: string} | null} */
  #reply = null;
  /** Where the latest "Take back" ended. @type {Ply | null} */
  #takenBackTo = null;
  #side = offer(el("select"), [
    ["white", "White"],
    ["black", "Black"],
    ["both", "Both sides"],
  ]);
  #level = el("select");
  #status = el("p", { className: "status", role: "status" });
  #retry = button("Try again", () => this.#refresh(), { hidden: true, className: "primary" });
  #hint = button("Hint", () => this.#showHint());
  #undo = button("Take back", () => this.#takeBack());
  #resign = button("Resign", () => this.#giveUp());
  #rematch = button("Rematch", () => this.#playAgain(), { className: "primary" });
  #new = button("New game", () => this.dialog.open(this.table.choice));

  /** @param {import("./app.js").App} app */
  constructor(app) {
    const { table } = this;
    offer(
      this.#level,
      Array.from({ length: app.start.levels }, (_, index) => [`${index + 1}`, `${index + 1}`]),
    ).value = "3";
    const last = this.#shelf.current();
    if (last) this.#setControls(last);
    this.dialog = new NewGame(app.start, (choice, terms) => this.#replace(choice, terms));
    table.clocks = this.#clock.faces;
    this.#clock.set(null);
    this.#past.ontoggle = () => this.#listPast();
    this.#side.onchange = () => {
      table.setPremove(null);
      table.flip(this.#side.value === "black");
      this.#refresh();
    };
    this.#level.onchange = table.onChange = () => this.#refresh();
    const isLive = () => !this.#isOver() && !table.ply.children.length;
    table.mayMove = () => isLive() && !this.#isEngines(table.ply.view?.turn);
    table.mayPremove = () => isLive() && this.#isEngines(table.ply.view?.turn);
    const analyse = button("Analyse", () =>
      app.analyse(this.#record(), undefined, table.board.flipped).catch((error) => table.say(error)),
    );
    const actions = div(
      "row actions",
      this.#retry,
      this.#rematch,
      this.#new,
      this.#undo,
      this.#hint,
      this.#resign,
      analyse,
    );
    const more = div(
      "card",
      div(
        "row",
        labelled("You play", this.#side),
        labelled("Level", this.#level),
        button("Save PGN", () => this.#save().catch((error) => table.say(error))),
      ),
      this.#shelf.element,
    );
    const game = div("card play", this.#title, this.#status, actions, table.controls, table.moves);
    this.element = div(
      "desk",
      table.element,
      div("panel", game, more, this.#past, this.#guide.element),
      this.dialog.element,
    );
  }

  async enter() {
    this.#isShown = true;
    const [last, proposal] = [this.#shelf.current(), this.proposal];
    // Nobody has asked for this game, so its clocks do not run.
    const begin = (isStandIn = false) =>
      this.#begin({ variant: "" }, { ...lastTerms(), side: "white", minutes: 0 }, isStandIn);
    this.proposal = null;
    if (proposal) this.dialog.open({ ...proposal });
    if (this.table.variant) return this.#refresh();
    if (!last) return begin();
    await this.#resume(last).catch(async (error) => {
      await begin(true);
      this.table.say(`The last game cannot be opened now, and is still kept: ${error.message}`);
    });
  }

  leave() {
    this.#isShown = false;
    this.#engine.stop();
    this.#clock.run(null);
    this.dialog.element.close();
    if (this.table.variant) this.#shelf.keep(this.#match(), this.table.board.flipped);
  }

  /**
   * Begins a new game, if the user will leave the one in progress.
   * @param {Choice} choice
   * @param {Terms} terms
   */
  async #replace(choice, terms) {
    const isAtStake = isBegun(this.#match()) && !this.#isOver();
    if (isAtStake && !confirm('Leave the game in progress? It stays under "Past games".')) return;
    if (this.#shelf.mayReplace()) await this.#begin(choice, terms).catch((error) => this.table.say(error));
  }

  /**
   * Those of the game on the board.
   * @returns {Terms}
   */
  #terms() {
    const { base = 0, increment = 0 } = this.#clock.times ?? {};
    const [side, level] = [this.#side.value, this.#level.value];
    return { side, level, name: this.#heading.name ?? "", minutes: base / 60_000, seconds: increment / 1000 };
  }

  #playAgain() {
    const { side, ...terms } = this.#terms();
    this.#replace(this.table.choice, {
      ...terms,
      side: side === "both" ? side : opposite(/** @type {Color} */ (side)),
    });
  }

  /**
   * @param {Choice} choice
   * @param {Terms} terms
   * @param {boolean} isStandIn Whether it only fills the board for a game that failed to open.
   */
  async #begin(choice, { side, level, name, minutes, seconds }, isStandIn = false) {
    const { shuffled } = await ask("variant", choice);
    await this.table.load(emptyRecord(choice, shuffled), undefined, () => {
      const base = Math.round(60_000 * minutes);
      [this.#resigned, this.#flagged, this.#movers] = [null, null, []];
      this.#heading = { name: name || "Anonymous", date: today() };
      this.#clock.set(base ? { base, increment: 1000 * seconds, white: base, black: base } : null);
      this.#side.value = side === "random" ? (Math.random() < 0.5 ? "white" : "black") : side;
      this.#level.value = level;
      this.table.flip(this.#side.value === "black");
      if (isStandIn) this.#shelf.release();
      else this.#shelf.begin(this.#match(), this.table.board.flipped);
    });
  }

  #listPast() {
    const entries = this.#shelf.entries().filter(({ work }) => isBegun(work));
    const row = (/** @type {Entry} */ entry) => {
      const { record, side, level, ending, resigned } = entry.work;
      const open = button(variantTitle(record.choice.variant), () => this.#shelf.kind.open(entry));
      const day = new Date(entry.time).toLocaleDateString(undefined, { day: "numeric", month: "short" });
      const outcome = ending?.reason ?? (resigned ? `${capital(resigned)} resigns` : "");
      const moves = String(Math.ceil(record.line.moves.length / 2));
      return [open, day, side === "both" ? "Both sides" : `${capital(side)}, level ${level}`, moves, outcome];
    };
    const rows = this.#past.open ? entries.slice(0, LISTED_GAMES).map(row) : [];
    this.#past.hidden = !entries.length;
    fill(this.#pastGames, [grid(["Variant", "Day", "You played", "Moves", "End"], rows)]);
  }

  /** @param {Entry} entry */
  async #resume(entry) {
    await this.table.load(entry.work.record, undefined, () => {
      this.#setControls(entry);
      const { resigned, flagged = null, name, date, times = null } = entry.work;
      [this.#resigned, this.#flagged, this.#heading] = [resigned, flagged, { name, date }];
      this.#clock.set(times);
      this.#movers = entry.work.movers ?? this.#plies().map(({ color }) => playerOf(this.table.tags, color));
      this.#shelf.resume({ ...entry, work: this.#match() });
    });
  }

  /** @param {Entry} entry */
  #setControls({ work, view }) {
    [this.#side.value, this.#level.value] = [work.side, work.level];
    this.table.flip(view);
  }

  #isOver() {
    return this.#ending() !== null;
  }

  /** @returns {Ending | null} */
  #ending() {
    const [{ view }, loser] = [this.table.root.tip(), this.#resigned ?? this.#flagged];
    if (!loser) return view?.outcome ? { result: view.result, reason: view.outcome } : null;
    const [winner, result] = /** @type {const} */ ([opposite(loser), loser === "white" ? "0-1" : "1-0"]);
    if (this.#resigned) return { result, reason: `${capital(loser)} resigns` };
    if (view?.[winner].canWin ?? true) return { result, reason: `${capital(winner)} wins on time` };
    const reason = `${capital(loser)} is out of time, but ${capital(winner)} has too little to win with`;
    return { result: this.table.variant?.drawn ?? "*", reason };
  }

  /** @param {Color} [color] */
  #isEngines(color) {
    return this.#side.value !== "both" && color !== this.#side.value;
  }

  /** @returns {Match} */
  #match() {
    const [side, level] = [this.#side.value, this.#level.value];
    const end = { resigned: this.#resigned, flagged: this.#flagged, ending: this.#ending() };
    return {
      record: this.table.record(),
      side,
      level,
      movers: [...this.#movers],
      ...this.#heading,
      times: this.#clock.times,
      ...end,
    };
  }

  /** The game's moves, each with its side. */
  #plies() {
    const { root } = this.table;
    const turns = /** @type {Color[]} */ (
      root.view?.turn === "black" ? ["black", "white"] : ["white", "black"]
    );
    return root
      .tip()
      .path()
      .map((ply, index) => ({ ply, color: turns[index % 2] }));
  }

  /** Names all who have moved or resigned for each side. The menus name only a side that has done neither. */
  #credit() {
    const [{ table }, plies, reply] = [this, this.#plies(), this.#reply];
    for (const { ply, color } of plies.slice(this.#movers.length)) {
      if (ply.isWait) continue;
      this.#clock.press(color);
      if (this.#clock.times) ply.comments = [clockCommand(this.#clock.times[color])];
    }
    this.#movers = plies.map(
      ({ ply, color }, index) =>
        this.#movers[index] ??
        (ply.isWait ? "" : reply?.from === ply.parent && reply.uci === ply.uci ? reply.name : capital(color)),
    );
    // Once a game is over, the menus are for the next one.
    const seated = this.#isOver() ? table.tags : players(this.#side.value, this.#level.value);
    table.tags = seated.map(([tag, value]) => {
      const names = new Set(
        this.#movers.filter((name, index) => name && capital(plies[index].color) === tag),
      );
      if (this.#resigned && capital(this.#resigned) === tag) names.add(tag);
      // A person's moves are listed under the side's name, which stays where one person has both sides.
      const isAgainstEngine =
        this.#side.value !== "both" || this.#movers.some((name) => !["White", "Black", ""].includes(name));
      const named = (/** @type {string} */ name) =>
        name === tag && isAgainstEngine ? (this.#heading.name ?? name) : name;
      return [tag, [...names].map(named).join(" and ") || named(value)];
    });
  }

  /** @returns {GameRecord} */
  #record() {
    const [record, ending, { date }, { times }] = [
      this.table.record(),
      this.#ending(),
      this.#heading,
      this.#clock,
    ];
    const tags = {
      Site: "symchess",
      Date: date,
      TimeControl: times && `${times.base / 1000}+${times.increment / 1000}`,
      Termination: ending?.reason,
    };
    for (const [tag, value] of Object.entries(tags)) if (value) record.tags.push([tag, value]);
    return { ...record, result: ending?.result ?? "*" };
  }

  async #save() {
    download("game.pgn", (await ask("write", this.#record())).text);
  }

  /** @param {View} view */
  #statusText(view) {
    if (this.table.ply.children.length) return "An earlier position. Go to the end to play on.";
    const ending = this.#ending();
    if (ending) return `${ending.reason}, ${ending.result.replaceAll("1/2", "½")}`;
    if (this.#isEngines(view.turn)) return "The engine is thinking…";
    return (
      (this.#side.value === "both" ? `${capital(view.turn)} to move` : "Your move") +
      (view.check ? ", in check" : "")
    );
  }

  #refresh() {
    const [{ table }, { view, children }] = [this, this.table.ply];
    this.#engine.stop();
    this.#refreshes += 1;
    this.#retry.hidden = true;
    if (!view) return;
    const isOver = this.#isOver();
    this.#credit();
    this.#runClock();
    table.draw();
    this.#guide.show(table);
    [this.#title.textContent, this.#title.href] = [
      variantTitle(table.choice.variant),
      rulesAddress(table.choice),
    ];
    this.#shelf.keep(this.#match(), table.board.flipped);
    this.#listPast();
    this.#status.textContent = this.#statusText(view);
    this.#status.classList.toggle("over", isOver && !children.length);
    this.#hint.disabled = !table.mayMove();
    [this.#hint.hidden, this.#resign.hidden, this.#rematch.hidden] = [isOver, isOver, !isOver];
    this.#new.className = isOver || isBegun(this.#match()) ? "" : "primary";
    this.#undo.disabled = Boolean(this.#flagged) || (!this.#resigned && !this.#lastOwnMove());
    if (this.#isShown && table.mayPremove()) this.#think();
    else table.playPremove();
  }

  /** The clocks start once both sides have moved. The engine's stands while an earlier position keeps it from thinking. */
  #runClock() {
    const plies = this.#plies();
    const turn = plies.length >= 2 ? opposite(plies[plies.length - 1].color) : null;
    const isWaiting = turn && this.#isEngines(turn) && this.table.ply.children.length > 0;
    this.#clock.run(this.#isShown && !this.#isOver() && !isWaiting ? turn : null);
  }

  /** Asks for the engine's move twice at most, and then leaves it to the user. */
  async #think() {
    const [{ table }, { ply }, refreshes] = [this, this.table, this.#refreshes];
    const isWanted = () => this.#isShown && refreshes === this.#refreshes && ply === table.ply;
    const { times } = this.#clock;
    /** @type {ReplyRequest} */
    const question = {
      ...table.played(),
      level: Number(this.#level.value),
      clock: times && [times[ply.view?.turn ?? "white"], times.increment],
    };
    for (let tries = 0; tries < 2 && isWanted(); tries++) {
      let move = "";
      await this.#engine
        .start("reply", question, ({ uci }) => (move = uci))
        .catch((error) => table.say(error));
      if (!move || !isWanted()) continue;
      this.#reply = { from: ply, uci: move, name: engineName(String(question.level)) };
      await table.play(move);
    }
    if (!isWanted()) return;
    this.#clock.run(null);
    this.#status.textContent = "The engine could not move.";
    this.#retry.hidden = false;
  }

  #showHint() {
    const { table } = this;
    const show = (/** @type {Reply} */ { uci }) => {
      const moves = movesNamed(table.ply.view, uci);
      table.board.point(moves);
      const wall = moves[0].wall ? uci.replace(/.*,[a-z]\d+/, ",") : "";
      this.#status.textContent = moves[0].targets.length ? `Try ${moves[0].san}${wall}` : "Try a pass";
    };
    this.#engine.start("reply", { ...table.played(), level: null }, show).catch((error) => table.say(error));
  }

  #lastOwnMove() {
    return this.#plies()
      .filter(({ ply, color }) => !ply.isWait && !this.#isEngines(color))
      .pop()?.ply;
  }

  #takeBack() {
    const { table } = this;
    // Of several steps back in a row, the first has kept all the moves.
    const isKept = !this.#isOver() && table.root.tip() === this.#takenBackTo;
    if (!isKept && !this.#shelf.setAside(this.#match(), table.board.flipped)) return;
    this.#engine.stop();
    table.setPremove(null);
    if (!this.#resigned) this.#lastOwnMove()?.remove();
    [this.#resigned, this.#reply, this.#takenBackTo] = [null, null, table.root.tip()];
    this.#movers = this.#movers.slice(0, this.#plies().length);
    table.go(table.root.tip());
  }

  #giveUp() {
    const { table } = this;
    const side = /** @type {Color | "both"} */ (this.#side.value);
    this.#resigned = side === "both" ? (table.root.tip().view?.turn ?? "white") : side;
    this.#end();
  }

  /** Shows an end that no move has brought. */
  #end() {
    sound("end");
    this.table.go(this.table.root.tip());
  }
}
