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
};
/** @import { Move } from "#api" */
/** @import { Unsent } from "./unsent.js" */
/**
 * @typedef {object} Choice
 * @property {Move} move
 * @property {number | undefined} turn The turn in which it was chosen.
 * @property {string} key
 * @property {number} [version] Of the game to which it has been sent, if it is a draw or an undo.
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
     * @param {number} version
     */
    markSent(choice: Choice, version: number): void;
    /** @param {Move["type"]} type */
    has(type: Move["type"]): boolean;
    /** @param {Choice} choice */
    add(choice: Choice): void;
    /** @param {Choice} choice */
    remove(choice: Choice): void;
    /** Once moves are lost or refused, these would take back other moves than were meant. */
    removeUndos(): void;
}
