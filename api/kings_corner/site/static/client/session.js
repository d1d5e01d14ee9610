// One player's or spectator's live view of a game, and their moves in it.
//
// A move shows at once, from the lookahead, and the turn is sent when it ends. No move is dropped: one
// that needs an answer first waits for it, in its order.

/** @import { Game, Move, Operations } from "#api" */
/** @import { Choice } from "./backlog.js" */
/** @import { Client } from "./client.js" */
/** @import { Listeners } from "./listeners.js" */

import { Backlog } from "./backlog.js";
import { freshKey, Problem, sleep } from "./client.js";
import { Draft } from "./draft.js";
import { Follower } from "./follower.js";
import { GameCalls } from "./game_calls.js";
import { guarded } from "./listeners.js";
import { Sender } from "./sender.js";
import { Unsent } from "./unsent.js";

const TAKE_BACK_MS = 2000; // between checks for moves that another session took over and has not sent
// As calls, these could overtake earlier moves that a stopped session has left in the store.
const MOVES = ["play", "shift", "tuck", "undo", "endTurn", "makeMoves"];

export class Session {
  #client;
  #calls;
  #unsent;
  #sender;
  #backlog;
  #listeners;
  #takingBack = setInterval(() => this.#takeBackIfDue(), TAKE_BACK_MS);
  /** @type {Promise<unknown>} */
  #moves = Promise.resolve();
  #isAsking = false; // whether the service is being sent a move that the lookahead lacks
  /** @type {number | undefined} The latest turn whose end the player has chosen, or been told of. */
  #ended;
  /** @type {(() => void)[]} */
  #waiting = [];

  /**
   * Loads the game, finishes any request that was left unanswered, and starts to follow it. No
   * listener but `onDraw` is called before this returns.
   * @param {Client} client
   * @param {string} gameId
   * @param {Listeners} [listeners]
   * @throws {Problem} If there is no such game, or the token is refused.
   */
  static async open(client, gameId, listeners = {}) {
    const follower = await Follower.open(client, gameId);
    const unsent = new Unsent(follower.game, client.settings.store);
    await new Promise((resolve, reject) => {
      follower.onGone = reject;
      unsent.catchUp(client, follower, guarded(listeners).onDraw).then(resolve, reject);
    }).catch((error) => {
      follower.stop();
      throw error;
    });
    return new Session(client, follower, unsent, listeners);
  }

  /**
   * @param {Client} client
   * @param {Follower} follower
   * @param {Unsent} unsent
   * @param {Listeners} listeners
   */
  constructor(client, follower, unsent, listeners) {
    this.#client = client;
    this.#listeners = guarded(listeners);
    this.#calls = new GameCalls(client, follower, this.#listeners);
    this.#unsent = unsent;
    this.#backlog = new Backlog(unsent);
    this.#sender = new Sender(client, this.#calls, follower, new Draft(follower.game, unsent));
    this.#sender.onRefused = () => this.#backlog.removeUndos();
    this.#sender.onSettled = () => this.#follow();
    this.#sender.onPreviewed = () => this.#changed();
    this.follower = follower;
    follower.onChange = () => this.#follow();
    follower.onGone = (problem) => {
      this.stop();
      if (problem.code === "game_not_found") this.#unsent.forget();
      this.#listeners.onGone?.(problem);
    };
    follower.listen();
    this.#draft.follow(follower.game, follower.log);
    this.#moves = sleep(0).then(() => this.#goOn());
    for (const choice of this.#backlog.choices) this.#enqueue(choice);
  }

  /** The game as the player should see it, with their unsent moves made. */
  get game() {
    return this.#draft.isEmpty ? this.follower.game : this.#draft.game;
  }

  /** The events that the unsent moves will cause. */
  get unsent() {
    return this.#draft.events;
  }

  /** Whether the player is waiting for the service. */
  get isBusy() {
    return this.#isAsking || this.#draft.line.isOver || this.#draft.isBeyondLookahead;
  }

  /** Whether the turn has ended here, and is on its way. */
  get isTurnOver() {
    return this.#draft.line.isOver;
  }

  /**
   * Makes one of `game.you.legal_moves`, or `{type: "undo"}`. Any other move is sent for the service
   * to explain, and reaches `onRefusal`.
   * @param {Move} move
   */
  async move(move) {
    if (this.follower.isStopped) return;
    this.#takeOver();
    if (move.type === "draw" && this.#backlog.has("draw")) return void (await this.#moves); // a double tap
    const choice = { move, turn: this.#turn, key: freshKey() };
    this.#backlog.add(choice);
    const made = await this.#enqueue(choice);
    await made?.explained;
  }

  /** Goes on from where the player's other session had got to. Call it when they turn to this one. */
  async takeOver() {
    this.#takeOver();
    await this.#moves;
  }

  /** Sends the moves so far without waiting for the turn's end. Call it before the app sleeps. */
  async flush() {
    if (this.#client.settings.isClosing?.()) {
      // Moves made just before this call need a few microtasks to join the draft. A closing page
      // still runs those, but no timer, and `#moves` may be waiting for an answer.
      for (let ticks = 0; ticks < 200 && this.#backlog.choices.length > 0; ticks++) await null;
      this.#takeBackIfDue(true);
      this.#sender.sendBeforeClosing();
    } else this.#takeOver();
    await this.#moves;
    await this.#sender.sendAll();
  }

  /** The best moves from here, or undefined if the turn is over or the game changes meanwhile. */
  async hint() {
    await this.flush();
    const { version } = this.game;
    const answer = await this.#calls.call("getHint", {}, ["not_your_turn", "wrong_status"]);
    return this.#draft.isEmpty && this.game.version === version ? answer?.moves : undefined;
  }

  /**
   * Calls an operation of this game, in its order among calls and moves, and waits until `game` shows its effect.
   * A refusal goes to `onRefusal`, unless its code is one of those `expected`, and gives undefined.
   * @template {keyof Operations} Name
   * @param {Name} name
   * @param {Omit<Operations[Name]["args"], "game_id">} [args]
   * @param {string[]} [expected]
   * @returns {Promise<Operations[Name]["answer"] | undefined>}
   */
  async call(name, args, expected = []) {
    if (MOVES.includes(name)) throw new TypeError(`Use move in place of ${name}.`);
    const answered = this.flush().then(() => this.#calls.call(name, args, expected));
    this.#moves = answered.catch(() => {});
    return answered;
  }

  /**
   * Waits until the player has a move to choose, the round is over or the session has stopped.
   * @returns {Promise<Game>}
   */
  async ready() {
    for (;;) {
      await this.#moves;
      const { game } = this;
      const isOver = game.status === "finished" || game.status === "between_rounds";
      if (this.follower.isStopped || (!this.isBusy && (isOver || game.you?.legal_moves.length)))
        return game;
      await new Promise((wake) => this.#waiting.push(() => wake(undefined)));
    }
  }

  stop() {
    this.#sender.stop();
    clearInterval(this.#takingBack);
    this.follower.stop();
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** The seq of the event that began the latest turn. */
  get #turn() {
    return this.follower.log.findLast((event) => event.type === "turn_started")?.seq;
  }

  get #draft() {
    return this.#sender.draft;
  }

  #takeOver() {
    const { follower } = this;
    if (follower.isStopped) return;
    if (!this.#unsent.isOurs || !this.#unsent.isFor(follower.game)) {
      const unsent = (this.#unsent = new Unsent(follower.game, this.#client.settings.store));
      this.#backlog = new Backlog(unsent);
      this.#moves = this.#moves.then(async () => {
        await unsent.catchUp(this.#client, follower, this.#listeners.onDraw);
        this.#sender.draft = new Draft(follower.game, unsent);
        this.#follow();
      });
      for (const choice of this.#backlog.choices) this.#enqueue(choice);
    }
    this.#unsent.save({ isUsed: true });
  }

  #takeBackIfDue(isClosing = false) {
    const isHeld = !this.#draft.isEmpty && (isClosing || this.follower.game.deadline);
    const isDue = isHeld || this.isBusy || this.#backlog.choices.length > 0;
    if (isDue && this.#unsent.isWithUnusedSession) this.#takeOver();
  }

  /** @param {Choice} choice One that is in the backlog. */
  #enqueue(choice) {
    const made = this.#moves.then(() => this.#make(choice));
    this.#moves = made.catch(() => this.#backlog.remove(choice));
    return made;
  }

  /**
   * @param {Choice} choice
   * @returns {Promise<{ explained: Promise<void> } | void>} Later moves do not wait for an explanation.
   */
  async #make(choice) {
    const [{ move, turn }, draft] = [choice, this.#draft];
    const isUndo = move.type === "undo";
    if (this.#isGivenUp(choice)) return;
    if (choice.version !== undefined) return this.#ask(choice); // an earlier session sent it
    while (!isUndo && !this.#isTooLate(choice) && this.#draft.isBeyondLookahead) {
      await (this.#sender.sending ?? this.#sender.previewing ?? this.#sender.sendAll());
    }
    if (this.#isTooLate(choice)) return this.#drop(choice);
    if (isUndo && choice.undoes === undefined)
      this.#backlog.update(choice, { undoes: draft.lastMove(this.follower.log) });
    if (this.#isOvertaken(choice)) return this.#dropFromFirstUndo();
    if (isUndo ? draft.takeBack() : draft.add(move)) {
      this.#backlog.remove(choice);
      if (draft.line.isOver) this.#ended = turn;
      return this.#goOn();
    }
    if (isUndo || move.type === "draw" || !draft.line.choices?.length) return this.#ask(choice);
    this.#backlog.remove(choice);
    return { explained: this.#explain(move) };
  }

  /** @param {Choice} choice After `stop`, it is left for the next session. */
  #isGivenUp(choice) {
    return this.follower.isStopped || !this.#backlog.holds(choice);
  }

  /** @param {Choice} choice */
  #isTooLate(choice) {
    return this.#isGivenUp(choice) || this.#turn !== choice.turn || this.#draft.line.isOver;
  }

  /** @param {Choice} choice Whether it is an undo whose move is no longer the last. */
  #isOvertaken({ undoes }) {
    return undoes !== undefined && undoes !== this.#draft.lastMove(this.follower.log);
  }

  #dropFromFirstUndo() {
    if (this.#backlog.removeFromFirstUndo()) this.#reportLoss();
    this.#changed();
  }

  #reportLoss() {
    if (this.follower.game.status !== "finished") this.#listeners.onMovesLost?.();
  }

  /** @param {Choice} choice One that is too late. */
  #drop(choice) {
    if (this.#isGivenUp(choice)) return;
    this.#backlog.remove(choice);
    const isOwnDoing = this.#ended === choice.turn || this.#draft.line.isOver;
    this.#ended = choice.turn;
    const { log, game } = this.follower;
    const wasOwnTurn = log[(choice.turn ?? 0) - 1]?.seat === game.your_seat;
    if (wasOwnTurn && !isOwnDoing) this.#reportLoss();
    this.#changed();
  }

  /** @param {Move} move One that the lookahead shows to be wrong. */
  async #explain(move) {
    const { line, sent } = this.#draft;
    const body = { moves: [...line.moves.slice(sent), move] };
    const args = {
      game_id: this.follower.game.id,
      if_version: this.#draft.versionAfter(sent),
      body,
    };
    await this.#sender.sending;
    await this.#client.call("previewMoves", args, { once: true }).catch((error) => {
      if (error instanceof Problem && error.code !== "stale_version" && !this.follower.isStopped)
        this.#listeners.onRefusal?.(error);
    });
  }

  /** @param {Choice} choice A draw, the undo of a move that was sent, or a move with no lookahead. */
  async #ask(choice) {
    const { move } = choice;
    this.#isAsking = true;
    try {
      this.#changed();
      if (move.type === "undo") await this.#sender.sendAll(); // or it would take back an earlier move
      while (this.#sender.sending) await this.#sender.sending;
      if (choice.version === undefined) {
        if (this.#isTooLate(choice)) return this.#drop(choice);
        if (this.#isOvertaken(choice)) return this.#dropFromFirstUndo();
      }
      if (move.type === "undo" || move.type === "draw")
        return await this.#drawOrUndo(move.type, choice);
      this.#backlog.remove(choice); // from here, the store has its request
      // A batch that is refused changes nothing, so the moves before this one are not lost.
      const { version, line } = this.#draft;
      const body = { moves: [...line.moves, move] };
      await this.#calls.call("makeMoves", { if_version: version, lookahead: true, body });
    } finally {
      this.#isAsking = false;
      this.#changed();
    }
  }

  /**
   * It stays in the backlog until it is answered, since the moves behind it depend on it.
   * @param {"draw" | "undo"} name
   * @param {Choice} choice
   */
  async #drawOrUndo(name, choice) {
    const { follower } = this;
    for (let version = choice.version ?? this.#draft.version; ; version = follower.game.version) {
      this.#backlog.update(choice, { version });
      const args = { if_version: version, lookahead: true };
      const options = { key: `${choice.key}-${version}`, saveAs: undefined };
      const answer = await this.#calls.call(name, args, ["stale_version"], options);
      if (this.#isGivenUp(choice)) return; // the next session repeats it, and makes these checks
      if (!answer && this.#isTooLate(choice)) return this.#drop(choice);
      const since = follower.log.slice(
        version + (answer?.events.length ?? 0),
        follower.game.version,
      );
      const isMovedElsewhere = since.some(({ seat }) => seat === follower.game.your_seat);
      // It is sent again only if others have changed the game, as when one of them resigns.
      if (!answer && since.length > 0 && !isMovedElsewhere) continue;
      if (answer || name === "draw" || !isMovedElsewhere) this.#backlog.remove(choice);
      if (isMovedElsewhere) this.#dropFromFirstUndo();
      return;
    }
  }

  /** Takes in the latest game. While moves are on their way, their answer does that. */
  #follow() {
    if (this.#draft.sent === 0) this.#draft.follow(this.follower.game, this.follower.log);
    this.#goOn();
  }

  /** Reports any loss, and sends whatever is due. */
  #goOn() {
    if (this.#sender.maySend && this.#unsent.kept.isLost) {
      this.#unsent.save({ isLost: false });
      this.#backlog.removeFromFirstUndo();
      this.#reportLoss();
    }
    if (this.#sender.maySend) this.#sender.sendIfDue();
    this.#changed();
  }

  #changed() {
    if (!this.follower.isStopped) this.#listeners.onChange?.();
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
