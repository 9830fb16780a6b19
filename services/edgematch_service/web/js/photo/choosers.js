// The two corrections to the labels: another half for an edge, and another partner for a half.
// Each changes `reading`, and then calls `changed`.

import { announce, h } from "../dom.js";
import { counted, sentence } from "../words.js";
import { openDialog } from "./dialog.js";
import { addPicture, edgeName, edgesOf, moveEdge, otherHalf, pairHalves } from "./reading.js";

export function chooseHalf(edge, { reading, cuttings, changed, signal }) {
  const choose = (half) => {
    dialog.close();
    moveEdge(reading, edge, half);
    announce(`${sentence(edgeName(edge))}, is in half ${half}.`);
    changed();
  };
  const options = reading.pairs.flat().map((half) => {
    // The edge is left out of its own half, since it would always look like itself.
    const others = edgesOf(reading, half).filter((other) => other !== edge);
    const current = half === reading.labels[edge];
    const picture = others.length ? cuttings.edge(cuttings.typical(others)) : h("span.cutting.blank");
    const remark = current ? "here now" : counted(others.length, "edge");
    return option(half, remark, current, picture, () => choose(half));
  });
  const dialog = openDialog(
    sentence(edgeName(edge)),
    signal,
    h(
      "div.in-question",
      {},
      cuttings.edge(edge),
      h("p.quiet", {}, "Which half does it show? Tap the one that looks the same."),
    ),
    h("div.own-options", {}, options),
    h(
      "div.row.fill",
      {},
      h("button.button", { onclick: () => choose(addPicture(reading)[0]) }, "A new picture"),
      h("button.button", { onclick: () => dialog.close() }, "Cancel"),
    ),
  );
}

export function choosePartner(half, { reading, cuttings, changed, signal }) {
  const typical = (label) => cuttings.typical(edgesOf(reading, label));
  const options = reading.pairs
    .flat()
    .filter((partner) => partner !== half)
    .map((partner) => {
      const choose = () => {
        dialog.close();
        pairHalves(reading, half, partner);
        announce(`Half ${half} is paired with the edges that were in ${partner}.`);
        changed();
      };
      const current = partner === otherHalf(reading, half);
      const remark = current ? "paired now" : counted(edgesOf(reading, partner).length, "edge");
      return option(partner, remark, current, cuttings.joined(typical(half), typical(partner)), choose);
    });
  const dialog = openDialog(
    `Which half completes ${half}?`,
    signal,
    h("p.quiet", {}, "Tap the picture that is whole. The two halves that are left over become a pair."),
    h("div.own-options.joined", {}, options),
    h("button.button", { onclick: () => dialog.close() }, "Cancel"),
  );
}

function option(half, remark, current, picture, onclick) {
  const attributes = {
    "aria-label": `Half ${half}, ${remark}`,
    "aria-current": current && "true",
    autofocus: current,
    onclick,
  };
  return h("button", attributes, picture, h("span", {}, h("strong", {}, half), " ", remark));
}
