// One solution, as the server's picture or of the user's own cards, with the controls that step through them.

import { changed, wholeNumber } from "../address.js";
import { getJson, request } from "../api.js";
import { framed } from "../board.js";
import { announce, h } from "../dom.js";
import { slice } from "../paging.js";
import { linkButton, loadedImage, save, segmented, table } from "../widgets.js";
import { degrees, listed, number, tally } from "../words.js";
import { hints, piecesShown, withShown } from "./hints.js";

const COLUMNS = { Row: "td", Column: "td", Piece: "td", Turn: "td" };

/** Resolves to the picture and its controls. */
export async function solutionPanel({ id, problem, search, own }, { params, signal }) {
  // Of a count that goes further than its list, only the distinct solutions are numbered.
  const isPart = listed(search) < search.distinct_count;
  const distinct = isPart || params.distinct === "true";
  const countKey = distinct ? "distinct_count" : "solution_count";
  const last = isPart ? listed(search) : search[countKey];
  const position = Math.min(wholeNumber(params.solution) || 1, Number(last));
  const [size, fixed] = [problem.outline.cells.length, problem.fixed?.length ?? 0];
  const shown = piecesShown(params, size, fixed);

  const path = `/puzzles/${id}/solutions`;
  const { cursor } = await slice(path, { distinct }, position - 1, 1, signal);
  const query = { distinct, cursor, hint: shown - fixed, limit: 1 };
  const [{ items }, svg] = await Promise.all([
    getJson(path, query, signal),
    !own && request(path, { params: { ...query, format: "svg" }, signal }),
  ]);
  const title = `Solution ${number(position)} of ${isPart ? `the ${number(last)} listed` : tally(search, countKey)}`;
  const description = withShown(title, shown, size);
  const picture = own
    ? own.board(items[0].grid, description)
    : [framed(id, problem, await loadedImage(svg.body, description, signal)), downloadLink(svg.body)];
  announce(description);

  // The next solution starts covered again, for someone who is taking hints.
  const hint = shown < size ? 0 : null;
  const step = (to) => to >= 1 && to <= last && changed({ solution: to, hint });
  const kinds = { "": "All solutions", true: "Distinct only" };
  const controls = h(
    "section.card.stack",
    { "aria-label": "Solution" },
    hints(shown, size, fixed),
    h("h2", {}, title),
    h(
      "div.row.fill",
      {},
      linkButton("previous", "Previous", step(position - 1)),
      linkButton("next", "Next", step(position + 1)),
    ),
    !isPart && segmented("distinct", kinds, distinct ? "true" : "", { solution: null, hint }),
  );
  return [h("figure.solution", {}, picture, inWords(items[0].grid)), controls];
}

function downloadLink(svg) {
  const onclick = () => save(svg, "solution.svg");
  return h("figcaption", {}, h("button.link", { onclick }, "Download this picture"));
}

function inWords(grid) {
  const rows = grid.flatMap((cells, row) =>
    cells.flatMap((cell, col) =>
      cell
        ? [
            [
              row + 1,
              col + 1,
              cell.piece,
              `${cell.back ? "Over, then " : ""}${degrees(cell.edges.length, cell.turns)} clockwise`,
            ],
          ]
        : [],
    ),
  );
  return h("div.unseen", {}, table("Where each card goes", COLUMNS, rows));
}
