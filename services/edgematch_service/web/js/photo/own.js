// The user's own cards, for the views that show a stored puzzle.

import { disputesOn, ownBoard } from "./board.js";
import { cuttingsOf } from "./cuttings.js";
import { keptPhoto } from "./kept.js";
import { cardAt, edgeAt, edgesOf } from "./reading.js";
import { solveChanged } from "./solve.js";

/** Null, unless this browser holds a photograph whose reading was submitted as that puzzle. */
export async function ownCards(puzzleId) {
  const photo = await keptPhoto();
  // The reading may have been corrected since, so labels are taken as this puzzle has them.
  const sent = photo?.reading.submitted[puzzleId];
  if (!sent) return null;
  const cuttings = await cuttingsOf(photo);
  return {
    card: (pieceId) => cuttings.card(cardAt(pieceId)),
    edge: (pieceId, side) => cuttings.edge(edgeAt(pieceId, side)),
    board: (grid, description) => ownBoard(grid, description, { photo, lost: sent.lost, cuttings }),
    disputes: (grid) => disputesOn(grid, photo),
    solveChanged: (problem, note, signal) => solveChanged(photo, sent, problem, { note, signal }),

    /** Null if no edge has the label. */
    half(label) {
      const edge = cuttings.typical(edgesOf(sent, label));
      return edge === null ? null : cuttings.edge(edge);
    },
  };
}
