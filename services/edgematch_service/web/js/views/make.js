// Making a puzzle from a table of words, and printing its two sheets.

import { json, request, watch } from "../api.js";
import { fill, h } from "../dom.js";
import { printSheet, sheetImage } from "../print.js";
import { forTab } from "../storage.js";
import { finished, send } from "../submit.js";
import { action, choice, heading } from "../widgets.js";
import { sentence } from "../words.js";

const SHAPES = {
  squares: "Squares: 4, 7, 10, 12, 17, 22 or 24 pairs",
  triangles: "Triangles: 3, 6, 9, 18 or 30 pairs",
  hexagons: "Hexagons: 3, 9, 12, 18 or 30 pairs",
};
const PLACEHOLDER = "7 × 8, 56\ndog, Hund\n\nOr paste two columns from a spreadsheet.";

export function makeView({ signal }) {
  const saved = forTab.get("make") ?? {};
  const words = h("textarea", { rows: 13, "aria-label": "Pairs", placeholder: PLACEHOLDER, spellcheck: "false" });
  words.value = saved.words ?? "";
  const shape = choice("Shape", "shape", saved, SHAPES);
  const [outlet, sheets] = [h("div"), h("div.sheets")];
  const asked = () => ({ words: words.value, shape: shape.control.value });

  async function make() {
    fill(sheets);
    const made = await request("/generate", { method: "POST", body: JSON.stringify(asked()), signal });
    const { job } = await send(JSON.stringify(await json(made.body)), {}, signal);
    await watch(`/jobs/${job.id}`, finished, () => {}, signal);
    const note = decodeURIComponent(made.response.headers.get("Edgematch-Read-As") ?? "");
    fill(outlet, note !== "" && h("p.notice", { role: "note" }, sentence(note)));
    const kinds = { "the cards": { text: true }, "the answer": { text: true, answer: true } };
    fill(sheets, await Promise.all(Object.entries(kinds).map((kind) => preview(job.puzzle_id, ...kind, signal))));
    sheets.scrollIntoView({ block: "start" });
  }

  return [
    heading("Make a puzzle", "Give pairs that belong together, one a line. It makes cards with exactly one solution."),
    h(
      "section.card.stack",
      { "aria-label": "Words", oninput: () => forTab.set("make", asked()) },
      h("div.source", {}, words),
      h("div.row.placing", {}, shape, h("button.button.primary", { onclick: action(outlet, make) }, "Make")),
      outlet,
    ),
    sheets,
  ];
}

async function preview(puzzleId, name, params, signal) {
  const image = await sheetImage(puzzleId, params, sentence(name), signal);
  const onclick = () => printSheet(image.cloneNode(), signal);
  return h("figure.card.stack", {}, h("button.button", { onclick }, `Print ${name}`), image);
}
