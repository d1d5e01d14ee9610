import type { Game, GameEvent } from "#api";
export type FollowOptions = {
    onChange: (events: GameEvent[], game: Game) => void;
    token?: string;
    /**
     * The version that the app already has.
     */
    after?: number;
    lookahead?: boolean;
    /**
     * Called when the connection is lost.
     */
    onBreak?: () => void;
    signal?: AbortSignal;
    /**
     * After so many ms with no sign of life, it connects again.
     */
    silence?: number;
};
/**
 * @typedef {object} FollowOptions
 * @property {(events: GameEvent[], game: Game) => void} onChange
 * @property {string} [token]
 * @property {number} [after] The version that the app already has.
 * @property {boolean} [lookahead]
 * @property {() => void} [onBreak] Called when the connection is lost.
 * @property {AbortSignal} [signal]
 * @property {number} [silence] After so many ms with no sign of life, it connects again.
 */
/**
 * Calls `onChange` at the start and after each change, with no event missed or repeated. It returns
 * when the game is over or `signal` aborts, and throws a Problem that no retry would cure.
 * @param {string} url The game's.
 * @param {FollowOptions} options
 */
export declare function follow(url: string, options: FollowOptions): Promise<void>;
