import type { Game, Move, Operations } from "#api";
import type { Client } from "./client.js";
import type { Listeners } from "./listeners.js";
import { Follower } from "./follower.js";
import { Unsent } from "./unsent.js";
export declare class Session {
    #private;
    follower: Follower;
    /**
     * Loads the game, finishes any request that was left unanswered, and starts to follow it. No
     * listener but `onDraw` is called before this returns.
     * @param {Client} client
     * @param {string} gameId
     * @param {Listeners} [listeners]
     * @throws {Problem} If there is no such game, or the token is refused.
     */
    static open(client: Client, gameId: string, listeners?: Listeners): Promise<Session>;
    /**
     * @param {Client} client
     * @param {Follower} follower
     * @param {Unsent} unsent
     * @param {Listeners} listeners
     */
    constructor(client: Client, follower: Follower, unsent: Unsent, listeners: Listeners);
    /** The game as the player should see it, with their unsent moves made. */
    get game(): Game;
    /** The events that the unsent moves will cause. */
    get unsent(): import("#api").GameEvent[];
    /** Whether the player is waiting for the service. */
    get isBusy(): boolean;
    /** Whether the turn has ended here, and is on its way. */
    get isTurnOver(): boolean;
    /**
     * Makes one of `game.you.legal_moves`, or `{type: "undo"}`. Any other move is sent for the service
     * to explain, and reaches `onRefusal`.
     * @param {Move} move
     */
    move(move: Move): Promise<undefined>;
    /** Goes on from where the player's other session had got to. Call it when they turn to this one. */
    takeOver(): Promise<void>;
    /** Sends the moves so far without waiting for the turn's end. Call it before the app sleeps. */
    flush(): Promise<void>;
    /** The best moves from here, or undefined if the turn is over or the game changes meanwhile. */
    hint(): Promise<Move[] | undefined>;
    /**
     * Calls an operation of this game, in its order among calls and moves, and waits until `game` shows its effect.
     * A refusal goes to `onRefusal`, unless its code is one of those `expected`, and gives undefined.
     * @template {keyof Operations} Name
     * @param {Name} name
     * @param {Omit<Operations[Name]["args"], "game_id">} [args]
     * @param {string[]} [expected]
     * @returns {Promise<Operations[Name]["answer"] | undefined>}
     */
    call<Name extends keyof Operations>(name: Name, args?: Omit<Operations[Name]["args"], "game_id">, expected?: string[]): Promise<Operations[Name]["answer"] | undefined>;
    /**
     * Waits until the player has a move to choose, the round is over or the session has stopped.
     * @returns {Promise<Game>}
     */
    ready(): Promise<Game>;
    stop(): void;
}
