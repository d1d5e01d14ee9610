import type { Game, GameEvent, Move } from "#api";
import type { Unsent } from "./unsent.js";
/** @import { Game, GameEvent, LookaheadStep, Move } from "#api" */
/** @import { Unsent } from "./unsent.js" */
import { Line } from "./line.js";
export declare class Draft {
    #private;
    /** @type {number} Of the game on which the moves were chosen. */
    version: number;
    line: Line;
    /** How many of the moves are on their way. */
    sent: number;
    /** The idempotency key of the request that carries them. */
    sentKey: string;
    /**
     * It takes up any moves that have been kept. Call `follow` before using it.
     * @param {Game} game
     * @param {Unsent} unsent
     */
    constructor(game: Game, unsent: Unsent);
    get isEmpty(): boolean;
    /** False once another session has taken the moves over. They are then only shown here. */
    get isOurs(): boolean;
    /** What the moves will cause. */
    get events(): GameEvent[];
    /** The game's version once the moves that are on their way have been made. */
    get versionAfterSent(): number;
    /** @returns {Game} */
    get game(): Game;
    /** @param {Move} move */
    add(move: Move): boolean;
    /** Notes that the service may get all the moves so far, so that no session takes one back alone. */
    markSent(): void;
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
