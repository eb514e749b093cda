// The board of a report. Text from users' files reaches the page only as textContent.
"use strict";

/**
 * @typedef {{text: string, score: number | null, squares: [number, string][]}} Step
 * @typedef {{title: string, key: string, files: number, ranks: number, holes: number[], goals: number[],
 *   steps: Step[]}} Sample
 */

const PLOTTED_PAWNS = 5;

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Sample[]} */
const games = JSON.parse(element("games").textContent ?? "[]");
const chooser = /** @type {HTMLSelectElement} */ (element("game"));
const board = element("board");
let ply = 0;

/**
 * @param {number} file
 * @param {number} rank
 * @param {string} piece
 */
function drawSquare(file, rank, piece) {
  const [side, glyph, badge] = piece;
  const square = document.createElement("div");
  square.classList.toggle("dark", (file + rank) % 2 === 0);
  square.dataset.name = (rank === 0 ? String.fromCharCode(97 + file) : "") + (file === 0 ? rank + 1 : "");
  square.dataset.badge = badge ?? "";
  if (piece) {
    const figurine = square.appendChild(document.createElement("span"));
    const isLetter = /[A-Z]/.test(glyph);
    figurine.className = isLetter ? `${side} letter` : side;
    // The selector keeps the pawn from being drawn as an emoji.
    figurine.textContent = isLetter ? glyph : `${glyph}\ufe0e`;
  }
  return square;
}

/** @param {Step[]} steps */
function drawScores(steps) {
  const across = 100 / Math.max(steps.length - 1, 1);
  const points = steps.flatMap(({ score }, index) =>
    score === null ? [] : `${index * across} ${Math.max(-PLOTTED_PAWNS, Math.min(PLOTTED_PAWNS, -score / 100))}`,
  );
  element("scores").setAttribute("d", points.length > 0 ? `M${points.join("L")}` : "");
  element("now").setAttribute("d", `M${ply * across} -6V6`);
}

/** @param {number} wantedPly */
function show(wantedPly) {
  const { key, files, ranks, holes, goals, steps } = games[chooser.selectedIndex];
  ply = Math.max(0, Math.min(steps.length - 1, wantedPly));
  const pieces = new Map(steps.slice(0, ply + 1).flatMap((step) => step.squares));
  const { text, squares } = steps[ply];
  board.style.setProperty("--files", String(files));
  board.replaceChildren();
  for (let rank = ranks - 1; rank >= 0; rank--) {
    for (let file = 0; file < files; file++) {
      const index = rank * files + file;
      const square = board.appendChild(drawSquare(file, rank, pieces.get(index) ?? ""));
      square.classList.toggle("hole", holes.includes(index));
      square.classList.toggle("goal", goals.includes(index));
      square.classList.toggle("moved", ply > 0 && squares.some(([changed]) => changed === index));
    }
  }
  element("move").textContent = text;
  element("key").textContent = key;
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
  if (event.target === board) {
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
chooser.append(...games.map((game) => new Option(game.title)));
chooser.addEventListener("change", () => show(0));
show(0);
