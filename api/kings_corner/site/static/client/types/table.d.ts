import type { Game, GameEvent, LookaheadStep, Pile } from "#api";
/** @import { Game, GameEvent, LookaheadStep, Pile } from "#api" */
/** @type {Record<string, string>} */
export declare const EVENT_OF_MOVE: Record<string, string>;
/**
 * The events that a step will cause on the table. They have no `seq` and no time yet.
 * @param {LookaheadStep} step
 * @param {number} [seat]
 * @returns {GameEvent[]}
 */
export declare function eventsOf({ move, clears }: LookaheadStep, seat?: number): GameEvent[];
/**
 * A hand and its piles after one step, as in a puzzle.
 * @param {{ hand: string[], piles: Pile[] }} before
 * @param {LookaheadStep} step
 */
export declare function afterStep(before: {
    hand: string[];
    piles: Pile[];
}, step: LookaheadStep): {
    piles: Pile[];
    hand: string[];
};
/**
 * A game that has been dealt, after one more event. A card that comes into your hand is not added,
 * because no event names a drawn card.
 * @param {Game} before
 * @param {GameEvent} event
 * @returns {Game}
 */
export declare function afterEvent(before: Game, event: GameEvent): Game;
