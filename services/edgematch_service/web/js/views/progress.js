// A long search: how far it has come, and making it go on.

import { h, refresh } from "../dom.js";
import { submit, withinCeilings } from "../submit.js";
import { action, waiting } from "../widgets.js";
import { counted, listed, roughly } from "../words.js";

const LEAST_SECONDS = 60;
const LEAST_SOLUTIONS = 100_000;

/** An element, and the function that shows an unfinished job in it. */
export function searching() {
  // They are apart so that a screen reader is told the state, but not each new figure.
  const [state, figures] = [h("div"), h("div")];
  function show({ state: jobState, progress }) {
    // A long search is queued again between its turns.
    refresh(state, waiting(jobState === "queued" && !progress ? "Waiting for a worker…" : "Searching…"));
    if (progress) refresh(figures, progressMeter(progress));
  }
  return { element: h("div.progress", {}, state, figures), show };
}

export function progressMeter({ fraction, distinct_count: found, seconds_left: left }) {
  const percent = Math.floor(1000 * fraction) / 10;
  const [done, rest] = [h("span.is-running"), h("span.is-queued")];
  done.style.flexGrow = percent;
  rest.style.flexGrow = 100 - percent;
  const meter = { role: "progressbar", "aria-label": "Share searched", "aria-valuenow": percent };
  const time = left === null ? "not known" : roughly(left);
  const finds = found ? `${counted(found, "distinct solution")} so far.` : "A solution may come much sooner.";
  return h(
    "div.progress",
    {},
    h("div.meter", meter, done, rest),
    h("p", {}, `${percent || "Under 0.1"}% searched. Time left: ${time}.`),
    h("p.quiet", {}, finds),
  );
}

/** The server goes on from where it stopped when it is sent the same puzzle. `search` is a job or a puzzle. */
export function searchLonger(problem, search, signal) {
  const found = Number(listed(search));
  const isCount = "listed_count" in search;
  const limits = {
    time_limit: Math.max(LEAST_SECONDS, Math.ceil(2 * (search.progress?.seconds ?? 0))),
    max_solutions: Math.max(search.stopped_by === "max_solutions" ? 0 : LEAST_SOLUTIONS, 10 * found),
  };
  const attempt = (options) => {
    if (!options.count && search.stopped_by === "max_solutions" && options.max_solutions <= found) {
      const most = counted(options.max_solutions, "distinct solution");
      throw new Error(`This server stops every search at ${most}. Only whoever runs it can raise that.`);
    }
    const note = "This search goes on from where the last one stopped.";
    const analyse = "difficulty" in search || null;
    return submit(JSON.stringify(problem), { options: { ...options, analyse }, note, signal });
  };
  const outlet = h("div");
  // A count need list no more than are listed already.
  const counting = { ...limits, max_solutions: found || LEAST_SOLUTIONS, count: true };
  const offer = (selector, text, options) =>
    h(selector, { onclick: action(outlet, () => withinCeilings(options, attempt)) }, text);
  return h(
    "div.stack",
    {},
    offer("button.button.primary", "Search longer", isCount ? counting : limits),
    !isCount && found > 0 && offer("button.button", "Count them all", counting),
    outlet,
  );
}
