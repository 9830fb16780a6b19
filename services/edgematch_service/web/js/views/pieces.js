// Clicking pieces in: name the pictures, then choose a picture and a half for each edge.

import { announce, fill, h } from "../dom.js";
import * as drafts from "../draft.js";
import { MAX_PICTURES, WILD_EDGE, drawHalf, drawPicture, drawPiece, looksFor } from "../drawing.js";
import { submit } from "../submit.js";
import { action, choice, heading } from "../widgets.js";
import { SIDES, TRACK } from "../words.js";

const LENGTHS = Object.fromEntries([1, 2, 3, 4, 5, 6].map((length) => [length, length]));

export function piecesView({ signal }) {
  const draft = drafts.loadDraft();
  const [naming, bench, board, outlet] = [h("div.stack"), h("div.bench"), h("div.stack"), h("div")];

  // Typing must not replace the field that is being typed in, so the names are rebuilt only on request.
  function edit(change, { names = false } = {}) {
    change();
    drafts.settlePlace(draft);
    drafts.saveDraft(draft);
    const looks = looksFor(draft.pictures);
    if (names) fill(naming, nameFields(draft, edit));
    for (const [picture, emblem] of naming.querySelectorAll(".emblem").entries()) {
      fill(emblem, drawPicture(looks[picture]));
    }
    const choices = h("div.stack", {}, palette(draft, looks, edit), lostButton(draft, edit));
    fill(bench, pieceInHand(draft, looks, edit), choices);
    fill(board, allPieces(draft, looks, edit));
    fill(outlet);
  }
  edit(() => {}, { names: true });

  const send = (show) =>
    action(outlet, () => submit(JSON.stringify(drafts.problemOf(draft)), { show, signal }));
  const clear = () => confirm("Clear every piece?") && edit(() => Object.assign(draft, drafts.noPieces()));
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
          h("button.button.primary", { onclick: send() }, "Solve"),
          h("button.button", { onclick: clear }, "Clear"),
          h("button.button", { onclick: send("track") }, TRACK),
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

function drawn(draft, number, looks) {
  if (drafts.isLost(draft, number)) return drawPiece(SIDES.map(() => WILD_EDGE));
  return drawPiece(drafts.piecesOf(draft)[number].map((edge) => edge && [looks[edge[0]], edge[1]]));
}

const place = (at) => `Piece ${(at >> 2) + 1}, ${SIDES[at % 4]} edge`;
const goTo = (draft, at) => Object.assign(draft, { at, full: false });

function prompt(draft) {
  if (draft.full) return "All done. Tap an edge to change it";
  return drafts.isLost(draft, draft.at >> 2) ? `Piece ${(draft.at >> 2) + 1} is lost` : place(draft.at);
}

function pieceInHand(draft, looks, edit) {
  const number = draft.at >> 2;
  const sides = drafts.labelsOf(draft)[number].map((label, offset) => {
    const [at, side] = [4 * number + offset, SIDES[offset]];
    const attributes = {
      id: `side-${side}`,
      "aria-label": `${place(at)}: ${label ?? "empty"}`,
      "aria-pressed": String(at === draft.at && !draft.full),
      onclick: () => edit(() => goTo(draft, at)),
    };
    return h(`button.side.${side}`, attributes, h("span", {}, label ?? "+"));
  });
  return h(
    "div.table-top",
    {},
    h(
      "div.piece.in-hand",
      {},
      drawn(draft, number, looks),
      h("b", {}, number + 1),
      !drafts.isLost(draft, number) && sides,
    ),
  );
}

function palette(draft, looks, edit) {
  const closed = draft.full || drafts.isLost(draft, draft.at >> 2);
  const choose = (edge) => {
    if (closed) return;
    edit(() => drafts.chooseEdge(draft, edge));
    announce(`${drafts.label(draft, edge)}. Now: ${prompt(draft)}`);
  };
  const buttons = looks.flatMap((look, picture) =>
    [0, 1].map((half) =>
      h(
        "button.half",
        {
          id: `half-${picture}-${half}`,
          "aria-disabled": String(closed),
          onclick: () => choose([picture, half]),
        },
        drawHalf(look, half),
        h("span", {}, drafts.label(draft, [picture, half])),
      ),
    ),
  );
  return h("fieldset", {}, h("legend.overline", {}, prompt(draft)), h("div.palette", {}, buttons));
}

function lostButton(draft, edit) {
  const number = draft.at >> 2;
  const onclick = () => {
    edit(() => drafts.toggleLost(draft));
    announce(`Now: ${prompt(draft)}`);
  };
  const text = `Mark piece ${number + 1} as ${drafts.isLost(draft, number) ? "found" : "lost"}`;
  return h("button.button", { id: "lost", onclick }, text);
}

function allPieces(draft, looks, edit) {
  const pieces = drafts.labelsOf(draft).map((labels, number) => {
    const shows = drafts.isLost(draft, number) ? "lost" : labels.map((label) => label ?? "empty").join(", ");
    const attributes = {
      id: `piece-${number}`,
      "aria-label": `Piece ${number + 1}: ${shows}`,
      "aria-pressed": String(number === draft.at >> 2),
      onclick: () => edit(() => goTo(draft, 4 * number)),
    };
    return h("button.piece", attributes, drawn(draft, number, looks), h("b", {}, number + 1));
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
