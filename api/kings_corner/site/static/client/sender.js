// Decides when a draft's moves go to the service, and sends them.

/** @import { Client } from "./client.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Follower } from "./follower.js" */
/** @import { GameCalls } from "./game_calls.js" */

// With a clock, a move is held only long enough for a slip to be taken back. If it were held for
// longer, a short outage could keep it from the service until the turn had timed out.
const HOLD_MS = 1000;
const LAST_MS = 5000; // before the deadline, from which no move is held

export class Sender {
  /** @type {Promise<void> | undefined} The request that is making moves. */
  sending;
  /** @type {Promise<void> | undefined} The request that is asking what follows them. */
  previewing;
  /** Called when the service has refused the moves, just before they are cleared. */
  onRefused = () => {};
  /** Called when `sending` has been answered, or a later game has made its answer needless. */
  onSettled = () => {};
  onPreviewed = () => {};
  #client;
  #calls;
  #follower;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #holding;

  /**
   * @param {Client} client
   * @param {GameCalls} calls
   * @param {Follower} follower
   * @param {Draft} draft It is replaced when the session takes over another's moves.
   */
  constructor(client, calls, follower, draft) {
    this.#client = client;
    this.#calls = calls;
    this.#follower = follower;
    this.draft = draft;
  }

  get maySend() {
    return !this.#follower.isStopped && this.draft.isOurs;
  }

  /** Sends the moves or asks what follows them, if it is time to. */
  sendIfDue() {
    if (this.sending) return;
    const { line, isEmpty } = this.draft;
    const { deadline, you } = this.#follower.game;
    const holdMs = deadline ? Math.min(HOLD_MS, this.#client.until(deadline) - LAST_MS) : Infinity;
    if (line.isOver || (!isEmpty && holdMs <= 0)) return void this.#send();
    if (you?.lookahead && line.isRunningOut) this.#preview();
    if (!isEmpty && deadline) this.#holding ??= setTimeout(() => this.#endHold(), holdMs);
  }

  async sendAll() {
    while (this.sending) await this.sending;
    // They must be sent again if another player's change, such as resigning, made the request stale.
    const last = this.draft.line.steps.at(-1);
    while (last && this.maySend && this.draft.line.steps.includes(last))
      await (this.sending ?? this.#send());
  }

  /**
   * A closing page cannot wait to hear whether earlier moves arrived, or for their next try. So it
   * sends a request for each case, and their conditions let only the right one through.
   */
  sendBeforeClosing() {
    const { draft } = this;
    if (this.#follower.isStopped) return;
    if (this.#follower.game.version > draft.version) {
      draft.sent = 0; // a later game shows what became of them
      this.onSettled();
    }
    if (draft.isEmpty || !this.maySend) return;
    if (!this.sending) return void this.#send();
    const key = draft.markSent();
    for (const from of [0, ...draft.keys.keys()]) {
      const body = { moves: draft.line.moves.slice(from), after_key: draft.keys.get(from) };
      const args = { game_id: this.#follower.game.id, if_version: draft.versionAfter(from), body };
      if (body.moves.length > 0)
        this.#client.call("makeMoves", args, { key, once: true }).catch(() => {});
    }
  }

  stop() {
    clearTimeout(this.#holding);
  }

  #endHold() {
    this.#holding = undefined;
    this.sendAll();
  }

  #send() {
    const { draft } = this;
    const args = { if_version: draft.version, lookahead: true, body: { moves: draft.line.moves } };
    draft.sent = args.body.moves.length;
    const key = draft.markSent();
    // The key counts as reused if a closing app has made the same moves by another request.
    const expected = ["stale_version", "idempotency_key_reused"];
    this.sending = this.#calls.call("makeMoves", args, expected, { key }).then(() => {
      draft.sent = 0;
      this.sending = undefined;
      if (this.#follower.isStopped) return; // the next session learns which moves were made
      // If the game has not changed, the moves were refused, and would be again.
      if (this.#follower.game.version === args.if_version) {
        if (draft.isOurs) this.onRefused();
        draft.clear();
      }
      this.onSettled();
    });
    return this.sending;
  }

  #preview() {
    const { line, version } = this.draft;
    const game_id = this.#follower.game.id;
    const args = { game_id, if_version: version, body: { moves: line.moves } };
    const learn = line.expect();
    const previewing = this.#client
      .call("previewMoves", args, { once: true })
      .then((answer) => learn(answer.lookahead))
      .catch(() => {})
      .then(() => {
        if (this.previewing === previewing) {
          this.previewing = undefined;
          // If it failed, making the moves brings a lookahead too.
          if (this.draft.isBeyondLookahead) this.sendAll();
        }
        this.onPreviewed();
      });
    this.previewing = previewing;
  }
}
