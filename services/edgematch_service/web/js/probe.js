// Asking the server whether a puzzle has a solution with some pieces fixed, and leaving no batch behind.

import { getJson, request, watch } from "./api.js";
import { finished, send, withinCeilings } from "./submit.js";

const FIRST_SECONDS = 5;
// A batch must be deleted even when the view has been left, so these requests are never aborted.
const UNSTOPPED = new AbortController().signal;

/** `leaving` aborts when the view is left. */
export function prober(leaving) {
  // A search that ended without an answer is kept, so that asking again goes on from where it stopped.
  const kept = [];
  let stopping = new AbortController();

  const remove = (batchId) =>
    request(`/batches/${batchId}`, { method: "DELETE", keepalive: true, signal: UNSTOPPED }).catch(() => {});

  /** Drops the question that is under way, if any, and what was kept of it. */
  function forget() {
    stopping.abort();
    stopping = new AbortController();
    return Promise.all(kept.splice(0).map(remove));
  }
  leaving.addEventListener("abort", forget);
  window.addEventListener("pagehide", forget, { signal: leaving });

  /** Resolves to the outcome, and to a solution's cells if there is one. `show` gets the unfinished job. */
  async function ask(problem, show) {
    const { signal } = stopping;
    const body = JSON.stringify({ ...problem, name: "A check of laid cards" });
    const limits = { max_solutions: 1, time_limit: FIRST_SECONDS * 2 ** kept.length };
    const { batch, job } = await withinCeilings(limits, (options) => send(body, options, UNSTOPPED));
    if (signal.aborted) await remove(batch.id);
    signal.throwIfAborted();
    kept.push(batch.id);

    const path = `/jobs/${job.id}`;
    await watch(path, finished, (latest) => finished(latest) || show(latest), signal);
    const { outcome, solutions, error } = await getJson(`${path}/result`, { solutions: 1 }, signal);
    if (!outcome) throw new Error(error ?? "the search was cancelled");
    if (outcome !== "unknown") await Promise.all(kept.splice(0).map(remove));
    signal.throwIfAborted();
    return { outcome, solution: solutions[0]?.grid.flat() };
  }

  return { ask, forget };
}
