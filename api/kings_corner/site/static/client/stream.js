// Follows one game on one connection, through restarts, proxies' errors and silent networks.

/** @import { Game, GameEvent } from "#api" */

import { problemOf, sleep } from "./client.js";

/**
 * @typedef {object} FollowOptions
 * @property {(events: GameEvent[], game: Game) => void} onChange
 * @property {string} [token]
 * @property {number} [after] The version that the app already has.
 * @property {boolean} [lookahead]
 * @property {() => void} [onBreak] Called when the connection is lost.
 * @property {AbortSignal} [signal]
 * @property {number} [silence] After so many ms with no sign of life, it connects again.
 */

/**
 * Calls `onChange` at the start and after each change, with no event missed or repeated. It returns
 * when the game is over or `signal` aborts, and throws a Problem that no retry would cure.
 * @param {string} url The game's.
 * @param {FollowOptions} options
 */
export async function follow(url, options) {
  const { token, lookahead = false, onChange, onBreak, signal, silence = 20_000 } = options;
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  for (let after = options.after ?? 0; !signal?.aborted;) {
    const cutoff = new AbortController();
    const abort = () => cutoff.abort();
    let watchdog = setTimeout(abort, silence);
    let pause = 1000 + 2000 * Math.random();
    let refusal;
    signal?.addEventListener("abort", abort);
    try {
      const path = `${url}/stream?with_game=true&after=${after}&lookahead=${lookahead}`;
      const response = await fetch(path, { headers, signal: cutoff.signal });
      if (response.status === 204) return;
      if (response.status >= 500 || response.status === 429) onBreak?.();
      else if (!response.ok) refusal = problemOf(response, await response.text());
      /** @type {GameEvent[]} */
      const events = [];
      for await (const frame of response.ok && response.body ? frames(response.body) : []) {
        clearTimeout(watchdog);
        watchdog = setTimeout(abort, silence);
        if (frame.retry) pause = Number(frame.retry);
        if (frame.id) events.push(JSON.parse(frame.data));
        const game = frame.event === "game" && JSON.parse(frame.data);
        // Far behind, the events come in several batches before they reach the game.
        if (game && game.version === after + events.length) {
          after = game.version;
          const batch = events.splice(0);
          // Apart from this loop, so that a fault in the app is not taken for a broken connection.
          queueMicrotask(() => onChange(batch, game));
        }
      }
    } catch {
      // The connection broke or fell silent, which calls for the same as a 502: another try.
      if (!signal?.aborted) onBreak?.();
    } finally {
      clearTimeout(watchdog);
      signal?.removeEventListener("abort", abort);
      abort();
    }
    if (refusal) throw refusal;
    if (!signal?.aborted) await sleep(pause);
  }
}

/**
 * Each server-sent event as an object of its fields. A comment is one too, as a sign of life.
 * @param {NonNullable<Response["body"]>} body
 * @returns {AsyncGenerator<Record<string, string>>}
 */
async function* frames(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
    const whole = (rest + chunk.value).split("\n\n");
    rest = whole.pop() ?? "";
    for (const frame of whole) {
      yield Object.fromEntries(frame.split("\n").map((line) => line.split(/: (.*)/, 2)));
    }
  }
}
