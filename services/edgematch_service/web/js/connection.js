// Waiting, with a banner up, for a server that is away.

const AWAY = [502, 503, 504];
const LONGEST_PAUSE_MS = 3000;
const PROBE_TIMEOUT_MS = 5000;
const banner = document.getElementById("connection");

/** As fetch, but it tries until the server answers, and resolves to the response and its whole body. */
export async function fetchPatiently(url, options) {
  const { signal } = options;
  let dropped = 0;
  try {
    for (let wait = 250; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
      const reply = await attempt(url, options);
      if (reply && !AWAY.includes(reply.response.status)) return reply;
      // A server that hangs up on a body that is too large looks like one that is away, but it still answers.
      const answers =
        !reply && (await attempt("healthz", { signal, timeout: PROBE_TIMEOUT_MS }))?.response.ok;
      if (!answers) say(`The server ${reply ? "is not ready" : "is unreachable"}. Trying again…`);
      else if (++dropped > 2)
        throw new Error("The request keeps failing. A file may be too large, or have changed.");
      await pause(wait, signal);
    }
  } finally {
    say("");
  }
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** Null if the connection failed, before the response or in the middle of it. */
async function attempt(url, { signal, timeout, ...options }) {
  signal.throwIfAborted();
  // AbortSignal.any would do this, but Safari has it only from 17.4.
  const limited = new AbortController();
  const abort = () => limited.abort();
  const timer = timeout && setTimeout(abort, timeout);
  signal.addEventListener("abort", abort);
  try {
    const response = await fetch(url, { ...options, signal: limited.signal, cache: "no-store" });
    return { response, body: await response.blob() };
  } catch {
    signal.throwIfAborted();
    return null;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** A screen reader reads the banner out each time that it is set. */
function say(text) {
  if (banner.textContent !== text) banner.textContent = text;
}
