// What did not happen in a round: the better line's positions.

/** @import { Replay, ReplayFrame, TurnReview } from "../../client/api.js" */

import { guest } from "../service.js";
import { words } from "../words.js";

/**
 * How many moves the two lines have in common.
 * @param {TurnReview} turn
 */
export function partingOf({ moves, best_moves }) {
  const place = moves.findIndex(
    (move, each) => !best_moves[each] || words.move(move) !== words.move(best_moves[each]),
  );
  return place < 0 ? moves.length : place;
}

/**
 * The round's frames up to the turn, and then those of its better line, as the service works them out.
 * @param {Replay} replay
 * @param {number} seat
 * @param {TurnReview} turn
 * @returns {Promise<ReplayFrame[]>}
 */
export async function betterFrames({ frames, rules }, seat, { frame, best_moves }) {
  const [client, start] = [await guest(), frames[frame]];
  const { piles, stock_count, hands } = start;
  const other_card_counts = [...hands.slice(seat + 1), ...hands.slice(0, seat)].map(
    ({ cards }) => cards.length,
  );
  const after = best_moves.map(async (move, place) => {
    const moves = best_moves.slice(0, place + 1).filter((each) => each.to_pile);
    const found = await client.call("analyzePosition", {
      body: { rules, hand: hands[seat].cards, piles, other_card_counts, stock_count, moves },
    });
    return {
      ...start,
      seat,
      move,
      drawn: undefined,
      piles: found.piles,
      hands: hands.with(seat, { seat, cards: found.hand }),
    };
  });
  return [...frames.slice(0, frame + 1), ...(await Promise.all(after))];
}
