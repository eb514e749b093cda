// The pieces that a side has in hand.

import { SLACK } from "./board.js";
import { el } from "./dom.js";
import { figure, nameOf, typeOf } from "./figures.js";

/**
 * @typedef {object} Lifter What becomes of a piece that the user takes from the hand.
 * @property {(element: HTMLElement) => boolean} lift Whether it may be dropped now.
 * @property {(event: PointerEvent) => void} land
 */

/**
 * A piece is dragged to its square, or pressed before that square is.
 * @param {HTMLElement} element
 * @param {HTMLElement} piece
 * @param {Lifter} lifter
 */
function makeLiftable(element, piece, { lift, land }) {
  /** @type {PointerEvent | null} */
  let press = null;
  element.onclick = ({ detail }) => detail === 0 && lift(element);
  // As on the board, a pointer takes no focus.
  element.onmousedown = (event) => event.preventDefault();
  element.onpointerdown = (event) => {
    if (event.button !== 0 || !lift(element)) return;
    press = event;
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = ({ clientX: x, clientY: y }) => {
    if (!press || Math.hypot(x - press.clientX, y - press.clientY) < SLACK) return;
    const { left, top, width } = element.getBoundingClientRect();
    piece.classList.add("held");
    piece.style.translate = `${x - left - width / 2}px ${y - top - width / 2}px`;
  };
  element.onpointerup = element.onpointercancel = (event) => {
    piece.classList.remove("held");
    piece.style.translate = "";
    if (press && event.type === "pointerup") land(event);
    press = null;
  };
}

/**
 * One of each kind with its number, the strongest first.
 * @param {Variant} variant
 * @param {Color} color
 * @param {string[]} letters
 * @param {(letter: string) => Lifter | null} lifterOf
 */
export function handOf(variant, color, letters, lifterOf = () => null) {
  const held = (/** @type {string} */ letter) => {
    const [count, lifter] = [letters.filter((other) => other === letter).length, lifterOf(letter)];
    const title = nameOf(variant, { color, letter }) + (count > 1 ? ` ×${count}` : "");
    const element = lifter ? el("button", { type: "button", title }) : el("span", { role: "img", title });
    const piece = figure(variant, { color, letter });
    element.append(piece, count > 1 ? el("small", { ariaHidden: "true" }, String(count)) : "");
    if (lifter) makeLiftable(element, piece, lifter);
    return element;
  };
  const kinds = [...new Set(letters)].sort(
    (a, b) => typeOf(variant, b).strength - typeOf(variant, a).strength,
  );
  return el("span", { className: "hand" }, kinds.length > 0 && el("i", {}, "In hand"), ...kinds.map(held));
}
