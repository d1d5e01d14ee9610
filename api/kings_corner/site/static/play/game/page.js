// One game's page: what it knows, and which screen shows it.

/** @import { Game, GameEvent, GameResult, Move, Score } from "../../client/api.js" */
/** @import { Client, Problem } from "../../client/index.js" */
/** @import { SheetMaker } from "../dom.js" */

import { sleep } from "../../client/client.js";
import { ifRefused, Session } from "../../client/index.js";
import { tick } from "../clocks.js";
import { show, showSheet } from "../dom.js";
import { Gestures } from "../gestures.js";
import { showGone } from "../gone.js";
import { links } from "../links.js";
import { remember, remembered } from "../memory.js";
import { withTravel } from "../motion.js";
import { anyone, clientFor, guest, savedGames } from "../service.js";
import { words } from "../words.js";
import { Announcer } from "./announcer.js";
import { Rematch } from "./rematch.js";
import { Replay } from "./replay.js";
import { resultSheet } from "./results.js";
import { table } from "./table.js";
import { shareConnection } from "./tabs.js";
import { waitingRoom } from "./waiting.js";

const LANDING_MS = 1200; // for which the winning card is in view before the result covers it
const SETTLING_MS = 500; // for which a button that has just changed its meaning takes no tap

/** @param {string} typedId The link may spell the ID otherwise, or be that of a saved seat's rematch. */
export async function showGame(typedId) {
  const [found] = await Promise.all([
    anyone.call("getGame", { game_id: typedId }).catch(ifRefused()),
    remembered("guest") && guest().catch(ifRefused()), // its check shares the wait
  ]);
  const id = found?.id ?? typedId; // a game that has gone tells only its players why
  history.replaceState(null, "", links.game(id));
  if (!remembered(`token:${id}`)) await savedGames();
  const client = await clientFor(id);
  /** @type {GamePage} */
  let page;
  const session = await Session.open(client, id, {
    onChange: () => page.changed(),
    onRefusal: (problem) => page.say(words.problem(problem)),
    onMovesLost: () => (page.areMovesLost = true),
    onDraw: ({ drawn, events }) => remember(`drawn:${id}`, `${events[0].at} ${drawn}`),
    onGone: (problem) => page.isGone || lost(id, problem),
  }).catch(ifRefused((problem) => lost(id, problem)));
  if (session) (page = new GamePage(client, session)).changed();
}

/**
 * @param {string} id
 * @param {Problem} problem
 */
function lost(id, problem) {
  const isSeatGone = problem.code === "invalid_token" && remembered(`token:${id}`);
  if (isSeatGone) remember(`token:${id}`, "");
  // A version that is too high means that the service has lost its last writes. Either way, start afresh.
  if (isSeatGone || problem.code === "stale_version") return location.reload();
  remember(`awaited:${id}`, "");
  showGone(problem);
}

export class GamePage {
  message = "";
  areMovesLost = false;
  isSettling = false;
  isGone = false;
  /** @type {Score | undefined} As of the last result that may be shown. */
  score;
  /** @type {GameResult | undefined} In a rated game, with the change of rating. */
  result;
  gestures = new Gestures(this);
  #announcer = new Announcer();
  /** @type {SheetMaker | undefined} */
  #sheet;
  #scored = 0; // the seq of that result
  #fetching = 0;
  #travelled = 0; // how many events' cards have moved on the screen
  #version = 0;
  #phase = "";
  #settling = 0;

  /**
   * @param {Client} client
   * @param {Session} session
   */
  constructor(client, session) {
    this.client = client;
    this.session = session;
    this.id = session.game.id;
    this.replay = new Replay(
      session.follower,
      () => this.render(),
      () => Number(this.recall("result")),
    );
    this.rematch = new Rematch(this);
    shareConnection(session.follower);
    // A phone that sleeps, or a page that has gone, cannot watch the clock.
    const leaving = () => this.latest.deadline && session.flush();
    addEventListener("pagehide", leaving);
    addEventListener("visibilitychange", () => (document.hidden ? leaving() : session.takeOver()));
    addEventListener("focus", () => session.takeOver());
  }

  /** @returns {Game} As the service last gave it. */
  get latest() {
    return this.session.follower.game;
  }

  /** @returns {Game} As shown: some events behind the service, or some moves ahead of it. */
  get game() {
    const { game } = this.session;
    return game === this.latest ? this.replay.game : game;
  }

  get log() {
    return this.session.follower.log;
  }

  /** @returns {GameEvent[]} Those that led to the game as shown. */
  get events() {
    return [...this.log.slice(0, this.game.version), ...this.session.unsent];
  }

  get me() {
    return this.game.your_seat;
  }

  /** Whether other players' moves are still being shown. */
  get isBehind() {
    return this.session.game === this.latest && this.replay.isBehind;
  }

  get legalMoves() {
    return (!this.isBehind && this.game.you?.legal_moves) || [];
  }

  get isOnTurn() {
    return (
      !this.isBehind &&
      !this.session.isTurnOver &&
      Boolean(this.game.you) &&
      this.game.turn?.seat === this.me
    );
  }

  /** @param {string} name */
  recall = (name) => remembered(`${name}:${this.id}`);
  /** @type {(name: string, value: string | number) => void} */
  note = (name, value) => remember(`${name}:${this.id}`, value);

  catchUp() {
    if (this.isBehind) this.replay.skip();
    return this.isBehind;
  }

  /** @param {Move} move */
  move(move) {
    this.dismissNotices();
    this.session.move(move);
  }

  dismissNotices() {
    this.note("seen", this.game.version);
    this.areMovesLost = false;
  }

  async hint() {
    const [move] = (await this.session.hint()) ?? [];
    if (!move) return;
    this.message = words.game.hintFor(move);
    this.gestures.advise(move);
  }

  /** If another player is quicker, the cards are dealt all the same. */
  deal() {
    return this.session.call("deal", { lookahead: true }, ["wrong_status"]);
  }

  async leave() {
    this.isGone = true; // so that the game's deletion is not reported as a surprise
    await this.session.call("removePlayer", { player_id: this.latest.you?.player_id ?? "" });
    if (this.latest.round) {
      this.isGone = false;
      return this.say(words.waiting.tooLate);
    }
    for (const name of ["player", "token", "awaited"]) this.note(name, "");
    return true;
  }

  /** @param {string} message */
  say(message) {
    this.message = message;
    this.render();
  }

  /** @param {SheetMaker} [sheet] */
  open(sheet) {
    this.#sheet = sheet;
    this.render();
  }

  changed() {
    const { you, version, players, round } = this.latest;
    if (you) this.note("player", you.player_id);
    // The home screen then says so if one of them goes.
    this.note("awaited", !round && you && players.length > 1 ? players.length : "");
    // An answer that only confirms the player's own moves leaves their hint or refusal in view.
    const isNews = this.log
      .slice(this.#version)
      .some((event) => event.seat !== you?.seat || !event.to_pile);
    if (isNews) [this.message, this.gestures.advice] = ["", undefined];
    if (!you?.legal_moves.length) this.gestures.selected = undefined;
    this.#version = version;
    this.replay.catchUp();
    this.render();
  }

  render() {
    if (this.isGone || this.session.follower.isStopped) return;
    const { game, events } = this;
    const isUnread = this.#scored > Number(this.recall("result"));
    const draw = () => show(game.round ? table(this, game.round) : waitingRoom(this));
    const fresh = this.#travelled ? events.slice(this.#travelled) : [];
    this.#travelled = events.length;
    this.#settle(isUnread);
    if (fresh.length > 0) withTravel(draw, fresh);
    else draw();
    tick();
    this.#announcer.tell(this);
    showSheet(this.#sheet ?? (isUnread && this.score && resultSheet(this, this.score)), () => {
      if (!this.#sheet) this.note("result", this.#scored);
      this.open();
      this.replay.resume();
    });
    document.title = this.latest.you?.legal_moves.length
      ? words.titled(words.home.needs.move)
      : words.title;
    this.#fetchResult();
  }

  /** @param {boolean} isUnread */
  #settle(isUnread) {
    const { status, turn, you, players } = this.game;
    const phase = String([
      status,
      turn?.seat,
      Boolean(you),
      players.length,
      this.isBehind,
      Boolean(this.rematch.offer),
      isUnread,
    ]);
    if (this.#phase && phase !== this.#phase) {
      this.isSettling = true;
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => {
        this.isSettling = false;
        this.render();
      }, SETTLING_MS);
    }
    this.#phase = phase;
  }

  async #fetchResult() {
    const end = this.events.findLast(({ type }) => ["round_ended", "game_ended"].includes(type));
    if (!end || this.#fetching >= end.seq) return;
    this.#fetching = end.seq;
    const isRated = this.latest.rated && this.me !== undefined;
    const [score] = await Promise.all([
      this.client.call("getScore", { game_id: this.id }).catch(ifRefused()),
      sleep(LANDING_MS),
    ]);
    const past = isRated
      ? await this.client.call("listMyResults", { limit: 100 }).catch(ifRefused())
      : undefined;
    this.result = past?.results.find((each) => each.game_id === this.id);
    if (score && this.#fetching === end.seq) [this.score, this.#scored] = [score, end.seq];
    this.render();
  }
}
