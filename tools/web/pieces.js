// A variant's menu, and how its pieces move.

import { capital, div, el, fill, labelled, offer } from "./dom.js";
import { MARKS, figure } from "./figures.js";

/** @type {Record<string, [className: string, meaning: string]>} */
const SIGNS = {
  "*": ["both", "moves and captures"],
  o: ["quiet", "only moves"],
  x: ["takes", "only captures"],
  s: ["once", "shifts once"],
  1: ["first", "only as its first move"],
};

/**
 * @param {Variant} variant
 * @param {View} [start] Its pieces' marks are explained too.
 */
export function diagrams(variant, start) {
  const used = new Set();
  const grid = (/** @type {string} */ letter, /** @type {string[]} */ rows) => {
    const signs = [...rows.join("")];
    const cells = signs.map((sign, index) => {
      if (2 * index + 1 === signs.length) return el("span", {}, figure(variant, { color: "white", letter }));
      used.add(sign);
      return el("span", { className: SIGNS[sign]?.[0] ?? "" });
    });
    const element = div("reach", ...cells);
    element.style.setProperty("--side", String(rows.length));
    return element;
  };
  const cards = variant.diagrams.map(({ letter, title, grids }) =>
    el(
      "figure",
      {},
      ...grids.flatMap(([condition, rows]) => [condition && el("small", {}, condition), grid(letter, rows)]),
      el("figcaption", {}, el("b", {}, letter), ` ${title}`),
    ),
  );
  const marks = new Set(start?.pieces.flatMap(({ mark }) => mark ?? []));
  if (variant.diagrams.filter(({ letter }) => letter === "P").length > 1) marks.add("veteran");
  const key = [
    ...Object.entries(SIGNS).flatMap(([sign, [className, meaning]]) =>
      used.has(sign) ? [el("span", {}, el("span", { className }), meaning)] : [],
    ),
    ...[...marks].map((mark) => el("span", {}, el("b", {}, MARKS[mark]), mark)),
  ];
  return [div("diagrams", ...cards), div("key", ...key, "A line that reaches the edge goes on.")];
}

/** The choice of a variant, with what there is to know of it. */
export class VariantMenu {
  #select = el("select");
  #about = div("about");
  /** @type {Variant | null} */
  #shown = null;
  menu = labelled("Variant", this.#select);
  guide = el("details", { className: "card" }, el("summary", {}, "How the pieces move"), this.#about);

  /**
   * @param {string[]} names
   * @param {(choice: Choice) => unknown} choose
   */
  constructor(names, choose) {
    this.names = names;
    this.#select.onchange = () => choose({ variant: this.#select.value });
  }

  /** @param {import("./table.js").Table} table */
  show({ variant, choice, root }, again = false) {
    if (!variant || (variant === this.#shown && !again)) return;
    this.#shown = variant;
    const isListed = !choice.rules && this.names.includes(variant.name);
    offer(
      this.#select,
      this.names.map((name) => [name, name]),
    );
    if (isListed) this.#select.value = variant.name;
    else this.#select.prepend(el("option", { selected: true, disabled: true }, variant.name));
    fill(this.#about, [
      el("p", {}, capital(variant.description)),
      ...diagrams(variant, root.view ?? undefined),
    ]);
  }
}
