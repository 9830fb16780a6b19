// Recent batches, newest first.

import { h } from "../dom.js";
import { filterForm } from "../filters.js";
import { listPage } from "../paging.js";
import { badge, empty, field, heading, table, valuesOf } from "../widgets.js";
import { moment, number } from "../words.js";

const COLUMNS = {
  Batch: "td",
  State: "td",
  Problems: "td.number",
  Solved: "td.number.optional",
  "No solution": "td.number.optional",
};

function title({ name, created_at: created }) {
  return name ? [name, " ", h("small", {}, moment(created))] : moment(created);
}

export async function batchesView({ params, signal }) {
  const form = filterForm(field("Batch name", "name", params, { type: "search" }));
  const { items, pager } = await listPage("/batches", valuesOf(form), params, signal);
  const rows = items.map((batch) => [
    h("a", { href: `#/batches/${batch.id}` }, title(batch)),
    badge(batch.state),
    ...[batch.total, batch.outcomes.solved, batch.outcomes.unsolvable].map(number),
  ]);
  const none = params.name
    ? empty("No batch has this name", "Give the whole name, with its capitals and spaces.")
    : empty("No batches here", h("a", { href: "#/" }, "Solve something"), " and it will be listed.");
  return [
    heading("Batches", "Each submission is a batch, with a job for each of its problems."),
    h("section.card.list", {}, form, rows.length ? table("Batches", COLUMNS, rows) : none, pager),
  ];
}
