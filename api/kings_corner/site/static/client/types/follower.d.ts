import type { Game, GameEvent } from "#api";
import type { Client, Problem } from "./client.js";
export declare class Follower {
    #private;
    log: GameEvent[];
    game: Game;
    /** Set it while the app is in the background, so that it reads less often. */
    isIdle: boolean;
    isStopped: boolean;
    onChange: () => void;
    /** @type {(problem: Problem) => void} */
    onGone: (problem: Problem) => void;
    /**
     * @param {Client} client
     * @param {string} gameId
     */
    static open(client: Client, gameId: string): Promise<Follower>;
    /**
     * @param {Client} client
     * @param {GameEvent[]} log
     * @param {Game} game
     */
    constructor(client: Client, log: GameEvent[], game: Game);
    /** Opens the stream, unless it is open. */
    listen(): void;
    /** Closes the stream, and reads every few seconds instead. A browser has six connections in all. */
    stopListening(): void;
    stop(): void;
    /**
     * Takes in an answer. Answers can overtake each other, and one can leave a gap.
     * @param {GameEvent[]} events
     * @param {Game} game
     */
    receive(events: GameEvent[], game: Game): void;
    /**
     * Reads until the game is at that version. An earlier read may be under way.
     * @param {number} version
     */
    reach(version: number): Promise<void>;
    /** Fetches whatever is new. Calls that are made meanwhile share the work. */
    read(): Promise<void>;
}
