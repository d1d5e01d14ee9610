// What a player has chosen in a game and the service has yet to confirm, as the store keeps it.
//
// Several sessions of one player can share a store, as a browser's tabs do. The moves belong to the
// one that was last opened or used. Only that one may change them or send them.

/** @import { Game, LookaheadStep, MoveResult } from "#api" */
/** @import { Choice } from "./backlog.js" */
/** @import { Client, Store } from "./client.js" */
/** @import { Follower } from "./follower.js" */

import { freshKey, ifRefused } from "./client.js";
import { isMoveResult, seatName } from "./game_calls.js";

/**
 * @typedef {object} Kept
 * @property {number} version Of the game on which the steps were chosen.
 * @property {LookaheadStep[]} steps The draft's.
 * @property {Choice[]} choices The backlog's.
 * @property {number} [everSent] How many of the steps any session has sent.
 * @property {boolean} [isLost] Whether moves have been lost, and no session has said so yet.
 * @property {boolean} [isOnTurn] Whether the player can still move.
 * @property {boolean} [isUsed] Whether the player has used the owner, and not only opened it.
 */

export class Unsent {
  /** @type {Kept} */
  kept;
  #store;
  #name;
  #text;
  #owner = freshKey(); // it makes the stored text differ from any other session's

  /**
   * Takes over whatever the store has for the game's seat.
   * @param {Game} game
   * @param {Store} [store]
   */
  constructor(game, store) {
    this.#store = store;
    this.#name = seatName(game);
    this.#text = this.#stored;
    this.kept = JSON.parse(this.#text || "null") ?? {
      version: game.version,
      steps: [],
      choices: [],
    };
    this.save({ isUsed: false });
  }

  /** False once another session has taken the moves over, or has chosen some of its own. */
  get isOurs() {
    return !this.#store || this.#stored === this.#text;
  }

  /** Whether they are with a session that has only been opened, and may have been closed again. */
  get isWithUnusedSession() {
    return !this.isOurs && JSON.parse(this.#stored || "{}").isUsed === false;
  }

  /** @param {Game} game */
  isFor(game) {
    return this.#name === seatName(game);
  }

  /** @param {Partial<Kept>} change */
  save(change) {
    const kept = { ...this.kept, ...change, owner: this.#owner };
    // Once a turn is begun its version stays, so that another session can tell that it is behind.
    const isBegun = this.#text && kept.isOnTurn;
    const isNeeded = kept.steps.length + kept.choices.length > 0 || kept.isLost || isBegun;
    const text = isNeeded ? JSON.stringify(kept) : "";
    if (text !== this.#text && this.isOurs) {
      this.#store?.set(`unsent:${this.#name}`, text);
      this.#text = text;
    }
    this.kept = kept;
  }

  forget() {
    this.save({ steps: [], choices: [], isLost: false, isOnTurn: false });
  }

  /**
   * Finishes any request that the last owner left unanswered, and follows the game as far as it had.
   * @param {Client} client
   * @param {Follower} follower
   * @param {(result: MoveResult) => void} [onDraw]
   */
  async catchUp(client, follower, onDraw) {
    const answer = await client.resume(this.#name).catch(ifRefused());
    if (isMoveResult(answer)) {
      if (answer.drawn) onDraw?.(answer);
      await follower.reach(answer.game.version);
    }
    // The first read may be one that began too early. After a failover, no read gets that far.
    for (let reads = 0; reads < 2 && follower.game.version < this.kept.version; reads++)
      await follower.read();
  }

  get #stored() {
    return this.#store?.get(`unsent:${this.#name}`) ?? "";
  }
}
