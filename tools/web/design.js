// A variant file beside its board, and a short test of its balance.

import { Task, ask } from "./api.js";
import { button, causeOf, div, download, el, fill, labelled } from "./dom.js";
import { reportFrame } from "./explore.js";
import { diagrams } from "./pieces.js";
import { Saved } from "./saved.js";
import { Table } from "./table.js";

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
  /** @type {Saved<string>} */
  #saved = new Saved("design");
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
  #stop = button("Stop", () => ask("stop"), { hidden: true });
  #progress = el("progress", { hidden: true, ariaLabel: "Games played" });
  #news = el("small", { role: "status" });
  #report = div("wide");

  /** @param {import("./app.js").App} app */
  constructor(app) {
    const { table } = this;
    this.#text.value = this.#saved.read() ?? EXAMPLE;
    this.#text.oninput = () => {
      this.#saved.write(this.#text.value);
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
    const panel = div("panel", file, div("card", order, this.#progress, this.#news), this.#diagrams, keys);
    this.element = div("design", div("desk", table.element, panel), this.#report);
  }

  async enter() {
    if (!this.table.variant) await this.#read();
  }

  /** A test goes on while the user plays. */
  leave() {}

  async #read() {
    const [{ table }, rules] = [this, this.#text.value];
    const problem = await table.load({ choice: { variant: "", rules }, fen: null }).then(() => "", causeOf);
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
    const hear = (/** @type {News["balance"]} */ news) => {
      if ("warning" in news) warnings.push(news.warning);
      else if ("total" in news) [this.#progress.max, this.#progress.value] = [news.total, news.done];
      else if ("step" in news)
        this.#news.textContent = `${++this.#progress.value} of ${this.#progress.max} games`;
      else {
        this.#news.textContent = [
          `${news.complete ? "Done" : "Stopped"} after ${news.games} games. The report is below.`,
          ...warnings,
        ].join("\n");
        fill(this.#report, [reportFrame(news.run)]);
        this.#report.scrollIntoView({ behavior: "smooth" });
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
    this.#news.textContent = `Playing it and ${this.table.variant?.parent ?? "chess"}…`;
    await this.#run.start("balance", order, hear).catch((error) => (this.#news.textContent = causeOf(error)));
    busy(false);
  }
}
