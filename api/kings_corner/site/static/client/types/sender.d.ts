import type { Client } from "./client.js";
import type { Draft } from "./draft.js";
import type { Follower } from "./follower.js";
import type { GameCalls } from "./game_calls.js";
export declare class Sender {
    #private;
    draft: Draft;
    /** @type {Promise<void> | undefined} The request that is making moves. */
    sending: Promise<void> | undefined;
    /** @type {Promise<void> | undefined} The request that is asking what follows them. */
    previewing: Promise<void> | undefined;
    /** Called when the service has refused the moves, just before they are cleared. */
    onRefused: () => void;
    /** Called when `sending` has been answered, or a later game has made its answer needless. */
    onSettled: () => void;
    onPreviewed: () => void;
    /**
     * @param {Client} client
     * @param {GameCalls} calls
     * @param {Follower} follower
     * @param {Draft} draft It is replaced when the session takes over another's moves.
     */
    constructor(client: Client, calls: GameCalls, follower: Follower, draft: Draft);
    get maySend(): boolean;
    /** Sends the moves or asks what follows them, if it is time to. */
    sendIfDue(): undefined;
    sendAll(): Promise<void>;
    /**
     * A closing page cannot wait to hear whether earlier moves arrived, or for their next try. So it
     * sends a request for each case, and their conditions let only the right one through.
     */
    sendBeforeClosing(): undefined;
    stop(): void;
}
