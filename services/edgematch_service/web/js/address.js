// All that a view shows is in its address, after the #, so it survives a reload and can be shared.

export function here() {
  const [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { path: path || "/", params: Object.fromEntries(new URLSearchParams(query)) };
}

export function withQuery(path, params = {}) {
  const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** The present address with some parameters changed. Null removes one. */
export function changed(changes) {
  const { path, params } = here();
  return `#${withQuery(path, { ...params, ...changes })}`;
}

/** A parameter as a whole number, or undefined if it is missing or is something else. */
export function wholeNumber(text) {
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}
