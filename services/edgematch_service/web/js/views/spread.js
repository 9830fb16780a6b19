// How a finished batch's counts and difficulties are spread.

import { withQuery } from "../address.js";
import { getJson } from "../api.js";
import { h } from "../dom.js";
import { histogram } from "../histogram.js";
import { counted, magnitude } from "../words.js";

const PAGE_SIZE = 1000;
const MOST_JOBS = 10_000;

// A finished batch never changes, so turning a page of its list need not fetch all this again.
let last = { list: null };

/** Histograms of the first jobs that pass the filters, or null if there are too few to have a spread. */
export async function spread(batchId, filters, signal) {
  const path = `/batches/${batchId}/jobs`;
  const list = withQuery(path, filters);
  if (last.list !== list) last = { list, ...(await firstJobs(path, filters, signal)) };
  const { jobs, more } = last;
  if (jobs.length < 2) return null;

  const counts = jobs.map((job) => (job.complete ? Number(job.distinct_count) : null));
  const difficulties = jobs.filter((job) => "difficulty" in job).map((job) => job.difficulty);
  const passing = Object.values(filters).some(Boolean) ? " that pass the filters" : "";
  const scope = `${more ? "Of only the first" : "Of all"} ${counted(jobs.length, "job")}${passing}.`;
  return h(
    "section.histograms",
    { "aria-label": "Spread" },
    histogram("Distinct solutions", counts, countRange, "Not known"),
    difficulties.length > 0 && histogram("Difficulty", difficulties, range, "None"),
    h("p.quiet", {}, scope),
  );
}

const range = (from, to) => (from === to ? magnitude(from) : `${magnitude(from)}–${magnitude(to)}`);
const countRange = (from, to) => range(from, to - 1);

async function firstJobs(path, filters, signal) {
  const jobs = [];
  let cursor = null;
  do {
    const page = await getJson(path, { ...filters, cursor, limit: PAGE_SIZE }, signal);
    jobs.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor && jobs.length < MOST_JOBS);
  return { jobs, more: Boolean(cursor) };
}
