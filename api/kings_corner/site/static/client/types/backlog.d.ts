import type { Move } from "#api";
import type { Store } from "./client.js";
export type Choice = {
    move: Move;
    turn: number | undefined;
};
/** @import { Move } from "#api" */
/** @import { Store } from "./client.js" */
/** @typedef {{ move: Move, turn: number | undefined }} Choice A move, and the turn in which it was chosen. */
export declare class Backlog {
    #private;
    /**
     * @param {string} gameId
     * @param {Store} [store]
     */
    constructor(gameId: string, store?: Store);
    /** @returns {Choice[]} Those that were waiting when the app last closed. */
    saved(): Choice[];
    /** @param {Move["type"]} type */
    has(type: Move["type"]): boolean;
    /** @param {Choice} choice */
    add(choice: Choice): void;
    /** @param {Choice} choice */
    remove(choice: Choice): void;
}
