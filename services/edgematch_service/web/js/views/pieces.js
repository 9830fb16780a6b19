// Clicking pieces in: name the pictures, then choose a picture and a half for each edge.

import { announce, fill, h } from "../dom.js";
import * as drafts from "../draft.js";
import { MAX_PICTURES, drawHalf, drawPicture, drawPiece, looksFor } from "../drawing.js";
import { submit } from "../submit.js";
import { action, choice, heading } from "../widgets.js";
import { SIDES } from "../words.js";

const LENGTHS = Object.fromEntries([1, 2, 3, 4, 5, 6].map((length) => [length, length]));

export function piecesView({ signal }) {
  const draft = drafts.loadDraft();
  const [naming, bench, board, outlet] = [h("div.stack"), h("div.bench"), h("div.stack"), h("div")];

  // Typing must not replace the field that is being typed in, so the names are rebuilt only on request.
  function edit(change, { names = false } = {}) {
    change();
    draft.at = Math.min(draft.at, 4 * draft.rows * draft.cols - 1);
    drafts.saveDraft(draft);
    const looks = looksFor(draft.pictures);
    if (names) fill(naming, nameFields(draft, edit));
    for (const [picture, emblem] of naming.querySelectorAll(".emblem").entries()) {
      fill(emblem, drawPicture(looks[picture]));
    }
    fill(bench, pieceInHand(draft, looks, edit), palette(draft, looks, edit));
    fill(board, allPieces(draft, looks, edit));
    fill(outlet);
  }
  edit(() => {}, { names: true });

  const send = () => submit(JSON.stringify(drafts.problemOf(draft)), { signal });
  const clear = () => confirm("Clear every piece?") && edit(() => Object.assign(draft, { edges: [], at: 0 }));
  const step = (title, ...content) => h("section.card.stack", {}, h("h2.step", {}, title), content);
  return [
    heading(
      "Click in your pieces",
      "Lay them out any way up, and leave them lying: the solution says how to turn each one.",
    ),
    step(
      "Name the pictures",
      h("p.quiet", {}, "Such as owl, fox, cat and dog. Each is cut in two by the edges."),
      naming,
    ),
    h(
      "div.columns",
      {},
      step("Choose what each edge shows", bench),
      step(
        "Check and solve",
        board,
        outlet,
        h(
          "div.row",
          {},
          h("button.button.primary", { onclick: action(outlet, send) }, "Solve"),
          h("button.button", { onclick: clear }, "Clear"),
        ),
      ),
    ),
  ];
}

function nameFields(draft, edit) {
  const input = (names, at, description, placeholder) =>
    h("input", {
      "aria-label": description,
      value: names[at],
      placeholder,
      maxlength: 30,
      oninput: ({ target }) => edit(() => (names[at] = target.value)),
    });
  const pictures = draft.pictures.map((_, at) =>
    h(
      "div.picture-name",
      {},
      h("span.emblem"),
      input(draft.pictures, at, `Name of picture ${at + 1}`, drafts.defaultName(at)),
    ),
  );
  const resize = (id, text, possible, change) => {
    const onclick = () => possible && edit(change, { names: true });
    return h("button.button", { id, onclick, "aria-disabled": String(!possible) }, text);
  };
  return [
    h("div.picture-names", {}, pictures),
    h(
      "div.row.spread",
      {},
      h(
        "div.row.halves",
        {},
        h("span.quiet", {}, "Halves"),
        input(draft.halves, 0, "Name of the solid half", "head"),
        input(draft.halves, 1, "Name of the hollow half", "tail"),
      ),
      h(
        "div.row",
        {},
        resize("add", "Add a picture", pictures.length < MAX_PICTURES, () => draft.pictures.push("")),
        resize("remove", "Remove the last", pictures.length > 1, () => drafts.removeLastPicture(draft)),
      ),
    ),
  ];
}

const drawn = (edges, looks) => drawPiece(edges.map((edge) => edge && [looks[edge[0]], edge[1]]));
const place = (at) => `Piece ${(at >> 2) + 1}, ${SIDES[at % 4]} edge`;
const described = (draft, edge) => (edge ? drafts.label(draft, edge) : "empty");

function pieceInHand(draft, looks, edit) {
  const number = draft.at >> 2;
  const edges = drafts.piecesOf(draft)[number];
  const sides = SIDES.map((side, offset) => {
    const [at, edge] = [4 * number + offset, edges[offset]];
    const attributes = {
      id: `side-${side}`,
      "aria-label": `${place(at)}: ${described(draft, edge)}`,
      "aria-pressed": String(at === draft.at),
      onclick: () => edit(() => (draft.at = at)),
    };
    return h(`button.side.${side}`, attributes, h("span", {}, edge ? drafts.label(draft, edge) : "+"));
  });
  return h(
    "div.table-top",
    {},
    h("div.piece.in-hand", {}, drawn(edges, looks), h("b", {}, number + 1), sides),
  );
}

function palette(draft, looks, edit) {
  const choose = (edge) => {
    edit(() => (draft.edges[draft.at++] = edge));
    announce(`${drafts.label(draft, edge)}. Now: ${place(draft.at)}`);
  };
  const buttons = looks.flatMap((look, picture) =>
    [0, 1].map((half) =>
      h(
        "button.half",
        { id: `half-${picture}-${half}`, onclick: () => choose([picture, half]) },
        drawHalf(look, half),
        h("span", {}, drafts.label(draft, [picture, half])),
      ),
    ),
  );
  return h("fieldset", {}, h("legend.overline", {}, place(draft.at)), h("div.palette", {}, buttons));
}

function allPieces(draft, looks, edit) {
  const pieces = drafts.piecesOf(draft).map((edges, number) => {
    const attributes = {
      id: `piece-${number}`,
      "aria-label": `Piece ${number + 1}: ${edges.map((edge) => described(draft, edge)).join(", ")}`,
      "aria-pressed": String(number === draft.at >> 2),
      onclick: () => edit(() => (draft.at = 4 * number)),
    };
    return h("button.piece", attributes, drawn(edges, looks), h("b", {}, number + 1));
  });
  const tray = h("div.table-top.tray", {}, pieces);
  tray.style.setProperty("--cols", draft.cols);
  const size = { rows: String(draft.rows), cols: String(draft.cols) };
  const onchange = ({ target }) => edit(() => (draft[target.name] = Number(target.value)));
  return [
    tray,
    h(
      "div.options",
      { onchange },
      choice("Rows", "rows", size, LENGTHS),
      choice("Columns", "cols", size, LENGTHS),
    ),
  ];
}
