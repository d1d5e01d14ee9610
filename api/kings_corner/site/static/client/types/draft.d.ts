import type { Game, GameEvent, Move } from "#api";
import type { Store } from "./client.js";
/** @import { Game, GameEvent, Move } from "#api" */
/** @import { Store } from "./client.js" */
import { Line } from "./line.js";
export declare class Draft {
    #private;
    /** @type {number} Of the game on which the moves were chosen. */
    version: number;
    line: Line;
    /** How many of the moves are on their way. */
    sent: number;
    /**
     * It takes up any moves that the store has. Call `follow` before using it.
     * @param {Game} game
     * @param {Store} [store]
     */
    constructor(game: Game, store?: Store);
    get isEmpty(): boolean;
    /** What the moves will cause. */
    get events(): GameEvent[];
    /** The game's version once the moves that are on their way have been made. */
    get versionAfterSent(): number;
    /** @returns {Game} */
    get game(): Game;
    /** @param {Move} move */
    add(move: Move): boolean;
    /** False if the last move has been sent, so that only the service can take it back. */
    takeBack(): boolean;
    clear(): void;
    /**
     * Goes on from a later game. False if the turn went on without some of the moves.
     * @param {Game} game
     * @param {GameEvent[]} log
     */
    follow(game: Game, log: GameEvent[]): boolean;
}
