// What an event or a step does to the table. This is not a rule: the service has said that it happens.

/** @import { Game, GameEvent, LookaheadStep, Pile } from "#api" */

/** @type {Record<string, string>} */
export const EVENT_OF_MOVE = {
  play: "card_played",
  tuck: "card_tucked",
  shift: "pile_shifted",
  end_turn: "turn_ended",
  undo: "move_undone",
};

/**
 * The events that a step will cause on the table. They have no `seq` and no time yet.
 * @param {LookaheadStep} step
 * @param {number} [seat]
 * @returns {GameEvent[]}
 */
export function eventsOf({ move, clears }, seat) {
  const made = { ...move, type: EVENT_OF_MOVE[move.type], seat, seq: 0, at: "" };
  const cleared = { type: "pile_cleared", from_pile: move.to_pile, seq: 0, at: "" };
  return [move.to_pile ? made : [], clears ? cleared : []].flat();
}

/**
 * A hand and its piles after one step, as in a puzzle.
 * @param {{ hand: string[], piles: Pile[] }} before
 * @param {LookaheadStep} step
 */
export function afterStep(before, step) {
  const piles = structuredClone(before.piles);
  for (const event of eventsOf(step)) moveCards(piles, event);
  return { piles, hand: before.hand.filter((card) => card !== step.move.card) };
}

/**
 * A game that has been dealt, after one more event. A card that comes into your hand is not added,
 * because no event names a drawn card.
 * @param {Game} before
 * @param {GameEvent} event
 * @returns {Game}
 */
export function afterEvent(before, event) {
  const { you } = before;
  const game = { ...structuredClone({ ...before, you: undefined }), you, version: event.seq };
  const { type, seat = 0 } = event;
  if (!game.round) return game;
  moveCards(game.round.piles, event);
  if (type === "turn_started") game.turn = { seat, must_draw: false };
  if (type === "round_ended") Object.assign(game, { status: "between_rounds", turn: undefined });
  if (type === "card_drawn") game.round.stock_count--;
  if (type === "card_drawn" || (type === "move_undone" && event.card))
    game.players[seat].card_count++;
  if (type === "card_played" || type === "card_tucked") {
    game.players[seat].card_count--;
    if (you?.seat === seat)
      game.you = { ...you, hand: you.hand.filter((card) => card !== event.card) };
  }
  return game;
}

/**
 * @param {Pile[]} piles
 * @param {GameEvent} event
 */
function moveCards(piles, { type, card = "", from_pile, to_pile, cards, count = 0 }) {
  const [from, to] = [from_pile, to_pile].map((name) => piles.find((pile) => pile.name === name));
  if (type === "pile_cleared" && from) from.cards = [];
  if (!to) return;
  if (type === "card_played") to.cards.push(card);
  if (type === "card_tucked") to.cards.unshift(card);
  if (type === "pile_shifted" && from) to.cards.push(...from.cards.splice(0));
  if (type === "move_undone") {
    to.cards = (cards ?? to.cards).filter((each) => each !== card);
    if (from) from.cards = to.cards.splice(-count);
  }
}
