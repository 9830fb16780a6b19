// The photograph with the cards that were found in it. The user can move, remove and add them.

import { announce, fill, h, styled } from "../dom.js";
import { choice } from "../widgets.js";
import { counted } from "../words.js";
import { painted, trace } from "./canvas.js";
import { moveCorners } from "./corners.js";
import { CARD_SIZE, cornersOf } from "./cuttings.js";
import { isConvex } from "./perspective.js";

const SHAPES = { 4: "Squares", 3: "Triangles", 6: "Hexagons" };
const LOST = ["None", "One", "Two", "Three"];

/** `change` takes the photograph with other cards, or with another number that are lost. */
export function placingPanel(photo, cuttings, change, signal) {
  const { cards, told } = photo;
  const { whole } = cuttings;
  const [marks, advice] = [h("div"), h("p.quiet", { role: "status" })];
  const shape = choice("The cards are", "shape", { shape: String(cards[0]?.corners.length ?? 4) }, SHAPES);
  const lost = choice("Lost cards", "lost", { lost: String(told.lost) }, { ...LOST });
  const sides = () => Number(shape.control.value);
  const at = (element, [x, y]) =>
    styled(element, { x: `${(100 * x) / whole.width}%`, y: `${(100 * y) / whole.height}%` });
  let tapped = null;

  function place(placed, lost = told.lost) {
    const stays = (seam) => seam.every(({ piece }) => placed.some((card) => card.piece === piece));
    const [fits, misfits] = [told.fits, told.misfits].map((seams) => seams.filter(stays));
    change({ ...photo, cards: placed, isPlacedByHand: true, told: { ...told, lost, fits, misfits } });
  }

  function add(corners) {
    let number = 1;
    while (cards.some(({ piece }) => piece === String(number))) number++;
    announce(`Card ${number} is added.`);
    place([...cards, { piece: String(number), corners }]);
  }

  function ask(points) {
    tapped = points;
    stage.classList.toggle("adding", Boolean(points));
    adder.textContent = points ? "Stop adding" : "Add a card";
    fill(
      marks,
      points?.map((point) => at(h("i.tapped"), point)),
    );
    advice.textContent = points
      ? `Tap the card’s corners: ${sides() - points.length} to go.`
      : "Tap a number to move that card’s corners, or to remove it.";
  }

  function tap({ offsetX, offsetY }) {
    if (!tapped) return;
    const points = [...tapped, [offsetX, offsetY].map((value) => (value * whole.width) / picture.clientWidth)];
    if (points.length < sides()) ask(points);
    else if (isConvex(clockwise(points))) add(clockwise(points));
    else ask([]);
  }

  /** The keyboard gets a card in the middle, whose corners the arrow keys can move. */
  function startAdding({ detail: clicks }) {
    const centred = ([x, y]) =>
      [whole.width / 2, whole.height / 2].map(
        (half, axis) => half + ([x, y][axis] * whole.height) / 5 / CARD_SIZE,
      );
    if (clicks) ask(tapped ? null : []);
    else add(cornersOf(sides()).map(centred));
  }

  const picture = painted(whole.width, whole.height, (context) => {
    context.drawImage(whole, 0, 0);
    for (const { corners } of cards) trace(context, corners, whole.width / 900);
  });
  picture.onclick = tap;
  const numbers = cards.map((card) => {
    const changed = (corners) =>
      place(
        corners ? cards.with(cards.indexOf(card), { ...card, corners }) : cards.filter((each) => each !== card),
      );
    const attributes = {
      id: `card-${card.piece}`,
      "aria-label": `Card ${card.piece}: move its corners`,
      onclick: () => moveCorners(card, cuttings, changed, signal),
    };
    return at(h("button", attributes, h("b", {}, card.piece)), middle(card.corners));
  });
  const stage = styled(h("div.placed", {}, picture, numbers, marks), { shape: whole.width / whole.height });
  const adder = h("button.button", { id: "add-card", onclick: startAdding });
  const clear = h("button.button", { onclick: () => place([]) }, "Remove all");
  shape.hidden = cards.length > 0;
  shape.onchange = () => ask(tapped && []);
  lost.onchange = () => place(cards, Number(lost.control.value));
  ask(null);
  return h(
    "section.card.stack",
    { "aria-label": "Cards" },
    h("h2", {}, `${counted(cards.length, "card")} in the picture`),
    stage,
    advice,
    h("div.row.placing", {}, shape, adder, cards.length > 0 && clear, lost),
  );
}

const middle = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** From the top left, in whatever order they were tapped. */
function clockwise(points) {
  const [x, y] = middle(points);
  const angle = (point) => Math.atan2(point[1] - y, point[0] - x);
  return [...points].sort((one, other) => angle(one) - angle(other));
}
