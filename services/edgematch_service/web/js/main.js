// Shows the view that the address names. A view is an async function from {id, params, section, signal,
// follow} to its content: `signal` aborts when the view is left, and `follow` takes work that goes on after it is shown.

import { changed, here } from "./address.js";
import { fill, h } from "./dom.js";
import { takeKey } from "./key.js";
import { photoView } from "./photo/view.js";
import { forDevice, forTab } from "./storage.js";
import { batchView } from "./views/batch.js";
import { batchesView } from "./views/batches.js";
import { jobView } from "./views/job.js";
import { makeView } from "./views/make.js";
import { piecesView } from "./views/pieces.js";
import { puzzleView, puzzlesView } from "./views/puzzles.js";
import { solveView } from "./views/solve.js";
import { failure, heading } from "./widgets.js";

const ROUTES = [
  [/^\/$/, solveView, "#/"],
  [/^\/photo$/, photoView, "#/photo"],
  [/^\/pieces$/, piecesView, "#/pieces"],
  [/^\/make$/, makeView, "#/make"],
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
  takeKey();
  const { path, params } = here();
  const [pattern, view, usual] = ROUTES.find(([candidate]) => candidate.test(path));
  // An answer stays under the tab where it was asked for.
  const section = forTab.get(`section.${path}`) ?? usual;
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.hash === section ? "page" : null;
  }
  main.ariaBusy = "true";
  const fail = (error) => signal.aborted || show(path, error.status === 404 ? notFound() : broken(error));
  try {
    const content = await view({
      id: path.match(pattern)[1],
      params,
      section,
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
