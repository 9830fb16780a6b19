// What became of a batch's callback.

import { getJson } from "../api.js";
import { pause } from "../connection.js";
import { h, refresh } from "../dom.js";
import { counted } from "../words.js";

const POLL_MS = 2000;

/** Keeps `outlet` up to date, also after the batch has ended, since a delivery may be tried for a day. */
export async function followCallback(batch, outlet, signal) {
  for (let latest = batch; latest.callback; latest = await getJson(`/batches/${batch.id}`, {}, signal)) {
    refresh(outlet, notice(latest));
    if (latest.callback.state !== "waiting") return;
    await pause(POLL_MS, signal);
  }
}

function notice({ callback: { state, attempts, error }, finished_at: ended }) {
  const tried = attempts ? ` after ${counted(attempts, "attempt")}` : "";
  const [tone, text] = {
    waiting: ["", ended ? `waiting${tried}` : "waiting for the batch to end"],
    delivered: [".good", `delivered${tried}`],
    failed: [".bad", `failed${tried}`],
  }[state];
  const cause = error && state !== "delivered" && ` Last error: ${error}`;
  return h(`p.notice${tone}`, {}, h("strong", {}, "Callback"), ` ${text}.`, cause);
}
