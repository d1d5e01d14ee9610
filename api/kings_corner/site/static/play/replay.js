// Shows a game one event at a time, so that other players' moves can be seen to happen.

import { sleep } from "./dom.js";

const PACE = 550; // ms for each of another player's moves
const TOO_FAR_BEHIND = 120; // events, beyond which we jump to the present
const WORTH_A_PAUSE = ["card_drawn", "card_played", "card_tucked", "pile_shifted", "pile_cleared", "move_undone"];

export class Replay {
  game; // as shown, which may be some events behind
  #follower;
  #read;
  #running = false;
  #skipping = false;
  #wake = () => {};

  /** `read` gives the seq of the last result that the player has seen. */
  constructor(follower, onChange, read) {
    this.#follower = follower;
    this.#read = read;
    this.onChange = onChange;
  }

  get isBehind() {
    return this.game.version < this.#follower.game.version;
  }

  skip() {
    this.#skipping = true;
    this.#wake();
  }

  /** Go on, now that a result has been read. */
  resume() {
    this.#wake();
  }

  async catchUp() {
    if (this.#running) return;
    this.#running = true;
    const { log } = this.#follower;
    this.game ??= this.#opening();
    const pace = this.#pace();
    while (this.isBehind) {
      const latest = this.#follower.game;
      const event = log[this.game.version];
      if (document.hidden || latest.version - event.seq > TOO_FAR_BEHIND) break;
      if (event.type === "round_started" && this.#isUnread(event)) {
        this.#skipping = false;
        await this.#pause();
        continue;
      }
      if (event.type === "round_started") {
        this.game = atDeal(latest, log.slice(event.seq - 1, latest.version));
        continue;
      }
      if (!this.game.round) {
        this.game = { ...this.game, version: event.seq };
        continue;
      }
      if (!this.#skipping && WORTH_A_PAUSE.includes(event.type) && this.game.turn?.seat !== latest.you?.seat) await this.#pause(sleep(pace));
      this.game = applied(this.game, event);
      const isMyCard = ["card_drawn", "move_undone"].includes(event.type) && event.seat === latest.you?.seat;
      if (isMyCard && latest.round.number === this.game.round.number) this.game.you = latest.you;
    }
    this.game = this.#follower.game;
    this.#running = this.#skipping = false;
    this.onChange();
  }

  /** Show the table until something wakes the replay, or one of the `limits` is reached. */
  #pause(...limits) {
    const woken = new Promise((wake) => (this.#wake = wake));
    this.onChange();
    return Promise.race([woken, ...limits]);
  }

  /** Whether the result of the round before this one's start has yet to be put away. */
  #isUnread({ round }) {
    return this.#follower.log.some((event) => event.type === "round_ended" && event.round === round - 1 && event.seq > this.#read());
  }

  /** A player who has yet to move in this round sees it from the deal, even if it is already over. */
  #opening() {
    const { log, game } = this.#follower;
    const round = log.slice(log.findLastIndex((event) => event.type === "round_started"));
    const mine = round.filter((event) => event.seat === game.you?.seat && event.type !== "round_started");
    const began = mine.find((event) => event.type === "turn_started");
    const hasMoved = began && mine.some((event) => event.seq > began.seq && event.at !== began.at); // a draw may be made for them
    const isNews = game.status === "playing" || round.some((event) => event.type === "round_ended" && event.seq > this.#read());
    return game.round && game.you && isNews && !hasMoved ? atDeal(game, round) : game;
  }

  /** Under a clock, watching may take a tenth of the turn and no more. */
  #pace() {
    const { log, game } = this.#follower;
    const pauses = log.slice(this.game.version).filter((event) => WORTH_A_PAUSE.includes(event.type));
    return Math.min(PACE, (100 * (game.turn_seconds ?? Infinity)) / pauses.length);
  }
}

/** The table as it was dealt, worked out from the events since and the game that they led to. */
function atDeal(latest, events) {
  const first = events.find((event) => event.type === "turn_started");
  const laid = events.filter((event) => event.type === "card_laid" && event.seq < first.seq);
  const game = structuredClone(latest);
  for (const pile of game.round.piles) {
    pile.cards = laid.filter((event) => event.to_pile === pile.name).map((event) => event.card);
  }
  const { round: number, card_counts: counts = game.players.map(() => 7), out_of_play: unused = 0 } = events[0];
  for (const player of game.players) player.card_count = counts[player.seat];
  const hand = number === latest.round.number ? game.you?.hand.filter((card) => card !== game.you.drawn) : []; // no longer known
  if (game.you) game.you = { ...game.you, hand, drawn: undefined };
  Object.assign(game.round, { number, stock_count: counts.reduce((left, count) => left - count, 52 - unused - laid.length) });
  return { ...game, version: first.seq, status: "playing", turn: { seat: first.seat } };
}

/** The table after one more event. */
export function applied(before, event) {
  const game = { ...structuredClone(before), version: event.seq };
  const player = game.players[event.seat];
  const [from, to] = [event.from_pile, event.to_pile].map((name) => game.round.piles.find((pile) => pile.name === name));
  if (event.type === "turn_started") game.turn = { seat: event.seat };
  if (event.type === "round_ended") Object.assign(game, { status: "between_rounds", turn: undefined });
  if (event.type === "card_drawn") game.round.stock_count--;
  if (event.type === "card_played") to.cards.push(event.card);
  if (event.type === "card_tucked") to.cards.unshift(event.card);
  if (event.type === "pile_shifted") to.cards.push(...from.cards.splice(0));
  if (event.type === "pile_cleared") from.cards = [];
  if (event.type === "move_undone") {
    to.cards = [...(event.cards ?? to.cards)];
    if (from) from.cards = to.cards.splice(-event.count);
    else to.cards.splice(to.cards.indexOf(event.card), 1);
  }
  const gain = { card_drawn: 1, card_played: -1, card_tucked: -1, move_undone: from ? 0 : 1 }[event.type];
  if (gain) player.card_count += gain;
  if (gain < 0 && event.seat === game.you?.seat) game.you.hand = game.you.hand.filter((card) => card !== event.card);
  return game;
}
