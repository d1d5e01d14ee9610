import type { Move } from "#api";
import type { Store } from "./client.js";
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
/**
 * @typedef {object} Choice
 * @property {Move} move
 * @property {number | undefined} turn The turn in which it was chosen.
 * @property {string} key
 * @property {number} [version] Of the game to which it has been sent, if it is a draw or an undo.
 */
export declare class Backlog {
    #private;
    /**
     * @param {string} gameId
     * @param {Store} [store]
     */
    constructor(gameId: string, store?: Store);
    /** Gives those that an earlier session left waiting. If it is still open, it gives them up. */
    takeOver(): Choice[];
    /** @param {Choice} choice */
    isTakenOver({ key }: Choice): boolean;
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
}
