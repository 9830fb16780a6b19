// The form above a list. Applying it changes the address.

import { changed } from "./address.js";
import { h } from "./dom.js";
import { choice, field, valuesOf } from "./widgets.js";
import { OUTCOMES } from "./words.js";

export function filterForm(...fields) {
  const button = h("button.button", { id: "filter" }, "Filter");
  const form = h("form.filters", { "aria-label": "Filters" }, fields, button);
  form.onchange = ({ target }) => {
    if (target.matches("select")) form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    location.hash = changed({ ...valuesOf(form), page: null });
  };
  return form;
}

/** The filters that jobs and puzzles share. */
export function searchFilters(params) {
  const count = { type: "number", min: 0 };
  return [
    choice("Outcome", "outcome", params, { "": "Any", ...OUTCOMES }),
    choice("Search", "complete", params, { "": "Any", true: "Complete", false: "Cut short" }),
    field("Distinct, at least", "min_distinct", params, count),
    field("Distinct, at most", "max_distinct", params, count),
  ];
}

export function analysisFilters(params) {
  const amount = { type: "number", min: 0, step: "any" };
  return [
    field("Difficulty, at least", "min_difficulty", params, amount),
    field("Difficulty, at most", "max_difficulty", params, amount),
    choice("Unique", "unique", params, { "": "Keep repeats", true: "First of each" }),
  ];
}
