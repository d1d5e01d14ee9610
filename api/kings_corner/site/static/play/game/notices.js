// What a player must not miss. It comes from the service's log, so it is no guess and survives a reload.

/** @import { Game, GameEvent } from "../../client/api.js" */
/** @import { GamePage } from "./page.js" */

import { who } from "../names.js";
import { words } from "../words.js";

const say = words.notices;

/**
 * Everything that is still true and that the player has not put away, oldest first.
 * @param {GamePage} page
 */
export function notices(page) {
  const { game, latest, log, me } = page;
  const seen = Number(page.recall("seen"));
  if (me === undefined)
    return !seen && game.status !== "finished" ? [say.watching(wasRemoved(page))] : [];
  /** @type {Map<string, string | undefined>} The newest of each kind. */
  const found = new Map();
  /** @type {GameEvent[]} This round's events so far, from the cut on. */
  let round = [];
  for (const event of log.slice(0, game.version)) {
    const { type, seat = 0, reason, seq } = event;
    const isMine = event.seat === me;
    /** @type {(kind: string, text: string | undefined) => unknown} */
    const add = (kind, text) => seq > seen && found.set(kind, text);
    const turns = round.filter((each) => each.type === "turn_started");
    round = type === "round_ended" ? [] : [...round, event];
    if (type === "round_ended" || (isMine && reason === "ended")) found.clear();
    if (isMine && type === "turn_ended")
      for (const kind of ["accepted", "cut", "opening"]) found.delete(kind);
    if (type === "player_ready") add("accepted", accepted(game, event));
    if (type === "turn_started" && turns.length === 0) add("cut", cut(game, round, seat));
    if (
      type === "turn_started" &&
      isMine &&
      turns.length > 0 &&
      turns.every((each) => each.seat !== me)
    )
      add("opening", opening(game, round, turns));
    if (isMine && reason === "missed_draw") add("turn", missedDraw(page, round, event));
    if (isMine && reason === "timeout") add("turn", say.timedOut(latest.players[me]));
    if (type === "player_resigned")
      add(
        `resigned ${seat}`,
        resignation(page, event) + (latest.ended_at ? "" : say.botPlays(isMine)),
      );
  }
  return [...found.values(), page.areMovesLost && say.movesLost].filter((text) => text).map(String);
}

/** @param {GamePage} page */
export function wasRemoved({ log, recall }) {
  return log.some(
    (event) =>
      event.type === "player_left" &&
      event.player_id === recall("player") &&
      event.reason !== "left",
  );
}

/**
 * The latest arrival or departure before the deal. Someone who has gone is not named, since they may
 * have been erased.
 * @param {GamePage} page
 */
export function comingsAndGoings({ game, log }) {
  const event = log.findLast(({ type }) =>
    ["player_joined", "player_ready", "player_left"].includes(type),
  );
  if (event?.type === "player_ready") return accepted(game, event);
  return event?.type === "player_left" && game.you ? say.gone(event.reason) : undefined;
}

/**
 * @param {Game} game
 * @param {GameEvent} event
 */
function accepted(game, { player_id }) {
  const seat = game.players.findIndex((player) => player.id === player_id);
  return seat >= 0 && seat !== game.your_seat ? say.accepted(who(game, seat)) : undefined;
}

/**
 * Whether the clock resigned a player before they had made any move.
 * @param {GamePage} page
 * @param {GameEvent} event
 */
export const isNoShow = ({ latest, log }, { seat = 0, seq }) =>
  Boolean(latest.players[seat].timeouts) &&
  !log.slice(0, seq).some((event) => event.type === "turn_ended" && event.seat === seat);

/**
 * Why a player resigned, as a sentence.
 * @param {GamePage} page
 * @param {GameEvent} event
 */
export function resignation(page, event) {
  const { seat = 0, seq, at } = event;
  const last = page.log
    .slice(0, seq)
    .findLast((each) => each.type === "turn_ended" && each.seat === seat);
  const why =
    last?.reason === "timeout" && last.at === at
      ? "timeouts"
      : isNoShow(page, event)
        ? "absent"
        : "chosen";
  return say.resigned(who(page.latest, seat, page.me), why);
}

/**
 * @param {Game} game
 * @param {GameEvent[]} round
 * @param {number} starter
 */
function cut(game, round, starter) {
  /** @param {number | undefined} seat */
  const cardOf = (seat) =>
    round.findLast((event) => event.type === "card_cut" && event.seat === seat)?.card;
  const [theirs, me] = [cardOf(starter), game.your_seat];
  return theirs && say.cut(who(game, starter, me), theirs, starter === me ? undefined : cardOf(me));
}

/** @type {(game: Game, round: GameEvent[], turns: GameEvent[]) => string} */
const opening = (game, round, turns) =>
  say.opening(
    turns.map(({ seat = 0 }) => who(game, seat)),
    round.filter((event) => event.type === "card_played").length,
  );

/**
 * @param {GamePage} page
 * @param {GameEvent[]} round
 * @param {GameEvent} event
 */
function missedDraw(page, round, event) {
  const hadPenalty = round.some(
    (other) => other.type === "card_drawn" && other.at === event.at && other.seat === event.seat,
  );
  const [at, card] = page.recall("drawn").split(" ");
  return say.missedDraw(hadPenalty, at === event.at ? card : undefined);
}
