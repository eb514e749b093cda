// A variant's menu, and how its pieces move.

import { grouped, variantTitle } from "./catalogue.js";
import { capital, div, el, fill, labelled } from "./dom.js";
import { MARKS, figure, typeOf } from "./figures.js";

/** @type {Record<string, [className: string, meaning: string]>} */
const SIGNS = {
  "*": ["both", "moves and captures"],
  o: ["quiet", "only moves"],
  x: ["takes", "only captures"],
  s: ["once", "shifts once"],
  1: ["first", "only as its first move"],
};

/**
 * A piece's grids, each with the condition that it holds under.
 * @param {Variant} variant
 * @param {Diagram} diagram
 */
export function reachOf(variant, { letter, grids, title }) {
  return grids.map(([condition, rows]) => {
    const signs = [...rows.join("")];
    const cells = signs.map((sign, index) =>
      2 * index + 1 === signs.length
        ? el(
            "span",
            {},
            figure(variant, { color: "white", letter, mark: title.startsWith("veteran") ? "veteran" : null }),
          )
        : el("span", { className: SIGNS[sign]?.[0] ?? "" }),
    );
    const grid = el(
      "div",
      { className: "reach", role: "img", ariaLabel: `The moves of the ${title}` },
      ...cells,
    );
    grid.style.setProperty("--side", String(rows.length));
    return div("", grid, condition && el("small", {}, capital(condition)));
  });
}

/**
 * What the signs in the grids mean, and the marks on the pieces.
 * @param {Variant} variant
 * @param {Piece[]} start
 */
export function legend(variant, start) {
  const used = variant.diagrams.flatMap(({ grids }) => grids.flatMap(([, rows]) => rows)).join("");
  const marks = new Set(start.flatMap(({ mark }) => mark ?? []));
  if (variant.diagrams.filter(({ letter }) => letter === "P").length > 1) marks.add("veteran");
  const signs = Object.entries(SIGNS).filter(([sign]) => used.includes(sign));
  return div(
    "key",
    ...signs.map(([, [className, meaning]]) => el("span", {}, el("span", { className }), meaning)),
    ...[...marks].map((mark) => el("span", {}, el("b", {}, MARKS[mark]), mark)),
    "A line that reaches the edge goes on.",
  );
}

/**
 * @param {Variant} variant
 * @param {Piece[]} start
 */
export function diagrams(variant, start = []) {
  const card = (/** @type {Diagram} */ diagram) =>
    el(
      "figure",
      {},
      ...reachOf(variant, diagram),
      el("figcaption", {}, el("b", {}, typeOf(variant, diagram.letter).label), ` ${diagram.title}`),
    );
  return [div("diagrams", ...variant.diagrams.map(card)), legend(variant, start)];
}

/** @param {Choice} choice */
export function rulesAddress({ variant, rules }) {
  return `#rules?${new URLSearchParams(rules ? { rules } : { variant })}`;
}

/** What there is to know of the variant on a board. */
export class PieceGuide {
  #about = div("about");
  #summary = el("summary");
  /** @type {Variant | null} */
  #shown = null;
  element = el("details", { className: "card" }, this.#summary, this.#about);

  /** @param {import("./table.js").Table} table */
  show({ variant, choice, root }) {
    if (!variant || variant === this.#shown) return;
    this.#shown = variant;
    this.#summary.textContent = `How the pieces move in ${variantTitle(variant.name)}`;
    fill(this.#about, [
      el(
        "p",
        {},
        variant.description && `${capital(variant.description)}. `,
        el("a", { href: rulesAddress(choice) }, "Read all the rules"),
      ),
      ...diagrams(variant, root.view?.pieces),
    ]);
  }
}

/** @param {string} text */
function plain(text) {
  return text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[^a-z0-9 ]/g, "");
}

/** The variants in their groups, with a box to search them. */
export class VariantMenu {
  #select = el("select");
  #search = el("input", { type: "search", placeholder: "Name or rule", autocapitalize: "off" });
  #description = el("small");
  /** It need not be a listed one. @type {Choice} */
  #shown = { variant: "" };

  /**
   * @param {Start["variants"]} variants
   * @param {(choice: Choice) => unknown} choose
   * @param {boolean} isList Whether it lies open, and a search moves its choice.
   */
  constructor(variants, choose, isList = false) {
    this.variants = new Map(variants);
    this.isList = isList;
    if (isList) this.#select.size = 9;
    const parts = [labelled("Find a variant", this.#search), labelled("Variant", this.#select)];
    this.element = isList
      ? div("variants about", ...parts, this.#description)
      : div("variants row", ...parts.reverse());
    this.#select.onchange = () => {
      this.#describe();
      choose(this.choice);
    };
    this.#search.oninput = () => this.#list();
    this.#search.onkeydown = ({ key }) => {
      const [first] = this.#found();
      if (key === "Enter" && first && !isList && this.#search.value.trim()) choose({ variant: first });
    };
  }

  /** @returns {Choice} */
  get choice() {
    return this.#select.value ? { variant: this.#select.value } : this.#shown;
  }

  /** @param {Choice} choice */
  show(choice) {
    [this.#shown, this.#search.value] = [choice, ""];
    this.element.hidden = this.variants.size < 2 && this.#isListed();
    this.#list();
  }

  #isListed() {
    return !this.#shown.rules && this.variants.has(this.#shown.variant);
  }

  /** Those with the words in their names come first. */
  #found() {
    const words = plain(this.#search.value).split(" ");
    const names = grouped([...this.variants.keys()]).flatMap(([group, names]) =>
      names.map((name) => ({ name, group })),
    );
    const has = (/** @type {string} */ text) => words.every((word) => plain(text).includes(word));
    const isExact = (/** @type {string} */ name) =>
      [name, variantTitle(name)].some((text) => plain(text) === words.join(" "));
    const found = [
      names.filter(({ name }) => isExact(name)),
      names.filter(({ name }) => has(`${name} ${variantTitle(name)}`)),
      names.filter(({ name, group }) =>
        has(`${name} ${variantTitle(name)} ${group} ${this.variants.get(name)}`),
      ),
    ];
    return [...new Set(found.flat().map(({ name }) => name))];
  }

  #list() {
    const [found, own, isSearch] = [this.#found(), this.#shown.variant, this.#search.value.trim() !== ""];
    const option = (/** @type {string} */ value) =>
      el("option", { value, title: this.variants.get(value) }, variantTitle(value));
    const isAmong = this.#isListed() && found.includes(own);
    const other = el("option", { value: "" }, variantTitle(own));
    fill(this.#select, [
      !isAmong && !(isSearch && this.isList) && other,
      ...grouped(found).map(([label, names]) => el("optgroup", { label }, ...names.map(option))),
    ]);
    this.#select.value = isSearch && this.isList ? (found[0] ?? "") : isAmong ? own : "";
    this.#describe();
    if (!found.length) this.#description.textContent = "No variant has those words.";
  }

  #describe() {
    this.#description.textContent = capital(this.variants.get(this.#select.value) ?? "");
  }
}
