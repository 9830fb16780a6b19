// Requests to the public API, with the key.

import { withQuery } from "./address.js";
import { fetchPatiently, pause } from "./connection.js";
import { apiKey, askForKey } from "./key.js";

const TIMEOUT_MS = 30_000;

/** Resolves to a good response and its body. A request that is not safe to repeat needs an Idempotency-Key. */
export async function request(path, { params, ...options }) {
  for (;;) {
    const key = apiKey();
    const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const reply = await fetchPatiently(withQuery(`v1${path}`, params), { ...options, headers });
    if (reply.response.ok) return reply;
    const hasNewKey = reply.response.status === 401 && (key !== apiKey() || (await askForKey()));
    if (!hasNewKey) throw await refusal(reply);
  }
}

export async function getJson(path, params, signal) {
  return json((await request(path, { params, signal, timeout: TIMEOUT_MS })).body);
}

/** Counts become BigInts, straight from their digits: JSON.parse would round those past 2^53. */
export async function json(blob) {
  const quoted = (await blob.text()).replace(
    /("(?:(?:solution|distinct)_count|low|high)":\s*)(\d+)/g,
    '$1"$2"',
  );
  return JSON.parse(quoted, (key, value) => (key.endsWith("_count") && value ? BigInt(value) : value));
}

/** Gives the resource to `show` each time it is fetched, until its work has finished. */
export async function watch(path, finished, show, signal) {
  for (;;) {
    const resource = await getJson(path, { wait: 1 }, signal);
    await show(resource);
    if (finished(resource)) return;
    await pause(100, signal);
  }
}

/** An error with the status, the `faults` that name places in the input, and a photograph's `cards`. */
async function refusal({ response, body }) {
  const problem = await json(body).catch(() => ({}));
  const error = new Error(problem.detail ?? `the server answered with status ${response.status}`);
  return Object.assign(error, { status: response.status, faults: problem.errors, cards: problem.cards });
}
