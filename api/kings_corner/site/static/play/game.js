// One game's page: what it knows, and which screen shows it.

import { answers, forgetAwaited } from "./answers.js";
import { ifRefused, post, request, resume } from "./api.js";
import { tick } from "./clocks.js";
import { h, linkButton, show, showSheet, sleep } from "./dom.js";
import { Follower } from "./follow.js";
import { enableGestures } from "./gestures.js";
import { remember, remembered } from "./memory.js";
import { withTravel } from "./motion.js";
import { notice } from "./notices.js";
import { Rematch } from "./rematch.js";
import { Replay } from "./replay.js";
import { resultSheet } from "./results.js";
import { link, savedGames, tokenFor } from "./seats.js";
import { table } from "./table.js";
import { Turn } from "./turn.js";
import { isSearching, waitingRoom } from "./waiting.js";
import { plainly } from "./words.js";

const LANDING_MS = 1200; // for which the winning card is in view before the result covers it
const SETTLING_MS = 500; // for which a button that has just changed its meaning takes no tap
const CANCELLED = "Your search was cancelled when you left this page.";

export async function showGame(typedId) {
  try {
    // The link may spell the ID otherwise, or be that of a saved seat's rematch.
    const { id } = await request("GET", `/games/${encodeURIComponent(typedId)}`);
    history.replaceState(null, "", link(id));
    if (!remembered(`token:${id}`)) await savedGames();
    await new GamePage(id, await tokenFor(id)).start();
  } catch (error) {
    ifRefused((problem) => showGone(remembered(`cancelled:${typedId}`) ? CANCELLED : answers(typedId) || problem.message))(error);
  }
}

export function showGone(text) {
  showSheet();
  show(h("div", { class: "page" }, h("h1", {}, "Kings in the Corner"), h("p", { role: "alert" }, text), linkButton("Home", "/play", "primary")));
}

class GamePage {
  selected; // {card} or {from_pile}
  advice; // the move that a hint has marked
  message; // a refusal or a hint
  news; // who has accepted or declined
  sheet; // a function that makes the sheet that the player has opened
  score; // as of the last result that may be shown
  isSettling = false;
  #queue = Promise.resolve();
  #scored = 0; // the seq of that result
  #fetching = 0;
  #phase;
  #settling;
  #isGone = false;

  constructor(id, token) {
    Object.assign(this, { id, token });
    this.follower = new Follower(id, token, () => this.#changed(), (problem) => this.#lost(problem));
    this.replay = new Replay(this.follower, () => this.render(), () => Number(this.recall("result")));
    this.turn = new Turn(this);
    this.rematch = new Rematch(this);
  }

  async start() {
    const answer = await resume(this.id).catch(ifRefused());
    if (answer) this.#noteDraw(answer);
    this.turn.draft.answered(this.turn.draft.sent && answer?.game);
    await this.follower.start();
    if (!this.follower.game) return;
    enableGestures(this);
    this.turn.watchClock();
    setInterval(tick, 500);
    setInterval(() => this.rematch.look(), 2000);
    this.rematch.look();
    addEventListener("pagehide", () => this.#cancelSearch());
  }

  /** As shown: some events behind the service, or some moves ahead of it. */
  get game() {
    const { draft } = this.turn;
    return draft.moves.length ? draft.game : this.replay.game;
  }

  get log() {
    return this.follower.log;
  }

  /** Those that led to the game as shown. */
  get events() {
    return [...this.log.slice(0, this.game.version), ...this.turn.draft.events];
  }

  get me() {
    return this.game.your_seat;
  }

  get legalMoves() {
    return (!this.replay.isBehind && this.game.you?.legal_moves) || [];
  }

  get notice() {
    const seen = Number(this.recall("seen"));
    if (this.me !== undefined) return notice(this.game, this.follower.game, this.log, seen);
    const wasRemoved = this.recall("player") ? "You were removed from this game" : "This game has already started";
    return !seen && this.game.status !== "finished" && `${wasRemoved}, so you are watching.`;
  }

  recall = (name) => remembered(`${name}:${this.id}`);
  note = (name, value) => remember(`${name}:${this.id}`, value);

  update(changes) {
    Object.assign(this, changes);
    this.render();
  }

  render() {
    if (this.#isGone) return;
    const isUnread = this.#scored > Number(this.recall("result"));
    this.#settle(isUnread);
    withTravel(this.events, () => show(this.game.round ? table(this) : waitingRoom(this)));
    tick();
    const dismiss = () => {
      if (!this.sheet) this.note("result", this.#scored);
      this.update({ sheet: undefined });
      this.replay.resume();
    };
    showSheet(this.sheet ? this.sheet(this, dismiss) : isUnread && resultSheet(this, dismiss), dismiss);
    document.title = `${this.follower.game.you?.legal_moves.length ? "Your turn · " : ""}Kings in the Corner`;
    this.#fetchResult();
  }

  /** Send a request. They go one at a time. A refusal is shown, unless `excuses` says that it need not be. */
  send(method, action, body, excuses = () => false) {
    const answered = this.#queue.then(async () => {
      const [path, options] = [`/games/${this.id}${action}`, { token: this.token, body }];
      const answer = await (method === "POST" ? post(this.id, path, options) : request(method, path, options)).catch(
        ifRefused(async (problem) => {
          await this.follower.read();
          if (!excuses(problem)) this.update({ message: plainly(problem) });
        }),
      );
      if (answer?.game) {
        this.#noteDraw(answer);
        if (action.includes("lookahead")) this.follower.receive(answer.events, answer.game);
        await this.follower.reach(answer.game.version);
      }
      return answer;
    });
    return (this.#queue = answered);
  }

  /** If another player is quicker, the cards are dealt all the same. */
  deal() {
    return this.send("POST", "/deal", undefined, (problem) => problem.code === "wrong_status");
  }

  async leave() {
    this.#isGone = true; // so that the game's deletion is not reported as a surprise
    await this.send("DELETE", `/players/${this.game.you.player_id}`);
    if (this.follower.game.round) {
      this.#isGone = false; // it was dealt first
      return this.update({ sheet: undefined, message: "The game had already started." });
    }
    for (const name of ["player", "token"]) this.note(name, "");
    forgetAwaited(this.id);
    location.assign("/play");
  }

  async showScores(sheet) {
    const score = await this.send("GET", "/score");
    if (score) this.update({ sheet, score });
  }

  /** Else the next stranger would be matched with nobody. */
  #cancelSearch() {
    const { game } = this.follower;
    if (this.#isGone || !isSearching(game)) return;
    this.#isGone = true;
    this.note("cancelled", "yes");
    request("DELETE", `/games/${this.id}/players/${game.you.player_id}`, { token: this.token }).catch(ifRefused());
  }

  #changed() {
    const { game } = this.follower;
    if (game.you) this.note("player", game.you.player_id);
    if (!game.you && !game.round && this.recall("cancelled")) return this.#lost();
    const isNew = game.version !== this.replay.game?.version;
    if (isNew) Object.assign(this, { message: undefined, advice: undefined });
    if (!game.you?.legal_moves.length) this.selected = undefined;
    this.news = answers(this.id, game) || (isNew ? undefined : this.news);
    this.turn.follow();
    this.replay.catchUp();
  }

  #settle(isUnread) {
    const { status, turn, you, players } = this.game;
    const phase = String([status, turn?.seat, Boolean(you), players.length, this.replay.isBehind, Boolean(this.rematch.offer), isUnread]);
    if (this.#phase && phase !== this.#phase) {
      this.isSettling = true;
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.update({ isSettling: false }), SETTLING_MS);
    }
    this.#phase = phase;
  }

  #noteDraw({ drawn, events }) {
    if (drawn) this.note("drawn", `${events[0].at} ${drawn}`);
  }

  async #fetchResult() {
    const end = this.events.findLast(({ type }) => ["round_ended", "game_ended"].includes(type));
    if (!end || this.#fetching >= end.seq) return;
    this.#fetching = end.seq;
    const [score] = await Promise.all([request("GET", `/games/${this.id}/score`).catch(() => this.score), sleep(LANDING_MS)]);
    if (score && this.#fetching === end.seq) this.#scored = end.seq;
    this.update({ score });
  }

  #lost(problem) {
    if (this.#isGone) return;
    this.#isGone = true;
    const { game } = this.follower;
    const isSeatGone = problem?.code === "invalid_token" && this.recall("token");
    if (isSeatGone) this.note("token", "");
    // The other cause is a server that has lost its last writes. Either way, start afresh.
    if (isSeatGone || problem?.code === "stale_version") location.reload();
    else if (this.recall("cancelled") && !game?.round) showGone(CANCELLED);
    else if (game?.quick_match && !game.round) showGone("Nobody came in time. Try again?");
    else showGone(answers(this.id) || problem.message);
  }
}
