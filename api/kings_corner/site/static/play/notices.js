// What a player must not miss. It comes from the log, so a reload does not lose it.

import { cardName } from "./cards.js";
import { remembered } from "./memory.js";
import { count, list, who } from "./words.js";

/** The newest thing after seq `seen` that is still true, with whatever befell the player just before. */
export function notice(game, latest, log, seen) {
  const me = game.your_seat;
  let own, other;
  let round = []; // its events so far, from the cut on
  for (const event of log.slice(0, game.version)) {
    const isMine = event.seat === me;
    const fresh = (text) => event.seq > seen && text;
    round = event.type === "round_ended" ? [] : [...round, event];
    if (event.type === "round_ended" || (isMine && event.reason === "ended")) own = other = undefined;
    if (event.type === "turn_started") {
      const earlier = round.slice(0, -1).filter((each) => each.type === "turn_started");
      if (!earlier.length) other = fresh(cut(game, round, event.seat, me));
      else if (isMine && earlier.every((each) => each.seat !== me)) other = fresh(opening(game, round, earlier));
    }
    if (isMine && event.reason === "missed_draw") [own, other] = [fresh(missedDraw(game, round, event))];
    if (isMine && event.reason === "timeout") [own, other] = [fresh(timedOut(latest.players[me]))];
    if (event.type === "player_resigned") {
      const text = fresh(`${resignation(latest, log, event)}${latest.ended_at ? "" : ` A bot plays ${isMine ? "your" : "their"} cards now.`}`);
      [own, other] = isMine ? [text] : [own, text];
    }
  }
  return [own, other].filter(Boolean).join(" ");
}

/** Why a player resigned, as a sentence. */
export function resignation(game, log, { seat, seq, at }) {
  const name = who(game, seat, game.your_seat);
  const were = seat === game.your_seat ? "were" : "was";
  const turns = log.slice(0, seq).filter((event) => event.type === "turn_ended" && event.seat === seat);
  if (turns.at(-1)?.reason === "timeout" && turns.at(-1).at === at) return `${name} ran out of time three times in a row, and ${were} resigned.`;
  return !turns.length && game.players[seat].timeouts ? `${name} did not make a first move in time, and ${were} resigned.` : `${name} resigned.`;
}

const timedOut = ({ timeouts, resigned }) =>
  timeouts > 0 && !resigned && `You ran out of time (${timeouts} of 3). A third time in a row resigns you.`;

function cut(game, round, starter, me) {
  const cuts = round.filter((event) => event.type === "card_cut");
  const theirs = cuts.findLast((event) => event.seat === starter);
  const mine = starter !== me && cuts.findLast((event) => event.seat === me);
  return theirs && `${who(game, starter, me)} won the cut with the ${cardName(theirs.card)}.${mine ? ` You cut the ${cardName(mine.card)}.` : ""}`;
}

function opening(game, round, turns) {
  const played = round.filter((event) => event.type === "card_played").length;
  const names = turns.length > 2 ? `${turns.length} players` : list(turns.map((turn) => who(game, turn.seat)));
  return `${names} went first and played ${count(played, "card")}. The log has each move.`;
}

function missedDraw(game, round, event) {
  const hadPenalty = round.some((other) => other.type === "card_drawn" && other.at === event.at);
  const [at, card] = remembered(`drawn:${game.id}`).split(" ");
  const penalty = at === event.at ? `Your penalty card is the ${cardName(card)}.` : "You were given a penalty card.";
  return `You did not draw first, so you lost your turn.${hadPenalty ? ` ${penalty}` : ""}`;
}
