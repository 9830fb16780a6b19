// Sending puzzles, from whichever view, and remembering how the server read them.

import { withQuery } from "./address.js";
import { getJson, json, request } from "./api.js";
import { h } from "./dom.js";
import { forTab } from "./storage.js";

const CEILING = /(time_limit|max_solutions) may be at most ([\d,.]+)/;

export const finished = (job) => job.state !== "queued" && job.state !== "running";

/** Resolves to the new batch, its job if it has only one, and the server's notes on the input. */
export async function send(body, options, signal) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  // An empty option is sent too, since an empty border says that there is none.
  const query = new URLSearchParams(Object.entries(options ?? {}).filter(([, value]) => value != null));
  const path = String(query) ? `/batches?${query}` : "/batches";
  const reply = await request(path, { method: "POST", body, headers, signal });
  const batch = await json(reply.body);
  const readAs = decodeURIComponent(reply.response.headers.get("Edgematch-Read-As") ?? "");
  const job = batch.total > 1 ? null : (await getJson(`/batches/${batch.id}/jobs`, {}, signal)).items[0];
  return { batch, job, readAs };
}

/** Submits a batch and goes to it, or to the tab `show` of its only job, once `onJob` has seen that job. */
export async function submit(body, { options, note, show, onJob, signal }) {
  const { batch, job, readAs } = await send(body, options, signal);
  if (note || readAs) forTab.set(`note.${batch.id}`, note ?? `About the input: ${readAs}`);
  if (job) {
    forTab.set(`section./jobs/${job.id}`, document.querySelector(".masthead nav [aria-current]")?.hash);
    await onJob?.(job);
  }
  location.hash = withQuery(job ? `#/jobs/${job.id}` : `#/batches/${batch.id}`, { show });
}

/** Calls `attempt` with the limits, lowered to the server's ceilings. Only its refusals tell what those are. */
export async function withinCeilings(limits, attempt) {
  try {
    return await attempt(limits);
  } catch (error) {
    const [, name, digits] = error.message.match(CEILING) ?? [];
    const ceiling = Number(digits?.replaceAll(",", ""));
    if (!(ceiling < limits[name])) throw error;
    return withinCeilings({ ...limits, [name]: ceiling }, attempt);
  }
}

export function submissionNote(batchId) {
  const note = forTab.get(`note.${batchId}`);
  return note && h("p.notice", { role: "note" }, note);
}

export function cancel(batchId, signal) {
  return request(`/batches/${batchId}/cancel`, { method: "POST", signal });
}
