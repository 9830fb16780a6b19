// One batch: its progress, its jobs, their spread and its downloads.

import { getJson, watch } from "../api.js";
import { announce, fill, h, refresh } from "../dom.js";
import { analysisFilters, filterForm, searchFilters } from "../filters.js";
import { listPage } from "../paging.js";
import { cancel, submissionNote } from "../submit.js";
import { action, badge, choice, downloadButtons, empty, heading, table, valuesOf } from "../widgets.js";
import { OUTCOMES, STATES, counted, difficultyOf, moment, number, tally } from "../words.js";
import { followCallback } from "./callback.js";
import { spread } from "./spread.js";

const COLUMNS = { Problem: "td", Result: "td", Solutions: "td.number", Distinct: "td.number" };
// A phone has no room for a fifth column.
const ANALYSED_COLUMNS = { ...COLUMNS, Solutions: "td.number.optional", Difficulty: "td.number" };
const FORMATS = ["csv", "ndjson", "json", "judge"];

const finished = ({ counts }) => counts.queued + counts.running === 0;

export async function batchView({ id, params, signal, follow }) {
  const states = choice("State", "state", params, { "": "Any", ...STATES });
  const form = filterForm(searchFilters(params), analysisFilters(params), states);
  const filters = valuesOf(form);
  const [progress, histograms, jobs, outlet] = [h("div"), h("div"), h("div"), h("div")];
  const callback = h("div", { role: "status" });

  const downloads = h(
    "div.row.downloads",
    {},
    downloadButtons(FORMATS, `/batches/${id}/results`, filters, outlet, signal),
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
    if (finished(batch)) follow(spread(id, filters, signal).then((content) => fill(histograms, content)));
  }

  const batch = await getJson(`/batches/${id}`, {}, signal);
  await show(batch);
  if (!finished(batch)) follow(watch(`/batches/${id}`, finished, show, signal));
  follow(followCallback(batch, callback, signal));
  return [
    title(batch),
    submissionNote(id),
    h(
      "section.card.stack",
      { "aria-label": "Progress" },
      progress,
      callback,
      h("div.row", {}, stop, downloads),
      outlet,
    ),
    h("section.card.list", { "aria-label": "Jobs" }, form, histograms, jobs),
  ];
}

function title({ name, total, created_at: created }) {
  const size = `Batch of ${counted(total, "problem")}`;
  return name
    ? heading(name, `${size}, submitted ${moment(created)}`)
    : heading(size, `Submitted ${moment(created)}`);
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
  const analysed = items.some((job) => "difficulty" in job);
  const rows = items.map((job) => [
    h("a", { id: `job-${job.index}`, href: `#/jobs/${job.id}` }, job.name),
    badge(job.outcome ?? job.state),
    tally(job, "solution_count"),
    tally(job, "distinct_count"),
    ...(analysed ? [difficultyOf(job)] : []),
  ]);
  const columns = analysed ? ANALYSED_COLUMNS : COLUMNS;
  return h(
    "div",
    {},
    rows.length ? table("Jobs", columns, rows) : empty("No jobs match", "Try wider filters."),
    pager,
  );
}
