// Pieces that are not part of a solution yet. Every shape and colour comes from parts.svg, which is the
// output of the server's own picture writer, so this file only puts them in place.

const NAMESPACE = "http://www.w3.org/2000/svg";

const source = await (await fetch("static/parts.svg")).text();
const parts = new DOMParser().parseFromString(source, "image/svg+xml");
const looks = [...parts.querySelectorAll("[data-names]")];

export const MAX_PICTURES = looks.length;

/** A look for each picture, by the writer's rule: one that is named after a colour gets that colour. */
export function looksFor(pictures) {
  const chosen = pictures.map(() => null);
  for (const look of looks) {
    const names = look.dataset.names.split(" ");
    const named = (picture) =>
      picture
        .toLowerCase()
        .match(/[a-z]+/g)
        ?.some((word) => names.includes(word));
    const at = pictures.findIndex((picture, place) => !chosen[place] && named(picture));
    if (at >= 0) chosen[at] = look;
  }
  const free = looks.filter((look) => !chosen.includes(look));
  return chosen.map((look) => look ?? free.shift());
}

/** `edges` holds a [look, half] or null for each side. */
export function drawPiece(edges) {
  const halves = edges.map((edge, side) => edge && drawn(...edge, `rotate(${90 * side})`)).filter(Boolean);
  return svg("-100 -100 200 200", parts.getElementById("piece").firstElementChild.cloneNode(), ...halves);
}

export const drawHalf = (look, half) => svg("-40 -103 80 42", drawn(look, half, "rotate(0)"));

export function drawPicture(look) {
  return svg("-40 -139 80 80", drawn(look, 0, "rotate(90 0 -99)"), drawn(look, 1, "rotate(-90 0 -99)"));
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
