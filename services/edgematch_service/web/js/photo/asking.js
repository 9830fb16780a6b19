// A reading that is not sure: the user, who holds the cards, says which seams of the likeliest board fit.

import { h } from "../dom.js";
import { withOutline } from "../outline.js";
import { isLost } from "../rules.js";
import { forDevice } from "../storage.js";
import { hints, piecesShown, withShown } from "../views/hints.js";
import { action, badge } from "../widgets.js";
import { counted } from "../words.js";
import { ownBoard } from "./board.js";
import { hasSeam, isAmong, seamsOf } from "./edges.js";
import { withAnswers } from "./reader.js";

/** `readAgain` and `change` take the photograph with more answers. The second keeps its reading. */
export async function askingPanel(photo, cuttings, { readAgain, change, params, signal }) {
  const { reading, told } = photo;
  const problem = await withOutline(reading.problem, signal);
  const { outline } = problem;
  const lost = problem.pieces.filter((piece) => isLost(problem, piece)).map(({ id }) => id);
  const board = reading.proposal.grid.flat();
  const seen = board.map((laid) => (lost.includes(laid.piece) ? null : laid));
  const seams = seamsOf(outline, seen).map(({ edges }) => edges);
  const open = seams.filter((edges) => !hasSeam(told.fits, edges));
  const look = { outline, lost, cuttings };

  if (!open.length) return confirmed(board, look, params);
  if (seams.some((edges) => hasSeam(told.misfits, edges))) return noBoardLeft();
  const answer = (fits, misfits) =>
    (misfits.length || fits.length < open.length ? readAgain : change)(withAnswers(photo, fits, misfits));
  return forDevice.get("no-spoilers")
    ? pairQuestion(reading, open, cuttings, answer)
    : boardQuestion(reading, board, open, look, answer);
}

function boardQuestion(reading, board, open, look, answer) {
  const [bad, outlet] = [[], h("div")];
  const toggle = (edges) => {
    return ({ currentTarget: seam }) => {
      seam.ariaPressed = String(!bad.includes(edges));
      if (bad.includes(edges)) bad.splice(bad.indexOf(edges), 1);
      else bad.push(edges);
      go.textContent = bad.length ? `Next board, without ${counted(bad.length, "bad seam")}` : "It all fits";
    };
  };
  const good = () => open.filter((edges) => !hasSeam(bad, edges));
  const go = h("button.button.primary", { onclick: action(outlet, () => answer(good(), bad)) }, "It all fits");
  const start = reading.as_they_lie ? "Your cards seem to lie solved already." : "The reading is not sure.";
  return h(
    "section.card.stack.asking.solution",
    { "aria-label": "Question" },
    h("div", {}, h("h2", {}, "Does this fit?"), h("p.quiet", {}, `${start} Tap each seam that does not fit.`)),
    ownBoard(board, "The likeliest board", { ...look, onSeam: toggle }),
    outlet,
    go,
  );
}

/** Two edges alone give away nothing of where the cards go. */
function pairQuestion({ doubtful }, open, cuttings, answer) {
  const seam = open.find((edges) => edges.some((edge) => isAmong(doubtful, edge))) ?? open[0];
  const outlet = h("div");
  const reply = (id, text, ...answers) =>
    h("button.button", { id, onclick: action(outlet, () => answer(...answers)) }, text);
  return h(
    "section.card.stack.asking.solution",
    { "aria-label": "Question" },
    h(
      "div",
      {},
      h("h2", {}, "Do these two edges fit?"),
      h(
        "p.quiet",
        {},
        `The reading is not sure. If they all fit, at most ${counted(open.length, "question")} to go.`,
      ),
    ),
    h("div.own-seam", { role: "img", "aria-label": "Two edges, side by side" }, cuttings.joined(...seam)),
    outlet,
    h("div.row.fill", {}, reply("fits", "Yes", [seam], []), reply("misfits", "No", [], [seam])),
  );
}

/** This board is right, whatever the other labels are. How many others there are is not known. */
function confirmed(board, look, params) {
  const shown = piecesShown(params, board.length, 0);
  const showing = look.outline.from_centre.slice(0, shown);
  const part = board.map((laid, cell) => (showing.includes(cell) ? laid : null));
  const advice = "You have checked every seam.";
  return h(
    "div.columns.answer",
    {},
    h(
      "figure.solution",
      {},
      ownBoard(part, withShown("Your solution", shown, board.length), { ...look, advice }),
    ),
    h(
      "section.card.stack",
      {},
      hints(shown, board.length, 0),
      h("div", {}, badge("solved")),
      h("p.quiet", {}, advice),
    ),
  );
}

const noBoardLeft = () =>
  h(
    "p.notice.bad",
    { role: "alert" },
    "No board was found that keeps all your answers. One may be mistaken, or a card may be cut badly.",
  );
