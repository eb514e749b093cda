// Analysis of a position or a game. The address holds the position.

import { ask } from "./api.js";
import { button, div, download, el, labelled, offer } from "./dom.js";
import { Editor } from "./editor.js";
import { EnginePanel } from "./engine.js";
import { Graph } from "./graph.js";
import { VariantMenu } from "./pieces.js";
import { Saved } from "./saved.js";
import { Table } from "./table.js";

/** @typedef {{record: GameRecord, address: string}} Study */

const KEPT_STUDIES = 10;

/** @param {string} address */
function movesOf(address) {
  return new URLSearchParams(address).get("moves")?.split(" ").filter(Boolean) ?? [];
}

export class Analyse {
  table = new Table();
  /** @type {Saved<Study>} */
  #saved = new Saved("analyse");
  /** What other games have replaced, the latest first. @type {Saved<Study[]>} */
  #earlier = new Saved("earlier");
  #shelf = el("select", {
    onchange: () => this.#try(() => this.#resume(this.#earlier.read()?.[Number(this.#shelf.value)])),
  });
  #shelfLabel = labelled("Earlier games", this.#shelf);
  /** @type {Pick<GameRecord, "tags" | "result">} */
  #heading = {};
  #isShown = false;
  #engine = new EnginePanel(this.table);
  #graph = new Graph(this.table, () => this.#keep());
  #editor = new Editor(this.table, (fen) => this.#try(() => this.#setUp(fen)));
  #fen = el("input", {
    className: "code",
    spellcheck: false,
    onchange: () => this.#try(() => this.open({ choice: this.table.choice, fen: this.#fen.value })),
  });
  #pasted = el("textarea", { rows: 2, className: "code", spellcheck: false });
  #index = el("input", { type: "number", min: "1", value: "1", onchange: () => this.#paste() });
  #indexLabel = labelled("Game", this.#index);
  #promote = button("Make main line", () => this.#change(() => this.table.ply.promote(), this.table.ply));
  #remove = button("Delete from here", () =>
    this.#change(() => this.table.ply.remove(), this.table.ply.parent),
  );

  /** @param {import("./app.js").App} app */
  constructor(app) {
    const { table } = this;
    this.menu = new VariantMenu(app.start.variants, (choice) =>
      this.#try(() => this.open({ choice, fen: null })),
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
        button("Set up", () => this.#edit()),
        ...saving,
      ),
      labelled("FEN", this.#fen),
      labelled("Paste a FEN or PGN", this.#pasted),
      div(
        "row",
        button("Load", () => this.#paste()),
        this.#indexLabel,
        this.#shelfLabel,
      ),
    );
    const game = div("card game", table.moves, table.controls, div("row", this.#promote, this.#remove));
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
    const studies = [this.#saved.read() ?? [], this.#earlier.read() ?? []].flat();
    const known = studies.find(({ address }) => !query.size || address === `${query}`);
    try {
      if (known) return await this.#resume(known);
      const [choice, fen] = [
        { variant: query.get("variant") ?? "", rules: query.get("rules") },
        query.get("fen"),
      ];
      await this.open(
        await ask("follow", { ...choice, fen, moves: movesOf(`${query}`) }).then((record) => ({
          ...record,
          choice,
        })),
      );
    } catch (error) {
      if (!this.table.variant) await this.open({ choice: { variant: "" }, fen: null });
      this.table.say(error);
    }
  }

  leave() {
    this.#isShown = false;
    this.#engine.stop();
    this.#graph.stop();
  }

  /**
   * @param {GameRecord} record
   * @param {string[]} [path]
   */
  async open(record, path) {
    this.#graph.stop();
    const replaced = this.#saved.read();
    await this.table.load(record, path);
    const { tags, result, warnings } = record;
    const named = (/** @type {string} */ side) =>
      tags?.find(([name, value]) => name === side && value !== "?")?.[1] ?? side;
    [this.#heading, this.table.names] = [
      { tags, result },
      { white: named("White"), black: named("Black") },
    ];
    this.table.draw();
    this.table.say(warnings?.join("; ") ?? "");
    this.#keep();
    this.#shelve([replaced ?? [], this.#earlier.read() ?? []].flat());
  }

  /** @param {Study} [study] */
  async #resume(study) {
    if (study) await this.open(study.record, movesOf(study.address));
  }

  /** @param {Study[]} studies */
  #shelve(studies) {
    const text = (/** @type {Study | null} */ study) => JSON.stringify(study?.record);
    const others = studies.filter(
      (study) => (study.record.line || study.record.fen) && text(study) !== text(this.#saved.read()),
    );
    const kept = others.slice(0, KEPT_STUDIES);
    this.#earlier.write(kept);
    const title = (/** @type {GameRecord} */ { choice, line }) =>
      `${choice.variant}: ${
        line?.moves
          .slice(0, 5)
          .map(({ san }) => san)
          .join(" ") ?? "a position"
      }`;
    offer(
      this.#shelf,
      kept.map(({ record }, index) => [String(index), title(record)]),
    ).selectedIndex = -1;
    this.#shelfLabel.hidden = !kept.length;
  }

  /** @param {string | null} fen */
  async #setUp(fen) {
    const { table } = this;
    if (!fen || table.ply.view?.fen.startsWith(`${fen} `)) return table.go(table.ply);
    // A right goes with the man that it needs.
    const [men, turn, rights] = fen.split(" ");
    const holds = (/** @type {string} */ right) =>
      ask("position", { ...table.choice, fen: `${men} ${turn} ${right}` }).then(
        () => right,
        () => "",
      );
    const kept = (await Promise.all([...rights].map(holds))).join("");
    await this.open({ choice: table.choice, fen: `${men} ${turn} ${kept || "-"}` });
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
    this.#saved.write({ record: { ...this.table.record(), ...this.#heading }, address: this.#address() });
  }

  #refresh() {
    const { table } = this;
    table.board.hands = table.hands;
    this.panel.classList.remove("editing");
    this.menu.show(table);
    this.#fen.value = table.ply.view?.fen ?? "";
    this.#remove.disabled = !table.ply.parent;
    this.#promote.disabled = table.root.onward().includes(table.ply);
    this.#graph.draw();
    this.#keep();
    if (!this.#isShown) return;
    history.replaceState(null, "", `#analyse?${this.#address()}`);
    this.#engine.think();
  }

  /**
   * @param {() => void} change
   * @param {import("./tree.js").Ply | null} next
   */
  #change(change, next) {
    this.#graph.stop();
    change();
    this.table.go(next ?? this.table.root);
  }

  #edit() {
    this.#engine.stop();
    this.panel.classList.add("editing");
    this.#editor.open();
  }

  #paste() {
    this.#try(async () => {
      const index = Math.max(0, Math.floor(Number(this.#index.value)) - 1);
      const record = await ask("read", { ...this.table.choice, text: this.#pasted.value, index });
      this.#index.max = String(record.games ?? 1);
      this.#indexLabel.hidden = (record.games ?? 1) < 2;
      await this.open(
        record.choice.variant === this.table.choice.variant
          ? { ...record, choice: this.table.choice }
          : record,
      );
      const place = this.#indexLabel.hidden
        ? []
        : [`This is game ${index + 1} of ${record.games}. "Game", beside "Load", chooses another.`];
      this.table.say([...place, ...(record.warnings ?? [])].join("\n"));
    });
  }

  async #savePgn() {
    const { choice, fen, line = {} } = this.table.record();
    download("analysis.pgn", (await ask("write", { ...choice, fen, line, ...this.#heading })).text);
  }
}
