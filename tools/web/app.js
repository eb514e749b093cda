// The four parts of the app, and the address that chooses between them.

import { Analyse } from "./analyse.js";
import { ask } from "./api.js";
import { Design } from "./design.js";
import { button, capital, causeOf, el, fill } from "./dom.js";
import { Explore } from "./explore.js";
import { migrate } from "./migrate.js";
import { Play } from "./play.js";
import { PREFIX, read, write } from "./saved.js";

/** @typedef {"play" | "analyse" | "explore" | "design"} Name */

export class App {
  #main = el("main");
  #nav = el("nav");
  /** @type {Name} */
  #shown = "play";

  /** @param {Start} start */
  constructor(start) {
    this.start = start;
    this.parts = {
      play: new Play(this),
      analyse: new Analyse(this),
      explore: new Explore(this),
      design: new Design(this),
    };
    fill(
      this.#nav,
      Object.keys(this.parts).map((name) => el("a", { href: `#${name}` }, capital(name))),
    );
    document.querySelector("header")?.append(this.#nav, themeButton());
    document.querySelector("main")?.replaceWith(this.#main);
    addEventListener("hashchange", () => this.route());
    addEventListener("pagehide", () => this.parts[this.#shown].leave());
    // The Back button brings the page back as it was left, with its engine stopped.
    addEventListener("pageshow", ({ persisted }) => persisted && this.route());
    addEventListener("keydown", (event) => {
      const isTyping =
        event.target instanceof Element && event.target.matches("input, textarea, select, dialog *");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      if (this.parts[this.#shown].table.key(event.key)) event.preventDefault();
    });
  }

  async route() {
    const [, name, query] = location.hash.match(/^#(\w+)\??(.*)/) ?? [];
    this.parts[this.#shown].leave();
    this.#shown = Object.hasOwn(this.parts, name) ? /** @type {Name} */ (name) : "play";
    const part = this.parts[this.#shown];
    for (const link of this.#nav.querySelectorAll("a"))
      link.ariaCurrent = link.hash === `#${this.#shown}` ? "page" : null;
    document.title = `${capital(this.#shown)} · symchess`;
    fill(this.#main, [part.element]);
    await part.enter(new URLSearchParams(query)).catch((error) => part.table.say(error));
  }

  /** @param {Choice} choice */
  async play(choice) {
    if (await this.parts.play.replace(choice)) location.hash = "play";
  }

  /**
   * Opens a copy of a game that another part keeps.
   * @param {GameRecord} record
   * @param {string[]} [path]
   */
  async analyse(record, path) {
    if (await this.parts.analyse.open(record, path, true)) location.hash = "analyse";
  }
}

function themeButton() {
  const [key, { style }] = [`${PREFIX}theme`, document.documentElement];
  style.colorScheme = read("localStorage", key) ?? "";
  const toggle = () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    write("localStorage", key, (style.colorScheme = isDark ? "light" : "dark"));
  };
  return button("◐", toggle, { ariaLabel: "Light or dark", title: "Light or dark" });
}

migrate();
ask("start", {}).then(
  (start) => new App(start).route(),
  (error) => document.querySelector("main")?.replaceChildren(causeOf(error)),
);
