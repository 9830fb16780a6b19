// One batch: its progress, its jobs and its downloads.

import { getJson, watch } from "../api.js";
import { announce, h, refresh } from "../dom.js";
import { listPage } from "../paging.js";
import { cancel, submissionNote } from "../submit.js";
import {
  action,
  badge,
  choice,
  downloadButtons,
  empty,
  filterForm,
  heading,
  table,
  valuesOf,
} from "../widgets.js";
import { OUTCOMES, STATES, counted, moment, number, tally } from "../words.js";

const COLUMNS = { Problem: "td", Result: "td", Solutions: "td.number", Distinct: "td.number" };

const finished = ({ counts }) => counts.queued + counts.running === 0;

export async function batchView({ id, params, signal, follow }) {
  const form = filterForm(params, choice("State", "state", params, { "": "Any", ...STATES }));
  const filters = valuesOf(form);
  const [progress, jobs, outlet] = [h("div"), h("div"), h("div")];

  const { judge, json } = downloadButtons(`/batches/${id}/results`, filters, outlet, signal);
  const downloads = h(
    "div.row.downloads",
    {},
    judge,
    json,
    Object.values(filters).some(Boolean) && h("span.quiet", {}, "Only the jobs that pass the filters."),
  );
  const stop = h(
    "button.button.danger",
    { onclick: action(outlet, () => cancel(id, signal)) },
    "Cancel batch",
  );

  async function show(batch) {
    refresh(jobs, await jobList(id, filters, params, signal));
    refresh(progress, progressOf(batch));
    if (finished(batch) && stop.isConnected && !stop.hidden) announce(`The batch is ${batch.state}.`);
    stop.hidden = finished(batch);
    downloads.hidden = !finished(batch);
  }

  const batch = await getJson(`/batches/${id}`, {}, signal);
  await show(batch);
  if (!finished(batch)) follow(watch(`/batches/${id}`, finished, show, signal));
  return [
    heading(`Batch of ${counted(batch.total, "problem")}`, `Submitted ${moment(batch.created_at)}`),
    submissionNote(id),
    h(
      "section.card.stack",
      { "aria-label": "Progress" },
      progress,
      h("div.row", {}, stop, downloads),
      outlet,
    ),
    h("section.card.list", { "aria-label": "Jobs" }, form, jobs),
  ];
}

function progressOf({ state, total, counts, outcomes }) {
  const { failed, cancelled, running, queued } = counts;
  const shares = Object.entries({ ...outcomes, failed, cancelled, running, queued }).filter(
    ([, count]) => count,
  );
  const segments = shares.map(([key, count]) => {
    const segment = h(`span.is-${key}`);
    segment.style.flexGrow = count;
    return segment;
  });
  const figures = shares.map(([key, count]) =>
    h(`div.is-${key}`, {}, h("dt", {}, OUTCOMES[key] ?? STATES[key]), h("dd", {}, number(count))),
  );
  const ended = counts.done + failed;
  const meter = {
    role: "progressbar",
    "aria-label": "Jobs finished",
    "aria-valuenow": ended,
    "aria-valuemax": total,
  };
  return h(
    "div.stack",
    {},
    h(
      "div.row.spread",
      {},
      badge(state),
      h("span.quiet", {}, `${number(ended)} of ${number(total)} finished`),
    ),
    h("div.meter", meter, segments),
    h("dl.figures", {}, figures),
  );
}

async function jobList(id, filters, params, signal) {
  const { items, pager } = await listPage(`/batches/${id}/jobs`, filters, params, signal);
  const rows = items.map((job) => [
    h("a", { id: `job-${job.index}`, href: `#/jobs/${job.id}` }, job.name),
    badge(job.outcome ?? job.state),
    tally(job, "solution_count"),
    tally(job, "distinct_count"),
  ]);
  return h(
    "div",
    {},
    rows.length ? table("Jobs", COLUMNS, rows) : empty("No jobs match", "Try wider filters."),
    pager,
  );
}
