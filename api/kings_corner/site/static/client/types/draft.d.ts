import type { Game, GameEvent, Move } from "#api";
import type { Unsent } from "./unsent.js";
import { Line } from "./line.js";
export declare class Draft {
    #private;
    /** @type {number} Of the game on which the moves were chosen. */
    version: number;
    line: Line;
    /** How many of the moves are on their way. */
    sent: number;
    /** @type {Map<number, string>} The key of the unanswered requests that end at so many moves. */
    keys: Map<number, string>;
    /**
     * It takes up any moves that have been kept. Call `follow` before using it.
     * @param {Game} game
     * @param {Unsent} unsent
     */
    constructor(game: Game, unsent: Unsent);
    get isEmpty(): boolean;
    /** Whether nothing is known yet of what may follow the moves. */
    get isBeyondLookahead(): false;
    /** False once another session has taken the moves over. They are then only shown here. */
    get isOurs(): boolean;
    /** What the moves will cause. */
    get events(): GameEvent[];
    /** @returns {Game} */
    get game(): Game;
    /**
     * The game's version once so many of the moves have been made.
     * @param {number} count
     */
    versionAfter(count: number): number;
    /**
     * A name for the move that an undo would now take back, or "" if there is none.
     * @param {GameEvent[]} log
     */
    lastMove(log: GameEvent[]): string;
    /** @param {Move} move */
    add(move: Move): boolean;
    /**
     * Notes that the service may get all the moves so far, so that no session takes one back alone.
     * @returns {string} The key for any request that ends with the last of them.
     */
    markSent(): string;
    /** False if the last move has been sent, so that only the service can take it back. */
    takeBack(): boolean;
    clear(): void;
    /**
     * Goes on from a later game, and notes in the store if the turn went on without some of the moves.
     * @param {Game} game
     * @param {GameEvent[]} log
     */
    follow(game: Game, log: GameEvent[]): void;
}
