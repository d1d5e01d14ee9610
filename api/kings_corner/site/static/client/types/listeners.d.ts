import type { MoveResult } from "#api";
import type { Problem } from "./client.js";
export type Listeners = {
    /**
     * `game`, `log` or `isBusy` may have changed.
     */
    onChange?: () => void;
    /**
     * A move or another request was refused.
     */
    onRefusal?: (problem: Problem) => void;
    /**
     * The turn went on without moves that had not been sent.
     */
    onMovesLost?: () => void;
    /**
     * The player drew `result.drawn`.
     */
    onDraw?: (result: MoveResult) => void;
    /**
     * The game or the seat has gone, and the session has stopped.
     */
    onGone?: (problem: Problem) => void;
};
/** @import { MoveResult } from "#api" */
/** @import { Problem } from "./client.js" */
/**
 * @typedef {object} Listeners
 * @property {() => void} [onChange] `game`, `log` or `isBusy` may have changed.
 * @property {(problem: Problem) => void} [onRefusal] A move or another request was refused.
 * @property {() => void} [onMovesLost] The turn went on without moves that had not been sent.
 * @property {(result: MoveResult) => void} [onDraw] The player drew `result.drawn`.
 * @property {(problem: Problem) => void} [onGone] The game or the seat has gone, and the session has stopped.
 */
/**
 * A listener that throws is reported, and does not stop the moves behind it.
 * @param {Listeners} listeners
 * @returns {Listeners}
 */
export declare function guarded(listeners: Listeners): Listeners;
