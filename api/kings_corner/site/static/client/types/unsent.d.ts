import type { Game, LookaheadStep, MoveResult } from "#api";
import type { Choice } from "./backlog.js";
import type { Client, Store } from "./client.js";
import type { Follower } from "./follower.js";
export type Kept = {
    /**
     * Of the game on which the steps were chosen.
     */
    version: number;
    /**
     * The draft's.
     */
    steps: LookaheadStep[];
    /**
     * The backlog's.
     */
    choices: Choice[];
    /**
     * How many of the steps any session has sent.
     */
    everSent?: number;
    /**
     * Whether moves have been lost, and no session has said so yet.
     */
    isLost?: boolean;
    /**
     * Whether the player can still move.
     */
    isOnTurn?: boolean;
    /**
     * Whether the player has used the owner, and not only opened it.
     */
    isUsed?: boolean;
};
/**
 * @typedef {object} Kept
 * @property {number} version Of the game on which the steps were chosen.
 * @property {LookaheadStep[]} steps The draft's.
 * @property {Choice[]} choices The backlog's.
 * @property {number} [everSent] How many of the steps any session has sent.
 * @property {boolean} [isLost] Whether moves have been lost, and no session has said so yet.
 * @property {boolean} [isOnTurn] Whether the player can still move.
 * @property {boolean} [isUsed] Whether the player has used the owner, and not only opened it.
 */
export declare class Unsent {
    #private;
    /** @type {Kept} */
    kept: Kept;
    /**
     * Takes over whatever the store has for the game's seat.
     * @param {Game} game
     * @param {Store} [store]
     */
    constructor(game: Game, store?: Store);
    /** False once another session has taken the moves over, or has chosen some of its own. */
    get isOurs(): boolean;
    /** Whether they are with a session that has only been opened, and may have been closed again. */
    get isWithUnusedSession(): boolean;
    /** @param {Game} game */
    isFor(game: Game): boolean;
    /** @param {Partial<Kept>} change */
    save(change: Partial<Kept>): void;
    forget(): void;
    /**
     * Finishes any request that the last owner left unanswered, and follows the game as far as it had.
     * @param {Client} client
     * @param {Follower} follower
     * @param {(result: MoveResult) => void} [onDraw]
     */
    catchUp(client: Client, follower: Follower, onDraw?: (result: MoveResult) => void): Promise<void>;
}
