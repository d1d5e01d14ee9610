// Requests that survive a bad network and a restart of the app.

/** @import { Operations, Problem as ProblemBody } from "#api" */

import { ROUTES } from "./routes.js";

const RESUME_MS = 10 * 60_000; // after which a saved request is no longer what its player wants
const LONGEST_WAIT_SECONDS = 120; // a longer one is a daily limit, which the player should be told of

/**
 * Where an app keeps what must outlive it. `get` gives "" for a name that has nothing.
 * @typedef {{ get(name: string): string, set(name: string, text: string): void }} Store
 */

/**
 * @typedef {object} Settings
 * @property {string} [url] Where the service is. By default, the page's own origin.
 * @property {string} [token] A seat token, a guest token or a JWT.
 * @property {string} [apiKey]
 * @property {Store} [store] Without one, nothing is resumed after a restart.
 * @property {(isOnline: boolean) => void} [onConnection] Called after each try.
 * @property {() => boolean} [isClosing] Whether a request should outlive the page.
 */

/**
 * @typedef {object} CallOptions
 * @property {string} [saveAs] Keeps the request in the store under this name until it is answered.
 * @property {string} [key] The idempotency key. By default, each POST gets a fresh one.
 * @property {number} [seconds] How long one try may take; 8 by default.
 * @property {boolean} [once] Makes one try only, and throws whatever stops it.
 * @property {AbortSignal} [signal]
 */

/** A refusal, which no retry would cure. */
export class Problem extends Error {
  /** @param {ProblemBody} body */
  constructor(body) {
    super(body.detail);
    this.status = body.status;
    this.code = body.code;
    this.params = body.params;
    this.errors = body.errors ?? [];
    this.requestId = body.request_id;
  }
}

/**
 * For a `catch`: a refusal goes to `handle`, and any other error is thrown again.
 * @template [T=undefined]
 * @param {(problem: Problem) => T} [handle]
 * @returns {(error: unknown) => T}
 */
export function ifRefused(handle) {
  return (error) => {
    if (!(error instanceof Problem)) throw error;
    return /** @type {T} */ (handle?.(error));
  };
}

export class Client {
  #clock = { skew: 0 }; // the service's clock minus ours, in ms

  /** @param {Settings} [settings] */
  constructor(settings = {}) {
    this.settings = settings;
  }

  /**
   * A client like this one, with another token.
   * @param {string} token
   */
  as(token) {
    const other = new Client({ ...this.settings, token });
    other.#clock = this.#clock;
    return other;
  }

  /**
   * Calls an operation, and repeats it with the same key until it is answered.
   * @template {keyof Operations} Name
   * @param {Name} name Its operation ID.
   * @param {Operations[Name]["args"]} [args] Its path and query parameters, and its `body`.
   * @param {CallOptions} [options]
   * @returns {Promise<Operations[Name]["answer"]>}
   * @throws {Problem}
   */
  async call(name, args, options = {}) {
    const { saveAs, key = freshKey() } = options;
    const store = saveAs ? this.settings.store : undefined;
    const [place, saved] = [`unanswered:${saveAs}`, { name, args, key, at: Date.now() }];
    store?.set(place, JSON.stringify(saved));
    try {
      return await this.#repeat(this.#request(name, args ?? {}, key), options);
    } finally {
      if (store?.get(place).includes(key)) store.set(place, ""); // it may hold a later request
    }
  }

  /**
   * Finishes the request that was saved under this name and never answered, if there is one.
   * @param {string} saveAs
   * @param {number} [withinMs] An older request is dropped.
   * @returns {Promise<unknown>}
   */
  async resume(saveAs, withinMs = RESUME_MS) {
    const { store } = this.settings;
    const saved = JSON.parse(store?.get(`unanswered:${saveAs}`) || "{}");
    store?.set(`unanswered:${saveAs}`, "");
    if (!(saved.name in ROUTES && Date.now() - saved.at < withinMs)) return undefined;
    return this.call(saved.name, saved.args, { saveAs, key: saved.key });
  }

  /**
   * Milliseconds until one of the service's times, even if this device's clock is wrong.
   * @param {string} time
   */
  until(time) {
    return Date.parse(time) - this.#clock.skew - Date.now();
  }

  /**
   * @param {keyof Operations} name
   * @param {Record<string, unknown>} args
   * @param {string} key
   * @returns {RequestInit & { url: string }}
   */
  #request(name, { body, ...parameters }, key) {
    const { url = "", token, apiKey } = this.settings;
    let [method, path] = ROUTES[name].split(" ");
    const query = new URLSearchParams();
    for (const [parameter, value] of Object.entries(parameters)) {
      const place = `{${parameter}}`;
      if (path.includes(place)) path = path.replace(place, encodeURIComponent(String(value)));
      else if (value !== undefined) query.set(parameter, String(value));
    }
    const headers = new Headers();
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (apiKey) headers.set("X-API-Key", apiKey);
    if (method === "POST") headers.set("Idempotency-Key", key);
    const address = `${url.replace(/\/$/, "")}${path}?${query}`.replace(/\?$/, "");
    // An address that makes no sense throws here, where it is not taken for a network failure.
    return {
      url: new URL(address, globalThis.location?.href).href,
      method,
      headers,
      body: JSON.stringify(body),
    };
  }

  /**
   * @param {RequestInit & { url: string }} request
   * @param {CallOptions} options
   */
  async #repeat({ url, ...request }, { seconds = 8, once, signal }) {
    const { onConnection, isClosing } = this.settings;
    for (let pause = 250, failures = 0; ; pause = Math.min(2 * pause, 4000)) {
      let waitMs = pause * (0.5 + Math.random());
      try {
        const cutoff = AbortSignal.any([AbortSignal.timeout(1000 * seconds), signal ?? []].flat());
        const response = await fetch(url, { ...request, signal: cutoff, keepalive: isClosing?.() });
        const { status } = response;
        const retryAfter = Number(response.headers.get("Retry-After"));
        // A 500 that repeats is a damaged game, and not a temporary failure.
        const isTemporary =
          status > 500 ||
          (status === 500 && ++failures < 3) ||
          (status === 429 && retryAfter <= LONGEST_WAIT_SECONDS);
        if (once || !isTemporary) return await this.#read(response);
        waitMs = 1000 * retryAfter || waitMs;
      } catch (error) {
        if (error instanceof Problem || once || signal?.aborted) throw error;
      }
      onConnection?.(false);
      await sleep(waitMs);
    }
  }

  /** @param {Response} response */
  async #read(response) {
    const text = await response.text();
    this.settings.onConnection?.(true);
    if (!response.ok) throw problemOf(response, text);
    // An answer that may be cached can have an old date. The header counts whole seconds.
    if (response.headers.get("Cache-Control") === "no-store") {
      const skew = Date.parse(response.headers.get("Date") ?? "") + 500 - Date.now();
      this.#clock.skew = Math.abs(skew) > 2000 ? skew : 0;
    }
    return text ? JSON.parse(text) : undefined;
  }
}

/**
 * A refusal that is not the service's own, such as a proxy's page, gets the code `http_error`.
 * @param {Response} response
 * @param {string} text
 */
export function problemOf({ headers, status, statusText }, text) {
  if (headers.get("Content-Type") === "application/problem+json")
    return new Problem(JSON.parse(text));
  const detail = `${status} ${statusText}`;
  return new Problem({
    type: "about:blank",
    title: statusText,
    status,
    detail,
    code: "http_error",
    params: {},
  });
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** Not `crypto.randomUUID`, which a page lacks on plain HTTP, as on a family's own network. */
export function freshKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
