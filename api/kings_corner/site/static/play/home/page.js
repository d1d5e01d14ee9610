// The home screen. First come the games that wait for the player, then ways to play, then their record.

/** @import { BlockedUser, Game, GamePage, GameResult, InboxGame, NewGame, OwnRecord, Puzzle } from "../../client/api.js" */
/** @import { Client, Problem } from "../../client/index.js" */
/** @import { SheetMaker } from "../dom.js" */

import { ifRefused } from "../../client/index.js";
import { picture } from "../cards.js";
import { tick } from "../clocks.js";
import { button, find, h, linkButton, show, showSheet } from "../dom.js";
import { links } from "../links.js";
import { remembered } from "../memory.js";
import { settingFields, settings } from "../options.js";
import { todaysPuzzle } from "../practice/today.js";
import { finishPlayingOn } from "../review/play_on.js";
import { anyone, guest, savedGames, takeName } from "../service.js";
import { words } from "../words.js";
import { departures } from "./departures.js";
import { myGames, openGames, opponents, results } from "./lists.js";
import { privacy, profile, record, saveProfile, textField } from "./profile.js";
import { puzzles } from "./puzzles.js";
import { withoutMistaps } from "./steady.js";

const OPEN_MS = 3000; // between looks at what no inbox tells of: open games, and those of seat tokens
const PAST_MS = 10_000; // between looks at the results, from which an opponent may have been erased
const say = words.home;

export async function showHome() {
  const client = await guest();
  await Promise.all([client.resume("puzzle", Infinity).catch(ifRefused()), finishPlayingOn()]);
  const [me, puzzle, inbox] = await Promise.all([
    client.call("getMe"),
    todaysPuzzle().catch(ifRefused()),
    client.call("getInbox"),
  ]);
  const home = new Home(client, me, puzzle, inbox.games);
  await home.start(() => client.resume("home"));
  await home.refresh();
  // Nothing is shown before this, so that the lists do not arrive one by one under the finger.
  home.isLoaded = true;
  home.render();
  if (remembered("typed-over")) saveProfile(home);
  setInterval(() => document.hidden || home.loadOpen(), OPEN_MS);
  setInterval(() => document.hidden || home.loadPast(), PAST_MS);
  addEventListener("visibilitychange", () => document.hidden || home.refresh());
  await home.followInbox();
}

export class Home {
  isLoaded = false;
  /** @type {Game[]} Those of seat tokens. */
  saved = [];
  /** @type {GamePage} */
  lobby = { games: [] };
  /** @type {GameResult[]} */
  past = [];
  /** @type {BlockedUser[]} */
  blocks = [];
  limits = { open: 5, past: 5, opponents: 5 };
  /** @type {{ text: string, isRefusal?: boolean } | undefined} What became of the last change of the profile. */
  saving;
  /** @type {string[]} */
  #news = [sessionStorage.getItem("kings:news") ?? []].flat();
  /** @type {Problem | undefined} */
  #problem;
  /** @type {SheetMaker | undefined} */
  #sheet;
  #isStarting = false;

  /**
   * @param {Client} client
   * @param {OwnRecord} me
   * @param {Puzzle | undefined} puzzle
   * @param {InboxGame[]} inbox
   */
  constructor(client, me, puzzle, inbox) {
    this.client = client;
    this.me = me;
    this.puzzle = puzzle;
    this.inbox = inbox;
    sessionStorage.removeItem("kings:news");
  }

  /** @param {SheetMaker} [sheet] */
  open(sheet) {
    this.#sheet = sheet;
    this.render();
  }

  /** @param {Problem} problem */
  refuse = (problem) => {
    this.#problem = problem;
    this.render();
    find("[data-key=news]")?.scrollIntoView({ block: "nearest" });
  };

  render() {
    if (!this.isLoaded) return;
    const problem = this.#problem;
    const notices = [
      this.me.ban && say.banned(this.me.ban.until),
      ...this.#news,
      problem && !(this.me.ban && problem.code === "banned") && words.problem(problem),
    ];
    const starting = { "aria-disabled": String(this.#isStarting) };
    /** @type {(control: Element, help: string) => Element} */
    const way = (control, help) => h("div", { class: "start" }, control, h("small", {}, help));
    show(
      h(
        "div",
        { class: "page home" },
        h(
          "header",
          {},
          h("div", { class: "fan" }, ["JC", "QD", "KS"].map(picture)),
          h("div", {}, h("h1", {}, words.title), h("p", {}, say.motto)),
        ),
        h(
          "div",
          {
            class: "menu",
            "aria-live": "polite",
            "data-key": "news",
            hidden: !notices.some(Boolean),
          },
          notices.map((text) => text && h("p", { class: "notice" }, text)),
          problem?.code === "invalid_api_key" &&
            textField(say.apiKey, "api-key", { type: "password" }),
        ),
        myGames(this),
        h(
          "section",
          { class: "ways", "data-key": "ways", "aria-label": say.play },
          way(
            button(say.bot, () => this.#playBots(), { class: "primary", ...starting }),
            say.botHelp,
          ),
          way(
            button(say.now, () => location.assign(links.search(false)), starting),
            say.nowHelp,
          ),
          way(
            button(say.rated, () => location.assign(links.search(true)), starting),
            say.ratedHelp,
          ),
          way(
            button(say.friends, () => this.#playFriends(), starting),
            say.friendsHelp,
          ),
        ),
        puzzles(this),
        record(this),
        results(this),
        opponents(this),
        openGames(this),
        profile(this),
        h(
          "details",
          { class: "panel", "data-key": "settings" },
          h("summary", {}, say.settings),
          h("p", {}, say.settingsHelp),
          settingFields(() => this.render()),
        ),
        privacy(this),
        h(
          "div",
          { class: "actions", "data-key": "help" },
          linkButton(say.learn, links.tutorial),
          linkButton(say.api, "/docs"),
        ),
      ),
    );
    tick();
    showSheet(this.#sheet, () => this.open());
    document.title = this.inbox.some((game) => game.need)
      ? words.titled(say.yourMove)
      : words.title;
  }

  refresh() {
    return Promise.all([this.loadPast(), this.loadOpen()]);
  }

  async loadPast() {
    const { client, me } = this;
    const asked = Promise.all([
      client.call("getMe"),
      client.call("listMyResults", { limit: 100 }),
      client.call("listBlocks"),
      todaysPuzzle().catch(ifRefused()),
    ]);
    const found = await asked.catch(ifRefused());
    if (found && this.me === me) takeName(found[0]); // unless a save has overtaken this answer
    if (found && found[0].name !== this.me.name) this.saving = undefined;
    if (found) [this.me, { results: this.past }, { blocks: this.blocks }, this.puzzle] = found;
    withoutMistaps(() => this.render());
  }

  async loadOpen() {
    const found = await Promise.all([
      anyone.call("listGames", { limit: this.limits.open }),
      savedGames(),
    ]).catch(ifRefused());
    if (found) [this.lobby, this.saved] = found;
    withoutMistaps(() => this.render());
  }

  /** A hidden tab gives up its connection, of which a browser has six. */
  async followInbox() {
    for (let cursor = ""; ;) {
      const change = new AbortController();
      const { signal } = change;
      const changed = new Promise((wake) => addEventListener("visibilitychange", wake, { signal }));
      changed.then(() => change.abort());
      const inbox = await (document.hidden
        ? changed.then(() => undefined)
        : this.client
            .call("getInbox", { wait: 25, cursor }, { seconds: 30, signal })
            .catch((error) => (signal.aborted ? undefined : Promise.reject(error))));
      change.abort();
      if (!inbox) continue;
      if (cursor && cursor !== inbox.cursor) this.loadPast();
      [cursor, this.inbox] = [inbox.cursor, inbox.games];
      this.#news.push(...(await departures(this.client, this.inbox)));
      withoutMistaps(() => this.render());
    }
  }

  /** @param {string} user_id */
  async invite(user_id) {
    await this.loadPast(); // they may have been erased a moment ago
    if (!this.past.some(({ players }) => players.some((player) => player.user_id === user_id)))
      return;
    await this.#create({
      players: [{ name: remembered("name") }, { user_id }],
      max_players: 2,
      auto_deal: true,
    });
  }

  /**
   * Goes to the game that `ask` answers with. Until then, nothing else can be started.
   * @param {() => Promise<any>} ask
   */
  async start(ask) {
    if (this.#isStarting) return;
    this.#isStarting = true;
    this.render();
    const admission = await ask().catch(ifRefused(this.refuse));
    if (admission) return location.assign(links.game(admission.game.id));
    this.#isStarting = false;
    this.render();
  }

  #playBots() {
    const { bots, level } = settings();
    const players = [{ name: remembered("name") }, ...Array(bots).fill({ bot: level })];
    this.#create({ players, max_players: players.length, auto_deal: true });
  }

  #playFriends() {
    const { max_players, listed } = settings();
    this.#create({ players: [{ name: remembered("name") }], max_players, listed });
  }

  /** @param {NewGame} game */
  async #create(game) {
    const { rules, turn_seconds, bank_seconds } = settings();
    const body = { rules, turn_seconds, bank_seconds, ...game };
    // A new client, because the player may have just typed an API key.
    await this.start(async () => (await guest()).call("createGame", { body }, { saveAs: "home" }));
  }
}
