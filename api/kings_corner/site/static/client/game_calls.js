// The requests of one game, sent one at a time, with each answer passed on to its follower.

/** @import { Game, MoveResult, Operations } from "#api" */
/** @import { CallOptions, Client } from "./client.js" */
/** @import { Follower } from "./follower.js" */
/** @import { Listeners } from "./listeners.js" */

import { ifRefused } from "./client.js";

export class GameCalls {
  #client;
  #follower;
  #listeners;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** @type {number | undefined} The seq of the last draw that was reported. A repeat brings it again. */
  #drawSeq;

  /**
   * @param {Client} client
   * @param {Follower} follower
   * @param {Listeners} listeners
   */
  constructor(client, follower, listeners) {
    this.#client = client;
    this.#follower = follower;
    this.#listeners = listeners;
  }

  /**
   * @template {keyof Operations} Name
   * @param {Name} name
   * @param {Omit<Operations[Name]["args"], "game_id">} [args]
   * @param {string[]} [expected]
   * @param {CallOptions} [options] The request is kept in the store, unless they clear `saveAs`.
   * @returns {Promise<Operations[Name]["answer"] | undefined>}
   */
  call(name, args, expected = [], options = {}) {
    const follower = this.#follower;
    const all = /** @type {Operations[Name]["args"]} */ ({ ...args, game_id: follower.game.id });
    const answered = this.#last.then(async () => {
      try {
        const saveAs = seatName(follower.game);
        const answer = await this.#client.call(name, all, { saveAs, ...options });
        if (isMoveResult(answer)) {
          if (answer.drawn) this.#reportDraw(answer);
          if ("lookahead" in all) follower.receive(answer.events, answer.game);
          await follower.reach(answer.game.version);
        }
        return answer;
      } catch (error) {
        const problem = ifRefused((each) => each)(error);
        await follower.read();
        if (!expected.includes(problem.code) && !follower.isStopped)
          this.#listeners.onRefusal?.(problem);
        return undefined;
      }
    });
    this.#last = answered.catch(() => {}); // a mistake fails only its own call
    return answered;
  }

  /** @param {MoveResult} answer */
  #reportDraw(answer) {
    const { seq } = answer.events[0];
    if (seq !== this.#drawSeq && !this.#follower.isStopped) this.#listeners.onDraw?.(answer);
    this.#drawSeq = seq;
  }
}

/**
 * @param {unknown} answer
 * @returns {answer is MoveResult}
 */
export const isMoveResult = (answer) =>
  answer instanceof Object && "game" in answer && "events" in answer;

/**
 * The name in the store for what a game's player has left unfinished, since seats can share a store.
 * @param {Game} game
 */
export const seatName = ({ id, players, your_seat = -1 }) =>
  `${id}:${players[your_seat]?.id ?? ""}`;
