// Requests that survive a bad network and a reload, as docs/sync.md describes.

import { setOnline } from "./connection.js";
import { sleep } from "./dom.js";
import { remember, remembered } from "./memory.js";

const RESUME_MS = 10 * 60_000; // after which a request is no longer what its player wants
const LONGEST_WAIT_SECONDS = 120; // a longer one is a daily limit, which the player should be told of

export class Problem extends Error {
  constructor({ detail, code }) {
    super(detail);
    this.code = code;
  }
}

let clockSkew = 0; // the server's clock minus ours, in ms

const inheritedGuest = remembered("guest");

let isLeaving = false;
addEventListener("pagehide", () => (isLeaving = true));

/** Repeats a request until it is answered. Throws a Problem if the answer is a refusal. Once `signal` aborts, there is none. */
export async function request(method, path, { token, body, key, seconds = 8, signal } = {}) {
  const apiKey = remembered("api-key");
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(apiKey && { "X-API-Key": apiKey }),
    ...(key && { "Idempotency-Key": key }),
  };
  let failures = 0;
  for (let pause = 250; ; pause = Math.min(2 * pause, 4000)) {
    let wait = pause * (0.5 + Math.random());
    try {
      const cutoff = AbortSignal.any([AbortSignal.timeout(1000 * seconds), signal ?? []].flat());
      const options = { method, headers, body: JSON.stringify(body), signal: cutoff, keepalive: isLeaving || document.hidden };
      const response = await fetch(`/v1${path}`, options);
      // A 500 that repeats is a damaged game, not a temporary failure.
      const isFinal = response.status === 500 ? ++failures > 2 : response.status < 500;
      const isWorthWaiting = response.status === 429 && response.headers.get("Retry-After") <= LONGEST_WAIT_SECONDS;
      if (isFinal && !isWorthWaiting) {
        const answer = response.status === 204 ? {} : await response.json();
        setOnline(true);
        if (answer.code === "invalid_token" && token === inheritedGuest) return startAfresh();
        if (!response.ok) throw new Problem(answer);
        if (path !== "/cards") noteClock(response);
        return answer;
      }
      wait = 1000 * response.headers.get("Retry-After") || wait;
    } catch (error) {
      if (error instanceof Problem) throw error;
      if (signal?.aborted) return;
    }
    setOnline(false);
    await sleep(wait);
  }
}

/** A POST that is saved under `page` until it is answered, so that a reload can finish it. */
export async function post(page, path, { token, body, key = freshKey() }) {
  remember(`unanswered:${page}`, JSON.stringify({ path, token, body, key, at: Date.now() }));
  try {
    return await request("POST", path, { token, body, key });
  } finally {
    remember(`unanswered:${page}`, "");
  }
}

/** The answer to the POST that `page` left unanswered, if there is one. */
export async function resume(page) {
  const saved = JSON.parse(remembered(`unanswered:${page}`) || "null");
  remember(`unanswered:${page}`, "");
  if (saved && Date.now() - saved.at < RESUME_MS) return post(page, saved.path, saved);
}

/** For a `catch`: a refusal goes to `handle`, and a bug stays one. */
export const ifRefused = (handle = () => {}) => (error) => {
  if (!(error instanceof Problem)) throw error;
  return handle(error);
};

/** Milliseconds until one of the service's times. */
export const until = (time) => Date.parse(time) - clockSkew - Date.now();

// Not crypto.randomUUID, which is missing on plain http: a family's own network, say.
export function freshKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A guest's token that is refused will never work again. Nothing is answered before the reload. */
function startAfresh() {
  if (remembered("guest") === inheritedGuest) remember("guest", "");
  location.reload();
  return new Promise(() => {});
}

function noteClock(response) {
  const skew = Date.parse(response.headers.get("Date")) + 500 - Date.now();
  clockSkew = Math.abs(skew) > 2000 ? skew : 0; // the header counts whole seconds
}
