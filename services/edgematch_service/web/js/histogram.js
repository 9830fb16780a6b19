// A small histogram. It is a list of ranges and counts in words, so the bars are only for the eye.

import { h } from "./dom.js";
import { number } from "./words.js";

const MOST_BARS = 8;
/** Where bars may start within each power of ten, the finest first. Both counts and difficulty span many. */
const SCALES = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1]];

/** `range` words the values from one whole number up to, but without, another. Null counts as `missing`. */
export function histogram(title, values, range, missing) {
  const known = values.filter((value) => value !== null);
  const bars = binned(known).map(({ from, to, count }) => [range(from, to), count]);
  if (known.length < values.length) bars.push([missing, values.length - known.length]);
  const longest = Math.max(...bars.map(([, count]) => count));
  const items = bars.map(([text, count]) => {
    const bar = h(count ? "span.bar" : "span");
    bar.style.width = `${(100 * count) / longest}%`;
    const jobs = h("span.unseen", {}, count === 1 ? " job" : " jobs");
    const label = h("span", {}, text, h("span.unseen", {}, ": "));
    return h("li", {}, label, bar, h("span.number", {}, number(count), jobs));
  });
  return h("div.histogram", {}, h("h2.overline", {}, title), h("ol", { "aria-label": title }, items));
}

function binned(values) {
  if (!values.length) return [];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const choices = SCALES.map((scale) => startsOn(scale, least, most));
  const starts = choices.find(({ length }) => length <= MOST_BARS) ?? choices.at(-1).slice(0, MOST_BARS);
  return starts.map((from, at) => {
    const next = starts[at + 1] ?? Infinity;
    const count = values.filter((value) => from <= value && value < next).length;
    return { from, to: Math.min(next, Math.floor(most) + 1), count };
  });
}

function startsOn(scale, least, most) {
  const starts = [0];
  for (let power = 1; power <= most; power *= 10) starts.push(...scale.map((step) => step * power));
  const reached = starts.filter((start) => Number.isInteger(start) && start <= most);
  return reached.slice(reached.findLastIndex((start) => start <= least));
}
