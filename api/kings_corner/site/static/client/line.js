// The moves that a player has chosen in a turn or a puzzle, and what may follow them.

/** @import { LookaheadPosition, LookaheadStep, Move } from "#api" */

/**
 * What is known at the start of the line, or after one of its steps. Several lookaheads may reach it.
 * @typedef {{ known: { lookahead: LookaheadPosition[], index: number }[], isAsked?: boolean }} Stop
 */

/**
 * A card never fits both on a pile and under it, so a play and a tuck need not be told apart.
 * @param {Move} one
 * @param {Move} other
 */
export const isSameMove = (one, other) =>
  one.card === other.card &&
  one.from_pile === other.from_pile &&
  one.to_pile === other.to_pile &&
  (Boolean(one.card) || one.type === other.type);

export class Line {
  /** @type {Stop[]} */
  #stops;

  /**
   * @param {LookaheadPosition[]} [lookahead] From before the steps.
   * @param {LookaheadStep[]} [steps] Any that were chosen earlier.
   */
  constructor(lookahead = [], steps = []) {
    this.steps = steps;
    this.#stops = Array.from({ length: steps.length + 1 }, () => ({ known: [] }));
    this.#learn(0, lookahead);
  }

  get moves() {
    return this.steps.map((step) => step.move);
  }

  /** The steps that can follow, or undefined if no lookahead reaches this far yet. */
  get choices() {
    return this.isOver ? [] : this.#positions[0]?.steps;
  }

  /** Whether the last step ended the turn or went out. */
  get isOver() {
    const last = this.steps.at(-1);
    return last !== undefined && last.next === undefined && !last.more;
  }

  /** Whether it is time to ask what follows the line, and nobody has yet. */
  get isRunningOut() {
    const { isAsked } = this.#stops[this.steps.length];
    return !this.isOver && !isAsked && this.#positions.every((position) => position.running_out);
  }

  /**
   * Adds the move if it is one of the `choices`, and says whether it was.
   * @param {Move} move
   */
  add(move) {
    const step = this.choices?.find((each) => isSameMove(each.move, move));
    if (!step) return false;
    this.steps.push(step);
    this.#stops.push({ known: this.#stops[this.steps.length - 1].known.flatMap(leadingBy(move)) });
    return true;
  }

  takeBack() {
    if (this.steps.pop()) this.#stops.pop();
  }

  /**
   * Call it when you ask what follows the line, and give the answer to the function that it
   * returns. The line may have grown or shrunk by then.
   * @returns {(lookahead: LookaheadPosition[]) => void}
   */
  expect() {
    const stop = this.#stops[this.steps.length];
    stop.isAsked = true;
    return (lookahead) => this.#learn(this.#stops.indexOf(stop), lookahead);
  }

  /**
   * Forgets the first steps, which have been made and led to this lookahead.
   * @param {number} count
   * @param {LookaheadPosition[]} lookahead
   */
  advance(count, lookahead) {
    this.steps.splice(0, count);
    this.#stops.splice(0, count);
    for (const stop of this.#stops) stop.isAsked = false; // those questions were about an older game
    this.#learn(0, lookahead);
  }

  get #positions() {
    return this.#stops[this.steps.length].known.map(({ lookahead, index }) => lookahead[index]);
  }

  /**
   * @param {number} made How many steps come before the lookahead, or -1 if they were taken back.
   * @param {LookaheadPosition[]} lookahead
   */
  #learn(made, lookahead) {
    let found = made >= 0 && lookahead.length > 0 ? [{ lookahead, index: 0 }] : [];
    for (let place = made; found.length > 0; place++) {
      this.#stops[place].known.push(...found);
      found = this.steps[place] ? found.flatMap(leadingBy(this.steps[place].move)) : [];
    }
  }
}

/**
 * @param {Move} move
 * @returns {(place: Stop["known"][0]) => Stop["known"]}
 */
function leadingBy(move) {
  return ({ lookahead, index }) => {
    const next = lookahead[index].steps.find((step) => isSameMove(step.move, move))?.next;
    return next === undefined ? [] : [{ lookahead, index: next }];
  };
}
