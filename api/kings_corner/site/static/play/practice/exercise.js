// A hand to get rid of in one turn, with no game behind it. Puzzles and the tutorial are both that.

/** @import { LookaheadPosition, Move, Pile } from "../../client/api.js" */
/** @import { Child, SheetMaker } from "../dom.js" */

import { afterStep, ifRefused, Line } from "../../client/index.js";
import { board, hand, instruction, undoButton } from "../board.js";
import { classes, h, show, showSheet } from "../dom.js";
import { Gestures } from "../gestures.js";
import { withTravel } from "../motion.js";
import { words } from "../words.js";

/**
 * @typedef {object} Task
 * @property {{ hand: string[], piles: Pile[], lookahead: LookaheadPosition[] }} start
 * @property {(moves: Move[]) => Promise<{ lookahead: LookaheadPosition[] }>} ask Judges the moves so far.
 * @property {string} goal
 * @property {() => Child} top
 * @property {() => Child} actions
 * @property {() => unknown} [onMove]
 * @property {() => unknown} onSolved Called once the service has the last move.
 */

export class Exercise {
  message = "";
  gestures = new Gestures(this);
  line = new Line();
  /** @type {SheetMaker | undefined} */
  #sheet;
  #task;
  #moves = Promise.resolve();
  /** @type {Promise<unknown>} */
  #asking = Promise.resolve();

  /** @param {Task} task */
  constructor(task) {
    this.#task = task;
  }

  /** Starts again, perhaps with another task. */
  begin(task = this.#task) {
    this.#task = task;
    this.line = new Line(task.start.lookahead);
    this.message = "";
    this.gestures.selected = this.gestures.advice = this.#sheet = undefined;
    this.render();
  }

  get legalMoves() {
    return this.line.choices?.map((step) => step.move).filter((move) => move.to_pile) ?? [];
  }

  get isOnTurn() {
    return !this.line.isOver;
  }

  catchUp = () => false;

  /**
   * Moves are made in order, each once the lookahead has reached it.
   * @param {Move} move
   */
  move(move) {
    const { line } = this;
    this.#moves = this.#moves.then(async () => {
      if (move.type !== "undo" && !line.choices) await this.#asking;
      if (line !== this.line || line.isOver) return;
      if (move.type === "undo") line.takeBack();
      else if (line.add(move))
        this.#asking = this.#ask(line.moves, line.expect()).then(
          (isAccepted) => isAccepted && this.#check(line),
        );
      else await this.#ask([...line.moves, move]);
      withTravel(() => this.render());
      this.#task.onMove?.();
    });
  }

  /** @param {SheetMaker} [sheet] */
  open(sheet) {
    this.#sheet = sheet;
    this.render();
  }

  render() {
    const { gestures, line } = this;
    const task = this.#task;
    const table = line.steps.reduce(afterStep, task.start);
    show(
      h(
        "div",
        { class: "table exercise", "aria-busy": String(!line.choices) },
        h("div", { class: "bar" }, task.top()),
        h("p", { class: "goal-text" }, task.goal),
        board(gestures, table, line.moves.at(-1)?.to_pile),
        h(
          "div",
          { class: "talk" },
          h(
            "p",
            { class: classes("prompt", { urgent: this.message }), role: "status" },
            this.message || this.#prompt,
          ),
        ),
        hand(gestures, table.hand),
        h(
          "div",
          { class: "actions" },
          !line.isOver && undoButton(gestures, line.steps.length > 0),
          task.actions(),
        ),
      ),
    );
    showSheet(this.#sheet, () => this.open());
  }

  get #prompt() {
    const say = words.exercise;
    if (this.line.isOver) return say.out;
    if (!this.line.choices) return words.game.sending;
    return instruction(this.gestures) || (this.legalMoves.length > 0 ? say.shift : say.stuck);
  }

  /**
   * Says whether the service accepted the moves. If it did not, the player is told why.
   * @param {Move[]} moves
   * @param {(lookahead: LookaheadPosition[]) => void} [learn]
   */
  async #ask(moves, learn) {
    const answer = await this.#task
      .ask(moves)
      .catch(ifRefused((problem) => void (this.message = words.problem(problem))));
    if (answer) learn?.(answer.lookahead);
    this.render();
    return answer && moves.length === this.line.steps.length;
  }

  /** @param {Line} line */
  #check(line) {
    if (line === this.line && line.isOver) this.#task.onSolved();
  }
}
