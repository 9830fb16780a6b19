// Moving a card's corners on the photograph.

import { fill, h } from "../dom.js";
import { painted, trace } from "./canvas.js";
import { openDialog } from "./dialog.js";
import { isConvex } from "./perspective.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ADVICE = "Drag each ring onto a corner, or use the arrow keys. Drag elsewhere to move them all.";
const STAGE_PIXELS = 900;
// The stage shows this many times the card's own width.
const ROOM = 1.6;
// These are shares of the stage: an arrow key's step, and the margin that a corner may not be left in.
const STEP = 1 / 300;
const MARGIN = 0.04;

/** The card is cut again as its corners move. `changed` gets the new corners, or null if it is removed. */
export function moveCorners({ piece, corners: before }, cuttings, changed, signal) {
  const { whole } = cuttings;
  const everything = frameAround(
    [
      [0, 0],
      [whole.width, whole.height],
    ],
    1.15,
  );
  let corners = before;
  let frame = frameAround(before, ROOM);

  const [backdrop, preview] = [h("div.backdrop"), h("div")];
  const handles = before.map((_, at) => h("button.handle", { "aria-label": `Corner ${at + 1}` }));
  const stage = h("div.stage", {}, backdrop, handles);
  const wide = h("input", { type: "checkbox", role: "switch", onchange: reframe });

  function draw() {
    fill(backdrop, outlined(whole, corners, frame));
    fill(preview, cuttings.within(corners));
    for (const [at, { style }] of handles.entries()) {
      [style.left, style.top] = within(frame, corners[at]).map((share) => `${100 * share}%`);
    }
  }

  function reframe() {
    frame = wide.checked ? everything : frameAround(corners, ROOM);
    draw();
  }

  /** Moves one corner of `from`, or all of them if `which` is null, by shares of the stage. */
  function move(from, which, shift) {
    const moved = from.map((point, at) =>
      (which ?? at) === at ? point.map((value, axis) => value + shift[axis] * frame.size) : point,
    );
    if (!isConvex(moved) || !inside(everything, moved, 0)) return;
    corners = moved;
    draw();
  }

  const keepInView = () => inside(frame, corners, MARGIN) || reframe();

  for (const [which, handle] of handles.entries()) {
    handle.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const step = event.shiftKey ? 10 * STEP : STEP;
      move(
        corners,
        which,
        ARROWS[event.key].map((sign) => sign * step),
      );
      keepInView();
    };
  }
  for (const [which, element] of [...handles.entries(), [null, backdrop]]) {
    // A corner moves as far as the pointer does, and not to it, so a finger need not cover the corner.
    element.onpointerdown = (down) => {
      const from = corners;
      element.setPointerCapture(down.pointerId);
      element.onpointermove = ({ clientX, clientY }) => {
        const dragged = [clientX - down.clientX, clientY - down.clientY];
        move(
          from,
          which,
          dragged.map((length) => length / stage.clientWidth),
        );
      };
    };
    element.onlostpointercapture = () => {
      element.onpointermove = null;
      keepInView();
    };
  }

  draw();
  const dialog = openDialog(
    `Corners of card ${piece}`,
    signal,
    stage,
    h(
      "div.in-question",
      {},
      preview,
      h("div", {}, h("p.quiet", {}, ADVICE), h("label.switch", {}, wide, "Whole photo")),
    ),
    h(
      "div.row.fill",
      {},
      h("button.button.primary", { onclick: () => dialog.close("done") }, "Done"),
      h("button.button.danger", { onclick: () => dialog.close("remove") }, "Remove"),
      h("button.button", { onclick: () => dialog.close() }, "Cancel"),
    ),
  );
  dialog.addEventListener("close", () => {
    if (dialog.returnValue === "remove") changed(null);
    if (dialog.returnValue === "done" && corners !== before) changed(corners);
  });
}

/** A frame is the square of the photograph that the stage shows. */
function frameAround(points, room) {
  const spans = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  const size = room * Math.max(...spans.map(([low, high]) => high - low));
  return { origin: spans.map(([low, high]) => (low + high - size) / 2), size };
}

const within = ({ origin, size }, point) => point.map((value, axis) => (value - origin[axis]) / size);
const inside = (frame, points, margin) =>
  points.flatMap((point) => within(frame, point)).every((share) => share >= margin && share <= 1 - margin);

function outlined(whole, corners, { origin, size }) {
  return painted(STAGE_PIXELS, STAGE_PIXELS, (context) => {
    context.scale(STAGE_PIXELS / size, STAGE_PIXELS / size);
    context.translate(-origin[0], -origin[1]);
    context.drawImage(whole, 0, 0);
    trace(context, corners, size / STAGE_PIXELS);
  });
}
