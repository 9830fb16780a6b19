// One job: its wait, then its answer.

import { getJson, watch } from "../api.js";
import { announce, fill, h } from "../dom.js";
import { printButton } from "../print.js";
import { cancel, finished, submissionNote } from "../submit.js";
import { action, downloadButtons, empty, heading } from "../widgets.js";
import { OUTCOMES, STATES, sentence } from "../words.js";
import { answer } from "./answer.js";
import { searchLonger, searching } from "./progress.js";

export async function jobView(view) {
  const { id, signal, follow } = view;
  const job = await getJson(`/jobs/${id}`, {}, signal);
  const [status, outlet] = [searching(), h("div")];
  const stop = h(
    "button.button.danger",
    { onclick: action(outlet, () => cancel(job.batch_id, signal)) },
    "Cancel batch",
  );
  const content = h("div", {}, h("div.card.empty", {}, status.element, stop, outlet));

  async function show(latest) {
    if (!finished(latest)) {
      status.show(latest);
      return;
    }
    fill(content, await ending(latest, view));
    if (!finished(job)) announce(OUTCOMES[latest.outcome] ?? STATES[latest.state]);
  }

  await show(job);
  if (!finished(job)) follow(watch(`/jobs/${id}`, finished, show, signal));
  const title = /^\d+$/.test(job.name) ? `Problem ${job.name}` : job.name;
  const batch = h("a", { href: `#/batches/${job.batch_id}` }, "See the whole batch");
  // Who has photographed or clicked in one puzzle knows of no batch.
  const isHandmade = ["#/photo", "#/pieces"].includes(view.section);
  return [
    h(
      "div.titled",
      {},
      heading(title, ...(isHandmade ? [] : [batch])),
      await printButton(job.puzzle_id, signal),
    ),
    submissionNote(job.batch_id),
    content,
  ];
}

async function ending(job, view) {
  if (job.state === "failed") return h("div.card", {}, empty("The job failed", sentence(job.error)));
  if (job.state === "cancelled") return cancelled(job, view);
  const { puzzle } = await getJson(`/jobs/${job.id}/result`, { solutions: 0 }, view.signal);
  return answer(job.puzzle_id, puzzle, job, view, downloads(job, view));
}

async function cancelled(job, { signal }) {
  const stored = await getJson(`/puzzles/${job.puzzle_id}`, {}, signal);
  return h(
    "div.card.empty",
    {},
    h("h2", {}, "Cancelled"),
    h("p.quiet", {}, "The search was stopped before it had an answer. It can go on from there."),
    searchLonger({ ...stored.puzzle, name: job.name }, stored, signal),
  );
}

function downloads(job, { signal }) {
  const outlet = h("div");
  // Judge text has no way to say "unknown".
  const formats = job.outcome === "unknown" ? ["json"] : ["judge", "json"];
  const buttons = downloadButtons(formats, `/jobs/${job.id}/result`, {}, outlet, signal);
  return h("div", {}, h("div.row.downloads", {}, buttons), outlet);
}
