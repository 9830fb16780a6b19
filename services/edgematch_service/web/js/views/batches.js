// Recent batches, newest first.

import { h } from "../dom.js";
import { listPage } from "../paging.js";
import { badge, empty, heading, table } from "../widgets.js";
import { moment, number } from "../words.js";

const COLUMNS = {
  Submitted: "td",
  State: "td",
  Problems: "td.number",
  Solved: "td.number.optional",
  "No solution": "td.number.optional",
};

export async function batchesView({ params, signal }) {
  const { items, pager } = await listPage("/batches", {}, params, signal);
  const rows = items.map((batch) => [
    h("a", { href: `#/batches/${batch.id}` }, moment(batch.created_at)),
    badge(batch.state),
    ...[batch.total, batch.outcomes.solved, batch.outcomes.unsolvable].map(number),
  ]);
  const none = empty("No batches here", h("a", { href: "#/" }, "Solve something"), " and it will be listed.");
  return [
    heading("Batches", "Each submission is a batch, with a job for each of its problems."),
    h("section.card.list", {}, rows.length ? table("Batches", COLUMNS, rows) : none, pager),
  ];
}
