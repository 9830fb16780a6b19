// The box that holds the input: typed, pasted or from a file, with line numbers that errors can point at.

import { fill, h } from "./dom.js";
import { forTab } from "./storage.js";
import { counted } from "./words.js";

const LARGEST_SHOWN = 500_000;
const ROWS = 12;
const PLACEHOLDER = `Paste, or drop a file.

A line for each piece,
clockwise from the top:

  A b C d
  B a D c

CSV, JSON and judge
text work too.`;

export function sourceBox(onChange) {
  // A file is sent as its bytes, for the server to decode, unless its text is edited here.
  let file = null;
  let marked = [];
  const text = h("textarea", {
    "aria-label": "Puzzle input",
    placeholder: PLACEHOLDER,
    rows: ROWS,
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    onscroll: numberLines,
    oninput: () => changed(null),
  });
  const gutter = h("div", { "aria-hidden": "true" });
  const caption = h("span.quiet.file-name", { role: "status" });

  function changed(newFile) {
    file = newFile;
    marked = [];
    caption.textContent = file ? `${file.name}, ${counted(file.size, "byte")}` : "";
    text.placeholder =
      file?.size > LARGEST_SHOWN ? "Too large to show here,\nbut ready to solve." : PLACEHOLDER;
    forTab.set("draft", text.value.length > LARGEST_SHOWN ? "" : text.value);
    numberLines();
    onChange();
  }

  // Only the lines in view are numbered, so a long input costs nothing.
  function numberLines() {
    const scrolled = text.scrollTop && text.scrollTop / lineHeight();
    const lines = Array.from({ length: ROWS + 2 }, (_, row) => Math.floor(scrolled) + row + 1);
    fill(
      gutter,
      lines.map((line) => h(marked.includes(line) ? "div.marked" : "div", {}, line)),
    );
    gutter.style.marginTop = `${-(scrolled % 1)}lh`;
  }

  const lineHeight = () => parseFloat(getComputedStyle(text).lineHeight);

  text.value = forTab.get("draft") ?? "";
  numberLines();
  return {
    element: h("div.source", {}, h("div.gutter", {}, gutter), text),
    caption,
    body: () => file ?? text.value,
    lines: async () => (text.value || (file ? await decoded(file) : "")).split(/\r\n?|\n/),

    setText(value) {
      text.value = value;
      text.scrollTop = 0;
      changed(null);
    },

    async setFile(chosen) {
      text.value = chosen.size > LARGEST_SHOWN ? "" : await decoded(chosen);
      text.scrollTop = 0;
      changed(chosen);
    },

    mark(lines) {
      marked = lines;
      numberLines();
    },

    select(line) {
      const lines = text.value.split("\n");
      const start = lines.slice(0, line - 1).reduce((sum, before) => sum + before.length + 1, 0);
      text.focus();
      text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
      text.scrollTop = (line - ROWS / 2) * lineHeight();
    },
  };
}

/** For showing only. UTF-16 without a byte order mark gives itself away by its zero bytes. */
async function decoded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let encoding = "utf-8";
  if (bytes[0] === 0xff || bytes[1] === 0) encoding = "utf-16le";
  if (bytes[0] === 0xfe || bytes[0] === 0) encoding = "utf-16be";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
