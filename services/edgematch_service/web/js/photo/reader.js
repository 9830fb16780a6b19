// Having the server read a photograph, or the cards that were cut from one.

import { json, request } from "../api.js";
import { decoded, jpegOf, painted, pixelsOf } from "./canvas.js";
import { CARD_SIZE } from "./cuttings.js";
import { readingOf } from "./reading.js";

const LONGEST_KEPT = 2000;
const UNDECODABLE =
  "This browser cannot show that file as a picture, as happens with HEIC outside Safari. " +
  "Save it as a JPEG and choose that, or use “Take a photo” on the phone.";

// A sheet has the nine cut cards in three rows, upright and apart.
const GAP = 120;
const SHEET_SIZE = 3 * CARD_SIZE + 4 * GAP;
const SHEET_COLOURS = [
  [20, 20, 20],
  [245, 245, 245],
  [20, 60, 170],
  [170, 20, 110],
];
const PLACES = Array.from({ length: 9 }, (_, card) =>
  [card % 3, Math.floor(card / 3)].map((cell) => GAP + CARD_SIZE / 2 + cell * (CARD_SIZE + GAP)),
);

const post = async (body, signal) => json((await request("/photos", { method: "POST", body, signal })).body);

/** Resolves to a photograph that can be kept. Only the copy is sent: the file may say where it was taken. */
export async function readPhoto(file, signal) {
  const copy = await decoded(file, LONGEST_KEPT);
  if (!copy) throw new Error(UNDECODABLE);
  const blob = await jpegOf(copy);
  const [answer, jpeg] = await Promise.all([post(blob, signal), blob.arrayBuffer()]);
  signal.throwIfAborted();
  return { jpeg, reading: readingOf(answer) };
}

/** Resolves to new labels, pairs and doubts for the cards as they are cut now. */
export async function readAgain(cuttings, signal) {
  const answer = await post(await jpegOf(sheetOf(cuttings)), signal).catch((error) => {
    // The server's advice is about taking a photograph, which is not what the user just did.
    throw error.status === 422 ? notFoundAgain() : error;
  });
  const { corners, labels, pairs, doubtful } = readingOf(answer);
  // The server may number the sheet's cards in another order, and start each at any corner.
  const theirs = PLACES.flatMap(([x, y]) => {
    const card = corners.findIndex((points) => distance(middle(points), [x, y]) < CARD_SIZE / 4);
    if (card < 0) throw notFoundAgain();
    const gaps = corners[card].map((point) => distance(point, [x - CARD_SIZE / 2, y - CARD_SIZE / 2]));
    const first = gaps.indexOf(Math.min(...gaps));
    return [0, 1, 2, 3].map((side) => 4 * card + ((first + side) % 4));
  });
  return {
    labels: theirs.map((edge) => labels[edge]),
    pairs,
    doubtful: doubtful.map((edge) => theirs.indexOf(edge)),
  };
}

const notFoundAgain = () =>
  new Error("The cards could not be read as they are cut. Check their corners, or move the edges yourself.");
const distance = (one, other) => Math.hypot(...one.map((value, axis) => value - other[axis]));
const middle = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / 4);

function sheetOf(cuttings) {
  return painted(SHEET_SIZE, SHEET_SIZE, (context) => {
    context.fillStyle = `rgb(${contrasting(cuttings)})`;
    context.fillRect(0, 0, SHEET_SIZE, SHEET_SIZE);
    for (const [card, place] of PLACES.entries()) cuttings.drawCard(context, card, ...place);
  });
}

/** The colour that stands out best from the cards' rims. The root favours one that is close to none. */
function contrasting(cuttings) {
  const rim = Array.from({ length: 4 * PLACES.length }, (_, edge) => {
    const { data, width } = pixelsOf(cuttings.edge(edge, 1 / 24));
    return Array.from({ length: width }, (_, x) => data.subarray(4 * x, 4 * x + 3));
  }).flat();
  const contrasts = SHEET_COLOURS.map((colour) =>
    rim.reduce((sum, pixel) => sum + Math.sqrt(distance(colour, pixel)), 0),
  );
  return SHEET_COLOURS[contrasts.indexOf(Math.max(...contrasts))];
}
