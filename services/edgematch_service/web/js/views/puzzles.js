// Stored puzzles: the list, and one of them.

import { getJson } from "../api.js";
import { h } from "../dom.js";
import { filterForm, searchFilters } from "../filters.js";
import { listPage } from "../paging.js";
import { printButton } from "../print.js";
import { badge, empty, field, heading, table, valuesOf } from "../widgets.js";
import { boardSize, tally } from "../words.js";
import { answer } from "./answer.js";

const COLUMNS = { Puzzle: "td", Outcome: "td", Solutions: "td.number", Distinct: "td.number" };

const shortId = (id) => h("code.quiet", {}, id.slice(0, 8));

export async function puzzlesView({ params, signal }) {
  const length = { type: "number", min: 1 };
  const form = filterForm(
    field("Rows", "rows", params, length),
    field("Columns", "cols", params, length),
    searchFilters(params),
    field("Fingerprint", "fingerprint", params, { pattern: "[0-9a-f]{32}", title: "32 hex digits" }),
  );
  const { items, pager } = await listPage("/puzzles", valuesOf(form), params, signal);
  const rows = items.map((stored) => [
    h("a", { href: `#/puzzles/${stored.id}` }, boardSize(stored.puzzle), " ", shortId(stored.id)),
    badge(stored.outcome ?? "unknown"),
    tally(stored, "solution_count"),
    tally(stored, "distinct_count"),
  ]);
  const none = empty(
    "No puzzles here",
    "Try wider filters, or ",
    h("a", { href: "#/" }, "solve something"),
    ".",
  );
  return [
    heading("Puzzles", "Every puzzle is stored once, with the furthest search that was made of it."),
    h("section.card.list", {}, form, rows.length ? table("Puzzles", COLUMNS, rows) : none, pager),
  ];
}

export async function puzzleView(view) {
  const stored = await getJson(`/puzzles/${view.id}`, {}, view.signal);
  const title = heading(`A ${boardSize(stored.puzzle)} puzzle`, "Stored as ", shortId(stored.id));
  return [
    h("div.titled", {}, title, await printButton(stored.id, view.signal)),
    await answer(stored.id, stored.puzzle, stored, view),
  ];
}
