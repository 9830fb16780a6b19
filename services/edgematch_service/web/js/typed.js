// Small changes to a typed input. Only the server can read one, so each change is made only where it is plain.

import { WILD } from "./rules.js";

export const LOST_LINE = Array(4).fill(WILD).join(" ");
const BETWEEN = `[ \\t,;|"']`;
const SEPARATORS = ["|", "\t", ";", ","];

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Each place where the text has the labels in a row, as the [start, end] of each label. */
function placesOf(text, labels) {
  const gap = BETWEEN + (labels.every((label) => label.length === 1) ? "*" : "+");
  const row = labels.map((label) => `(${escaped(label)})`).join(gap);
  const pattern = new RegExp(`(?<=^|${BETWEEN}|[[(:])(?=${row}(?:$|${BETWEEN}|[\\])]))`, "dgm");
  return [...text.matchAll(pattern)].map((match) => match.indices.slice(1));
}

export function hasLostCard(text) {
  return [3, 4, 6].some(
    (sides) => placesOf(text.replace(/(#\s|\/\/).*/g, ""), Array(sides).fill(WILD)).length > 0,
  );
}

/** The lines of a list and one more for a lost card, written like the last. Null if they are no plain list. */
export function withLostCard(lines) {
  const rows = lines.map((line) => line.replace(/(#\s|\/\/).*/, "").trim()).filter(Boolean);
  const last = rows.at(-1) ?? "";
  const separator = SEPARATORS.find((each) => last.includes(each));
  const fields = last.split(separator ?? /\s+/).filter(Boolean);
  const hasId = fields.length === 2 || fields.length === 5;
  if (/[[\]{}]|\);?,?$/.test(last) || ![1, 4].includes(fields.length - hasId)) return null;

  const ids = new Set(rows.map((row) => Number(row.match(/\d+/)?.[0])));
  const free = rows.map((_, at) => at + 1).find((id) => !ids.has(id)) ?? rows.length + 1;
  const id = /\d/.test(fields[0]) ? fields[0].replace(/\d+/, free) : "lost";
  const labels = fields.length < 4 ? [WILD.repeat(4)] : LOST_LINE.split(" ");
  const rim = last.startsWith("|") ? "|" : "";
  const line = rim + [...(hasId ? [id] : []), ...labels].join(separator ?? " ") + rim;
  return `${lines.join("\n").trimEnd()}\n${line}\n`;
}

/** The text with the pieces `before` changed to `after`, or null unless it is certain where they stand. */
export function withLabels(text, before, after) {
  const places = before.map((labels) => placesOf(text, labels));
  // The pieces stand in order. One is certain if the earliest and the latest way to find them all agree on it.
  let [start, end] = [0, text.length];
  const earliest = places.map((found) => {
    const place = found.find((spans) => spans[0][0] >= start);
    start = place?.at(-1)[1] ?? Infinity;
    return place;
  });
  if (earliest.includes(undefined)) return null;
  let changed = text;
  for (let piece = before.length - 1; piece >= 0; piece--) {
    const latest = places[piece].findLast((spans) => spans.at(-1)[1] <= end);
    end = latest[0][0];
    for (const side of [...before[piece].keys()]
      .reverse()
      .filter((each) => before[piece][each] !== after[piece][each])) {
      if (latest !== earliest[piece]) return null;
      changed = changed.slice(0, latest[side][0]) + after[piece][side] + changed.slice(latest[side][1]);
    }
  }
  return changed;
}
