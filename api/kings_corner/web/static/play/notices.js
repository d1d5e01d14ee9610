// What a player must not miss. Each notice comes from the log, so a reload loses none.

import { cardName } from "./cards.js";
import { remembered } from "./memory.js";
import { count, list, who } from "./words.js";

/** The notices up to the shown version, oldest first, as {seq, text}. `me` is a seat, if any. */
export function notices(game, log, me) {
  const found = [];
  let round = []; // its events so far, from the cut on
  let timeouts = 0;
  for (const event of log.slice(0, game.version)) {
    const say = (text) => text && found.push({ seq: event.seq, text });
    const isMine = event.seat === me && me !== undefined;
    round = event.type === "round_ended" ? [] : [...round, event];
    if (event.type === "turn_started") {
      const earlier = round.slice(0, -1).filter((other) => other.type === "turn_started");
      if (!earlier.length) say(cut(game, round, event.seat, me));
      else if (isMine && earlier.every((other) => other.seat !== me)) say(opening(game, round, earlier));
    }
    if (isMine && event.type === "turn_ended") {
      timeouts = event.reason === "timeout" && !movedUnforced(round, event) ? timeouts + 1 : Number(event.reason === "timeout");
      if (event.reason === "missed_draw") say(missedDraw(game, round, event));
      if (event.reason === "timeout" && timeouts < 3) {
        say(`You ran out of time (${timeouts} of 3). A third time in a row resigns you, and a bot takes over.`);
      }
    }
    if (event.type === "player_resigned") {
      const why = isMine && timeouts >= 3 ? "You ran out of time three times in a row, and were resigned." : `${who(game, event.seat, me)} resigned.`;
      const isOver = log[event.seq]?.type === "game_ended";
      say(isOver ? why : `${why} A bot plays ${isMine ? "your" : "their"} cards now.`);
    }
  }
  return found;
}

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

/** Whether the player did anything themselves in the turn that `end` ended, which clears their timeouts. */
function movedUnforced(round, end) {
  const turn = round.slice(round.findLastIndex((event) => event.type === "turn_started") + 1);
  return turn.some((event) => event.seat === end.seat && event.at !== end.at);
}
