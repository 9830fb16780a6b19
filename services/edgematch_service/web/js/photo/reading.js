// A reading: what the server saw in a photograph, with the user's corrections. It is plain data.
//
// An edge is a number, four to a card: 6 is the second card's bottom edge. A half is a label, such as "AL",
// and a picture is a pair of halves, such as ["AL", "AR"].
//
//   corners    for each card, four [x, y] in the kept copy of the photograph, clockwise from its top left
//   labels     the half that each edge shows
//   pairs      the pictures
//   doubtful   the edges that the user should look at
//   recut      the cards whose corners were moved after their edges were read
//   disputed   the seams, each two edges, of which the user said that they do not match
//   submitted  by the id of each stored puzzle: the labels and pairs that were sent, and the cards called lost

import { SIDES } from "../words.js";

export const cardOf = (edge) => edge >> 2;
export const cardAt = (pieceId) => Number(pieceId) - 1;
export const edgeAt = (pieceId, side) => 4 * cardAt(pieceId) + SIDES.indexOf(side);
export const edgeName = (edge) => `card ${cardOf(edge) + 1}, ${SIDES[edge % 4]} edge`;
export const pictureName = ([half]) => `Picture ${half.slice(0, -1)}`;

export function readingOf({ problem, cards, doubtful }) {
  return {
    corners: cards.map(({ corners }) => corners),
    labels: problem.pieces.flat(),
    pairs: problem.pairs,
    doubtful: doubtful.map(({ piece, side }) => edgeAt(piece, side)),
    recut: [],
    disputed: [],
    submitted: {},
  };
}

export function problemOf({ corners, labels, pairs }) {
  const pieces = corners.map((_, card) => labels.slice(4 * card, 4 * card + 4));
  return { name: "My photo", rows: 3, cols: 3, sides: "TRBL", pairs, pieces };
}

export const edgesOf = ({ labels }, half) => [...labels.keys()].filter((edge) => labels[edge] === half);
export const otherHalf = ({ pairs }, half) =>
  pairs.find((pair) => pair.includes(half)).find((one) => one !== half);
export const fits = (reading, [one, other]) =>
  otherHalf(reading, reading.labels[one]) === reading.labels[other];

/** The user has looked at the edge, so it is no longer in doubt, even if it stays in its half. */
export function moveEdge(reading, edge, half) {
  reading.labels[edge] = half;
  reading.doubtful = reading.doubtful.filter((other) => other !== edge);
  dropEmptyPictures(reading);
}

/** Returns the new picture's halves. */
export function addPicture(reading) {
  const used = reading.pairs.flat();
  for (let at = 0; ; at++) {
    const name = String.fromCharCode(65 + (at % 26)).repeat(1 + at / 26);
    const pair = [`${name}L`, `${name}R`];
    if (pair.some((half) => used.includes(half))) continue;
    reading.pairs.push(pair);
    return pair;
  }
}

/** The edges of `partner` change places with those that completed `half` until now. */
export function pairHalves(reading, half, partner) {
  const former = otherHalf(reading, half);
  const swapped = { [former]: partner, [partner]: former };
  reading.labels = reading.labels.map((label) => swapped[label] ?? label);
  dropEmptyPictures(reading);
}

export function dropEmptyPictures(reading) {
  reading.pairs = reading.pairs.filter((pair) => pair.some((half) => reading.labels.includes(half)));
}

const sameSeam = (one, other) => one.every((edge) => other.includes(edge));
export const isDisputed = ({ disputed }, seam) => disputed.some((other) => sameSeam(seam, other));

export function setDisputed(reading, seam, disputed) {
  reading.disputed = reading.disputed.filter((other) => !sameSeam(seam, other));
  if (disputed) reading.disputed.push(seam);
}
