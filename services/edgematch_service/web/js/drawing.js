// Pieces that the page draws itself. Every shape and colour comes from parts.svg, which is the output of the
// server's own picture writer, so this file only puts them in place.

import { styled } from "./dom.js";

const NAMESPACE = "http://www.w3.org/2000/svg";

const source = await (await fetch("static/parts.svg")).text();
const parts = new DOMParser().parseFromString(source, "image/svg+xml");
const looks = [...parts.querySelectorAll("[data-names]")];

const namesOf = (look) => look.dataset.names.split(" ");

export const MAX_PICTURES = looks.length;
export const WILD_EDGE = [parts.getElementById("wild"), 0];

/** A look for each picture, by the writer's rule: one that is named after a colour gets that colour. */
export function looksFor(pictures) {
  const chosen = pictures.map(() => null);
  for (const look of looks) {
    const names = namesOf(look);
    const named = (picture) =>
      picture
        .toLowerCase()
        .match(/[a-z]+/g)
        ?.some((word) => names.includes(word));
    const at = pictures.findIndex((picture, place) => !chosen[place] && named(picture));
    if (at >= 0) chosen[at] = look;
  }
  const free = looks.filter((look) => !chosen.includes(look));
  return chosen.map((look, place) => look ?? free.shift() ?? looks[place % looks.length]);
}

/** The [look, half] of each label of a stored puzzle, as the writer chooses them. */
export function edgesFor({ pieces, pairs, border, wild, backs = [], frame = [] }) {
  const labels = new Set([...pieces.flatMap((piece) => piece.edges), ...backs.flat(), ...frame]);
  const taken = new Set([...pairs.flat(), border, wild]);
  const pictures = [
    ...pairs.filter((pair) => pair.some((label) => labels.has(label))),
    ...[...labels].sort().flatMap((label) => (taken.has(label) ? [] : [[label]])),
  ];
  const names = pictures.map(([first]) => first);
  const colours = names.map((name) => looks.flatMap(namesOf).find((each) => each[0] === name.toLowerCase()));
  const chosen = looksFor(colours.every(Boolean) ? colours : names);
  return new Map([
    ...(border === null ? [] : [[border, borderEdge(border)]]),
    ...pictures.flatMap((picture, at) => picture.map((label, half) => [label, [chosen[at], half]])),
    [wild, WILD_EDGE],
  ]);
}

function borderEdge(label) {
  const border = parts.getElementById("border").cloneNode(true);
  const named = looks.find((look) => namesOf(look).includes(label.toLowerCase()));
  const colour = named?.querySelector("path").getAttribute("fill");
  if (colour) border.querySelector("path").setAttribute("fill", colour);
  return [border, 0];
}

/** Which way side 0 faces on a piece as it is typed: a square has a side at its top, and any other a corner. */
export const upright = (sides) => (sides === 4 ? 0 : 180 / sides);
export const facing = (sides, side, angle = upright(sides)) => (angle + (360 * side) / sides) % 360;

/** Its `apothem`, the length of a `side`, and the `radius` of the box that it is drawn in. */
export const sizesOf = (sides) => parts.getElementById(`piece-${sides}`).dataset;

/** `edges` holds a [look, half] or null for each side. */
export function drawPiece(edges, angle = upright(edges.length)) {
  const sides = edges.length;
  const place = (side) => `rotate(${facing(sides, side, angle)}) translate(0 ${1 - sizesOf(sides).apothem})`;
  const halves = edges.map((edge, side) => edge && drawn(...edge, place(side))).filter(Boolean);
  return polygon(sides, 0, angle, ...halves);
}

/** A piece's outline, which the style sheet colours. */
export function drawRing(sides, angle = upright(sides)) {
  const ring = polygon(sides, 1, angle);
  ring.classList.add("ring");
  return ring;
}

function polygon(sides, part, angle, ...more) {
  const { radius } = sizesOf(sides);
  const shape = drawn(parts.getElementById(`piece-${sides}`), part, `rotate(${angle})`);
  return svg(`${-radius} ${-radius} ${2 * radius} ${2 * radius}`, shape, ...more);
}

/** Lets the style sheet place things along one side of a piece, whose box the element covers. */
export function alongSide(element, sides, side, angle = upright(sides)) {
  const { apothem, radius, side: length } = sizesOf(sides);
  const turn = facing(sides, side, angle);
  element.classList.add("along");
  element.classList.toggle("downwards", turn > 90 && turn < 270);
  return styled(element, {
    turn: `${turn}deg`,
    edge: `${50 - (50 * apothem) / radius}%`,
    reach: `${(25 * length) / radius}%`,
  });
}

export const drawHalf = (look, half) => svg("-40 -4 80 42", drawn(look, half, "rotate(0)"));

export function drawPicture(look, halves = [0, 1]) {
  return svg("-40 -40 80 80", drawn(look, halves[0], "rotate(90)"), drawn(look, halves[1], "rotate(-90)"));
}

function drawn(look, half, transform) {
  const group = document.createElementNS(NAMESPACE, "g");
  group.setAttribute("transform", transform);
  group.append(look.children[half].cloneNode(true));
  return group;
}

function svg(viewBox, ...children) {
  const element = document.createElementNS(NAMESPACE, "svg");
  element.setAttribute("viewBox", viewBox);
  element.ariaHidden = "true";
  element.append(...children);
  return element;
}
