// The parts of a photograph that the page shows: cards, their edges, and two edges joined.

import { facing, sizesOf, upright } from "../drawing.js";
import { sideNumber } from "../words.js";
import { decoded, painted, pixelsOf } from "./canvas.js";
import { cutOut } from "./perspective.js";

/** Pixels across the box that a card is drawn in. */
export const CARD_SIZE = 480;
const made = new WeakMap();

function inPixels(sides) {
  const { apothem, side, radius } = sizesOf(sides);
  return [apothem, side].map((length) => (CARD_SIZE * length) / (2 * radius));
}

/** Those of a card about the origin. */
export function cornersOf(sides, angle = upright(sides)) {
  const reach = inPixels(sides)[0] / Math.cos(Math.PI / sides);
  const towards = (radians) => [reach * Math.sin(radians), -reach * Math.cos(radians)];
  return Array.from({ length: sides }, (_, at) => towards((facing(sides, at - 0.5, angle) * Math.PI) / 180));
}

export async function cuttingsOf({ jpeg, cards }) {
  if (!made.has(jpeg)) made.set(jpeg, cutter(jpeg));
  const { whole, cut } = await made.get(jpeg);
  const sides = cards[0]?.corners.length ?? 4;
  const cutOf = (piece) => cut(cards.find((card) => card.piece === piece).corners);
  const [apothem, side] = inPixels(sides);
  // The part of a card that holds the half-picture of one edge.
  const [width, depth] = [Math.round(0.75 * side), Math.round(0.9 * apothem)];

  /** Draws a card about the point (x, y), turned clockwise by so many degrees. */
  function drawCard(context, piece, x, y, turn) {
    context.save();
    context.translate(x, y);
    context.rotate((turn * Math.PI) / 180);
    context.drawImage(cutOf(piece), -CARD_SIZE / 2, -CARD_SIZE / 2);
    context.restore();
  }

  const drawFacing = (context, edge, x, y, direction) =>
    drawCard(context, edge.piece, x, y, direction - facing(sides, sideNumber(edge)));

  /** An edge's half-picture, with the edge on top. */
  const edge = (which, scale = 1) =>
    painted(Math.round(width * scale), Math.round(depth * scale), (context) => {
      context.scale(scale, scale);
      drawFacing(context, which, width / 2, apothem, 0);
    });

  const joined = (left, right) =>
    painted(2 * depth, width, (context) => {
      drawFacing(context, left, depth - apothem, width / 2, 90);
      drawFacing(context, right, depth + apothem, width / 2, 270);
    });

  /** The edge that is most like the others, so that one in glare does not stand for its half. */
  function typical(edges) {
    const sketches = edges.map((each) => pixelsOf(edge(each, 1 / 24)).data);
    const gap = (one, other) => one.reduce((sum, value, at) => sum + Math.abs(value - other[at]), 0);
    const totals = sketches.map((one) => sketches.reduce((sum, other) => sum + gap(one, other), 0));
    return edges[totals.indexOf(Math.min(...totals))];
  }

  const copyOf = (canvas) => painted(CARD_SIZE, CARD_SIZE, (context) => context.drawImage(canvas, 0, 0));
  const [card, within] = [(piece) => copyOf(cutOf(piece)), (corners) => copyOf(cut(corners, false))];
  return { whole, drawCard, card, within, edge, joined, typical };
}

async function cutter(jpeg) {
  const whole = await decoded(new Blob([jpeg], { type: "image/jpeg" }));
  const [pixels, cuts] = [pixelsOf(whole), new Map()];

  /** The card that lies within these corners, upright. */
  function cut(corners, isKept = true) {
    if (cuts.has(String(corners))) return cuts.get(String(corners));
    const places = cornersOf(corners.length).map((point) => point.map((value) => value + CARD_SIZE / 2));
    const canvas = painted(CARD_SIZE, CARD_SIZE, (context) => {
      context.putImageData(cutOut(pixels, corners, places, CARD_SIZE), 0, 0);
      context.globalCompositeOperation = "destination-in";
      for (const place of places) context.lineTo(...place);
      context.fill();
    });
    if (isKept) cuts.set(String(corners), canvas);
    return canvas;
  }
  return { whole, cut };
}
