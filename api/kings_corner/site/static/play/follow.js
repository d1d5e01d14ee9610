// Keeps one game's log and latest state, by stream, with reads of the log as a safety net.

import { freshKey, Problem, request } from "./api.js";
import { setOnline } from "./connection.js";
import { remember, remembered } from "./memory.js";
import { follow } from "./stream.js";

const TAB = freshKey();

export class Follower {
  log = [];
  game;
  #stream;
  #reading;
  #readAt = 0;
  #stopped = false;

  constructor(gameId, token, onChange, onProblem) {
    Object.assign(this, { path: `/games/${gameId}`, token, onChange, onProblem });
  }

  async start() {
    await this.read();
    // A browser has six connections for all its tabs, so only the one used last has a stream.
    const takeStream = () => {
      if (document.hidden || this.#stopped) return;
      remember("streaming-tab", TAB);
      this.#listen();
    };
    addEventListener("storage", () => remembered("streaming-tab") === TAB || this.#stream?.abort());
    for (const type of ["focus", "pointerdown"]) addEventListener(type, takeStream);
    // Phones drop connections in the background without saying so.
    for (const type of ["visibilitychange", "online"]) addEventListener(type, () => document.hidden || this.read());
    setInterval(() => Date.now() - this.#readAt > this.#patience() && this.read(), 500);
    takeStream();
  }

  /** Take in an answer. Answers can overtake each other, and one can leave a gap. */
  receive(events, game) {
    for (const event of events) if (event.seq === this.log.length + 1) this.log.push(event);
    if (game.version > this.log.length) return this.read();
    if (game.version < this.log.length) return;
    this.game = game;
    this.onChange();
  }

  /** Read until the game is at that version. An earlier read may be under way. */
  async reach(version) {
    while (!this.#stopped && this.game.version < version) await this.read();
  }

  /** Fetch whatever is new. Calls made meanwhile share the work. */
  read() {
    this.#reading ??= this.#read().finally(() => (this.#reading = undefined));
    return this.#reading;
  }

  async #read() {
    try {
      for (let more = !this.#stopped; more; ) {
        const path = `${this.path}/events?after=${this.log.length}&limit=1000&lookahead=true`;
        const page = await request("GET", path, { token: this.token });
        this.receive(page.events, page.game);
        more = page.has_more;
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#readAt = Date.now();
  }

  /** A stream can fall silent unnoticed for 20 seconds, which a running clock does not allow. */
  #patience() {
    if (!this.game || this.game.rematch_id || this.#stopped) return Infinity;
    if (!this.#stream || this.#stream.signal.aborted) return document.hidden ? 15_000 : 2000;
    return this.game.deadline ? Math.min(20_000, 200 * this.game.turn_seconds) : Infinity;
  }

  #listen() {
    if (this.#stream && !this.#stream.signal.aborted) return;
    const stream = (this.#stream = new AbortController());
    const onChange = (events, game) => this.receive(events, game);
    const onBreak = () => {
      setOnline(false);
      this.read(); // which goes on until the service is back
    };
    follow(`/v1${this.path}`, { token: this.token, after: this.log.length, lookahead: true, onChange, onBreak, signal: stream.signal })
      .catch((refusal) => this.#fail(new Problem(refusal)))
      .finally(() => stream.abort());
  }

  #fail(error) {
    if (!(error instanceof Problem)) throw error;
    this.#stream?.abort();
    if (!this.#stopped) this.onProblem(error);
    this.#stopped = true;
  }
}
