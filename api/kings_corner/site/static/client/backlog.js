// Moves that wait behind an answer, such as a draw's, before they can join the draft.

/** @import { Move } from "#api" */
/** @import { Unsent } from "./unsent.js" */

/**
 * @typedef {object} Choice
 * @property {Move} move
 * @property {number | undefined} turn The turn in which it was chosen.
 * @property {string} key
 * @property {number} [version] Of the game to which it has been sent, if it is a draw or an undo.
 * @property {string} [undoes] The move that an undo is to take back, as `Draft.lastMove` names it.
 */

export class Backlog {
  #unsent;

  /** @param {Unsent} unsent */
  constructor(unsent) {
    this.#unsent = unsent;
  }

  get choices() {
    return this.#unsent.kept.choices;
  }

  /**
   * Whether it is still for this session to make.
   * @param {Choice} choice
   */
  holds(choice) {
    return this.#unsent.isOurs && this.choices.includes(choice);
  }

  /**
   * @param {Choice} choice
   * @param {Partial<Choice>} change
   */
  update(choice, change) {
    Object.assign(choice, change);
    this.#unsent.save({});
  }

  /** @param {Move["type"]} type */
  has(type) {
    return this.choices.some(({ move }) => move.type === type);
  }

  /** @param {Choice} choice */
  add(choice) {
    this.#unsent.save({ choices: [...this.choices, choice] });
  }

  /** @param {Choice} choice */
  remove(choice) {
    this.#unsent.save({ choices: this.choices.filter((each) => each !== choice) });
  }

  /**
   * Once another device has moved, an undo would take back another move than was meant. The rest of
   * its turn depends on it. False if there is no undo.
   */
  removeFromFirstUndo() {
    const { choices } = this;
    const first = choices.findIndex(({ move }) => move.type === "undo");
    if (first < 0) return false;
    const kept = choices.filter(({ turn }, place) => place < first || turn !== choices[first].turn);
    this.#unsent.save({ choices: kept });
    return true;
  }

  /** Once moves are refused, these would take back other moves than were meant. */
  removeUndos() {
    this.#unsent.save({ choices: this.choices.filter(({ move }) => move.type !== "undo") });
  }
}
