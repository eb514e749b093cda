// Analysis of a position or a game. The address holds the position.

import { ask } from "./api.js";
import { button, div, download, el, labelled } from "./dom.js";
import { Editor } from "./editor.js";
import { EnginePanel } from "./engine.js";
import { Graph } from "./graph.js";
import { VariantMenu } from "./pieces.js";
import { Shelf } from "./shelf.js";
import { Table } from "./table.js";
import { Ply, emptyRecord, titleOf } from "./tree.js";

/** @typedef {import("./shelf.js").Entry<GameRecord, string[]>} Study Its view is the moves to its position. */

export class Analyse {
  table = new Table();
  /** @type {Shelf<GameRecord, string[]>} */
  #shelf = new Shelf({
    name: "analyse",
    noun: "game",
    title: titleOf,
    isWork: ({ fen, line }) => Boolean(fen || line.moves.length || line.comments.length),
    open: (study) =>
      this.#try(() => (study ? this.#resume(study) : this.open(emptyRecord(this.table.choice)))),
  });
  /** The study before each deletion or change of its main line. @type {{work: GameRecord, view: string[], after: string}[]} */
  #history = [];
  #isShown = false;
  #engine = new EnginePanel(this.table);
  #graph = new Graph(this.table, () => this.#keep());
  #editor = new Editor(this.table, (fen) => this.#try(() => this.#setUp(fen)));
  #fen = el("input", {
    className: "code",
    spellcheck: false,
    onchange: () => this.#try(() => this.open(emptyRecord(this.table.choice, this.#fen.value))),
  });
  #pasted = el("textarea", { rows: 2, className: "code", spellcheck: false });
  #index = el("input", { type: "number", min: "1", value: "1", onchange: () => this.#paste() });
  #indexLabel = labelled("Game", this.#index);
  #promote = button("Make main line", () => this.#change((ply) => ply.promote(), this.table.ply));
  #remove = button("Delete from here", () => this.#change((ply) => ply.remove(), this.table.ply.parent));
  #undo = button("Undo", () => this.#try(() => this.#revert()));

  /** @param {import("./app.js").App} app */
  constructor(app) {
    const { table } = this;
    this.menu = new VariantMenu(app.start.variants, (choice) =>
      this.#try(() => this.open(emptyRecord(choice))),
    );
    table.onChange = () => this.#refresh();
    table.frame.append(this.#engine.bar);
    this.#indexLabel.hidden = true;
    this.#pasted.oninput = () => (this.#index.value = "1");
    const saving = [
      button("Save PGN", () => this.#try(() => this.#savePgn())),
      button("Save SVG", () =>
        this.#try(async () => download("position.svg", (await ask("svg", table.played())).text)),
      ),
    ];
    const source = div(
      "card",
      div(
        "row",
        this.menu.menu,
        button("New", () => this.#try(() => this.open(emptyRecord(table.choice)))),
        button("Set up", () => this.#edit()),
        ...saving,
      ),
      labelled("FEN", this.#fen),
      labelled("Paste a FEN or PGN", this.#pasted),
      div(
        "row",
        button("Load", () => this.#paste()),
        this.#indexLabel,
      ),
      this.#shelf.element,
    );
    const game = div(
      "card game",
      table.moves,
      table.controls,
      div("row", this.#promote, this.#remove, this.#undo),
    );
    this.panel = div(
      "panel",
      this.#editor.element,
      this.#engine.element,
      game,
      this.#graph.element,
      source,
      this.menu.guide,
    );
    this.element = div("desk", table.element, this.panel);
  }

  /** @param {URLSearchParams} query */
  async enter(query) {
    this.#isShown = true;
    if (this.table.variant && (!query.size || `${query}` === this.#address()))
      return this.table.go(this.table.ply);
    try {
      const last = this.#shelf.current();
      if (query.size) await this.#follow(query, last);
      else await (last ? this.#resume(last) : this.open(emptyRecord({ variant: "" })));
    } catch (error) {
      if (!this.table.variant) {
        const { hash } = location;
        await this.#load(emptyRecord({ variant: "" }), [], () => this.#shelf.release());
        // A reload tries the same again.
        history.replaceState(null, "", hash);
      }
      this.table.say(error);
    }
  }

  /**
   * An address opens the study that has its position, and begins a new one only if none has.
   * @param {URLSearchParams} query
   * @param {Study | null} last
   */
  async #follow(query, last) {
    const [variant, rules, fen, moves] = ["variant", "rules", "fen", "moves"].map((name) => query.get(name));
    const played = { variant: variant ?? "", rules, fen, moves: moves?.split(" ").filter(Boolean) ?? [] };
    const record = await ask("follow", played);
    const [choice, view] = [
      { variant: record.choice.variant, rules },
      record.line.moves.map(({ uci }) => uci),
    ];
    const hasIt = (/** @type {Study} */ { work }) =>
      work.choice.variant === choice.variant &&
      (work.choice.rules ?? null) === rules &&
      [fen, record.fen].includes(work.fen) &&
      Ply.of(work.line).follow(view).path().length === view.length;
    const known = [last ?? [], this.#shelf.entries()].flat().find(hasIt);
    await (known ? this.#resume({ ...known, view }) : this.open({ ...record, choice }));
  }

  leave() {
    this.#isShown = false;
    this.#engine.stop();
    this.#graph.stop();
  }

  /**
   * Begins a study, and resolves to whether it has. The one before it stays under "Earlier games".
   * @param {GameRecord} record
   * @param {string[]} [path]
   * @param {boolean} isCopy Whether the game is also kept elsewhere.
   */
  async open(record, path, isCopy = false) {
    const { table } = this;
    const begin = () => this.#shelf.begin(table.record(), table.played().moves, isCopy);
    return this.#mayReplace() && this.#load(record, path, begin);
  }

  /** @param {Study} study */
  async #resume(study) {
    const resume = () => this.#shelf.resume({ ...study, work: this.table.record() });
    return this.#mayReplace() && this.#load(study.work, study.view, resume);
  }

  #mayReplace() {
    return this.#editor.mayLeave() && this.#shelf.mayReplace();
  }

  /**
   * @param {GameRecord} record
   * @param {string[] | undefined} path
   * @param {() => void} onTaken
   */
  #load(record, path, onTaken) {
    this.#graph.stop();
    return this.table.load(record, path, () => {
      [this.#history, this.table.isLent] = [[], false];
      onTaken();
    });
  }

  /** @param {string | null} fen */
  async #setUp(fen) {
    const { table } = this;
    if (!fen || table.ply.view?.fen.startsWith(`${fen} `)) {
      table.isLent = false;
      return table.go(table.ply);
    }
    // A right goes with the piece that it needs.
    const [pieces, turn, rights] = fen.split(" ");
    const holds = (/** @type {string} */ right) =>
      ask("position", { ...table.choice, fen: `${pieces} ${turn} ${right}`, moves: [] }).then(
        () => right,
        () => "",
      );
    const kept = (await Promise.all([...rights].map(holds))).join("");
    const checks = table.ply.view?.fen.match(/ \d+\+\d+/)?.[0] ?? "";
    const record = emptyRecord(table.choice, `${pieces} ${turn} ${kept || "-"}${checks}`);
    if (this.#shelf.mayReplace()) await this.#load(record, [], () => this.#shelf.begin(table.record(), []));
  }

  /** @param {() => Promise<unknown>} action */
  #try(action) {
    action().catch((error) => {
      this.table.say(error);
      this.table.message.scrollIntoView({ block: "nearest" });
    });
  }

  #address() {
    const { variant, rules, fen, moves } = this.table.played();
    const parts = Object.entries({ variant, fen, moves: moves.join(" "), rules });
    return `${new URLSearchParams(parts.flatMap(([name, value]) => (value ? [[name, value]] : [])))}`;
  }

  #keep() {
    this.#shelf.keep(this.table.record(), this.table.played().moves);
  }

  #refresh() {
    const { table } = this;
    table.board.hands = table.hands;
    this.panel.classList.remove("editing");
    this.menu.show(table);
    this.#fen.value = table.ply.view?.fen ?? "";
    this.#remove.disabled = !table.ply.parent;
    this.#undo.disabled = !this.#history.length;
    this.#promote.disabled = table.root.onward().includes(table.ply);
    this.#graph.draw();
    this.#keep();
    if (!this.#isShown) return;
    history.replaceState(null, "", `#analyse?${this.#address()}`);
    this.#engine.think();
  }

  /**
   * @param {(ply: Ply) => void} change
   * @param {Ply | null} next
   */
  #change(change, next) {
    const { table } = this;
    const [view, goal] = [table.played().moves, table.played(next ?? table.root).moves];
    this.#graph.stop();
    const work = table.record();
    if (!this.#shelf.setAside(work, view)) return;
    change(table.ply);
    table.root.settle();
    this.#history.push({ work, view, after: JSON.stringify(table.record()) });
    this.#keep();
    table.go(table.root.follow(goal));
  }

  /** The study as it is may have new moves, so it stays under "Earlier games" if it has. */
  async #revert() {
    const [{ table }, earlier] = [this, this.#history.at(-1)];
    if (!earlier) return;
    const isChanged = JSON.stringify(table.record()) !== earlier.after;
    this.#graph.stop();
    await table.load(earlier.work, earlier.view, () => {
      this.#history.pop();
      if (isChanged) this.#shelf.begin(table.record(), earlier.view);
      else this.#shelf.restore(table.record(), earlier.view);
    });
  }

  #edit() {
    this.#engine.stop();
    this.table.isLent = true;
    this.panel.classList.add("editing");
    this.#editor.open();
  }

  #paste() {
    this.#try(async () => {
      const index = Math.max(0, Math.floor(Number(this.#index.value)) - 1);
      const { record, warnings, games } = await ask("read", {
        ...this.table.choice,
        text: this.#pasted.value,
        index,
      });
      this.#index.max = String(games);
      this.#indexLabel.hidden = games < 2;
      const choice = record.choice.variant === this.table.choice.variant ? this.table.choice : record.choice;
      if (!(await this.open({ ...record, choice }))) return;
      const place = this.#indexLabel.hidden
        ? []
        : [`This is game ${index + 1} of ${games}. "Game", beside "Load", chooses another.`];
      this.table.say([...place, ...warnings].join("\n"));
    });
  }

  async #savePgn() {
    download("analysis.pgn", (await ask("write", this.table.record())).text);
  }
}
