// The parts of a photograph that the page shows: cards, their edges, and two edges joined.

import { decoded, painted, pixelsOf } from "./canvas.js";
import { cutSquare } from "./perspective.js";
import { cardOf } from "./reading.js";

export const CARD_SIZE = 480;
// The part of a card that holds the half-picture of its top edge.
const STRIP = { width: 360, depth: 216 };
const made = new WeakMap();

/** Resolves to the photograph's cuttings, which follow its reading's corners as they are moved. */
export function cuttingsOf(photo) {
  if (!made.has(photo)) made.set(photo, cuttings(photo));
  return made.get(photo);
}

async function cuttings({ jpeg, reading }) {
  const whole = await decoded(new Blob([jpeg], { type: "image/jpeg" }));
  const pixels = pixelsOf(whole);
  const cuts = [];

  function cut(card) {
    const corners = reading.corners[card];
    if (cuts[card]?.place !== String(corners)) {
      const draw = (context) => context.putImageData(cutSquare(pixels, corners, CARD_SIZE), 0, 0);
      cuts[card] = { place: String(corners), canvas: painted(CARD_SIZE, CARD_SIZE, draw), sketches: [] };
    }
    return cuts[card];
  }

  /** Draws a card about the point (x, y), after clockwise quarter turns. */
  function drawCard(context, card, x, y, turns = 0) {
    context.save();
    context.translate(x, y);
    context.rotate((turns * Math.PI) / 2);
    context.drawImage(cut(card).canvas, -CARD_SIZE / 2, -CARD_SIZE / 2);
    context.restore();
  }

  /** An edge's half-picture, with the edge on top. */
  function edge(at, scale = 1) {
    return painted(Math.round(STRIP.width * scale), Math.round(STRIP.depth * scale), (context) => {
      context.scale(scale, scale);
      drawCard(context, cardOf(at), STRIP.width / 2, CARD_SIZE / 2, -(at % 4));
    });
  }

  /** Two edges against each other, left and right. One that is null leaves its side blank. */
  function joined(left, right) {
    return painted(2 * STRIP.depth, STRIP.width, (context) => {
      const [x, y] = [STRIP.depth, STRIP.width / 2];
      if (left !== null) drawCard(context, cardOf(left), x - CARD_SIZE / 2, y, 1 - (left % 4));
      if (right !== null) drawCard(context, cardOf(right), x + CARD_SIZE / 2, y, 3 - (right % 4));
    });
  }

  const sketch = (at) => (cut(cardOf(at)).sketches[at % 4] ??= pixelsOf(edge(at, 1 / 24)).data);

  function difference(one, other) {
    const theirs = sketch(other);
    return sketch(one).reduce((sum, value, at) => sum + Math.abs(value - theirs[at]), 0);
  }

  /** The edge that is most like the others, so that a stray one does not stand for its half; or null. */
  function typical(edges) {
    const totals = edges.map((one) => edges.reduce((sum, other) => sum + difference(one, other), 0));
    return edges[totals.indexOf(Math.min(...totals))] ?? null;
  }

  const card = (at) => painted(CARD_SIZE, CARD_SIZE, (context) => context.drawImage(cut(at).canvas, 0, 0));
  return { whole, drawCard, card, edge, joined, typical };
}
