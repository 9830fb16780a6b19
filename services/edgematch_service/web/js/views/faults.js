// Why a typed input was refused, and the way on for a list that is one piece short.

import { h } from "../dom.js";
import { LOST_LINE, withLostCard } from "../typed.js";
import { failure } from "../widgets.js";
import { sentence } from "../words.js";

const LONGEST_EXCERPT = 120;

/** `solveAgain` is called once the text has been changed here, or with the options that settle a doubt. */
export async function faults(error, source, solveAgain) {
  if (!error.faults?.length) return failure(error);
  const lines = await source.lines();
  const numbers = error.faults.map(({ line }) => line).filter(Boolean);
  source.mark(numbers);
  if (numbers.length) source.select(numbers[0]);
  const items = error.faults.map(({ line, problem, message, choices }) =>
    h(
      "li",
      {},
      line && [h("button.link", { onclick: () => source.select(line) }, `Line ${line}`), problem ? ", " : ": "],
      problem && `${line ? "problem" : "Problem"} ${problem}: `,
      line || problem ? causeOf(message, choices) : sentence(causeOf(message, choices)),
      Boolean(lines[line - 1]) && h("code", {}, lines[line - 1].slice(0, LONGEST_EXCERPT)),
      choices && choiceButtons(choices, solveAgain),
    ),
  );
  return h(
    "div.notice.bad",
    { role: "alert" },
    h("strong", {}, error.faults[0].choices ? "Which of these do you mean?" : "This input could not be read"),
    h("ul.faults", {}, items),
    error.faults.length === 1 &&
      isOneShort(error.faults[0].message) &&
      lostCardOffer(lines, source, solveAgain),
  );
}

/** A doubt's message ends by spelling out its choices, which the buttons do here. */
const causeOf = (message, choices) => (choices ? message.replace(/(?<=\.) Give \w+=.*$/, "") : message);

function choiceButtons(choices, solveAgain) {
  const buttons = choices.map(({ meaning, options }) =>
    h("button.button", { onclick: () => solveAgain(options) }, sentence(meaning)),
  );
  return h("div.row.choices", {}, buttons);
}

/** A fault has no code, so this goes by the three ways in which the server words a wrong count. */
function isOneShort(message) {
  const numbers = (pattern) => message.match(pattern)?.slice(1).map(Number) ?? [];
  const [unsquare] = numbers(/(\d+) pieces make no square board/);
  const [count, length] = numbers(/(\d+) pieces? do(?:es)? not fill a board with \w+=(\d+)/);
  const [wanted, given] = numbers(/board takes (\d+) pieces, but there \w+ (\d+)/);
  return Number.isInteger(Math.sqrt(unsquare + 1)) || (count + 1) % length === 0 || wanted === given + 1;
}

function lostCardOffer(lines, source, solveAgain) {
  const text = withLostCard(lines);
  const add = () => {
    source.setText(text);
    solveAgain();
  };
  return h(
    "div.stack.offer",
    {},
    h("p", {}, `That is one card short. If one is lost, ${LOST_LINE} stands in for it.`),
    text && h("div", {}, h("button.button", { onclick: add }, "A card is lost")),
  );
}
