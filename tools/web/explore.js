// The run folders: their opening trees, their games and their reports.

import { Task, ask } from "./api.js";
import { button, causeOf, div, el, fill, labelled, offer } from "./dom.js";
import { reportOf } from "./report.js";
import { Table } from "./table.js";
import { emptyRecord } from "./tree.js";

/**
 * @param {string[]} heads
 * @param {import("./dom.js").Child[][]} rows
 */
function grid(heads, rows) {
  const body = rows.map((cells) => el("tr", {}, ...cells.map((cell) => el("td", {}, cell))));
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, ...heads.map((head) => el("th", {}, head)))),
    el("tbody", {}, ...body),
  );
}

/** @param {[number, number, number]} results */
function resultBar(results) {
  const games = results[0] + results[1] + results[2];
  const parts = results.map((count) =>
    el("span", {}, count > games / 5 && `${Math.round((100 * count) / games)}%`),
  );
  parts.forEach((part, index) => (part.style.flexGrow = String(results[index])));
  return el(
    "div",
    {
      className: "results",
      title: `White wins ${results[0]}, draws ${results[1]}, Black wins ${results[2]}`,
    },
    ...parts,
  );
}

export class Explore {
  table = new Table();
  #scan = new Task();
  #fetch = new Task();
  /** @type {Arm[]} */
  #arms = [];
  #page = 0;
  #run = el("select", { onchange: () => this.#openRun() });
  #arm = el("select", { onchange: () => this.#openArm().catch((error) => this.table.say(error)) });
  #filters = {
    result: offer(el("select"), [
      ["", "Any"],
      ["1-0", "White wins"],
      ["1/2-1/2", "Draw"],
      ["0-1", "Black wins"],
      ["*", "Unfinished"],
    ]),
    termination: el("select"),
    player: el("input", { size: 8 }),
    least: el("input", { type: "number", min: "0" }),
    most: el("input", { type: "number", min: "0" }),
  };
  #tree = div("listing tree");
  #games = div("listing games");
  #pager = div("row");
  #report = div("wide");
  #toggle = button("Report", () => this.#showReport(Boolean(this.#report.hidden)));
  #problem = el("p", { className: "message", role: "alert" });

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    const { result, termination, player, least, most } = this.#filters;
    const filters = div(
      "row",
      labelled("Result", result),
      labelled("Ending", termination),
      labelled("Player", player),
      labelled("Plies from", least),
      labelled("Plies to", most),
    );
    filters.onchange = this.table.onChange = () => this.#list(0);
    const panel = div(
      "panel",
      div("card", this.table.moves, this.#tree, this.table.controls),
      div("card", filters, this.#games, this.#pager),
    );
    this.desk = div("desk", this.table.element, panel);
    this.chooser = div(
      "card row wide",
      labelled("Run", this.#run),
      labelled("Variant and budget", this.#arm),
      this.#toggle,
    );
    this.element = div("explore", this.chooser, this.#problem, this.desk, this.#report);
  }

  async enter() {
    const [runs, before] = [await ask("runs", {}), this.#run.length];
    offer(
      this.#run,
      runs.map((name, index) => [String(index), name]),
    );
    if (runs.length) return before ? this.#list(this.#page) : this.#openRun();
    this.chooser.hidden = this.desk.hidden = true;
    this.#problem.textContent = "There is no run to explore. Name run folders, as in: symchess serve runs";
  }

  leave() {
    this.#scan.stop();
    this.#fetch.stop();
  }

  /** @param {boolean} isShown */
  async #showReport(isShown) {
    [this.#report.hidden, this.desk.hidden, this.#toggle.textContent] = [
      !isShown,
      isShown,
      isShown ? "Games" : "Report",
    ];
    const run = this.#run.value;
    fill(this.#report, []);
    const report = isShown && (await reportOf(Number(run)));
    if (report && run === this.#run.value) fill(this.#report, [report]);
  }

  async #openRun() {
    this.chooser.hidden = false;
    this.#showReport(this.#toggle.textContent === "Games");
    try {
      this.#arms = (await ask("run", { run: Number(this.#run.value) })).arms;
      offer(
        this.#arm,
        this.#arms.map(({ choice, nodes }, index) => [
          String(index),
          choice.variant + (nodes ? `, ${nodes} nodes` : ""),
        ]),
      );
      this.#problem.textContent = "";
      await this.#openArm();
    } catch (error) {
      this.desk.hidden = true;
      this.#problem.textContent = causeOf(error);
    }
  }

  #openArm() {
    this.#filters.termination.value = "";
    return this.table.load(emptyRecord(this.#arms[Number(this.#arm.value)].choice));
  }

  #place() {
    return { run: Number(this.#run.value), arm: Number(this.#arm.value) };
  }

  /** @param {number} page */
  #list(page) {
    const { result, termination, player, least, most } = this.#filters;
    const plies = (/** @type {HTMLInputElement} */ { value }) =>
      value ? Math.max(0, Math.floor(Number(value))) : null;
    const filter = {
      result: result.value,
      termination: termination.value,
      player: player.value,
      minPlies: plies(least),
      maxPlies: plies(most),
    };
    const question = {
      ...this.#place(),
      ...filter,
      moves: this.table.played().moves,
      page: (this.#page = page),
    };
    this.#scan
      .start("games", question, (found) => this.#show(found))
      .catch((error) => {
        for (const part of [this.#tree, this.#games, this.#pager]) fill(part, []);
        this.table.say(error);
      });
  }

  /** @param {Found} found */
  #show({ count, pages, otherStarts, games, continuations, terminations }) {
    offer(this.#filters.termination, [
      ["", "Any"],
      ...terminations.map((name) => /** @type {[string, string]} */ ([name, name])),
    ]);
    const continuation = (/** @type {Continuation} */ { uci, san, games, results }) => {
      const [wins, draws, losses] = results;
      const score =
        wins + draws + losses ? `${((100 * (wins + draws / 2)) / (wins + draws + losses)).toFixed(1)}%` : "";
      return [button(san, () => this.table.play(uci)), String(games), score, resultBar(results)];
    };
    fill(this.#tree, [
      grid(["Move", "Games", "White's score", "Results"], continuations.map(continuation)),
      otherStarts > 0 &&
        el("small", {}, `${otherStarts} games begin from other positions, and are not in this tree.`),
    ]);
    const game = (/** @type {ListedGame} */ { number, players, result, termination, plies }) => [
      button(String(number), () => this.#openGame(number), { ariaLabel: `Open game ${number}` }),
      players.join(" – "),
      result,
      termination,
      String(plies),
    ];
    fill(this.#games, [grid(["Game", "Players", "Result", "Ending", "Plies"], games.map(game))]);
    fill(this.#pager, [
      button("Previous", () => this.#list(this.#page - 1), { disabled: this.#page === 0 }),
      button("Next", () => this.#list(this.#page + 1), { disabled: this.#page + 1 >= pages }),
      el(
        "small",
        { role: "status" },
        `${count} game${count === 1 ? "" : "s"}${pages > 1 ? `, page ${this.#page + 1} of ${pages}` : ""}`,
      ),
    ]);
  }

  /** @param {number} game */
  #openGame(game) {
    const open = (/** @type {Loaded} */ { record }) =>
      this.app.analyse(record, this.table.played().moves).catch((error) => this.table.say(error));
    this.#fetch.start("game", { ...this.#place(), game }, open).catch((error) => this.table.say(error));
  }
}
