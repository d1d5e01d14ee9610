// One game's page: what it knows, what its player can do, and which screen shows it.

import { post, Problem, request, resume } from "./api.js";
import { h, show, showSheet, sleep } from "./dom.js";
import { Follower } from "./follow.js";
import { enableGestures } from "./gestures.js";
import { remember, remembered } from "./memory.js";
import { withTravel } from "./motion.js";
import { notices } from "./notices.js";
import { Replay } from "./replay.js";
import { link, savedGames, tokenFor } from "./seats.js";
import { resultSheet } from "./results.js";
import { table, tick } from "./table.js";
import { waitingRoom } from "./waiting.js";
import { advise, plainly } from "./words.js";

const LANDING_MS = 1200; // for which the winning card is in view before the result covers it

export async function showGame(typedId) {
  try {
    // The link may spell the ID otherwise, or be that of a saved seat's rematch.
    const { id } = await request("GET", `/games/${encodeURIComponent(typedId)}`);
    history.replaceState(null, "", link(id));
    if (!remembered(`token:${id}`)) await savedGames();
    await new GamePage(id, await tokenFor(id)).start();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    showGone(error);
  }
}

function showGone(problem) {
  showSheet();
  show(h("div", { class: "page" }, h("h1", {}, "Kings in the Corner"), h("p", { role: "alert" }, problem.message), h("a", { class: "button primary", href: "/play" }, "Home")));
}

class GamePage {
  selected; // {card} or {from_pile}
  pending = []; // moves that are sent, or wait to be
  message; // a refusal or a hint
  sheet; // a function that makes the sheet that the player has opened
  score; // as of the last result that may be shown
  #queue = Promise.resolve();
  #scored = 0; // the seq of that result
  #fetching = 0;
  #isGone = false;

  constructor(id, token) {
    Object.assign(this, { id, token });
    this.follower = new Follower(id, token, () => this.#changed(), (problem) => this.#lost(problem));
    this.replay = new Replay(this.follower, () => this.render());
  }

  async start() {
    await resume(this.id).then((answer) => answer && this.#noteDraw(answer), () => {});
    await this.follower.start();
    enableGestures(this);
    setInterval(tick, 500);
    setInterval(() => this.#followRematch(), 2000);
  }

  get game() {
    return this.replay.game;
  }

  get log() {
    return this.follower.log;
  }

  /** The seat that is or was this browser's: after resigning, the game no longer says. */
  get me() {
    return this.game.players.find((player) => player.id === this.recall("player"))?.seat;
  }

  get legalMoves() {
    return (!this.replay.isBehind && this.game.you?.legal_moves) || [];
  }

  get notice() {
    const seen = Number(this.recall("seen"));
    if (this.me !== undefined) return notices(this.game, this.log, this.me).find(({ seq }) => seq > seen);
    const wasRemoved = this.recall("player") ? "You were removed from this game" : "This game has already started";
    return seen ? undefined : { seq: 1, text: `${wasRemoved}, so you are watching.` };
  }

  recall = (name) => remembered(`${name}:${this.id}`);
  note = (name, value) => remember(`${name}:${this.id}`, value);

  update(changes) {
    Object.assign(this, changes);
    this.render();
  }

  render() {
    if (this.#isGone) return;
    const { game } = this;
    withTravel(this.log.slice(0, game.version), () => show(game.round ? table(this) : waitingRoom(this)));
    tick();
    const isUnread = this.#scored > Number(this.recall("result"));
    const dismiss = () => {
      if (!this.sheet) this.note("result", this.#scored);
      this.update({ sheet: undefined });
    };
    showSheet(this.sheet ? this.sheet(this, dismiss) : isUnread && resultSheet(this, dismiss), dismiss);
    document.title = `${this.legalMoves.length ? "Your turn · " : ""}Kings in the Corner`;
    this.#fetchResult();
  }

  /** Send a change. Changes go one at a time, in the order in which they were asked for. */
  send(method, action, body) {
    const answered = this.#queue.then(async () => {
      const path = `/games/${this.id}${typeof action === "function" ? action() : action}`;
      const options = { token: this.token, body };
      try {
        const answer = await (method === "POST" ? post(this.id, path, options) : request(method, path, options));
        this.#noteDraw(answer);
        if (answer.game) await this.follower.receive(answer.events ?? [], answer.game);
        return answer;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        this.update({ message: plainly(error) });
        await this.follower.read();
      }
    });
    return (this.#queue = answered);
  }

  /** Make a move, or an undo, on the table that the player is looking at. */
  async move(move) {
    if (this.replay.isBehind) return this.replay.skip();
    if (this.notice) this.note("seen", this.notice.seq);
    this.update({ pending: [...this.pending, move], selected: undefined, message: undefined });
    const { type, ...body } = move;
    await this.send("POST", () => `/${type.replace("_", "-")}?if_version=${this.game.version}`, body);
    this.update({ pending: this.pending.slice(1) });
  }

  /** Lay out the best move, with the focus on what makes it. */
  async hint() {
    const move = (await this.send("GET", "/hint"))?.moves[0];
    if (!move) return;
    const { card, from_pile, to_pile } = move;
    this.update({ selected: to_pile && (card ? { card } : { from_pile }), message: advise(move) });
    document.querySelector(`[data-place="${to_pile ?? move.type}"]`).focus();
  }

  async rematch() {
    const game = await this.send("POST", "/rematch");
    if (game) this.#goTo(game.id);
  }

  async leave() {
    this.#isGone = true; // so that the game's deletion is not reported as a surprise
    await this.send("DELETE", `/players/${this.game.you.player_id}`);
    if (this.follower.game.round) {
      this.#isGone = false; // it was dealt first
      return this.update({ sheet: undefined });
    }
    for (const name of ["player", "token"]) this.note(name, "");
    location.assign("/play");
  }

  #changed() {
    const { you, version } = this.follower.game;
    if (you) this.note("player", you.player_id);
    if (version !== this.game?.version && !this.pending.length) this.message = undefined;
    if (!you?.legal_moves.length) this.selected = undefined;
    this.replay.catchUp();
  }

  #noteDraw({ drawn, events }) {
    if (drawn) this.note("drawn", `${events[0].at} ${drawn}`);
  }

  async #fetchResult() {
    const end = this.log.slice(0, this.game.version).findLast(({ type }) => ["round_ended", "game_ended"].includes(type));
    if (!end || this.#fetching >= end.seq) return;
    this.#fetching = end.seq;
    const [score] = await Promise.all([request("GET", `/games/${this.id}/score`).catch(() => this.score), sleep(LANDING_MS)]);
    if (score && this.#fetching === end.seq) this.#scored = end.seq;
    this.update({ score });
  }

  /** A seat without a user is never asked for its consent, so its rematch can start without it. */
  async #followRematch() {
    const { rematch_id, you } = this.game ?? {};
    if (!rematch_id || !you || !this.recall("token") || this.recall("followed") === rematch_id) return;
    const rematch = await request("GET", `/games/${rematch_id}`, { token: this.token }).catch(() => {});
    if (rematch?.status === "waiting") return;
    this.note("followed", rematch_id);
    if (rematch?.status === "playing") this.#goTo(rematch_id);
  }

  #goTo(rematchId) {
    this.note("followed", rematchId);
    remember(`token:${rematchId}`, this.recall("token"));
    location.assign(link(rematchId));
  }

  #lost(problem) {
    if (this.#isGone) return;
    this.#isGone = true;
    const isSeatGone = problem.code === "invalid_token" && this.recall("token");
    if (isSeatGone) this.note("token", "");
    // The other cause is a server that has lost its last writes. Either way, start afresh.
    if (isSeatGone || problem.code === "stale_version") location.reload();
    else if (this.game?.quick_match && !this.game.round) showGone({ message: "Nobody came in time. Try again?" });
    else showGone(problem);
  }
}
