// A board made of the user's own cards, with a button on each seam.

import { h, styled } from "../dom.js";
import { facing, sizesOf, upright } from "../drawing.js";
import { save } from "../widgets.js";
import { jpegOf, painted } from "./canvas.js";
import { CARD_SIZE, cornersOf } from "./cuttings.js";
import { edgeName, seamsOf } from "./edges.js";

const COLOURS = { table: "#2b303c", empty: "#3b4252", lost: "#f6f3ec" };
// It leaves a thin line between cards.
const SHRUNK = 0.99;

/**
 * `onSeam` gives the click handler for a seam's edges, and without it there are no buttons. The cards that are
 * `lost` are blank, and their seams have none.
 */
export function ownBoard(board, description, { outline, lost, cuttings, onSeam, advice }) {
  const picture = drawn(outline, board, lost, cuttings);
  picture.removeAttribute("aria-hidden");
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", description);

  const seen = board.map((laid) => (lost.includes(laid?.piece) ? null : laid));
  const marks = (onSeam ? seamsOf(outline, seen) : []).map(({ edges, turn, x, y }) => {
    const names = edges.map((edge) => edgeName(outline.sides, edge)).join(", and ");
    const attributes = { "aria-label": `These do not match: ${names}`, onclick: onSeam(edges) };
    return styled(h("button.seam", attributes, h("b")), {
      x: `${(100 * x) / outline.width}%`,
      y: `${(100 * y) / outline.height}%`,
      length: `${(100 * sizesOf(outline.sides).side) / outline.width}%`,
      turn: `${turn}deg`,
    });
  });
  const laid = styled(h("div.laid", {}, picture, marks), { shape: outline.width / outline.height });
  if (!advice) return h("div.own-board.stack", {}, laid);
  const download = async () => save(await jpegOf(picture), "board.jpg");
  return h(
    "div.own-board.stack",
    {},
    laid,
    marks.length > 0 && h("p.quiet", {}, advice),
    h(
      "div.row",
      {},
      h("button.link", { onclick: download }, "Download this picture"),
      h("a", { href: "#/photo?show=cards" }, "Check the cards"),
    ),
  );
}

function drawn({ sides, width, height, cells }, board, lost, cuttings) {
  const scale = CARD_SIZE / 2 / sizesOf(sides).radius;
  return painted(Math.round(scale * width), Math.round(scale * height), (context) => {
    context.fillStyle = COLOURS.table;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    for (const [cell, { x, y, angle }] of cells.entries()) {
      const laid = board[cell];
      context.setTransform(SHRUNK, 0, 0, SHRUNK, scale * x, scale * y);
      if (laid && !lost.includes(laid.piece)) {
        cuttings.drawCard(context, laid.piece, 0, 0, facing(sides, laid.turns, angle) - upright(sides));
      } else {
        context.fillStyle = laid ? COLOURS.lost : COLOURS.empty;
        context.beginPath();
        for (const corner of cornersOf(sides, angle)) context.lineTo(...corner);
        context.fill();
      }
      if (laid) drawNumber(context, laid.piece, (44 * 100) / sizesOf(sides).radius);
    }
  });
}

function drawNumber(context, text, radius) {
  context.fillStyle = "#14171ed9";
  context.beginPath();
  context.arc(0, 0, radius, 0, 2 * Math.PI);
  context.fill();
  context.fillStyle = "#fff";
  context.font = `bold ${1.3 * radius}px Inter, Arial, sans-serif`;
  context.textAlign = "center";
  context.fillText(text, 0, 0.48 * radius);
}
