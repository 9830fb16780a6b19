// A lost card, which is a piece that is wild on every side: saying that one is, and what it could have been.

import { changed, wholeNumber } from "../address.js";
import { h } from "../dom.js";
import { slice } from "../paging.js";
import { WILD, isLost, needed, turned } from "../rules.js";
import { submit } from "../submit.js";
import { action, choice, linkButton } from "../widgets.js";
import { counted, listed, number, sideName } from "../words.js";

const PAGE_SIZE = 12;
const MOST_CELLS = 45_000;
const LARGEST_PAGE = 1000;

// Each hint shows the view anew, and need not read the solutions again.
let last = null;

export async function lostPanel(puzzle, { params, signal }) {
  const { id, problem, search, cards, own } = puzzle;
  const lost = problem.pieces.filter((piece) => isLost(problem, piece)).length;
  if (!lost) return null;
  const key = `${id} ${search.distinct_count}`;
  if (last?.key !== key) last = { key, ...(await candidates(puzzle, signal)) };
  const { sets, read } = last;

  const pages = Math.ceil(sets.length / PAGE_SIZE);
  const page = Math.min(wholeNumber(params.cards) || 1, pages);
  const items = sets.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((set) => {
    const words = (labels) =>
      labels.map((label, side) => `${sideName(labels.length, side)} ${label ?? "any"}`).join(", ");
    const name = own ? "A possible card" : set.map(words).join("; and ");
    const faces = set.map((labels) => cards.imagined(labels));
    return h("li", {}, h("div.table-top", { role: "img", "aria-label": name }, faces));
  });
  const list = h("ul.candidates", {}, items);
  list.style.setProperty("--cards", Math.min(lost, 3));

  const isWhole = search.complete && read >= search.distinct_count;
  const count = lost > 1 ? `${counted(sets.length, "set")} of cards` : counted(sets.length, "card");
  const summary = [
    `${isWhole ? "" : "At least "}${count} would complete the puzzle.`,
    sets.some((set) => set.flat().includes(null)) && " An edge marked “any” could show anything.",
    !isWhole && ` The list may be incomplete: it comes from the first ${counted(read, "distinct solution")}.`,
  ];
  const pager = h(
    "nav.row.spread",
    { "aria-label": "Possible cards" },
    linkButton("earlier-cards", "Back", page > 1 && changed({ cards: page - 1 })),
    h("span.quiet", {}, `${number(page)} of ${number(pages)}`),
    linkButton("more-cards", "More", page < pages && changed({ cards: page + 1 })),
  );
  return h(
    "section.card.stack",
    { "aria-label": "Lost card" },
    h("h2", {}, `What the lost ${lost > 1 ? "cards" : "card"} could have been`),
    h("p.quiet", {}, summary),
    list,
    pages > 1 && pager,
  );
}

/** The different sets of cards that solutions ask for, those with the fewest open edges first. */
async function candidates({ id, problem, search }, signal) {
  const most = Math.min(Number(listed(search)), Math.floor(MOST_CELLS / problem.pieces.length));
  const sets = new Map();
  for (let read = 0; read < most; read += LARGEST_PAGE) {
    const limit = Math.min(LARGEST_PAGE, most - read);
    const { items } = await slice(`/puzzles/${id}/solutions`, { distinct: true }, read, limit, signal);
    for (const { grid } of items) {
      const board = grid.flat();
      const set = board.flatMap((laid, cell) => (isLost(problem, laid) ? [cardFor(problem, board, cell)] : []));
      sets.set(set.sort().join(), set);
    }
  }
  const open = (set) => set.flat().filter((label) => label === null).length;
  const ordered = [...sets.keys()].sort().map((key) => sets.get(key).map((card) => JSON.parse(card)));
  return { sets: ordered.sort((one, other) => open(one) - open(other)), read: most };
}

/** The labels that a cell needs, as JSON that is the same for every turn of the card. */
function cardFor(problem, board, cell) {
  const labels = board[cell].edges.map((_, side) => needed(problem, board, cell, side));
  const ways = problem.rotate ? [...labels.keys()] : [0];
  return ways.map((turns) => JSON.stringify(turned(labels, turns))).sort()[0];
}

/** Solves again with one piece made wild, whichever way the puzzle was entered. */
export function lostOffer({ problem, own }, { signal }) {
  const held = problem.pieces.filter((piece) => !isLost(problem, piece));
  if (!held.length) return null;
  const which = choice("Which one", "lost-piece", {}, { ...held.map(({ id }) => `Card ${id}`) });
  const solve = () => {
    const { id } = held[which.control.value];
    const wild = problem.wild ?? unusedLabel(problem);
    const face = (edges, at) => (problem.pieces[at].id === id ? edges.map(() => wild) : edges);
    const pieces = problem.pieces.map((piece, at) => ({ ...piece, edges: face(piece.edges, at) }));
    const [without, note] = [
      { ...problem, wild, pieces, backs: problem.backs?.map(face) },
      `Card ${id} is taken as lost.`,
    ];
    return own ? own.solveChanged(without, note) : submit(JSON.stringify(without), { note, signal });
  };
  const outlet = h("div");
  const button = h("button.button", { onclick: action(outlet, solve) }, "Show what it could have been");
  return h("details.card", {}, h("summary", {}, "A card is lost"), h("div.stack", {}, which, button, outlet));
}

function unusedLabel({ pieces, pairs, border, backs = [], frame = [] }) {
  const used = new Set([pieces.map(({ edges }) => edges), backs, frame, pairs, border].flat(2));
  let label = WILD;
  while (used.has(label)) label += WILD;
  return label;
}
