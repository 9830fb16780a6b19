// Sending puzzles, from whichever view, and remembering how the server read them.

import { getJson, json, request } from "./api.js";
import { h } from "./dom.js";
import { forTab } from "./storage.js";

/** Submits a batch and goes to it, or straight to its job if it has only one. */
export async function submit(body, { options, note, signal }) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const reply = await request("/batches", { method: "POST", body, headers, params: options, signal });
  const batch = await json(reply.body);
  const readAs = decodeURIComponent(reply.response.headers.get("Edgematch-Read-As") ?? "");
  if (note || readAs) forTab.set(`note.${batch.id}`, note ?? `About the input: ${readAs}`);
  if (batch.total > 1) {
    location.hash = `#/batches/${batch.id}`;
  } else {
    const { items } = await getJson(`/batches/${batch.id}/jobs`, {}, signal);
    location.hash = `#/jobs/${items[0].id}`;
  }
}

export function submissionNote(batchId) {
  const note = forTab.get(`note.${batchId}`);
  return note && h("p.notice", { role: "note" }, note);
}

export function cancel(batchId, signal) {
  return request(`/batches/${batchId}/cancel`, { method: "POST", signal });
}
