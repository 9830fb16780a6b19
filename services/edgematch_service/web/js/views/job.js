// One job: its wait, then its answer.

import { getJson, watch } from "../api.js";
import { announce, fill, h, refresh } from "../dom.js";
import { cancel, submissionNote } from "../submit.js";
import { action, downloadButtons, empty, heading, waiting } from "../widgets.js";
import { OUTCOMES, STATES, sentence } from "../words.js";
import { answer } from "./answer.js";

const finished = (job) => job.state !== "queued" && job.state !== "running";

export async function jobView(view) {
  const { id, signal, follow } = view;
  const job = await getJson(`/jobs/${id}`, {}, signal);
  const [status, outlet] = [h("div"), h("div")];
  const stop = h(
    "button.button.danger",
    { onclick: action(outlet, () => cancel(job.batch_id, signal)) },
    "Cancel batch",
  );
  const content = h("div", {}, h("div.card.empty", {}, status, stop, outlet));

  async function show(latest) {
    if (!finished(latest)) {
      refresh(status, waiting(latest.state === "queued" ? "Waiting for a worker…" : "Searching…"));
      return;
    }
    fill(content, await ending(latest, view));
    if (!finished(job)) announce(OUTCOMES[latest.outcome] ?? STATES[latest.state]);
  }

  await show(job);
  if (!finished(job)) follow(watch(`/jobs/${id}`, finished, show, signal));
  const title = /^\d+$/.test(job.name) ? `Problem ${job.name}` : job.name;
  const batch = h("a", { href: `#/batches/${job.batch_id}` }, "See the whole batch");
  return [heading(title, batch), submissionNote(job.batch_id), content];
}

async function ending(job, view) {
  if (job.state === "failed") return h("div.card", {}, empty("The job failed", sentence(job.error)));
  if (job.state === "cancelled")
    return h("div.card", {}, empty("Cancelled", "The search was stopped before it had an answer."));
  const { puzzle } = await getJson(`/jobs/${job.id}/result`, { solutions: 0 }, view.signal);
  return answer(job.puzzle_id, puzzle, job, view, downloads(job, view));
}

function downloads(job, { signal }) {
  const outlet = h("div");
  const { judge, json } = downloadButtons(`/jobs/${job.id}/result`, {}, outlet, signal);
  // Judge text has no way to say "unknown".
  const buttons = h("div.row.downloads", {}, job.outcome !== "unknown" && judge, json);
  return h("div", {}, buttons, outlet);
}
