import type { Move } from "#api";
import type { Unsent } from "./unsent.js";
export type Choice = {
    move: Move;
    /**
     * The turn in which it was chosen.
     */
    turn: number | undefined;
    key: string;
    /**
     * Of the game to which it has been sent, if it is a draw or an undo.
     */
    version?: number;
    /**
     * The move that an undo is to take back, as `Draft.lastMove` names it.
     */
    undoes?: string;
};
/** @import { Move } from "#api" */
/** @import { Unsent } from "./unsent.js" */
/**
 * @typedef {object} Choice
 * @property {Move} move
 * @property {number | undefined} turn The turn in which it was chosen.
 * @property {string} key
 * @property {number} [version] Of the game to which it has been sent, if it is a draw or an undo.
 * @property {string} [undoes] The move that an undo is to take back, as `Draft.lastMove` names it.
 */
export declare class Backlog {
    #private;
    /** @param {Unsent} unsent */
    constructor(unsent: Unsent);
    get choices(): Choice[];
    /**
     * Whether it is still for this session to make.
     * @param {Choice} choice
     */
    holds(choice: Choice): boolean;
    /**
     * @param {Choice} choice
     * @param {Partial<Choice>} change
     */
    update(choice: Choice, change: Partial<Choice>): void;
    /** @param {Move["type"]} type */
    has(type: Move["type"]): boolean;
    /** @param {Choice} choice */
    add(choice: Choice): void;
    /** @param {Choice} choice */
    remove(choice: Choice): void;
    /**
     * Once another device has moved, an undo would take back another move than was meant. The rest of
     * its turn depends on it. False if there is no undo.
     */
    removeFromFirstUndo(): boolean;
    /** Once moves are refused, these would take back other moves than were meant. */
    removeUndos(): void;
}
