// The moves of a turn that the service has yet to confirm, walked through its lookahead.

import { applied } from "./replay.js";

const EVENTS = { play: "card_played", tuck: "card_tucked", shift: "pile_shifted" };
const MOVES = { card_played: "play", card_tucked: "tuck", pile_shifted: "shift", turn_ended: "end_turn", move_undone: "undo" };
const isSame = (one, other) => ["type", "card", "from_pile", "to_pile"].every((name) => one[name] === other[name]);

export class Draft {
  moves = [];
  sent = 0; // how many of them are on their way
  version; // of the game on which they were made
  game; // as they leave it
  events = []; // what they will cause
  isClosed = false; // whether nothing can follow until they are answered
  #base;
  #save;
  #saved;

  constructor(saved, save) {
    Object.assign(this, JSON.parse(saved || "{}"));
    this.#save = save;
    this.#saved = saved;
  }

  /** Add a move, if it is legal after the others. */
  add(game, move) {
    if (!this.moves.length) this.#walk(game, []);
    const isLegal = this.#base.you?.lookahead && this.game.you.legal_moves.some((each) => isSame(each, move));
    if (isLegal) this.#walk(this.#base, [...this.moves, move]);
    return isLegal;
  }

  takeBack() {
    const canUndo = this.moves.length > this.sent;
    if (canUndo) this.#walk(this.#base, this.moves.slice(0, -1));
    return canUndo;
  }

  send() {
    this.sent = this.moves.length;
    this.#remember();
    return this.moves;
  }

  /** The moves that were sent have become `game`, or without one were refused. */
  answered(game) {
    if (game) Object.assign(this, { moves: this.moves.slice(this.sent), version: game.version });
    this.sent = 0;
  }

  /** Carry over to the latest game the moves that it lacks. False if they are lost, since the turn went on without them. */
  carryOver(game, log) {
    const own = log.slice(this.version, game.version).filter((event) => event.seat === game.your_seat && MOVES[event.type]);
    const isMade = (move, place) => own[place] && isSame(move, { ...own[place], type: MOVES[own[place].type] });
    const made = [...this.moves.map(isMade), false].findIndex((is) => !is); // by another tab, or as this one closed
    const rest = this.moves.slice(made);
    this.#walk(game, own.length > made || this.version > game.version ? [] : rest);
    return this.moves.length === rest.length;
  }

  drop() {
    this.#walk(this.#base, []);
  }

  #walk(base, moves) {
    const lookahead = base.you?.lookahead;
    let steps = lookahead?.[0].steps ?? [];
    Object.assign(this, { moves: [], events: [], version: base.version });
    for (const move of moves) {
      const step = steps.find((each) => isSame(each.move, move));
      if (!step) break;
      this.moves.push(step.move);
      if (EVENTS[move.type]) this.events.push({ ...move, type: EVENTS[move.type], seat: base.you.seat });
      if (step.clears) this.events.push({ type: "pile_cleared", from_pile: move.to_pile });
      steps = lookahead[step.next]?.steps ?? [];
    }
    const game = this.events.reduce(applied, base);
    const you = { ...game.you, legal_moves: steps.map((step) => step.move), can_undo: base.rules.undo };
    this.game = { ...game, version: base.version, you };
    this.isClosed = this.moves.length > 0 && !steps.length;
    this.#base = base;
    this.#remember();
  }

  #remember() {
    const { moves, sent, version } = this;
    const text = moves.length ? JSON.stringify({ moves, sent, version }) : "";
    if (text !== this.#saved) this.#save((this.#saved = text)); // or an idle tab would wipe another's
  }
}
