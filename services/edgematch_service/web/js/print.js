// Printing a stored puzzle's cards. While the sheet is in the page, print.css keeps all else off the paper.

import { request } from "./api.js";
import { h } from "./dom.js";
import { isOwn } from "./photo/own.js";
import { action, loadedImage } from "./widgets.js";

/** The button, and the place where it shows a failure. A photograph's cards have none: the sheet shows others. */
export async function printButton(puzzleId, signal) {
  if (await isOwn(puzzleId)) return null;
  const outlet = h("div.outlet");
  const onclick = action(outlet, async () => printSheet(await sheetImage(puzzleId, {}, "Cards to cut out", signal), signal));
  return [h("button.button", { onclick, title: "Print the cards, to cut out" }, "Print"), outlet];
}

/** `params` are those of the route for cards. It is fetched, since an image's own request could not carry the key. */
export async function sheetImage(puzzleId, params, description, signal) {
  return loadedImage((await request(`/puzzles/${puzzleId}/cards`, { params, signal })).body, description, signal);
}

export function printSheet(image, signal) {
  const sheet = h("div.sheet", {}, image);
  signal.throwIfAborted();
  document.querySelector(".sheet")?.remove();
  document.body.append(sheet);
  // Not every browser has taken its copy by `afterprint`, so the sheet stays until the user is back.
  const remove = () => sheet.remove();
  window.addEventListener("pointerdown", remove, { once: true, signal });
  window.addEventListener("keydown", remove, { once: true, signal });
  signal.addEventListener("abort", remove);
  window.print();
}
