// Keeps one game's log and latest state, by stream, and reads the log when the stream may be behind.

/** @import { EventPage, Game, GameEvent } from "#api" */
/** @import { Client, Problem } from "./client.js" */

import { ifRefused } from "./client.js";
import { follow } from "./stream.js";

export class Follower {
  /** Set it while the app is in the background, so that it reads less often. */
  isIdle = false;
  isStopped = false;
  onChange = () => {};
  /** @type {(problem: Problem) => void} */
  onGone = () => {};
  #client;
  /** @type {AbortController | undefined} */
  #stream;
  /** @type {Promise<void> | undefined} */
  #reading;
  #readAt = Date.now();
  #timer;
  #stopping = new AbortController();

  /**
   * @param {Client} client
   * @param {string} gameId
   */
  static async open(client, gameId) {
    /** @type {GameEvent[]} */
    const log = [];
    for (;;) {
      const page = await pageAfter(client, gameId, log.length);
      log.push(...page.events);
      if (!page.has_more) return new Follower(client, log, page.game);
    }
  }

  /**
   * @param {Client} client
   * @param {GameEvent[]} log
   * @param {Game} game
   */
  constructor(client, log, game) {
    this.#client = client;
    this.log = log;
    this.game = game;
    this.#timer = setInterval(
      () => Date.now() - this.#readAt > this.#patience() && this.read(),
      500,
    );
  }

  /** Opens the stream, unless it is open. */
  listen() {
    if (this.#stream || this.isStopped) return;
    const stream = (this.#stream = new AbortController());
    const { url = "", token, onConnection } = this.#client.settings;
    follow(`${url.replace(/\/$/, "")}/v1/games/${this.game.id}`, {
      token,
      after: this.log.length,
      lookahead: true,
      signal: stream.signal,
      onChange: (events, game) => this.receive(events, game),
      onBreak: () => {
        onConnection?.(false);
        this.read(); // which goes on until the service is back
      },
    })
      .catch(ifRefused((problem) => this.#fail(problem)))
      .finally(() => this.#stream === stream && this.stopListening());
  }

  /** Closes the stream, and reads every few seconds instead. A browser has six connections in all. */
  stopListening() {
    this.#stream?.abort();
    this.#stream = undefined;
  }

  stop() {
    this.isStopped = true;
    this.#stopping.abort();
    this.stopListening();
    clearInterval(this.#timer);
  }

  /**
   * Takes in an answer. Answers can overtake each other, and one can leave a gap.
   * @param {GameEvent[]} events
   * @param {Game} game
   */
  receive(events, game) {
    if (this.isStopped) return;
    for (const event of events) if (event.seq === this.log.length + 1) this.log.push(event);
    if (game.version > this.log.length) this.read();
    if (game.version !== this.log.length) return;
    this.game = game;
    this.onChange();
  }

  /**
   * Reads until the game is at that version. An earlier read may be under way.
   * @param {number} version
   */
  async reach(version) {
    while (!this.isStopped && this.game.version < version) await this.read();
  }

  /** Fetches whatever is new. Calls that are made meanwhile share the work. */
  read() {
    this.#reading ??= this.#read().finally(() => (this.#reading = undefined));
    return this.#reading;
  }

  async #read() {
    try {
      for (let more = true; more && !this.isStopped;) {
        const page = await pageAfter(
          this.#client,
          this.game.id,
          this.log.length,
          this.#stopping.signal,
        );
        this.receive(page.events, page.game);
        more = page.has_more;
      }
    } catch (error) {
      if (!this.isStopped) ifRefused((problem) => this.#fail(problem))(error);
    }
    this.#readAt = Date.now();
  }

  /** A stream can fall silent unnoticed for 20 seconds, which a running clock does not allow. */
  #patience() {
    const { rematch_id, deadline, turn_seconds = Infinity } = this.game;
    if (rematch_id) return Infinity;
    if (!this.#stream) return this.isIdle ? 15_000 : 2000;
    return deadline ? Math.min(20_000, 200 * turn_seconds) : Infinity;
  }

  /** @param {Problem} problem */
  #fail(problem) {
    if (this.isStopped) return;
    this.stop();
    this.onGone(problem);
  }
}

/**
 * @param {Client} client
 * @param {string} game_id
 * @param {number} after
 * @param {AbortSignal} [signal]
 * @returns {Promise<EventPage>}
 */
const pageAfter = (client, game_id, after, signal) =>
  client.call("listEvents", { game_id, after, limit: 1000, lookahead: true }, { signal });
