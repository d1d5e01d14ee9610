// Moves that wait behind an answer, such as a draw's, before they can join the draft.

/** @import { Move } from "#api" */
/** @import { Store } from "./client.js" */

/** @typedef {{ move: Move, turn: number | undefined }} Choice A move, and the turn in which it was chosen. */

export class Backlog {
  /** @type {Choice[]} */
  #choices = [];
  #store;
  #name;

  /**
   * @param {string} gameId
   * @param {Store} [store]
   */
  constructor(gameId, store) {
    this.#store = store;
    this.#name = `backlog:${gameId}`;
  }

  /** @returns {Choice[]} Those that were waiting when the app last closed. */
  saved() {
    return JSON.parse(this.#store?.get(this.#name) || "[]");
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
    this.#choices = choices;
    this.#store?.set(this.#name, choices.length > 0 ? JSON.stringify(choices) : "");
  }
}
