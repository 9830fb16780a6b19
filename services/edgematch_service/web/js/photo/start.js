// The way in for a photograph: the camera or a file.

import { here } from "../address.js";
import { h } from "../dom.js";

let chosen = null;

/** Goes to the photo view, which has the file read. */
export function takePhoto(file) {
  chosen = file;
  if (here().path === "/photo") window.dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = "#/photo";
}

/** The file that is waiting to be read, or null. It is handed over only once. */
export function claimChosen() {
  const file = chosen;
  chosen = null;
  return file;
}

export function photoStart() {
  return h(
    "section.card.photo-start",
    { "aria-label": "Photo" },
    h(
      "div",
      {},
      h("h2", {}, "Start from a photo"),
      h("p.quiet", {}, "Lay the cards a little apart on a plain table, and shoot from above."),
    ),
    photoButtons(".primary"),
  );
}

/** File inputs reach the camera over plain HTTP too, which getUserMedia does not. */
export function photoButtons(kind = "") {
  const picker = (selector, text, capture) => {
    const input = h("input", { type: "file", accept: "image/*", capture, hidden: true });
    input.onchange = () => {
      if (input.files.length) takePhoto(input.files[0]);
      input.value = "";
    };
    return [h(selector, { onclick: () => input.click() }, text), input];
  };
  return h(
    "div.row.photo-buttons",
    {},
    picker(`button.button${kind}`, "Take a photo", "environment"),
    picker("button.button", "Choose a file"),
  );
}
