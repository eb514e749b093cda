// A variant file beside its board, and a short test of its balance.

import { Task, ask } from "./api.js";
import { button, capital, causeOf, div, download, el, fill, labelled } from "./dom.js";
import { diagrams } from "./pieces.js";
import { reportOf } from "./report.js";
import { Shelf } from "./shelf.js";
import { Table } from "./table.js";
import { emptyRecord } from "./tree.js";

/** Milliseconds without a key after which the text is read. */
const PAUSE = 150;
const EXAMPLE = `name = "my-variant"
parent = "russian"

# Change a rule, and the board follows.
pawn.veteran_rank = 5

# pieces.M = { name = "minister", moves = "BN" }
# start = "rnbqkmbnr/ppppppppp/9/9/9/9/9/PPPPPPPPP/RNBMKQBNR"
`;

export class Design {
  table = new Table();
  /** @type {Shelf<string, null>} */
  #shelf = new Shelf({
    name: "design",
    noun: "file",
    title: (text) => text.trim().split("\n", 1)[0],
    isWork: (text) => text !== EXAMPLE && text.trim() !== "",
    open: (entry) => this.#shelf.mayReplace() && this.#open(entry).#read(),
  });
  /** The text that the verdict and the report are of. */
  #tested = "";
  #run = new Task();
  #pause = 0;
  #text = el("textarea", {
    rows: 14,
    className: "code",
    spellcheck: false,
    autocapitalize: "off",
    wrap: "off",
  });
  #problem = el("p", { className: "message", role: "alert" });
  #diagrams = div("card");
  #keys = el("pre", { className: "code" });
  #games = el("input", { type: "number", min: "1", max: "2000", value: "200" });
  #nodes = el("input", { type: "number", min: "1", max: "5000", value: "500" });
  #test = button("Test its balance", () => this.#balance());
  #stop = button(
    "Stop",
    () => ask("stop", {}).catch((error) => (this.#problem.textContent = causeOf(error))),
    { hidden: true },
  );
  #progress = el("progress", { hidden: true, ariaLabel: "Games played" });
  #news = el("small", { role: "status" });
  #verdict = el("div", { className: "verdict", role: "status" });
  #report = div("wide");

  /** @param {import("./app.js").App} app */
  constructor(app) {
    const { table } = this;
    this.#open(this.#shelf.current());
    this.#text.oninput = () => {
      this.#shelf.keep(this.#text.value, null);
      this.#hideStale();
      clearTimeout(this.#pause);
      this.#pause = setTimeout(() => this.#read(), PAUSE);
    };
    this.play = button("Play it", () => app.play(table.choice), { className: "primary" });
    const save = button("Download", () =>
      download(`${table.variant?.name ?? "variant"}.toml`, this.#text.value),
    );
    const file = div(
      "card",
      labelled("Variant file", this.#text),
      this.#problem,
      div("row", this.play, save),
      this.#shelf.element,
      table.controls,
    );
    const order = div(
      "row",
      labelled("Games of each", this.#games),
      labelled("Nodes a move", this.#nodes),
      this.#test,
      this.#stop,
    );
    const keys = el(
      "details",
      { className: "card" },
      el("summary", {}, "Every key, with its value now"),
      this.#keys,
    );
    const panel = div(
      "panel",
      file,
      div("card", order, this.#progress, this.#verdict, this.#news),
      this.#diagrams,
      keys,
    );
    this.element = div("design", div("desk", table.element, panel), this.#report);
  }

  async enter() {
    if (!this.table.variant) await this.#read();
  }

  /** A test goes on while the user plays. */
  leave() {}

  /** @param {import("./shelf.js").Entry<string, null> | null} entry */
  #open(entry) {
    this.#text.value = entry?.work ?? EXAMPLE;
    if (entry) this.#shelf.resume(entry);
    else this.#shelf.begin(EXAMPLE, null);
    this.#hideStale();
    return this;
  }

  /** What a test found is shown only beside the rules that it tested. */
  #hideStale() {
    const isStale = this.#text.value !== this.#tested;
    this.#verdict.hidden = this.#report.hidden = isStale;
    this.#news.hidden = isStale && !this.#run.isRunning;
  }

  async #read() {
    const [{ table }, rules] = [this, this.#text.value];
    const problem = await table.load(emptyRecord({ variant: "", rules })).then(() => "", causeOf);
    if (rules !== this.#text.value) return;
    this.#problem.textContent = problem || (table.variant?.warnings.join("\n") ?? "");
    this.#text.ariaInvalid = String(Boolean(problem));
    this.play.disabled = Boolean(problem);
    this.#test.disabled = Boolean(problem) || this.#run.isRunning;
    if (!table.variant) return;
    fill(this.#diagrams, diagrams(table.variant, table.root.view ?? undefined));
    this.#keys.textContent = table.variant.toml;
  }

  async #balance() {
    /** @type {string[]} */
    const warnings = [];
    let stage = "";
    const count = () =>
      (this.#news.textContent = `${capital(stage)}: ${this.#progress.value} of ${this.#progress.max} games`);
    const hear = (/** @type {BalanceNews} */ news) => {
      switch (news.kind) {
        case "warning":
          return warnings.push(news.text);
        case "verdict":
          return fill(
            this.#verdict,
            news.sentences.map((sentence) => el("p", {}, sentence)),
          );
        case "stage":
          [stage, this.#progress.max, this.#progress.value] = [news.label, news.total, news.done];
          return count();
        case "step":
          this.#progress.value += 1;
          return count();
        case "end":
          return this.#conclude(news, warnings);
      }
    };
    const busy = (/** @type {boolean} */ isBusy) => {
      this.#stop.hidden = this.#progress.hidden = !isBusy;
      this.#test.disabled = isBusy || this.play.disabled;
    };
    const whole = (/** @type {HTMLInputElement} */ { value }) =>
      Math.min(Math.max(0, Math.floor(Number(value))), 1e9);
    const order = { rules: this.#text.value, games: whole(this.#games), nodes: whole(this.#nodes) };
    busy(true);
    this.#tested = order.rules;
    for (const part of [this.#verdict, this.#report]) fill(part, []);
    this.#hideStale();
    this.#news.textContent = "Searching the start position…";
    await this.#run.start("balance", order, hear).catch((error) => (this.#news.textContent = causeOf(error)));
    busy(false);
    this.#hideStale();
  }

  /**
   * @param {Extract<BalanceNews, {kind: "end"}>} end
   * @param {string[]} warnings
   */
  async #conclude({ run, complete, games }, warnings) {
    const sentences = [
      `${complete ? "Done" : "Stopped"} after ${games} games.`,
      run !== null && "The report is below.",
      !complete && "Test it again to go on from there.",
    ];
    this.#news.textContent = [sentences.filter(Boolean).join(" "), ...warnings].join("\n");
    if (run !== null) fill(this.#report, [await reportOf(run)]);
  }
}
