// The board of a report. Text from users' files reaches the page only as textContent.

import { Board } from "./board.js";
import { div, fill } from "./dom.js";
import { MARKS } from "./figures.js";
import { handOf } from "./hand.js";
import { hasCharacters, looksButton } from "./looks.js";

/**
 * @typedef {Pick<View, "delta" | "walls" | "check"> & {text: string, score: number | null, hands?: string[]}} Step
 * @typedef {{title: string, key: string, variant: Variant, steps: Step[]}} Sample
 */

const PLOTTED_PAWNS = 5;

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Sample[]} */
const games = JSON.parse(element("games").textContent ?? "[]");
const chooser = /** @type {HTMLSelectElement} */ (element("game"));
const frame = element("board");
const board = new Board({ canLift: () => false, move: () => {} });
const [below, above, looks] = [div("strip"), div("strip"), looksButton()];
let ply = 0;

/** @param {Step[]} steps */
function drawScores(steps) {
  const across = 100 / Math.max(steps.length - 1, 1);
  const points = steps.flatMap(({ score }, index) =>
    score === null
      ? []
      : `${index * across} ${Math.max(-PLOTTED_PAWNS, Math.min(PLOTTED_PAWNS, -score / 100))}`,
  );
  element("scores").setAttribute("d", points.length > 0 ? `M${points.join("L")}` : "");
  element("now").setAttribute("d", `M${ply * across} -6V6`);
}

/** @param {number} wantedPly */
function show(wantedPly) {
  const [{ key, variant, steps }, before] = [games[chooser.selectedIndex], ply];
  ply = Math.max(0, Math.min(steps.length - 1, wantedPly));
  /** @type {Map<string, Piece>} */
  const pieces = new Map();
  for (const { delta } of steps.slice(0, ply + 1)) {
    for (const { square } of delta.removed) pieces.delete(square);
    for (const piece of delta.added) pieces.set(piece.square, piece);
  }
  const { text, delta, walls, check, hands } = steps[ply];
  below.hidden = above.hidden = !hands;
  fill(below, [hands && handOf(variant, "white", [...hands[0]])]);
  fill(above, [hands && handOf(variant, "black", [...hands[1]])]);
  looks.hidden = !hasCharacters(variant);
  // A piece that only loses its mark has not moved.
  const isNew = (/** @type {Piece} */ piece) =>
    !delta.removed.some(
      ({ square, color, letter }) =>
        square === piece.square && color === piece.color && letter === piece.letter,
    );
  const [arrived, left] = [
    delta.added.find(isNew),
    delta.removed.filter(({ square }) => !pieces.has(square)),
  ];
  const from = (left.find(({ color }) => color === arrived?.color) ?? left[0])?.square;
  const last = ply ? { from: from ?? "", to: arrived?.square ?? "" } : null;
  board.show(
    variant,
    { pieces: [...pieces.values()], walls, legal: [], last, check },
    ply === before + 1 ? delta : undefined,
  );
  const marks = new Set(steps.flatMap(({ delta }) => delta.added.flatMap(({ mark }) => mark ?? [])));
  element("move").textContent = text;
  element("key").textContent = [
    key,
    ...[...marks].map((mark) => `The mark ${MARKS[mark]} means "${mark}".`),
  ].join(" ");
  drawScores(steps);
}

/** @param {number} change */
function changeGame(change) {
  chooser.selectedIndex = (chooser.selectedIndex + change + games.length) % games.length;
  show(0);
}

document.addEventListener("keydown", (event) => {
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = { ArrowLeft: () => show(ply - 1), ArrowRight: () => show(ply + 1) };
  // Elsewhere these keys must still scroll the page.
  if (event.target === frame) {
    actions.Home = () => show(0);
    actions.End = () => show(Infinity);
    actions.ArrowUp = () => changeGame(-1);
    actions.ArrowDown = () => changeGame(1);
  }
  const action = actions[event.key];
  const scrollsTable = event.target instanceof Element && event.target.matches(".scroller");
  if (action && !scrollsTable && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    action();
  }
});
for (const button of element("viewer").querySelectorAll("button")) {
  button.addEventListener("click", () => show(ply + Number(button.dataset.step)));
}
// The board is only to look at, so its squares take no clicks or keys.
board.element.inert = true;
frame.append(above, board.element, below);
element("viewer").querySelector(".controls")?.append(looks);
chooser.append(...games.map((game) => new Option(game.title)));
chooser.addEventListener("change", () => show(0));
show(0);
