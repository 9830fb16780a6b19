// A board made of the user's own cards, with a button on each seam.

import { h } from "../dom.js";
import { save } from "../widgets.js";
import { jpegOf, painted } from "./canvas.js";
import { CARD_SIZE } from "./cuttings.js";
import { keep } from "./kept.js";
import { cardAt, cardOf, edgeName, isDisputed, setDisputed } from "./reading.js";
import { disputeNotice, seamAddress } from "./seam.js";

const PITCH = CARD_SIZE + 4;
const BLANK_SIZE = CARD_SIZE - 12;
const COLOURS = { table: "#2b303c", empty: "#3b4252", lost: "#f6f3ec" };
const [TOP, RIGHT, BOTTOM, LEFT] = [0, 1, 2, 3];

/** The cards that are `lost` are blank, and their seams have no button. */
export function ownBoard(grid, description, { photo, lost, cuttings }) {
  const picture = drawn(grid, lost, cuttings);
  picture.removeAttribute("aria-hidden");
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", description);

  const seams = seamsOf(grid).filter(({ edges }) => !edges.some((edge) => lost.includes(cardOf(edge))));
  const marks = seams.map(({ edges, x, y, direction }) => {
    const mark = seamButton(photo, edges);
    mark.classList.add(direction);
    mark.style.left = `${(100 * x) / grid[0].length}%`;
    mark.style.top = `${(100 * y) / grid.length}%`;
    return mark;
  });
  const download = async () => save(await jpegOf(picture), "board.jpg");
  return h(
    "div.own-board.stack",
    {},
    disputesOn(grid, photo),
    h("div.laid", {}, picture, marks),
    seams.length > 0 && h("p.quiet", {}, "Two halves that do not match? Tap the seam between them."),
    h(
      "div.row",
      {},
      h("button.link", { onclick: download }, "Download this picture"),
      h("a", { href: "#/photo" }, "Check the reading"),
    ),
  );
}

function seamButton(photo, edges) {
  const dispute = async () => {
    setDisputed(photo.reading, edges, true);
    await keep(photo);
    location.hash = seamAddress(edges);
  };
  const disputed = isDisputed(photo.reading, edges);
  const attributes = {
    title: "These do not match",
    "aria-label": `These do not match: ${edges.map(edgeName).join(", and ")}`,
    onclick: dispute,
  };
  return h(disputed ? "button.seam.disputed" : "button.seam", attributes, h("b", {}, disputed && "✕"));
}

/** A warning for each seam of the grid of which the user has said that it does not match. */
export function disputesOn(grid, { reading }) {
  return seamsOf(grid)
    .filter(({ edges }) => isDisputed(reading, edges))
    .map(({ edges }) => disputeNotice(edges, "They meet on this board."));
}

/** Each seam between two cards that show, with its middle counted in cells. */
function seamsOf(grid) {
  const facing = ({ piece, turns }, side) => 4 * cardAt(piece) + ((side + 4 - turns) % 4);
  const seams = [];
  for (const [row, cells] of grid.entries()) {
    for (const [col, cell] of cells.entries()) {
      const [beside, below] = [cells[col + 1], grid[row + 1]?.[col]];
      if (cell && beside) {
        const edges = [facing(cell, RIGHT), facing(beside, LEFT)];
        seams.push({ edges, x: col + 1, y: row + 0.5, direction: "upright" });
      }
      if (cell && below) {
        const edges = [facing(cell, BOTTOM), facing(below, TOP)];
        seams.push({ edges, x: col + 0.5, y: row + 1, direction: "level" });
      }
    }
  }
  return seams;
}

function drawn(grid, lost, cuttings) {
  return painted(PITCH * grid[0].length, PITCH * grid.length, (context) => {
    context.fillStyle = COLOURS.table;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    for (const [row, cells] of grid.entries()) {
      for (const [col, cell] of cells.entries()) {
        const [x, y] = [PITCH * (col + 0.5), PITCH * (row + 0.5)];
        if (cell && !lost.includes(cardAt(cell.piece))) {
          cuttings.drawCard(context, cardAt(cell.piece), x, y, cell.turns);
        } else {
          context.fillStyle = cell ? COLOURS.lost : COLOURS.empty;
          context.fillRect(x - BLANK_SIZE / 2, y - BLANK_SIZE / 2, BLANK_SIZE, BLANK_SIZE);
        }
        if (cell) drawNumber(context, cell.piece, x, y);
      }
    }
  });
}

function drawNumber(context, text, x, y) {
  context.fillStyle = "#14171ed9";
  context.beginPath();
  context.arc(x, y, 44, 0, 2 * Math.PI);
  context.fill();
  context.fillStyle = "#fff";
  context.font = "bold 58px Inter, Arial, sans-serif";
  context.textAlign = "center";
  context.fillText(text, x, y + 21);
}
