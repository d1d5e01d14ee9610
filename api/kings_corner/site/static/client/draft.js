// The moves of a turn that the service has yet to confirm, and the game as they leave it.

/** @import { Game, GameEvent, LookaheadStep, Move } from "#api" */
/** @import { Unsent } from "./unsent.js" */

import { freshKey } from "./client.js";
import { isSameMove, Line } from "./line.js";
import { afterEvent, EVENT_OF_MOVE, eventsOf } from "./table.js";

const KINDS = Object.values(EVENT_OF_MOVE);

export class Draft {
  /** How many of the moves are on their way. */
  sent = 0;
  /** @type {Map<number, string>} The key of the unanswered requests that end at so many moves. */
  keys = new Map();
  #base;
  #unsent;

  /**
   * It takes up any moves that have been kept. Call `follow` before using it.
   * @param {Game} game
   * @param {Unsent} unsent
   */
  constructor(game, unsent) {
    this.#base = game;
    this.#unsent = unsent;
    const { steps, version } = unsent.kept;
    /** @type {number} Of the game on which the moves were chosen. */
    this.version = version;
    this.line = new Line(version === game.version ? game.you?.lookahead : [], steps);
  }

  get isEmpty() {
    return this.line.steps.length === 0;
  }

  /** Whether nothing is known yet of what may follow the moves. */
  get isBeyondLookahead() {
    return !this.isEmpty && !this.line.choices;
  }

  /** False once another session has taken the moves over. They are then only shown here. */
  get isOurs() {
    return this.#unsent.isOurs;
  }

  /** What the moves will cause. */
  get events() {
    return this.#eventsOf(this.line.steps);
  }

  /** @returns {Game} */
  get game() {
    const game = this.events.reduce(afterEvent, this.#base);
    const legal_moves = this.line.choices?.map((step) => step.move) ?? [];
    const you = game.you && {
      ...game.you,
      legal_moves,
      can_undo: game.rules.undo && !this.line.isOver,
      lookahead: undefined,
    };
    return { ...game, version: this.version, you };
  }

  /**
   * The game's version once so many of the moves have been made.
   * @param {number} count
   */
  versionAfter(count) {
    return this.version + this.#eventsOf(this.line.steps.slice(0, count)).length;
  }

  /**
   * A name for the move that an undo would now take back, or "" if there is none.
   * @param {GameEvent[]} log
   */
  lastMove(log) {
    const standing = [];
    for (const { type, card, from_pile, to_pile } of log
      .slice(0, this.version)
      .concat(this.events)) {
      if (type === "turn_started") standing.length = 0;
      else if (type === "move_undone") standing.pop();
      else if (KINDS.includes(type)) standing.push(`${card ?? from_pile} ${to_pile}`);
    }
    return standing.at(-1) ?? "";
  }

  /** @param {Move} move */
  add(move) {
    const isLegal = this.line.add(move);
    this.#save();
    return isLegal;
  }

  /**
   * Notes that the service may get all the moves so far, so that no session takes one back alone.
   * @returns {string} The key for any request that ends with the last of them.
   */
  markSent() {
    const { length } = this.line.steps;
    const key = this.keys.get(length) ?? freshKey();
    this.keys.set(length, key);
    this.#save(length);
    return key;
  }

  /** False if the last move has been sent, so that only the service can take it back. */
  takeBack() {
    if (this.line.steps.length <= this.#everSent) return false;
    this.line.takeBack();
    this.#save();
    return true;
  }

  clear() {
    this.line = new Line(this.#base.you?.lookahead);
    this.keys.clear();
    this.#save(0);
  }

  /**
   * Goes on from a later game, and notes in the store if the turn went on without some of the moves.
   * @param {Game} game
   * @param {GameEvent[]} log
   */
  follow(game, log) {
    if (game.version === this.version && !this.isEmpty) return;
    const own = log
      .slice(this.version, game.version)
      // The draw that ends a turn can put a king in a corner, and nobody chose that move.
      .filter(
        ({ type }, place, all) => type !== "card_played" || all[place - 1]?.type !== "card_drawn",
      )
      .filter((event) => event.seat === game.your_seat && KINDS.includes(event.type));
    // They were made by this app's request, or by another tab, or as the app was closing.
    const { moves } = this.line;
    let made = 0;
    while (own[made] && moves[made] && isMadeBy(own[made], moves[made])) made++;
    const lookahead = own.length === made && game.version >= this.version && game.you?.lookahead;
    const isUnchanged = game.version === this.version && this.line.choices;
    this.#base = game;
    this.version = game.version;
    if (isUnchanged) return;
    this.keys.clear();
    if (!lookahead && made < moves.length) this.#unsent.save({ isLost: true });
    if (!lookahead || made === moves.length) this.clear();
    else this.line.advance(made, lookahead);
    this.#save(Math.max(0, this.#everSent - made));
  }

  /** @param {LookaheadStep[]} steps */
  #eventsOf(steps) {
    return steps.flatMap((step) => eventsOf(step, this.#base.your_seat));
  }

  get #everSent() {
    return this.#unsent.kept.everSent ?? 0;
  }

  #save(everSent = this.#everSent) {
    const isOnTurn = Boolean(this.#base.you?.legal_moves.length);
    this.#unsent.save({ version: this.version, steps: this.line.steps, everSent, isOnTurn });
  }
}

/**
 * @param {GameEvent} event
 * @param {Move} move
 */
const isMadeBy = (event, move) =>
  event.type === EVENT_OF_MOVE[move.type] && isSameMove(move, { ...event, type: move.type });
