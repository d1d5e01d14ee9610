// The moves of a turn that the service has yet to confirm, and the game as they leave it.

/** @import { Game, GameEvent, LookaheadStep, Move } from "#api" */
/** @import { Unsent } from "./unsent.js" */

import { isSameMove, Line } from "./line.js";
import { afterEvent, EVENT_OF_MOVE, eventsOf } from "./table.js";

export class Draft {
  /** How many of the moves are on their way. */
  sent = 0;
  /** The idempotency key of the request that carries them. */
  sentKey = "";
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

  /** False once another session has taken the moves over. They are then only shown here. */
  get isOurs() {
    return this.#unsent.isOurs;
  }

  /** What the moves will cause. */
  get events() {
    return this.#eventsOf(this.line.steps);
  }

  /** The game's version once the moves that are on their way have been made. */
  get versionAfterSent() {
    return this.version + this.#eventsOf(this.line.steps.slice(0, this.sent)).length;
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

  /** @param {Move} move */
  add(move) {
    const isLegal = this.line.add(move);
    this.#save();
    return isLegal;
  }

  /** Notes that the service may get all the moves so far, so that no session takes one back alone. */
  markSent() {
    this.#save(this.line.steps.length);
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
    this.#save(0);
  }

  /**
   * Goes on from a later game. False if the turn went on without some of the moves.
   * @param {Game} game
   * @param {GameEvent[]} log
   */
  follow(game, log) {
    if (game.version === this.version && !this.isEmpty) return true;
    const kinds = Object.values(EVENT_OF_MOVE);
    const own = log
      .slice(this.version, game.version)
      .filter((event) => event.seat === game.your_seat && kinds.includes(event.type));
    // They were made by this app's request, or by another tab, or as the app was closing.
    const { moves } = this.line;
    let made = 0;
    while (own[made] && moves[made] && isMadeBy(own[made], moves[made])) made++;
    const lookahead = own.length === made && game.version >= this.version && game.you?.lookahead;
    const isUnchanged = game.version === this.version && this.line.choices;
    this.#base = game;
    this.version = game.version;
    if (isUnchanged) return true;
    if (!lookahead || made === moves.length) this.clear();
    else this.line.advance(made, lookahead);
    this.#save(Math.max(0, this.#everSent - made));
    return Boolean(lookahead) || made === moves.length;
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
