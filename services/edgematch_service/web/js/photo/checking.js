// The reading, laid out to be checked: the cards as they were cut, and their edges by half-picture.

import { announce, fill, h } from "../dom.js";
import { action } from "../widgets.js";
import { SIDES, counted, sentence } from "../words.js";
import { chooseHalf, choosePartner } from "./choosers.js";
import { moveCorners } from "./corners.js";
import { keep } from "./kept.js";
import { readAgain } from "./reader.js";
import { cardOf, edgeName, edgesOf, fits, pictureName } from "./reading.js";
import { disputeNotice } from "./seam.js";
import { solveReading } from "./solve.js";

export function checkingPanel(photo, cuttings, signal) {
  const { reading } = photo;
  const [disputes, tray, pictures] = [h("div.stack"), h("div.table-top.own-tray"), h("div.stack")];
  const [recut, doubts, outlet, againOutlet] = [h("div"), h("div.state"), h("div"), h("div")];

  function draw() {
    const standing = reading.disputed.filter((seam) => fits(reading, seam));
    fill(disputes, standing.map((seam) => disputeNotice(seam, "The reading still lets them meet.")));
    fill(tray, reading.corners.map((_, card) => cardButton(card, { ...tools, changed: cutAgain })));
    fill(recut, reading.recut.length > 0 && recutNotice(reading, again));
    fill(pictures, reading.pairs.map((pair) => picture(pair, tools)));
    fill(doubts, reading.doubtful.length > 0 && nextDoubt(tools));
  }

  async function changed() {
    await keep(photo);
    draw();
  }

  async function cutAgain() {
    await changed();
    recut.scrollIntoView({ block: "nearest" });
  }

  async function reread() {
    Object.assign(reading, await readAgain(cuttings, signal), { recut: [] });
    await changed();
    announce("The cards are read again.");
  }

  const tools = { reading, cuttings, changed, signal };
  const again = h("button.button", { onclick: action(againOutlet, reread) }, "Read these cards again");
  const solve = (show) => action(outlet, () => solveReading(photo, { show, signal }));
  draw();
  return h(
    "div.photo",
    {},
    disputes,
    h(
      "div.checking",
      {},
      h(
        "section.card.stack",
        { "aria-label": "Cards" },
        h("h2", {}, "Your cards"),
        tray,
        h("p.quiet", {}, "Cut badly? Tap it to move its corners."),
        recut,
        againOutlet,
      ),
      h(
        "section.card.stack",
        { "aria-label": "Edges" },
        h("h2", {}, "Their edges"),
        h("p.quiet", {}, "All the edges in a box should look alike. Tap one that does not, and move it."),
        pictures,
      ),
    ),
    h(
      "div.solve-bar.stack",
      {},
      outlet,
      h(
        "div.row",
        {},
        doubts,
        h("button.button", { onclick: solve("track") }, "Am I on the right track?"),
        h("button.button.primary", { onclick: solve() }, "Solve"),
      ),
    ),
  );
}

function cardButton(card, tools) {
  const attributes = {
    id: `card-${card}`,
    "aria-label": `Card ${card + 1}: move its corners`,
    onclick: () => moveCorners(card, tools),
  };
  return h("button", attributes, tools.cuttings.card(card), h("b", {}, card + 1));
}

function recutNotice({ recut }, again) {
  const cards = `${recut.length > 1 ? "cards" : "card"} ${recut.map((card) => card + 1).join(", ")}`;
  const advice = "A new reading sorts all the edges afresh, also those that you moved.";
  const text = `The edges of ${cards} were read from the old cut. ${advice}`;
  return h("div.notice.stack", {}, h("p", {}, text), again);
}

function nextDoubt(tools) {
  const { doubtful } = tools.reading;
  const attributes = { id: "next-doubt", onclick: () => chooseHalf(doubtful[0], tools) };
  return h("button.link", attributes, `Check ${counted(doubtful.length, "doubtful edge")}`);
}

function picture(pair, tools) {
  const { reading, cuttings } = tools;
  const name = pictureName(pair);
  const shown = pair.find((half) => reading.labels.includes(half));
  const pairing = {
    id: `pair-${pair[0]}`,
    "aria-label": `Change the pairing of ${name}`,
    onclick: () => choosePartner(shown, tools),
  };
  return h(
    "section.own-picture",
    { "aria-label": name },
    h(
      "header",
      {},
      cuttings.joined(...pair.map((half) => cuttings.typical(edgesOf(reading, half)))),
      h("div", {}, h("h3", {}, name), shown && h("button.link", pairing, "Change the pairing")),
    ),
    pair.map((half) => halfBox(half, tools)),
  );
}

function halfBox(half, tools) {
  const edges = edgesOf(tools.reading, half);
  return h(
    "div.half-box",
    { role: "group", "aria-label": `Half ${half}` },
    h("p.overline", {}, `${half} · ${counted(edges.length, "edge")}`),
    edges.map((edge) => edgeButton(edge, tools)),
  );
}

function edgeButton(edge, tools) {
  const doubtful = tools.reading.doubtful.includes(edge);
  const attributes = {
    id: `edge-${edge}`,
    "aria-label": `${sentence(edgeName(edge))}${doubtful ? ", doubtful" : ""}`,
    onclick: () => chooseHalf(edge, tools),
  };
  return h(
    doubtful ? "button.own-edge.doubtful" : "button.own-edge",
    attributes,
    tools.cuttings.edge(edge),
    doubtful && h("b", {}, "?"),
    h("span", {}, `${cardOf(edge) + 1} ${SIDES[edge % 4]}`),
  );
}
