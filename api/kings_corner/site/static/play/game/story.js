// A game's events as sentences, which say who really made each move.

/** @import { GameEvent } from "../../client/api.js" */
/** @import { GamePage } from "./page.js" */

import { who } from "../names.js";
import { words } from "../words.js";

/**
 * Each event that has a sentence, with it.
 * @param {GamePage} page
 */
export function story(page) {
  const { game, me, events, log } = page;
  // The clock's moves are made at one instant, with the end of the turn or the round.
  const timeouts = new Set(
    log.filter((event) => event.reason === "timeout" || event.timed_out).map((event) => event.at),
  );
  const resigned = new Set();
  let isNewTurn = "";
  return events.flatMap((event) => {
    const { type, seat = 0, at } = event;
    if (type === "turn_started") isNewTurn = at;
    const name = who(game, seat, me);
    const isByClock = timeouts.has(at) && at !== isNewTurn;
    if (type === "round_ended" && game.rules.max_rounds === 1)
      return { event, text: words.game.roundOver };
    const text = words.event(
      event,
      name,
      resigned.has(seat) ? "bot" : isByClock ? "clock" : undefined,
    );
    if (type === "player_resigned") resigned.add(seat);
    return text ? { event, text } : [];
  });
}

/**
 * The card of the player's latest draw in this round, if this browser knows it.
 * @param {GamePage} page
 */
export function justDrawn(page) {
  const [at, card] = page.recall("drawn").split(" ");
  const draw = page.events.findLast(
    ({ type, seat }) => type === "round_started" || (type === "card_drawn" && seat === page.me),
  );
  if (draw?.type !== "card_drawn") return undefined;
  return page.game.you?.drawn ?? (draw.at === at ? card : undefined);
}

/**
 * What has just happened. Until the player has moved a card, that includes the last move of another.
 * @param {GamePage} page
 */
export function latest(page) {
  const told = story(page).filter(
    ({ event }) => !["turn_ended", "chips_paid", "player_resigned"].includes(event.type),
  );
  const drawn = justDrawn(page);
  const drew = told.findLastIndex(
    ({ event }) => event.type === "card_drawn" && event.seat === page.me,
  );
  const [draw, next, ...rest] = told.slice(drew).map(({ event }) => event);
  const wentToCorner = next && next.card === drawn && next.at === draw.at;
  if (!drawn || rest.length > 0 || (next && !wentToCorner)) return told.at(-1)?.text;
  const before = told[drew - 1];
  const others =
    before?.event.seat !== page.me &&
    before?.event.type !== "round_started" &&
    before?.event.type !== "card_cut";
  return [others && before?.text, words.game.drew(drawn, next?.to_pile)].filter(Boolean).join(" ");
}
