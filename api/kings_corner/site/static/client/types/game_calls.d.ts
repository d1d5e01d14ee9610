import type { Game, MoveResult, Operations } from "#api";
import type { CallOptions, Client } from "./client.js";
import type { Follower } from "./follower.js";
import type { Listeners } from "./listeners.js";
export declare class GameCalls {
    #private;
    /**
     * @param {Client} client
     * @param {Follower} follower
     * @param {Listeners} listeners
     */
    constructor(client: Client, follower: Follower, listeners: Listeners);
    /**
     * @template {keyof Operations} Name
     * @param {Name} name
     * @param {Omit<Operations[Name]["args"], "game_id">} [args]
     * @param {string[]} [expected]
     * @param {CallOptions} [options] The request is kept in the store, unless they clear `saveAs`.
     * @returns {Promise<Operations[Name]["answer"] | undefined>}
     */
    call<Name extends keyof Operations>(name: Name, args?: Omit<Operations[Name]["args"], "game_id">, expected?: string[], options?: CallOptions): Promise<Operations[Name]["answer"] | undefined>;
}
/**
 * @param {unknown} answer
 * @returns {answer is MoveResult}
 */
export declare const isMoveResult: (answer: unknown) => answer is MoveResult;
/**
 * The name in the store for what a game's player has left unfinished, since seats can share a store.
 * @param {Game} game
 */
export declare const seatName: ({ id, players, your_seat }: Game) => string;
