// Every request goes through here: it carries the key, and waits for a server that is away.

import { withQuery } from "./address.js";
import { apiKey, askForKey } from "./key.js";

const AWAY = [502, 503, 504];
const LONGEST_PAUSE_MS = 3000;
const banner = document.getElementById("connection");

/** A refusal. `faults` are the places in the input that it names. */
export class ApiError extends Error {
  constructor(message, status = null, faults = []) {
    super(message);
    Object.assign(this, { status, faults });
  }
}

/** Resolves to a good response and its body. A request that is not safe to repeat needs an Idempotency-Key. */
export async function request(path, { params, signal, ...options }) {
  let dropped = 0;
  for (let wait = 250; ; ) {
    const key = apiKey();
    const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const reply = await attempt(withQuery(`v1${path}`, params), { ...options, headers, signal });
    if (reply && !AWAY.includes(reply.response.status)) {
      banner.textContent = "";
      if (reply.response.ok) return reply;
      if (reply.response.status === 401 && (key !== apiKey() || (await askForKey()))) continue;
      throw await refusal(reply);
    }
    // A server that hangs up on a body that is too large looks like one that is away, but it still answers.
    if (!reply && (await attempt("healthz", { signal }))?.response.ok) {
      if (++dropped > 2) throw new ApiError("The request could not be sent. The file may be too large, or have changed.");
      continue;
    }
    const reason = reply ? `is not ready: ${(await refusal(reply)).message}` : "is unreachable";
    const text = `The server ${reason}. Trying again…`;
    if (banner.textContent !== text) banner.textContent = text;
    await pause(wait, signal);
    wait = Math.min(2 * wait, LONGEST_PAUSE_MS);
  }
}

export async function getJson(path, params, signal) {
  return json((await request(path, { params, signal })).body);
}

/** Counts become BigInts, straight from their digits: JSON.parse would round those past 2^53. */
export async function json(blob) {
  const quoted = (await blob.text()).replace(/("(?:solution|distinct)_count":\s*)(\d+)/g, '$1"$2"');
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

/** Null if the connection failed, before the response or in the middle of it. */
async function attempt(url, options) {
  try {
    const response = await fetch(url, { ...options, cache: "no-store" });
    return { response, body: await response.blob() };
  } catch {
    options.signal.throwIfAborted();
    return null;
  }
}

async function refusal({ response, body }) {
  const problem = await json(body).catch(() => ({}));
  const message = problem.detail ?? problem.title ?? `it answered with status ${response.status}`;
  return new ApiError(message, response.status, problem.errors ?? []);
}

async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
