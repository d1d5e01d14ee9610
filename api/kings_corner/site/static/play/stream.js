// Follows one game on one connection, through restarts, proxies' errors and silent networks.
// It needs nothing else from this folder, so it can be copied as it is.

/**
 * Calls onChange(events, game) at the start and after each change, with no event missed or repeated.
 * Returns when the game is over or `signal` aborts. Throws a refusal's problem, such as
 * {code: "token_expired"}, which no retry would cure. Calls onBreak() when the connection is lost.
 */
export async function follow(url, { token, after = 0, lookahead = false, onChange, onBreak, signal, silence = 20_000 }) {
  while (!signal?.aborted) {
    const cutoff = new AbortController();
    const abort = () => cutoff.abort();
    let watchdog = setTimeout(abort, silence);
    let pause = 1000 + 2000 * Math.random();
    let refusal;
    signal?.addEventListener("abort", abort);
    try {
      const headers = token ? { Authorization: `Bearer ${token}` } : {};
      const path = `${url}/stream?with_game=true&after=${after}&lookahead=${lookahead}`;
      const response = await fetch(path, { headers, signal: cutoff.signal });
      if (response.status === 204) return;
      if ([401, 404, 409].includes(response.status)) refusal = await response.json();
      if (response.status >= 500) onBreak?.();
      const events = [];
      for await (const frame of response.ok ? frames(response) : []) {
        clearTimeout(watchdog);
        watchdog = setTimeout(abort, silence);
        if (frame.retry) pause = Number(frame.retry);
        if (frame.id) events.push(JSON.parse(frame.data));
        const game = frame.event === "game" && JSON.parse(frame.data);
        // Far behind, the events come in several batches before they reach the game.
        if (game && game.version === after + events.length) {
          after = game.version;
          onChange(events.splice(0), game);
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
    if (!signal?.aborted) await new Promise((wake) => setTimeout(wake, pause));
  }
}

/** Each server-sent event as an object of its fields. A comment is one too: a sign of life. */
async function* frames(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const whole = (rest + chunk.value).split("\n\n");
    rest = whole.pop();
    for (const frame of whole) {
      yield Object.fromEntries(frame.split("\n").map((line) => line.split(/: (.*)/, 2)));
    }
  }
}
