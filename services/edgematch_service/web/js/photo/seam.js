// Mending the reading where two edges that the solver joined do not match.

import { fill, h } from "../dom.js";
import { action, heading } from "../widgets.js";
import { sentence } from "../words.js";
import { chooseHalf, choosePartner } from "./choosers.js";
import { cuttingsOf } from "./cuttings.js";
import { keep, keptPhoto } from "./kept.js";
import { edgeName, edgesOf, fits, setDisputed } from "./reading.js";
import { solveReading } from "./solve.js";

export const seamAddress = (seam) => `#/photo/seams/${seam.join("-")}`;

export function disputeNotice(seam, remark) {
  return h(
    "p.notice.bad",
    { role: "alert" },
    `You said that ${seam.map(edgeName).join(", and ")}, do not match. ${remark} `,
    h("a", { href: seamAddress(seam) }, "Mend this seam"),
  );
}

export async function seamView({ id, signal }) {
  const photo = await keptPhoto();
  const seam = id.split("-").map(Number);
  if (!seam.every((edge) => photo?.reading.labels[edge])) {
    const start = h("a", { href: "#/photo" }, "Start from a photo");
    return heading("Nothing to mend", "This browser holds no photograph with that seam. ", start, ".");
  }
  const { reading } = photo;
  const cuttings = await cuttingsOf(photo);
  const [causes, bar, outlet] = [h("div.stack"), h("div.row"), h("div")];
  const solve = action(outlet, () => solveReading(photo, { signal }));

  function draw() {
    const mended = !fits(reading, seam);
    fill(causes, seam.map((edge) => strayEdge(edge, tools)), wrongPairing(seam, tools));
    // Until it is mended, solving again could only bring the same seam back.
    const attributes = { "aria-disabled": String(!mended), onclick: mended ? solve : null };
    fill(
      bar,
      h("span.state.quiet", { role: "status" }, mended ? "Mended: they cannot meet." : "Not mended yet."),
      h("button.button.primary", attributes, "Solve again"),
    );
  }

  async function changed() {
    await keep(photo);
    draw();
  }

  const withdraw = action(outlet, () => {
    setDisputed(reading, seam, false);
    return solveReading(photo, { signal });
  });

  const tools = { reading, cuttings, changed, signal };
  draw();
  return [
    heading("These do not match", "The photo was misread. The three questions below find out how."),
    h(
      "div.checking",
      {},
      h(
        "section.card.stack",
        { "aria-label": "Seam" },
        h(
          "figure.own-seam",
          {},
          cuttings.joined(...seam),
          h("figcaption.quiet", {}, seam.map((edge) => h("span", {}, sentence(edgeName(edge))))),
        ),
        h(
          "div.row.spread.quiet",
          {},
          h("button.link", { onclick: withdraw }, "They do match after all"),
          h("a", { href: "#/photo" }, "Check the reading"),
        ),
      ),
      causes,
    ),
    h("div.solve-bar.stack", {}, outlet, bar),
  ];
}

function strayEdge(edge, tools) {
  const { reading, cuttings } = tools;
  const half = reading.labels[edge];
  const others = edgesOf(reading, half).filter((other) => other !== edge);
  const onclick = () => chooseHalf(edge, tools);
  const question = others.length
    ? `Does it show the same as the other edges of half ${half}, on the right? If not, move it.`
    : `It is the only edge of half ${half}.`;
  return h(
    "section.card.stack",
    { "aria-label": sentence(edgeName(edge)) },
    h("h2", {}, `Is ${edgeName(edge)}, in the wrong half?`),
    h("div.compared", {}, cuttings.edge(edge), h("div", {}, others.map((other) => cuttings.edge(other)))),
    h("p.quiet", {}, question),
    h("div", {}, h("button.button", { id: `move-${edge}`, onclick }, "Move this edge")),
  );
}

function wrongPairing([edge], tools) {
  const onclick = () => choosePartner(tools.reading.labels[edge], tools);
  return h(
    "section.card.stack",
    {},
    h("h2", {}, "Are the halves paired wrongly?"),
    h("p.quiet", {}, "If both edges are among their like, the halves of two pictures were taken for one."),
    h("div", {}, h("button.button", { id: "pairing", onclick }, "Change the pairing")),
  );
}
