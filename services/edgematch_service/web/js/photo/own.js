// The user's own cards, for the views that show a stored puzzle.

import { h } from "../dom.js";
import { isLost } from "../rules.js";
import { submit } from "../submit.js";
import { action } from "../widgets.js";
import { ownBoard } from "./board.js";
import { cuttingsOf } from "./cuttings.js";
import { edgeOf } from "./edges.js";
import { keep, keptPhoto } from "./kept.js";
import { read, withAnswers } from "./reader.js";

/** Submits a problem that is made of the photograph's cards. `options` are those of `submit`. */
export function solveOwn(photo, problem, options) {
  const onJob = (job) => keep({ ...photo, submitted: [...photo.submitted, job.puzzle_id] });
  return submit(JSON.stringify({ ...problem, name: "My photo" }), { ...options, onJob });
}

export const isOwn = async (puzzleId) => Boolean((await keptPhoto())?.submitted.includes(puzzleId));

/** Null, unless this browser holds a photograph whose reading was submitted as that puzzle. */
export async function ownCards(puzzleId, problem, signal) {
  if (!(await isOwn(puzzleId))) return null;
  const photo = await keptPhoto();
  const cuttings = await cuttingsOf(photo);
  const { pieces, outline } = problem;

  function board(grid, description) {
    const outlet = h("div");
    const dispute = (edges) =>
      action(outlet, async () => {
        await keep(await read(withAnswers(photo, [], [edges]), signal));
        location.hash = "#/photo";
      });
    const lost = pieces.filter((piece) => isLost(problem, piece)).map(({ id }) => id);
    const advice = "Two edges that do not match? Tap the seam between them.";
    return [ownBoard(grid.flat(), description, { outline, lost, cuttings, onSeam: dispute, advice }), outlet];
  }

  /** Null if no edge has the label. */
  function half(label) {
    const showing = pieces.flatMap(({ id, edges }) =>
      edges.flatMap((each, side) =>
        each === label && label !== problem.wild ? edgeOf(outline.sides, id, side) : [],
      ),
    );
    return showing.length ? cuttings.edge(cuttings.typical(showing)) : null;
  }

  const solveChanged = (changed, note) => solveOwn(photo, changed, { note, signal });
  return { card: cuttings.card, edge: cuttings.edge, board, half, solveChanged };
}
