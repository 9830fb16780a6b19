// The photo view: asks for a photograph, waits while it is read, and then shows the reading.

import { announce, fill, h } from "../dom.js";
import { failure, heading, waiting } from "../widgets.js";
import { checkingPanel } from "./checking.js";
import { cuttingsOf } from "./cuttings.js";
import { forget, isStored, keep, keptPhoto } from "./kept.js";
import { readPhoto } from "./reader.js";
import { claimChosen, photoButtons, photoStart, takePhoto } from "./start.js";

const PRIVACY = "The server reads the photograph and does not store it.";
const TIPS = [
  "Show all nine cards, face up and whole. Their order and their turns do not matter.",
  "Use a table of another colour than the cards.",
  "Hold the phone level, and keep glare and your own shadow off the cards.",
];
// Sending the same file again would only bring the same refusal.
const FINAL_REFUSALS = [413, 415, 422, 501];

export async function photoView({ signal, follow }) {
  const file = claimChosen();
  const [outlet, content] = [h("div.stack"), h("div.photo")];

  async function show() {
    const photo = await keptPhoto();
    if (!photo) return fill(content, invitation());
    const forgetIt = async () => {
      if (!confirm("Forget this photograph and your corrections?")) return;
      await forget();
      fill(outlet);
      await show();
      announce("The photograph is forgotten.");
      window.scrollTo(0, 0);
    };
    fill(content, checkingPanel(photo, await cuttingsOf(photo), signal), keeping(forgetIt));
  }

  async function read() {
    const patience = h("p.quiet", {}, "It takes a few seconds.");
    fill(content, h("div.card.empty", {}, waiting("Reading the cards…"), patience));
    window.scrollTo(0, 0);
    try {
      await keep(await readPhoto(file, signal));
      announce("The cards are read.");
    } catch (error) {
      signal.throwIfAborted();
      fill(outlet, refusal(error, file, await keptPhoto()));
    }
    await show();
  }

  acceptDrops(signal);
  if (file) follow(read());
  else await show();
  return [heading("Solve from a photo", "One picture of nine cards is all it takes."), outlet, content];
}

function refusal(error, file, earlier) {
  const mayPass = error.status && !FINAL_REFUSALS.includes(error.status);
  return [
    failure(error),
    mayPass && h("p", {}, h("button.button", { onclick: () => takePhoto(file) }, "Try again")),
    earlier && [photoButtons(), h("p.quiet", {}, "Below is your earlier photograph, as you left it.")],
  ];
}

function invitation() {
  const tips = TIPS.map((tip) => h("li", {}, tip));
  return [
    photoStart(),
    h(
      "section.card.stack",
      {},
      h("h2", {}, "For a good reading"),
      h("ul.tips", {}, tips),
      h("p.quiet", {}, `${PRIVACY} A copy stays in this browser until you tell it to forget.`),
    ),
  ];
}

function keeping(forgetIt) {
  const where = isStored()
    ? "A copy stays in this browser, with your corrections, until you forget it or take another."
    : "This browser would not store it either, so it is lost when you reload or close the page.";
  return h(
    "section.card.stack",
    { "aria-label": "This photograph" },
    h("h2", {}, "This photograph"),
    h("p.quiet", {}, `${PRIVACY} ${where}`),
    h(
      "div.row.spread",
      {},
      photoButtons(),
      h("button.button.danger", { onclick: forgetIt }, "Forget this photo"),
    ),
  );
}

/** Anywhere in the window, since a dropped file would otherwise replace the page. */
function acceptDrops(signal) {
  const listener = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") takePhoto(event.dataTransfer.files[0]);
  };
  for (const type of ["dragover", "drop"]) window.addEventListener(type, listener, { signal });
}
