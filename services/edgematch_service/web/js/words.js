// How the API's values read.

export const SIDES = ["top", "right", "bottom", "left"];
export const SHAPES = { 3: "triangles", 4: "squares", 5: "pentagons", 6: "hexagons" };
const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"];
export const OUTCOMES = { solved: "Solved", unsolvable: "No solution", unknown: "Unknown" };
export const STATES = {
  queued: "Queued",
  running: "Running",
  done: "Done",
  failed: "Failed",
  cancelled: "Cancelled",
};
export const LIMITS = {
  time_limit: "its time limit",
  max_solutions: "its limit on solutions",
  storage_limit: "the server's limit on storage",
};
export const TRACK = "Am I on the right track?";
const SECONDS_IN = { year: 31_557_600, day: 86_400, hour: 3600, minute: 60 };

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
export const outOf = (part, count, noun) => `${number(part)} of ${counted(count, noun)}`;
export const cellName = ({ row, col }) => `row ${row}, column ${col}`;
export const sideName = (sides, side) => (sides === SIDES.length ? SIDES : ORDINALS)[side];
/** The API names the sides of a square, and numbers all others. */
export const sideNumber = ({ side }) => (SIDES.includes(side) ? SIDES.indexOf(side) : side);
export const degrees = (sides, turns) => `${(360 * turns) / sides}°`;
export const boardSize = ({ rows, cols, board }) =>
  board?.cells ? `${board.cells.length}-cell` : (board ?? `${rows} × ${cols}`);
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A number that may be far too long to write out, such as a large board's difficulty. */
export function magnitude(value, decimals = 0) {
  if (value >= 1e9) return value.toExponential(1);
  return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export const difficultyOf = ({ difficulty }) => (difficulty ? magnitude(difficulty, 2) : "–");

export function moment(time) {
  const text = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return text.replace(/ (?=[AP]M$)/, "\u00a0");
}

/** An estimate, in the largest unit of which there are two. */
export function roughly(seconds) {
  if (seconds > 1e6 * SECONDS_IN.year) return "over a million years";
  const [unit, length] = Object.entries(SECONDS_IN).find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return `about ${counted(Math.ceil(Number((seconds / length).toPrecision(2))) || 1, unit)}`;
}

/** An estimate, to two digits: "1.1 × 10¹⁷". */
export function about(count) {
  const digits = String(count);
  if (digits.length <= 6) return `about ${number(Number(Number(count).toPrecision(2)))}`;
  const [mantissa, carry] = Number(`${digits[0]}.${digits.slice(1, 9)}`)
    .toExponential(1)
    .split("e");
  const exponent = [...String(digits.length - 1 + Number(carry))].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]);
  return `about ${mantissa} × 10${exponent.join("")}`;
}

/** The distinct solutions that can be shown. A count may know of more. */
export const listed = (search) => search.listed_count ?? search.distinct_count;

/** One of a search's counts, which is only a lower bound if the search was stopped. */
export function tally(search, key) {
  if (search[key] === null) return "–";
  return (search.complete ? "" : "≥\u00a0") + number(search[key]);
}
