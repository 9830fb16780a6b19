// Boards on the page: the frame that keeps a wide one readable, and one that is laid out of cards.

import { h } from "./dom.js";
import { forTab } from "./storage.js";
import { SIDES, cellName } from "./words.js";

/** Pixels. It is about what a 3 × 3 board gets on a phone. */
const READABLE_CELL = 100;
const SLACK = 0.85;
const scrolled = new Map();

/** A board that would be too small to read scrolls sideways, unless the user asks to see all of it. */
export function framed(puzzleId, { rows, cols }, board) {
  // Each hint shows the board anew, and must not lose the place.
  const onscroll = () => scrolled.set(puzzleId, scroller.scrollLeft);
  const scroller = h("div.scroller", { onscroll }, board);
  const toggle = h("button.link", { id: "whole-board" });
  const advice = h("span");
  const bar = h("p.quiet", { hidden: true }, advice, toggle);
  const frame = h("div.frame", {}, bar, scroller);
  for (const [name, value] of Object.entries({ rows, cols, cell: `${READABLE_CELL}px` })) {
    frame.style.setProperty(`--${name}`, value);
  }

  function arrange() {
    if (!frame.clientWidth) return;
    const isWide = SLACK * cols * READABLE_CELL > frame.clientWidth;
    const whole = Boolean(forTab.get("whole-board"));
    bar.hidden = !isWide;
    advice.textContent = whole ? "" : "Scroll sideways for the rest. ";
    toggle.textContent = whole ? "Enlarge the board" : "Fit the whole board";
    scroller.classList.toggle("enlarged", isWide && !whole);
    scroller.scrollLeft = scrolled.get(puzzleId) ?? 0;
  }
  toggle.onclick = () => {
    forTab.set("whole-board", !forTab.get("whole-board"));
    arrange();
  };
  // Arranging changes the frame's height, so the width is taken from an element that has none.
  const ruler = h("div");
  frame.append(ruler);
  new ResizeObserver(arrange).observe(ruler);
  return frame;
}

/** Crosses for those of a board's misfits that belong to one cell. */
export function crosses(misfits, cell) {
  return misfits.filter((each) => each.cell === cell).map(({ side }) => h(`span.cross.${SIDES[side]}`));
}

/** Warnings of the seams on a board of which the user has said that they do not match. */
export function disputes({ problem: { rows, cols }, own }, board) {
  return own?.disputes(Array.from({ length: rows }, (_, row) => board.slice(row * cols, (row + 1) * cols)));
}

export function misfitList({ cols }, board, misfits) {
  const name = (cell) => `${board[cell].piece} (${cellName(cell, cols)})`;
  const words = ({ cell, side, other }) =>
    other === null
      ? `Piece ${name(cell)} does not show the border on its ${SIDES[side]} edge.`
      : `Piece ${name(cell)} does not fit piece ${name(other)}.`;
  return h(
    "ul.misfits",
    {},
    misfits.map((each) => h("li", {}, words(each))),
  );
}
