// Parts that several views are made of.

import { changed } from "./address.js";
import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { OUTCOMES, STATES, sentence } from "./words.js";

const DOWNLOADS = {
  judge: ["judge text", "results.txt"],
  json: ["JSON", "results.json"],
  csv: ["CSV", "results.csv"],
  ndjson: ["ndjson", "results.ndjson"],
};

export function heading(title, ...below) {
  return h("div.heading", {}, h("h1", { tabindex: -1 }, title), below.length > 0 && h("p.lead", {}, below));
}

/** A state or an outcome. */
export function badge(key) {
  return h(`span.badge.is-${key}`, {}, OUTCOMES[key] ?? STATES[key]);
}

/** Without an address it is disabled, but can still hold the keyboard's place. */
export function linkButton(id, text, href, kind = "") {
  const disabled = { role: "link", "aria-disabled": "true", tabindex: -1 };
  return h(`a.button${kind}`, { id, ...(href ? { href } : disabled) }, text);
}

/** Links that set one parameter of the address, and `also` others. `choices` maps its values to text. */
export function segmented(name, choices, current, also) {
  const links = Object.entries(choices).map(([value, text]) => {
    const href = changed({ ...also, [name]: value });
    return h("a", { id: `${name}-${value}`, href, "aria-current": String(value === current) }, text);
  });
  return h("div.segmented", {}, links);
}

export const failure = (error) => h("p.notice.bad", { role: "alert" }, sentence(error.message));
export const waiting = (text) => h("p.waiting", { role: "status" }, text);
export const empty = (title, ...advice) => h("div.empty", {}, h("h2", {}, title), h("p.quiet", {}, advice));

/** A click handler that keeps its button busy while `work` runs, and shows a failure in `outlet`. */
export function action(outlet, work, describe = failure) {
  return async ({ currentTarget: button }) => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    fill(outlet);
    try {
      await work();
    } catch (error) {
      if (error.name === "AbortError") return;
      fill(outlet, await describe(error));
      outlet.scrollIntoView({ block: "nearest" });
    } finally {
      button.ariaBusy = null;
    }
  };
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Buttons that save the results at `path`, one for each of the formats. */
export function downloadButtons(formats, path, params, outlet, signal) {
  return formats.map((format) => {
    const [text, name] = DOWNLOADS[format];
    const download = async () => {
      const { body } = await request(path, { params: { ...params, format }, signal });
      // Without a byte order mark, Excel reads UTF-8 in the computer's own code page.
      save(format === "csv" ? new Blob(["\ufeff", body], { type: body.type }) : body, name);
    };
    return h("button.button", { onclick: action(outlet, download) }, `Download ${text}`);
  });
}

/** An image of a blob, decoded, so that it can be shown without a flicker or printed at once. */
export async function loadedImage(blob, alt, signal) {
  const image = h("img", { src: URL.createObjectURL(blob), alt });
  signal.addEventListener("abort", () => URL.revokeObjectURL(image.src));
  await image.decode();
  return image;
}

/** `columns` maps each title to a selector for its cells, such as "td.number". */
export function table(label, columns, rows) {
  const selectors = Object.values(columns);
  const titles = Object.keys(columns).map((title, at) => h(selectors[at].replace("td", "th"), {}, title));
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell, at) => h(selectors[at], {}, cell)),
    ),
  );
  return h("table", { "aria-label": label }, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, body));
}

export function field(label, name, values, attributes) {
  return h("label.field", {}, label, h("input", { id: name, name, value: values[name], ...attributes }));
}

export function choice(label, name, values, choices) {
  const options = Object.entries(choices).map(([value, text]) =>
    h("option", { value, selected: value === (values[name] ?? "") }, text),
  );
  return h("label.field", {}, label, h("select", { id: name, name }, options));
}

export const valuesOf = (form) => Object.fromEntries(new FormData(form));
