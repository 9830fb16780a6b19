// The box that holds the input: typed, pasted or from a file, with line numbers that errors can point at.

import { fill, h } from "./dom.js";
import { forTab } from "./storage.js";
import { counted } from "./words.js";

const LARGEST_SHOWN = 500_000;
// Bytes that the browser could not decode show as U+FFFD, or, in UTF-16 without its mark, as NUL.
const MANGLED = /[\0\ufffd]/;
const ROWS = 9;
const PLACEHOLDER = `A line for each card,
clockwise from the top:

  A b C d
  B a D c

A lost card is ? ? ? ?
Or drop a CSV, Excel,
JSON or judge file.`;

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
    text.placeholder = placeholder(file);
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
    text: () => text.value,
    lines: async () => (text.value || (file ? await textOf(file) : "")).split(/\r\n?|\n/),

    setText(value) {
      text.value = value;
      text.scrollTop = 0;
      changed(null);
    },

    async setFile(chosen) {
      text.value = chosen.size > LARGEST_SHOWN ? "" : await textOf(chosen);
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

/** It is seen only while the box is empty. */
function placeholder(file) {
  if (!file?.size) return PLACEHOLDER;
  if (file.size > LARGEST_SHOWN) return "Too large to show here,\nbut ready to solve.";
  return "Not UTF-8 text, so not shown,\nbut ready to solve.";
}

/** Empty if the browser would mangle it, since an edit or a reload would send that text for the file. */
async function textOf(file) {
  const text = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
  return MANGLED.test(text) ? "" : text;
}
