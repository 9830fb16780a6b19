// The first view: paste, drop or pick an input, and send it.

import { fetchPatiently } from "../connection.js";
import { fill, h } from "../dom.js";
import { drawPiece, looksFor } from "../drawing.js";
import { photoStart, takePhoto } from "../photo/start.js";
import { WILD } from "../rules.js";
import { sourceBox } from "../source.js";
import { forTab } from "../storage.js";
import { submit } from "../submit.js";
import { hasLostCard } from "../typed.js";
import { action, choice, failure, field, heading, valuesOf } from "../widgets.js";
import { TRACK } from "../words.js";
import { faults } from "./faults.js";

const EXAMPLES = [
  ["planes.txt", "Planes", "Nine cards, one a line"],
  ["mistyped.txt", "One edge mistyped", "No solution, until it is mended"],
  ["judge.txt", "Contest input", "Three problems in judge text"],
  ["macmahon.json", "MacMahon’s squares", "24 cards and a border, in JSON"],
];

export function solveView({ signal }) {
  const outlet = h("div");
  // What the user chose for a doubt is about this text under these options, and goes when either changes.
  let settled = {};
  const source = sourceBox(() => {
    settled = {};
    fill(outlet);
  });
  const options = optionsForm();
  options.addEventListener("input", () => (settled = {}));

  function load(file) {
    if (!file) return;
    if (isPhoto(file)) takePhoto(file);
    else source.setFile(file).catch((error) => fill(outlet, failure(error)));
  }

  function sender(selector, text, show) {
    const send = () => {
      const given = Object.fromEntries(Object.entries(valuesOf(options)).filter(([, value]) => value));
      if (!given.wild && hasLostCard(source.text())) given.wild = WILD;
      return submit(source.body(), { options: { ...given, ...settled }, show, signal });
    };
    const again = (chosen) => {
      settled = { ...settled, ...chosen };
      button.click();
    };
    const describe = (error) => faults(error, source, again);
    const button = h(selector, { onclick: action(outlet, send, describe) }, text);
    return button;
  }
  const solve = sender("button.button.primary", "Solve");
  source.element.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) solve.click();
  };

  const picker = h("input", { type: "file", hidden: true });
  picker.onchange = () => {
    load(picker.files[0]);
    picker.value = "";
  };
  acceptDrops(source.element, load, signal);

  const examples = EXAMPLES.map(([file, title, description]) => {
    const fetchExample = async () => {
      const { body } = await fetchPatiently(`static/examples/${file}`, { signal });
      source.setText(await body.text());
      clearOptions(options);
      solve.focus();
    };
    const text = [h("strong", {}, title), " ", h("span.quiet", {}, description)];
    return h("button.example", { onclick: action(outlet, fetchExample) }, text);
  });

  const choose = h("button.button", { onclick: () => picker.click() }, "Choose a text file");
  const anyOption = Object.values(valuesOf(options)).some(Boolean);
  return [
    heading(
      "Make every edge match",
      "Give it the cards. It finds every solution, or the typo that explains why there is none.",
    ),
    h("div.ways", {}, photoStart(), invitation()),
    h(
      "div.columns",
      {},
      h(
        "section.card.stack",
        { "aria-label": "Input" },
        h("h2", {}, "Or type or paste them"),
        source.element,
        outlet,
        h("div.row", {}, solve, choose, sender("button.button", TRACK, "track"), picker, source.caption),
        h("details", { open: anyOption }, h("summary", {}, "Options"), options),
      ),
      h("aside.examples", {}, h("h2.overline", {}, "Or try an example"), examples),
    ),
  ];
}

/** Some systems give a phone's HEIC file no type. */
const isPhoto = (file) => file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name);

function optionsForm() {
  const saved = forTab.get("options") ?? {};
  const count = (placeholder) => ({ inputmode: "numeric", placeholder });
  const form = h(
    "form.options",
    { oninput: () => forTab.set("options", valuesOf(form)) },
    field("Rows", "rows", saved, count("Square")),
    field("Columns", "cols", saved, count("Square")),
    field("Board", "board", saved, { placeholder: "triangle:4, torus:3x3" }),
    field("Frame", "frame", saved, { placeholder: "None" }),
    choice("Spare cards", "spare", saved, { "": "No", true: "Yes" }),
    choice("Cards may flip", "flip", saved, { "": "No", true: "Yes" }),
    choice("Edges fit", "match", saved, { "": "Work it out", halves: "As two halves", equal: "When equal" }),
    field("Pairs that fit", "pairs", saved, { placeholder: "1:9,2:8" }),
    field("Border label", "border", saved, { placeholder: "Work it out" }),
    choice("Cards may turn", "rotate", saved, { "": "Yes", false: "No" }),
    field("Order of sides", "sides", saved, { placeholder: "TRBL", maxlength: 4 }),
    field("Fixed cards", "fixed", saved, { placeholder: "7@2:3:0,1@1:1" }),
    field("Wild label", "wild", saved, { placeholder: "None" }),
    field("Time limit, seconds", "time_limit", saved, { inputmode: "decimal", placeholder: "Default" }),
    field("Most solutions", "max_solutions", saved, count("Default")),
    choice("Count past that", "count", saved, { "": "No", true: "Yes" }),
    choice("Analyse", "analyse", saved, { "": "No", true: "Yes" }),
    field("Batch name", "name", saved, { placeholder: "None" }),
  );
  return form;
}

/** A form's own reset would bring back the saved values, which are its defaults. */
function clearOptions(form) {
  for (const control of form.elements) control.value = "";
  forTab.set("options", null);
}

/** Anywhere in the window, since a file that just missed the box would replace the page. */
function acceptDrops(box, load, signal) {
  const onFiles = (type, handle) => {
    const listener = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      box.classList.toggle("dropping", type === "dragover");
      handle?.(event.dataTransfer.files[0]);
    };
    window.addEventListener(type, listener, { signal });
  };
  onFiles("dragover");
  onFiles("dragleave");
  onFiles("drop", load);
}

function invitation() {
  const [a, b, c, d] = looksFor(["", "", "", ""]);
  const left = drawPiece([
    [c, 0],
    [a, 0],
    [b, 1],
    [d, 1],
  ]);
  const right = drawPiece([
    [b, 0],
    [d, 0],
    [c, 1],
    [a, 1],
  ]);
  return h(
    "a.card.invitation",
    { href: "#/pieces" },
    h("div.table-top", {}, left, right),
    h("div", {}, h("h2", {}, "Click the cards in"), h("p.quiet", {}, "Name the pictures, and tap each edge.")),
  );
}
