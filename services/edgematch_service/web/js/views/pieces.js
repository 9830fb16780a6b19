// Clicking pieces in: name the pictures, then choose a picture and a half for each edge.

import { laidOut } from "../board.js";
import { announce, fill, h, styled } from "../dom.js";
import * as drafts from "../draft.js";
import * as drawing from "../drawing.js";
import { submit } from "../submit.js";
import { action, failure, heading } from "../widgets.js";
import { SIDES, TRACK } from "../words.js";
import { outlineFor, shapeForm } from "./shapes.js";

// As the piece in hand lies.
const SIDE_NAMES = {
  3: ["right", "bottom", "left"],
  4: SIDES,
  6: ["upper right", "right", "lower right", "lower left", "left", "upper left"],
};

export async function piecesView({ signal }) {
  const draft = drafts.loadDraft();
  let outline = await outlineFor(draft, signal);
  const [shape, naming, bench, board] = [h("div"), h("div.stack"), h("div.bench"), h("div.stack")];
  const outlet = h("div");

  async function reshape(pending) {
    try {
      const [changes, newOutline] = await pending;
      outline = newOutline;
      edit(() => Object.assign(draft, changes), { names: true });
    } catch (error) {
      fill(shape, shapeForm(draft, reshape, signal), failure(error));
    }
  }

  // Typing must not replace the field that is being typed in, so the names are rebuilt only on request.
  function edit(change, { names = false } = {}) {
    change();
    drafts.settlePlace(draft);
    drafts.saveDraft(draft);
    const looks = drawing.looksFor(draft.pictures);
    if (names) {
      fill(shape, shapeForm(draft, reshape, signal));
      fill(naming, nameFields(draft, edit));
    }
    for (const [picture, emblem] of naming.querySelectorAll(".emblem").entries()) {
      fill(emblem, drawing.drawPicture(looks[picture], [0, drafts.halvesOf(draft).at(-1)]));
    }
    const isOnFrame = draft.at >= drafts.frameStart(draft);
    const choices = h("div.stack", {}, palette(draft, looks, edit), !isOnFrame && lostButton(draft, edit));
    const frame = draft.rim > 0 && frameAround(outline, draft, looks, edit);
    fill(bench, isOnFrame ? frame : pieceInHand(draft, looks, edit), choices);
    fill(board, allPieces(draft, looks, edit), !isOnFrame && frame);
    fill(outlet);
  }
  edit(() => {}, { names: true });

  const send = (show) =>
    action(outlet, () => submit(JSON.stringify(drafts.problemOf(draft)), { show, signal }));
  const clear = () => confirm("Clear every card?") && edit(() => Object.assign(draft, drafts.noPieces()));
  const step = (title, ...content) => h("section.card.stack", {}, h("h2.step", {}, title), content);
  return [
    heading(
      "Click in your cards",
      "Lay them out any way up, and leave them lying: the solution says how to turn each one.",
    ),
    step("Choose the board, and name the pictures", shape, naming),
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
  const examples = draft.equal
    ? "red, blue and green"
    : "owl, fox, cat and dog. Each is cut in two by the edges";
  return [
    h("p.quiet", {}, `Such as ${examples}.`),
    h("div.picture-names", {}, pictures),
    h(
      "div.row.spread",
      {},
      h(
        "div.row.halves",
        { hidden: draft.equal },
        h("span.quiet", {}, "Halves"),
        input(draft.halves, 0, "Name of the solid half", "head"),
        input(draft.halves, 1, "Name of the hollow half", "tail"),
      ),
      h(
        "div.row",
        {},
        resize("add", "Add a picture", pictures.length < drawing.MAX_PICTURES, () => draft.pictures.push("")),
        resize("remove", "Remove the last", pictures.length > 1, () => drafts.removeLastPicture(draft)),
      ),
    ),
  ];
}

const lookOf = (looks, edge) => edge && [looks[edge[0]], edge[1]];

function drawn(draft, number, looks) {
  const edges = drafts.piecesOf(draft)[number];
  return drawing.drawPiece(
    edges.map((edge) => (drafts.isLost(draft, number) ? drawing.WILD_EDGE : lookOf(looks, edge))),
  );
}

function place(draft, at) {
  const onFrame = at - drafts.frameStart(draft);
  if (onFrame >= 0) return `Frame, side ${onFrame + 1}`;
  return `Card ${drafts.pieceAt(draft, at) + 1}, ${SIDE_NAMES[draft.sides][at % draft.sides]} edge`;
}

const goTo = (draft, at) => Object.assign(draft, { at, full: false });

function prompt(draft) {
  if (draft.full) return "All done. Tap an edge to change it";
  const number = drafts.pieceAt(draft);
  return drafts.isLost(draft, number) ? `Card ${number + 1} is lost` : place(draft, draft.at);
}

function edgeButton(selector, draft, at, label, edit, content) {
  const attributes = {
    id: `edge-${at < drafts.frameStart(draft) ? at % draft.sides : at}`,
    "aria-label": `${place(draft, at)}: ${label ?? "empty"}`,
    "aria-pressed": String(at === draft.at && !draft.full),
    onclick: () => edit(() => goTo(draft, at)),
  };
  return h(selector, attributes, content);
}

function pieceInHand(draft, looks, edit) {
  const number = drafts.pieceAt(draft);
  const sides = drafts.labelsOf(draft)[number].map((label, side) => {
    const text = h("span", {}, label ?? "+");
    const button = edgeButton("button.side", draft, draft.sides * number + side, label, edit, text);
    return drawing.alongSide(button, draft.sides, side);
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

/** The empty board, with a button for each side of its frame. */
function frameAround(outline, draft, looks, edit) {
  const sides = drafts.frameOf(draft).map((edge, offset) => {
    const content = edge ? drawing.drawHalf(...lookOf(looks, edge)) : "+";
    const at = drafts.frameStart(draft) + offset;
    return edgeButton("button.frame-side", draft, at, edge && drafts.label(draft, edge), edit, content);
  });
  const cells = outline.cells.map(({ angle }) =>
    h("div.cell.vacant", {}, drawing.drawRing(draft.sides, angle)),
  );
  return h("div.table-top", { role: "group", "aria-label": "Frame" }, laidOut(outline, cells, sides));
}

function palette(draft, looks, edit) {
  const closed = draft.full || drafts.isLost(draft, drafts.pieceAt(draft));
  const choose = (edge) => {
    if (closed) return;
    edit(() => drafts.chooseEdge(draft, edge));
    announce(`${drafts.label(draft, edge)}. Now: ${prompt(draft)}`);
  };
  const buttons = looks.flatMap((look, picture) =>
    drafts.halvesOf(draft).map((half) =>
      h(
        "button.half",
        {
          id: `half-${picture}-${half}`,
          "aria-disabled": String(closed),
          onclick: () => choose([picture, half]),
        },
        drawing.drawHalf(look, half),
        h("span", {}, drafts.label(draft, [picture, half])),
      ),
    ),
  );
  return h("fieldset", {}, h("legend.overline", {}, prompt(draft)), h("div.palette", {}, buttons));
}

function lostButton(draft, edit) {
  const number = drafts.pieceAt(draft);
  const onclick = () => {
    edit(() => drafts.toggleLost(draft));
    announce(`Now: ${prompt(draft)}`);
  };
  const text = `Mark card ${number + 1} as ${drafts.isLost(draft, number) ? "found" : "lost"}`;
  return h("button.button", { id: "lost", onclick }, text);
}

function allPieces(draft, looks, edit) {
  const pieces = drafts.labelsOf(draft).map((labels, number) => {
    const shows = drafts.isLost(draft, number) ? "lost" : labels.map((label) => label ?? "empty").join(", ");
    const attributes = {
      id: `piece-${number}`,
      "aria-label": `Card ${number + 1}: ${shows}`,
      "aria-pressed": String(number === drafts.pieceAt(draft)),
      onclick: () => edit(() => goTo(draft, draft.sides * number)),
    };
    return h("button.piece", attributes, drawn(draft, number, looks), h("b", {}, number + 1));
  });
  const cols = draft.board ? Math.ceil(Math.sqrt(pieces.length)) : draft.cols;
  return styled(h("div.table-top.tray", {}, pieces), { cols });
}
