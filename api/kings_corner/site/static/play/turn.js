// Taking a turn. Taps are answered from the lookahead, and the turn is sent when it ends.

import { until } from "./api.js";
import { Draft } from "./draft.js";
import { describe } from "./words.js";

const MARGIN_SECONDS = 5; // before the deadline, from which moves are sent as they are made

export class Turn {
  #page;
  #isAsking = false; // about a move that the lookahead does not have
  #taps = Promise.resolve(); // made in order, each after any answer that the one before needs
  #sending;

  constructor(page) {
    this.#page = page;
    this.draft = new Draft(page.recall("draft"), (text) => page.note("draft", text));
  }

  /** A phone that sleeps, or a page that has gone, cannot watch the clock. */
  watchClock() {
    const leaving = () => this.#page.follower.game.deadline && this.send();
    addEventListener("pagehide", leaving);
    addEventListener("visibilitychange", () => document.hidden && leaving());
    setInterval(() => this.#isLate && this.send(), 250);
  }

  get isBusy() {
    return this.#isAsking || this.draft.isClosed;
  }

  get #isLate() {
    const { deadline, turn_seconds } = this.#page.follower.game;
    return until(deadline) < 1000 * Math.min(MARGIN_SECONDS, turn_seconds / 2);
  }

  /** Make a move, or an undo, on the table that the player is looking at. */
  move(move) {
    const [page, { draft }] = [this.#page, this];
    if (page.replay.isBehind) return page.replay.skip();
    if (draft.isClosed || (this.#isAsking && ["draw", "end_turn"].includes(move.type))) return;
    page.note("seen", page.game.version);
    page.update({ selected: undefined, advice: undefined });
    this.#taps = this.#taps.then(() => this.#make(move));
  }

  async #make(move) {
    const [page, { draft }] = [this.#page, this];
    const isTooLate = () => page.replay.isBehind || draft.isClosed;
    if (isTooLate()) return;
    page.message = undefined;
    if (move.type === "undo" ? draft.takeBack() : draft.add(page.replay.game, move)) {
      if (draft.isClosed) this.send();
    } else {
      await this.#sending;
      if (!isTooLate()) await this.#ask(move);
    }
    page.render();
  }

  /** Send the moves so far. */
  send() {
    if (!this.draft.sent && this.draft.moves.length) this.#sending = this.#send();
    return this.#sending;
  }

  async #send() {
    const { draft } = this;
    const path = `/moves?lookahead=true&if_version=${draft.version}`;
    let isStale = false;
    const answer = await this.#page.send("POST", path, { moves: draft.send() }, (problem) => (isStale = problem.code === "stale_version"));
    draft.answered(answer?.game);
    if (!answer && !isStale) draft.drop();
    this.follow();
    this.#page.render();
  }

  /** Go on from the latest game. */
  follow() {
    const [page, { draft }] = [this.#page, this];
    if (draft.sent) return;
    const { game } = page.follower;
    if (!draft.carryOver(game, page.log) && game.status !== "finished") page.message = "Your last moves were not made: the turn went on without them.";
    if (draft.isClosed) this.send();
  }

  /** Mark the best move, with the focus on what starts it. The service must first know the moves so far. */
  async hint() {
    const page = this.#page;
    await this.send();
    const seen = page.game;
    const move = (await page.send("GET", "/hint"))?.moves[0];
    if (!move || page.game.version !== seen.version || this.draft.moves.length) return;
    page.update({ selected: undefined, advice: move, message: `Hint: ${describe(move)}.` });
    document.querySelector(move.card ? `.held[data-key="${move.card}"]` : `[data-place="${move.from_pile ?? move.type}"]`)?.focus();
  }

  /** A draw, an undo of a move that was sent, or a mistake for the service to explain. A refused batch changes nothing. */
  async #ask(move) {
    const [page, { draft }] = [this.#page, this];
    const guard = `if_version=${page.game.version}`;
    this.#isAsking = true;
    page.render();
    if (move.type === "undo") await page.send("POST", `/undo?${guard}`);
    else if (move.type === "draw") await page.send("POST", `/draw?lookahead=true&${guard}`);
    else await page.send("POST", `/moves?lookahead=true&${guard}`, { moves: [...draft.moves, move] });
    this.#isAsking = false;
  }
}
