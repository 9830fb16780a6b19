// Shows the view that the address names. A view is an async function from {id, params, signal, follow} to
// its content: `signal` aborts when the view is left, and `follow` takes work that goes on after it is shown.

import { changed, here } from "./address.js";
import { fill, h } from "./dom.js";
import { seamView } from "./photo/seam.js";
import { photoView } from "./photo/view.js";
import { forDevice } from "./storage.js";
import { batchView } from "./views/batch.js";
import { batchesView } from "./views/batches.js";
import { jobView } from "./views/job.js";
import { piecesView } from "./views/pieces.js";
import { puzzleView, puzzlesView } from "./views/puzzles.js";
import { solveView } from "./views/solve.js";
import { failure, heading } from "./widgets.js";

const ROUTES = [
  [/^\/$/, solveView, "#/"],
  [/^\/photo$/, photoView, "#/photo"],
  [/^\/photo\/seams\/(\d+-\d+)$/, seamView, "#/photo"],
  [/^\/pieces$/, piecesView, "#/pieces"],
  [/^\/batches$/, batchesView, "#/batches"],
  [/^\/batches\/([\w-]+)$/, batchView, "#/batches"],
  [/^\/jobs\/([\w-]+)$/, jobView, "#/batches"],
  [/^\/puzzles$/, puzzlesView, "#/puzzles"],
  [/^\/puzzles\/([\w-]+)$/, puzzleView, "#/puzzles"],
  [/^/, () => notFound(), null],
];

const main = document.querySelector("main");
const noSpoilers = document.getElementById("no-spoilers");
let leaving = new AbortController();
let shownPath = null;

async function render() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const { path, params } = here();
  const [pattern, view, section] = ROUTES.find(([candidate]) => candidate.test(path));
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.hash === section ? "page" : null;
  }
  main.ariaBusy = "true";
  const fail = (error) => signal.aborted || show(path, error.status === 404 ? notFound() : broken(error));
  try {
    const content = await view({
      id: path.match(pattern)[1],
      params,
      signal,
      follow: (work) => work.catch(fail),
    });
    if (!signal.aborted) show(path, content);
  } catch (error) {
    fail(error);
  }
}

function show(path, content) {
  fill(main, content);
  main.ariaBusy = null;
  const title = main.querySelector("h1");
  document.title = `${title.textContent} · edgematch`;
  if (shownPath !== null && shownPath !== path) {
    window.scrollTo(0, 0);
    title.focus({ preventScroll: true });
  }
  shownPath = path;
}

function notFound() {
  const batches = h("a", { href: "#/batches" }, "recent batches");
  return heading(
    "Nothing here",
    "The address is wrong, or what it named has been deleted. See the ",
    batches,
    ".",
  );
}

function broken(error) {
  return [
    heading("That did not work"),
    failure(error),
    h("p", {}, h("button.button", { onclick: render }, "Try again")),
  ];
}

noSpoilers.checked = forDevice.get("no-spoilers");
noSpoilers.onchange = () => {
  forDevice.set("no-spoilers", noSpoilers.checked);
  if (!main.querySelector(".solution") && !main.ariaBusy) return;
  history.replaceState(null, "", changed({ hint: null }));
  render();
};
window.onhashchange = render;
render();
