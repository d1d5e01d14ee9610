// Shows a game one event at a time, so that other players' moves can be seen to happen.

/** @import { Game, GameEvent } from "../../client/api.js" */
/** @import { Follower } from "../../client/follower.js" */

import { sleep } from "../../client/client.js";
import { afterEvent } from "../../client/index.js";

const PACE = 550; // ms for each of another player's moves
const TOO_FAR_BEHIND = 120; // events, beyond which we jump to the present
const WORTH_A_PAUSE = [
  "card_drawn",
  "card_played",
  "card_tucked",
  "pile_shifted",
  "pile_cleared",
  "move_undone",
];

export class Replay {
  #follower;
  #onChange;
  #read;
  #running = false;
  #skipping = false;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  /**
   * @param {Follower} follower
   * @param {() => void} onChange
   * @param {() => number} read Gives the seq of the last result that the player has seen.
   */
  constructor(follower, onChange, read) {
    this.#follower = follower;
    this.#onChange = onChange;
    this.#read = read;
    /** @type {Game} As shown, which may be some events behind. */
    this.game = this.#opening();
  }

  get isBehind() {
    return this.game.version < this.#follower.game.version;
  }

  skip() {
    this.#skipping = true;
    this.#wake();
  }

  /** Goes on, now that a result has been read. */
  resume() {
    this.#wake();
  }

  async catchUp() {
    if (this.#running) return;
    this.#running = true;
    const { log } = this.#follower;
    const pace = this.#pace();
    while (this.isBehind) {
      const latest = this.#follower.game;
      const event = log[this.game.version];
      if (document.hidden || latest.version - event.seq > TOO_FAR_BEHIND) break;
      if (event.type === "round_started" && this.#isUnread(event)) {
        this.#skipping = false;
        await this.#pause();
      } else if (event.type === "round_started") {
        this.game = atDeal(latest, log.slice(event.seq - 1, latest.version));
      } else {
        const isOthers = this.game.round && this.game.turn?.seat !== latest.you?.seat;
        if (!this.#skipping && isOthers && WORTH_A_PAUSE.includes(event.type))
          await this.#pause(sleep(pace));
        this.game = afterEvent(this.game, event);
        const isMyCard =
          ["card_drawn", "move_undone"].includes(event.type) && event.seat === latest.you?.seat;
        if (isMyCard && latest.round?.number === this.game.round?.number)
          this.game.you = latest.you;
      }
    }
    this.game = this.#follower.game;
    this.#running = this.#skipping = false;
    this.#onChange();
  }

  /**
   * Shows the table until something wakes the replay, or one of the `limits` is reached.
   * @param {Promise<unknown>[]} limits
   */
  #pause(...limits) {
    const woken = new Promise((wake) => (this.#wake = wake));
    this.#onChange();
    return Promise.race([woken, ...limits]);
  }

  /**
   * Whether the result of the round before this one's start has yet to be put away.
   * @param {GameEvent} start
   */
  #isUnread({ round = 0 }) {
    return this.#follower.log.some(
      (event) =>
        event.type === "round_ended" && event.round === round - 1 && event.seq > this.#read(),
    );
  }

  /** A player who has yet to move in this round sees it from the deal, even if it is already over. */
  #opening() {
    const { log, game } = this.#follower;
    const round = log.slice(log.findLastIndex((event) => event.type === "round_started"));
    const mine = round.filter(
      (event) => event.seat === game.you?.seat && event.type !== "round_started",
    );
    const began = mine.find((event) => event.type === "turn_started");
    const hasMoved = began && mine.some((event) => event.seq > began.seq && event.at !== began.at); // a draw may be made for them
    const isNews =
      game.status === "playing" ||
      round.some((event) => event.type === "round_ended" && event.seq > this.#read());
    return game.round && game.you && isNews && !hasMoved ? atDeal(game, round) : game;
  }

  /** Under a clock, watching may take a tenth of the turn and no more. */
  #pace() {
    const { log, game } = this.#follower;
    const pauses = log
      .slice(this.game.version)
      .filter((event) => WORTH_A_PAUSE.includes(event.type));
    return Math.min(PACE, (100 * (game.turn_seconds ?? Infinity)) / pauses.length);
  }
}

/**
 * The table as it was dealt, worked out from the events since and the game that they led to.
 * @param {Game} latest
 * @param {GameEvent[]} events
 * @returns {Game}
 */
function atDeal(latest, events) {
  const first = events.find((event) => event.type === "turn_started");
  const game = structuredClone(latest);
  const { round, you } = game;
  if (!first || !round) return latest;
  const laid = events.filter((event) => event.type === "card_laid" && event.seq < first.seq);
  for (const pile of round.piles)
    pile.cards = laid.flatMap(({ to_pile, card = "" }) => (to_pile === pile.name ? card : []));
  const {
    round: number,
    card_counts: counts = game.players.map(() => 7),
    out_of_play: unused = 0,
  } = events[0];
  for (const player of game.players) player.card_count = counts[player.seat];
  const hand = number === round.number ? you?.hand.filter((card) => card !== you.drawn) : []; // no longer known
  if (you) Object.assign(you, { hand, drawn: undefined });
  Object.assign(round, {
    number,
    stock_count: counts.reduce((left, count) => left - count, 52 - unused - laid.length),
  });
  return {
    ...game,
    version: first.seq,
    status: "playing",
    turn: { seat: first.seat ?? 0, must_draw: false },
  };
}
