// The API pages by opaque cursors, which lead only forwards. Addresses hold plain positions instead, so
// "previous" and a reload work too: the cursor for a position is reached from the nearest one seen before.

import { changed, wholeNumber, withQuery } from "./address.js";
import { getJson } from "./api.js";
import { h } from "./dom.js";
import { linkButton } from "./widgets.js";
import { number } from "./words.js";

const PAGE_SIZE = 25;
const LONGEST_STRIDE = 1000;
const trails = new Map();

/** Up to `limit` items after the first `offset`, with the cursor that leads to them. */
export async function slice(path, params, offset, limit, signal) {
  const list = withQuery(path, params);
  // A list that is read from its start again may have grown, and then the old cursors are out of step.
  if (!offset || !trails.has(list)) trails.set(list, new Map([[0, null]]));
  const trail = trails.get(list);
  let reached = Math.max(...[...trail.keys()].filter((position) => position <= offset));
  for (;;) {
    const cursor = trail.get(reached);
    const stride = Math.min(offset - reached, LONGEST_STRIDE) || limit;
    const { items, next_cursor } = await getJson(path, { ...params, cursor, limit: stride }, signal);
    if (next_cursor) trail.set(reached + items.length, next_cursor);
    if (reached === offset) return { items, cursor, more: Boolean(next_cursor) };
    if (!next_cursor) return { items: [], cursor: null, more: false };
    reached += items.length;
  }
}

/** The page of a list that the address asks for, and the links to its neighbours. */
export async function listPage(path, filters, params, signal) {
  const page = wholeNumber(params.page) || 1;
  const { items, more } = await slice(path, filters, (page - 1) * PAGE_SIZE, PAGE_SIZE, signal);
  const pager = h(
    "nav.pager",
    { "aria-label": "Pages" },
    linkButton("previous-page", "Previous", page > 1 && changed({ page: items.length ? page - 1 : null })),
    h("span.quiet", {}, `Page ${number(page)}`),
    linkButton("next-page", "Next", more && changed({ page: page + 1 })),
  );
  return { items, pager: (more || page > 1) && pager };
}
