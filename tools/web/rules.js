// A variant's rules, as a page to read or print.

import { ask } from "./api.js";
import { variantTitle } from "./catalogue.js";
import { button, capital, causeOf, div, download, el, fill } from "./dom.js";
import { figure, typeOf } from "./figures.js";
import { hasCharacters, looksButton } from "./looks.js";
import { picture } from "./picture.js";
import { VariantMenu, legend, reachOf, rulesAddress } from "./pieces.js";
import { SITE } from "./site.js";

/** @param {string[]} sentences */
function list(sentences) {
  return el("ul", {}, ...sentences.map((sentence) => el("li", {}, sentence)));
}

/**
 * @param {Changes} changes
 * @param {string} other What the earlier variant is called.
 */
export function changesOf({ added, dropped }, other) {
  return [
    added.length > 0 && list(added),
    dropped.length > 0 &&
      div("dropped", el("p", {}, `These rules of ${other} do not hold here:`), list(dropped)),
  ];
}

/**
 * @param {Variant} variant
 * @param {Scene} scene
 */
function sceneOf(variant, { san, from, to, before, after, walls, passed }) {
  const around = [
    from,
    to,
    ...(passed ? [passed] : []),
    ...walls,
    ...[...before, ...after].map(({ square }) => square),
  ];
  const victim = before.find(({ square }) => square !== from);
  const arrows = [{ from, to }, ...(passed && victim ? [{ from: passed, to: victim.square }] : [])];
  return el(
    "figure",
    { className: "scene" },
    div(
      "",
      picture(variant, { pieces: before, walls: [], arrows, around }, `Before ${san}`),
      picture(variant, { pieces: after, walls, around }, `After ${san}`),
    ),
    el("figcaption", {}, "Before and after ", el("b", {}, san)),
  );
}

/** @param {Sheet} sheet */
function chaptersOf({ variant, chapters, scenes, start }) {
  const about = (/** @type {Topic} */ topic) => chapters.filter((chapter) => chapter.topic === topic);
  const section = (/** @type {string} */ title, /** @type {import("./dom.js").Child[]} */ parts) =>
    parts.length > 0 && el("section", {}, el("h3", {}, title), ...parts);
  const sentences = (/** @type {Topic} */ topic) => about(topic).map((chapter) => list(chapter.sentences));
  const piece = (/** @type {Chapter} */ { title, letter, sentences }) =>
    div(
      "rule",
      div(
        "",
        el(
          "h4",
          {},
          el("span", { className: "emblem" }, figure(variant, { color: "white", letter: letter ?? "" })),
          title,
          el("small", {}, typeOf(variant, letter ?? "").label),
        ),
        ...sentences.map((sentence) => el("p", {}, sentence)),
      ),
      div(
        "reaches",
        ...variant.diagrams
          .filter((diagram) => diagram.letter === letter)
          .flatMap((diagram) => reachOf(variant, diagram)),
      ),
    );
  const special = (/** @type {Chapter} */ { title, sentences }) =>
    div(
      "rule",
      div("", el("h4", {}, title), ...sentences.map((sentence) => el("p", {}, sentence))),
      div(
        "scenes",
        ...scenes.filter(({ chapter }) => chapter === title).map((scene) => sceneOf(variant, scene)),
      ),
    );
  return {
    winning: section("How to win", sentences("winning")),
    setup: section("The start", sentences("setup")),
    rest: [
      section("The pieces", [legend(variant, start), div("pieces", ...about("piece").map(piece))]),
      section("Special rules", about("special").map(special)),
      section("Draws", sentences("draws")),
    ],
  };
}

/** @param {Variant} variant */
function filesOf({ name, toml }) {
  const files = SITE?.published?.sheet.variant.name === name ? SITE.published.files : [];
  const item = (/** @type {[string, string]} */ [file, what]) =>
    el("li", {}, el("a", { href: file, download: file }, file), `: ${what}`);
  return el(
    "section",
    { className: "screen" },
    el("h3", {}, "Files"),
    files.length
      ? el("ul", {}, ...files.map(item))
      : button("Download the variant file", () => download("variant.toml", toml)),
  );
}

export class Rules {
  #sheet = el("article", { className: "sheet card" });
  #asked = 0;

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    this.menu = new VariantMenu(app.start.variants, (choice) => (location.hash = rulesAddress(choice)));
    this.element = div(
      "reading",
      app.start.variants.length > 1 && div("card screen", this.menu.element),
      this.#sheet,
    );
  }

  /** @param {URLSearchParams} query */
  async enter(query) {
    const named = { variant: query.get("variant") ?? "", rules: query.get("rules") };
    const [choice, number] = [query.size ? named : this.app.lastChoice, ++this.#asked];
    const sheet = await ask("sheet", choice).catch(causeOf);
    if (number !== this.#asked) return;
    if (typeof sheet === "string")
      return fill(this.#sheet, [el("p", { className: "message", role: "alert" }, capital(sheet))]);
    this.#show(sheet, { ...choice, variant: sheet.variant.name });
  }

  leave() {
    this.#asked += 1;
  }

  /**
   * @param {Sheet} sheet
   * @param {Choice} choice
   */
  #show(sheet, choice) {
    const [{ variant, start, walls, fen, parent }, { winning, setup, rest }] = [sheet, chaptersOf(sheet)];
    const title = variantTitle(variant.name);
    this.menu.show(choice);
    document.title = `${title}: the rules`;
    const other = parent && variantTitle(parent[0]);
    fill(this.#sheet, [
      div(
        "opening",
        div(
          "",
          el("h2", {}, title),
          variant.description && el("p", { className: "lead" }, capital(variant.description)),
          div(
            "row screen",
            button("Play it", () => this.app.play(choice), { className: "primary" }),
            button("Print", () => print()),
            hasCharacters(variant) && looksButton(),
          ),
          winning,
          setup,
        ),
        el(
          "figure",
          { className: "start" },
          picture(variant, { pieces: start, walls }, fen),
          el(
            "figcaption",
            {},
            hasCharacters(variant) ? "The start position, with White below" : "The start position",
          ),
        ),
      ),
      other &&
        el(
          "section",
          { className: "changes" },
          el("h3", {}, `What differs from ${other}`),
          ...changesOf(parent[1], other),
        ),
      ...rest,
      filesOf(variant),
    ]);
  }
}
