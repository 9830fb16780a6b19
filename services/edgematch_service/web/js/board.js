// Boards on the page: the frame that keeps a wide one readable, and one that is laid out of cards.

import { h, styled } from "./dom.js";
import { alongSide, drawHalf, drawRing, edgesFor, facing, sizesOf } from "./drawing.js";
import { forTab } from "./storage.js";
import { cellName, sideName } from "./words.js";

/** Pixels. It is about what a 3 × 3 board gets on a phone. */
const READABLE_CELL = 100;
const SLACK = 0.85;
/** In the units of an outline. */
const [CELL, FRAME_DEPTH, LETTER_DEPTH] = [200, 70, 36];
const scrolled = new Map();

/** A board that would be too small to read scrolls sideways, unless the user asks to see all of it. */
export function framed(puzzleId, { outline }, board) {
  const [rows, cols] = [outline.height / CELL, outline.width / CELL];
  // Each hint shows the board anew, and must not lose the place.
  const onscroll = () => scrolled.set(puzzleId, scroller.scrollLeft);
  const scroller = h("div.scroller", { onscroll }, board);
  const toggle = h("button.link", { id: "whole-board" });
  const advice = h("span");
  const bar = h("p.quiet", { hidden: true }, advice, toggle);
  const frame = styled(h("div.frame", {}, bar, scroller), { rows, cols, cell: `${READABLE_CELL}px` });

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

/** Puts an element for each cell in its place. `frame` has one for each side of the rim, if there is a frame. */
export function laidOut(outline, cells, frame = []) {
  const margin = frame.length ? FRAME_DEPTH : outline.cuts.length ? LETTER_DEPTH : 0;
  const [width, height] = [outline.width + 2 * margin, outline.height + 2 * margin];
  const place = (element, cell) => {
    const { x, y } = outline.cells[cell];
    const size = `${(200 * sizesOf(outline.sides).radius) / width}%`;
    return styled(element, {
      x: `${(100 * (x + margin)) / width}%`,
      y: `${(100 * (y + margin)) / height}%`,
      size,
    });
  };
  const outside = (element, [cell, side]) => {
    const depth = `${(50 * margin) / sizesOf(outline.sides).radius}%`;
    const beside = alongSide(h("span.outside", {}, element), outline.sides, side, outline.cells[cell].angle);
    return styled(place(beside, cell), { depth });
  };
  const letter = (at) => h("i", { "aria-hidden": "true" }, (at + 10).toString(36));
  const parts = [
    cells.map(place),
    frame.map((element, at) => outside(element, outline.rim[at])),
    outline.cuts.map((edges, at) => edges.map((edge) => outside(letter(at), edge))),
  ];
  return styled(h("div.cells", {}, parts), { shape: `${width} / ${height}` });
}

/** The cells of a stored puzzle's board in their places, within its frame. */
export function boardOfCells(problem, cells) {
  const drawings = edgesFor(problem);
  const frame = (problem.frame ?? []).map((label) =>
    h(
      "span.frame-side",
      { role: "img", "aria-label": `Frame: ${label}`, title: label },
      drawHalf(...drawings.get(label)),
    ),
  );
  return laidOut(problem.outline, cells, frame);
}

export const ringOf = ({ outline }, cell) => drawRing(outline.sides, outline.cells[cell].angle);

/** The cell that lies nearest to a direction from this one, in degrees, or null. */
export function towards({ outline }, cell, direction) {
  const { angle, across } = outline.cells[cell];
  const slant = (side) => Math.abs(((facing(outline.sides, side, angle) - direction + 540) % 360) - 180);
  const sides = [...across.keys()].filter((side) => across[side] && slant(side) < 90);
  return across[sides.sort((one, other) => slant(one) - slant(other))[0]]?.[0] ?? null;
}

/** Crosses for those of a board's misfits that belong to one cell. */
export function crosses({ outline }, misfits, cell) {
  const cross = ({ side }) => alongSide(h("span.cross"), outline.sides, side, outline.cells[cell].angle);
  return misfits.filter((each) => each.cell === cell).map(cross);
}

export function misfitList({ outline, frame }, board, misfits) {
  const name = (cell) => `${board[cell].piece} (${cellName(outline.cells[cell])})`;
  const onRim = (side) => {
    const edge = outline.sides === 4 ? `its ${sideName(4, side)} edge` : "an outer edge";
    return `${frame ? "fit the frame" : "show the border"} on ${edge}`;
  };
  const words = ({ cell, side, other }) =>
    `Card ${name(cell)} does not ${other === null ? onRim(side) : `fit card ${name(other)}`}.`;
  return h(
    "ul.misfits",
    {},
    misfits.map((each) => h("li", {}, words(each))),
  );
}
