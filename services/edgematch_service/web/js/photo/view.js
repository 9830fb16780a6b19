// The photo view: asks for a photograph, waits while it is read, and then shows the reading.

import { announce, fill, h } from "../dom.js";
import { forDevice } from "../storage.js";
import { action, choice, failure, heading, waiting } from "../widgets.js";
import { TRACK } from "../words.js";
import { askingPanel } from "./asking.js";
import { cuttingsOf } from "./cuttings.js";
import { forget, isStored, keep, keptPhoto } from "./kept.js";
import { solveOwn } from "./own.js";
import { placingPanel } from "./placing.js";
import { NO_ANSWERS, read, readPhoto } from "./reader.js";
import { claimChosen, photoButtons, photoStart, takePhoto } from "./start.js";

const PRIVACY = "The server reads the photograph and does not store it.";
const TIPS = [
  "Show all the cards, from 4 to 36, face up and whole. Their order and their turns do not matter.",
  "Use a table of another colour than the cards.",
  "Hold the phone level, and keep glare and your own shadow off the cards.",
];
const MATCHES = { halves: "Two halves of a picture", equal: "The same colour or sign" };
// Sending the same file again would only bring the same refusal.
const FINAL_REFUSALS = [413, 415, 422, 501];

export async function photoView({ params, signal, follow }) {
  const file = claimChosen();
  const [outlet, content] = [h("div.stack"), h("div.photo")];

  async function change(photo) {
    await keep(photo);
    await show();
  }
  const readAgain = async (photo) => change(await read(photo, signal));

  async function show() {
    const photo = await keptPhoto();
    title.classList.toggle("unseen", Boolean(photo));
    if (!photo) return fill(content, invitation());
    const { reading } = photo;
    const cuttings = await cuttingsOf(photo);
    const moved = (other) => change({ ...other, reading: null, refusal: null, submitted: [] });
    const cards = placingPanel(photo, cuttings, moved, signal);
    const rest = [rules(photo, readAgain), keeping(forgetIt)];
    if (!reading) {
      const why = photo.refusal && failure({ message: photo.refusal });
      return fill(content, why, cards, bar(["Read these cards", () => readAgain(photo)]), rest);
    }
    if (!reading.sure) {
      const asking = await askingPanel(photo, cuttings, { readAgain, change, params, signal });
      return fill(content, params.show === "cards" ? [cards, asking] : [asking, cards], rest);
    }
    const solve = (tab) => () => solveOwn(photo, reading.problem, { show: tab, signal });
    const lying =
      reading.as_they_lie && h("p.notice.good", { role: "note" }, "These cards already lie solved.");
    fill(content, lying, cards, bar([TRACK, solve("track")], ["Solve", solve()]), rest);
  }

  async function forgetIt() {
    if (!confirm("Forget this photograph and your answers?")) return;
    await forget();
    fill(outlet);
    await show();
    announce("The photograph is forgotten.");
    window.scrollTo(0, 0);
  }

  async function readFile() {
    const patience = h("p.quiet", {}, "It takes a few seconds.");
    fill(content, h("div.card.empty", {}, waiting("Reading the cards…"), patience));
    window.scrollTo(0, 0);
    try {
      await keep(await readPhoto(file, usualMatch(), signal));
      announce("The photograph is read.");
    } catch (error) {
      signal.throwIfAborted();
      fill(outlet, refusal(error, file, await keptPhoto()));
    }
    await show();
  }

  const title = heading("Solve from a photo", "One picture of the cards is all it takes.");
  acceptDrops(signal);
  if (file) follow(readFile());
  else await show();
  return [title, outlet, content];
}

/** Each of the choices is a text and its work. The last is the usual one. */
function bar(...choices) {
  const outlet = h("div");
  const buttons = choices.map(([text, work]) => h("button.button", { onclick: action(outlet, work) }, text));
  buttons.at(-1).classList.add("primary");
  return h("div.solve-bar.stack", {}, outlet, h("div.row", {}, buttons));
}

const usualMatch = () => forDevice.get("photo-match") ?? "halves";

/** A picture cannot show which of the two holds. */
function matchChoice(match) {
  const field = choice("Edges fit when they show", "match", { match }, MATCHES);
  field.addEventListener("change", () => forDevice.set("photo-match", field.control.value));
  return field;
}

function rules(photo, readAgain) {
  const { told } = photo;
  const [outlet, match] = [h("div"), matchChoice(told.match)];
  const afresh = action(outlet, async () => {
    const cards = photo.isPlacedByHand ? photo.cards : undefined;
    await readAgain({ ...photo, cards, told: { ...told, ...NO_ANSWERS, match: match.control.value } });
    window.scrollTo(0, 0);
  });
  match.onchange = afresh;
  const hasAnswers = told.fits.length + told.misfits.length > 0;
  const clickIn = h("a", { href: "#/pieces" }, "Click in");
  return h(
    "section.card.stack",
    { "aria-label": "Edges" },
    match,
    hasAnswers && h("div", {}, h("button.button", { onclick: afresh }, "Take back my answers")),
    outlet,
    h("p.quiet", {}, "Digits, embossing and tabs can seldom be told apart. For those, use ", clickIn, "."),
  );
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
      matchChoice(usualMatch()),
      h("p.quiet", {}, `${PRIVACY} A copy stays in this browser until you tell it to forget.`),
    ),
  ];
}

function keeping(forgetIt) {
  const where = isStored()
    ? "A copy stays in this browser, with your answers, until you forget it or take another."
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
