import type { LookaheadPosition, LookaheadStep, Move } from "#api";
export type Stop = {
    known: {
        lookahead: LookaheadPosition[];
        index: number;
    }[];
    isAsked?: boolean;
};
/** @import { LookaheadPosition, LookaheadStep, Move } from "#api" */
/**
 * What is known at the start of the line, or after one of its steps. Several lookaheads may reach it.
 * @typedef {{ known: { lookahead: LookaheadPosition[], index: number }[], isAsked?: boolean }} Stop
 */
/**
 * A card never fits both on a pile and under it, so a play and a tuck need not be told apart.
 * @param {Move} one
 * @param {Move} other
 */
export declare const isSameMove: (one: Move, other: Move) => boolean;
export declare class Line {
    #private;
    steps: LookaheadStep[];
    /**
     * @param {LookaheadPosition[]} [lookahead] From before the steps.
     * @param {LookaheadStep[]} [steps] Any that were chosen earlier.
     */
    constructor(lookahead?: LookaheadPosition[], steps?: LookaheadStep[]);
    get moves(): Move[];
    /** The steps that can follow, or undefined if no lookahead reaches this far yet. */
    get choices(): LookaheadStep[];
    /** Whether the last step ended the turn or went out. */
    get isOver(): boolean;
    /** Whether it is time to ask what follows the line, and nobody has yet. */
    get isRunningOut(): boolean;
    /**
     * Adds the move if it is one of the `choices`, and says whether it was.
     * @param {Move} move
     */
    add(move: Move): boolean;
    takeBack(): void;
    /**
     * Call it when you ask what follows the line, and give the answer to the function that it
     * returns. The line may have grown or shrunk by then.
     * @returns {(lookahead: LookaheadPosition[]) => void}
     */
    expect(): (lookahead: LookaheadPosition[]) => void;
    /**
     * Forgets the first steps, which have been made and led to this lookahead.
     * @param {number} count
     * @param {LookaheadPosition[]} lookahead
     */
    advance(count: number, lookahead: LookaheadPosition[]): void;
}
