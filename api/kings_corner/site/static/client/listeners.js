// What a session tells its app.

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
export function guarded(listeners) {
  const report = globalThis.reportError ?? console.error;
  /** @type {(listen?: (value: any) => void) => (value: unknown) => void} */
  const guard = (listen) => (value) => {
    try {
      listen?.(value);
    } catch (error) {
      report(error);
    }
  };
  return Object.fromEntries(Object.entries(listeners).map(([name, each]) => [name, guard(each)]));
}
