// Uncovering a board piece by piece. A hint counts the pieces that show besides the fixed ones.

import { changed, wholeNumber } from "../address.js";
import { h } from "../dom.js";
import { forDevice } from "../storage.js";
import { linkButton } from "../widgets.js";
import { outOf } from "../words.js";

export function piecesShown(params, size, fixed) {
  const asked = wholeNumber(params.hint) ?? (forDevice.get("no-spoilers") ? 0 : size);
  return Math.min(fixed + asked, size);
}

export function withShown(title, shown, size) {
  return shown < size ? `${title}, with ${outOf(shown, size, "card")} showing` : title;
}

export function hints(shown, size, fixed) {
  if (fixed >= size) return null;
  const reveal = (count) => count >= fixed && changed({ hint: count - fixed });
  if (shown === size) return [linkButton("reveal", "Cover it, and take hints", reveal(fixed)), h("hr")];
  return [
    h("h2", {}, `${outOf(shown, size, "card")} showing`),
    linkButton(
      "reveal",
      shown ? "Reveal the next card" : "Reveal the first card",
      reveal(shown + 1),
      ".primary",
    ),
    h(
      "div.row.fill",
      {},
      linkButton("hide", "Hide one", reveal(shown - 1)),
      linkButton("all", "Show all", reveal(size)),
    ),
    h("hr"),
  ];
}
