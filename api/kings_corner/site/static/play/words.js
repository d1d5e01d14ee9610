// Events, moves and refusals in the players' words.

import { cardName } from "./cards.js";

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const pileName = (name) => name.replace(/(north|south)(east|west)/, "$1-$2");
export const list = (items) => new Intl.ListFormat("en-GB").format(items ?? []);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** A long name keeps both its ends, since similar names often differ only in the last letters. */
export function shortened(name) {
  const letters = [...name];
  return letters.length > 13 ? [...letters.slice(0, 6), "…", ...letters.slice(-5)].join("") : name;
}

/** "You", or a name that no other player has, with the seat's number if need be. */
export function who(game, seat, me) {
  if (seat === me) return "You";
  const names = game.players.map((player) => shortened(player.name));
  return names.filter((name) => name === names[seat]).length > 1 ? `${names[seat]} (${seat + 1})` : names[seat];
}

/** A sentence, or nothing for an event that needs none. */
export function tell(game, event, me) {
  const player = who(game, event.seat, me);
  const card = event.card && `the ${cardName(event.card)}`;
  const [from, to] = [event.from_pile, event.to_pile].map((name) => name && pileName(name));
  return {
    player_resigned: `${player} resigned.`,
    card_cut: `${player} cut ${card}.`,
    round_started: `${player} dealt round ${event.round}.`,
    card_drawn: `${player} drew a card.`,
    card_played: `${player} played ${card} on ${to}.`,
    card_tucked: `${player} tucked ${card} under ${to}.`,
    pile_shifted: `${player} moved the ${from} pile onto ${to}.`,
    pile_cleared: `The ${from} pile was complete, and left the table.`,
    move_undone: card ? `${player} took back ${card}.` : `${player} moved the pile back to ${from}.`,
    chips_paid: `${player} paid ${count(event.count, "chip")}.`,
    chips_won: `${player} won ${count(event.count, "chip")}.`,
    turn_ended: {
      ended: `${player} ended the turn.`,
      missed_draw: `${player} did not draw first, and lost the turn.`,
      timeout: `${player} ran out of time.`,
    }[event.reason],
    round_ended: `Round ${event.round} is over.`,
  }[event.type];
}

/** A move, as an order. */
export function describe(move) {
  const card = move.card && `the ${cardName(move.card)}`;
  const [from, to] = [move.from_pile, move.to_pile].map((name) => name && pileName(name));
  return {
    draw: "draw a card",
    play: `play ${card} on ${to}`,
    tuck: `tuck ${card} under ${to}`,
    shift: `move the ${from} pile onto ${to}`,
    end_turn: "end the turn",
  }[move.type];
}

/** A refusal's sentence, with "the 8 of diamonds" for its 8D. */
export function plainly(problem) {
  if (problem.code === "stale_version") return "The table changed just before your move. Look again.";
  if (problem.code === "not_your_turn") return problem.message; // it holds a name, and no card
  const words = problem.message.replace(/\b(10|[2-9AJQK])[SHDC]\b/g, (code) => `the ${cardName(code)}`);
  return capital(pileName(words));
}

export function duration(seconds) {
  const [size, unit] = [[86_400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]].find(([size]) => seconds % size === 0);
  return count(seconds / size, unit);
}
