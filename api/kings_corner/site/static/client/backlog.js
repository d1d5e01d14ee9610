// Moves that wait behind an answer, such as a draw's, before they can join the draft.

/** @import { Move } from "#api" */
/** @import { Store } from "./client.js" */

import { freshKey } from "./client.js";

/**
 * @typedef {object} Choice
 * @property {Move} move
 * @property {number | undefined} turn The turn in which it was chosen.
 * @property {string} key
 * @property {number} [version] Of the game to which it has been sent, if it is a draw or an undo.
 */

export class Backlog {
  /** @type {Choice[]} */
  #choices = [];
  #store;
  #name;
  #owner = freshKey();

  /**
   * @param {string} gameId
   * @param {Store} [store]
   */
  constructor(gameId, store) {
    this.#store = store;
    this.#name = `backlog:${gameId}`;
  }

  /** Gives those that an earlier session left waiting. If it is still open, it gives them up. */
  takeOver() {
    /** @type {Choice[]} */
    const choices = JSON.parse(this.#store?.get(this.#name) || "[]");
    const keys = choices.map(({ key }) => key);
    if (keys.length > 0) this.#store?.set(`${this.#name}:taken`, [this.#owner, ...keys].join(" "));
    return choices;
  }

  /** @param {Choice} choice */
  isTakenOver({ key }) {
    const [owner, ...keys] = (this.#store?.get(`${this.#name}:taken`) ?? "").split(" ");
    return owner !== this.#owner && keys.includes(key);
  }

  /**
   * @param {Choice} choice
   * @param {number} version
   */
  markSent(choice, version) {
    choice.version = version;
    this.#keep(this.#choices);
  }

  /** @param {Move["type"]} type */
  has(type) {
    return this.#choices.some(({ move }) => move.type === type);
  }

  /** @param {Choice} choice */
  add(choice) {
    this.#keep([...this.#choices, choice]);
  }

  /** @param {Choice} choice */
  remove(choice) {
    this.#keep(this.#choices.filter((each) => each !== choice));
  }

  /** @param {Choice[]} choices */
  #keep(choices) {
    this.#store?.set(this.#name, choices.length > 0 ? JSON.stringify(choices) : "");
    this.#choices = choices;
  }
}
