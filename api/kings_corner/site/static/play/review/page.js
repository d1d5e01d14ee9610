// A round looked back on: who won, the turn that mattered, a chart of chances, and every position.

/** @import { Game, Move, Replay, ReplayFrame, Review, TurnReview } from "../../client/api.js" */
/** @import { SheetMaker } from "../dom.js" */

import { ifRefused } from "../../client/index.js";
import { stillBoard } from "../board.js";
import { openCards } from "../cards.js";
import { button, classes, field, find, h, linkButton, select, show, showSheet } from "../dom.js";
import { links } from "../links.js";
import { who } from "../names.js";
import { clientFor, guest } from "../service.js";
import { shareSheet } from "../share.js";
import { words } from "../words.js";
import { chart } from "./chart.js";
import { playOn } from "./play_on.js";
import { betterFrames, partingOf } from "./what_if.js";

const say = words.review;

/** @param {TurnReview} turn */
const loss = (turn) => turn.best_win_chance - turn.win_chance;
/** @param {TurnReview} turn */
const isWorse = (turn) =>
  words.percent(turn.best_win_chance) !== words.percent(turn.win_chance) && loss(turn) > 0;

/**
 * @param {string} game_id
 * @param {string} [number] The round's. By default, the latest.
 */
export async function showReview(game_id, number) {
  show(
    h(
      "div",
      { class: "page middle" },
      h("h1", {}, say.name),
      h("p", { role: "status" }, say.loading),
    ),
  );
  const client = await clientFor(game_id);
  const replay = await client.call("getReplay", {
    game_id,
    round: parseInt(number ?? "") || undefined,
  });
  const [review, game, score] = await Promise.all([
    client.call("getReview", { game_id, round: replay.round }),
    client.call("getGame", { game_id }).catch(ifRefused()),
    client.call("getScore", { game_id }).catch(ifRefused()),
  ]);
  // A game that has gone is still among its users' results.
  const past = game ? undefined : await (await guest()).call("listMyResults", { limit: 100 });
  const kept = past?.results.find((result) => result.game_id === game_id);
  const out = replay.frames
    .at(-1)
    ?.hands.flatMap(({ seat, cards }) => (cards.length > 0 ? [] : seat));
  const ofRound =
    score?.rounds.find((each) => each.number === replay.round)?.winners ??
    (out?.length ? out : undefined);
  const ofGame =
    game?.status === "finished"
      ? game.winners
      : kept?.players.flatMap(({ seat, won }) => (won ? seat : []));
  const me = (game ?? kept)?.your_seat;
  const facts = { id: game?.id ?? game_id, replay, review, game, me, ofRound, ofGame };
  const place = history.state?.round === replay.round ? history.state : { seat: me ?? 0 };
  new ReviewPage(facts).choose(place.seat, place.frame, place.better);
}

class ReviewPage {
  #seat = 0;
  #frame = 0;
  /** @type {TurnReview | undefined} */
  #worst;
  /** @type {ReplayFrame[] | undefined} While the better line is on the table, the frames up to its end. */
  #better;
  /** @type {SheetMaker | undefined} */
  #sheet;
  #problem = "";
  #isBusy = false;
  #facts;

  /** @param {{ id: string, replay: Replay, review: Review, game?: Game, me?: number, ofRound?: number[], ofGame?: number[] }} facts */
  constructor(facts) {
    this.#facts = facts;
    document.title = words.titled(say.name);
  }

  /**
   * @param {number} seat
   * @param {number} [frame] By default, the start of the turn that mattered.
   * @param {ReplayFrame[]} [better]
   */
  choose(seat, frame, better) {
    this.#seat = seat;
    this.#worst = this.#turns.filter(isWorse).sort((one, other) => loss(other) - loss(one))[0];
    this.#better = better;
    this.#goTo(frame ?? this.#worst?.frame ?? 0);
  }

  get #turns() {
    return this.#facts.review.seats[this.#seat].turns;
  }

  get #frames() {
    return this.#better ?? this.#facts.replay.frames;
  }

  /** @param {number} seat */
  #who = (seat) => who(this.#facts.replay, seat, this.#facts.me);

  /** @param {number} frame */
  #goTo(frame) {
    this.#frame = Math.max(0, Math.min(frame, this.#frames.length - 1));
    this.#render();
  }

  /** @param {SheetMaker} [sheet] */
  #open(sheet) {
    this.#sheet = sheet;
    this.#render();
  }

  /** @param {() => Promise<unknown>} work One thing at a time, with any refusal shown by the table. */
  async #do(work) {
    if (this.#isBusy) return;
    [this.#isBusy, this.#problem] = [true, ""];
    this.#render();
    await work().catch(ifRefused((problem) => (this.#problem = words.problem(problem))));
    this.#isBusy = false;
    this.#render();
  }

  #render() {
    const { id, replay, game, ofRound, ofGame } = this.#facts;
    const isMatch = replay.rules.max_rounds > 1;
    const rounds = [replay.round - 1, replay.round + 1].filter(
      (number) => number > 0 && number <= (replay.round_count ?? 0),
    );
    const share = () => this.#open(shareSheet(links.game(id), `/v1/games/${id}/table.png`));
    show(
      h(
        "div",
        { class: "page review" },
        h("h1", {}, isMatch ? say.ofRound(replay.round) : say.name),
        h(
          "p",
          { class: "winner" },
          say.winners(
            isMatch || !ofGame ? ofRound?.map(this.#who) : undefined,
            ofGame?.map(this.#who),
          ),
        ),
        this.#mattered(),
        this.#table(),
        this.#turns.length > 0 && chart(this.#turns, this.#worst),
        field(
          say.whose,
          select(
            replay.players.map(({ seat }) => [seat, this.#who(seat)]),
            this.#seat,
            (seat) => this.choose(seat),
          ),
        ),
        rounds.length > 0 &&
          h(
            "div",
            { class: "actions", "data-key": "rounds" },
            rounds.map((number) => linkButton(say.round(number), links.review(id, number))),
          ),
        h(
          "div",
          { class: "actions" },
          linkButton(words.home.name, links.home),
          game?.status === "finished" && button(words.share.name, share),
          game && linkButton(say.back, links.game(id)),
        ),
      ),
    );
    showSheet(this.#sheet, () => this.#open());
  }

  #mattered() {
    const [turn, name] = [this.#worst, this.#who(this.#seat)];
    if (!turn)
      return h(
        "section",
        { class: "panel" },
        h("h2", {}, say.mattered),
        h("p", {}, this.#turns.length > 0 ? say.flawless : say.noTurn(name)),
      );
    const parting = partingOf(turn);
    /** @type {(title: string, moves: Move[], chance: number, action: Element | false) => Element} */
    const line = (title, moves, chance, action) =>
      h(
        "div",
        {},
        h("h3", {}, title),
        h("p", { class: "urgent" }, say.toWin(chance)),
        h(
          "ol",
          {},
          moves.map((move, place) =>
            h("li", { class: classes("", { parting: place === parting }) }, say.order(move)),
          ),
        ),
        action,
      );
    /** @param {boolean} isBetter */
    const step = (isBetter) =>
      this.#do(async () => {
        this.#better = isBetter
          ? await betterFrames(this.#facts.replay, this.#seat, turn)
          : undefined;
        this.#goTo(turn.frame);
        find(".steps")?.scrollIntoView();
      });
    const canShowBetter = turn.best_moves[0].type !== "draw"; // a missed draw has no line to show
    return h(
      "section",
      { class: "panel" },
      h("h2", {}, say.mattered),
      h(
        "p",
        {},
        say.verdict(turn, this.#turns.indexOf(turn) + 1, name),
        " ",
        say.partsAt(parting + 1),
      ),
      h(
        "div",
        { class: "lines" },
        line(
          say.played(name, turn),
          turn.moves,
          turn.win_chance,
          button(say.showPlayed, () => step(false)),
        ),
        line(
          say.better,
          turn.best_moves,
          turn.best_win_chance,
          canShowBetter && button(say.showBetter, () => step(true)),
        ),
      ),
    );
  }

  #table() {
    const [frames, number, turn] = [this.#frames, this.#frame, this.#worst];
    const [frame, last] = [frames[number], frames.length - 1];
    const isParting = turn && number === turn.frame + partingOf(turn) + 1;
    const isWhatIf = Boolean(this.#better && turn && number > turn.frame + partingOf(turn));
    /** @type {(label: string, by: number) => Element} */
    const step = (label, by) =>
      h(
        "button",
        {
          type: "button",
          "data-key": label,
          "aria-disabled": String(!frames[number + by]),
          on: { click: () => this.#goTo(number + by) },
        },
        label,
      );
    const hands = frame.hands.map(({ seat, cards }) =>
      h(
        "li",
        {},
        h("b", {}, this.#who(seat)),
        h("span", {}, words.count(cards.length, "card")),
        cards.length > 0 && openCards(cards),
      ),
    );
    const canPlayOn =
      frame.hands.every(({ cards }) => cards.length > 0) &&
      (number < last || Boolean(this.#better));
    const goOn = async () => {
      const { round } = this.#facts.replay;
      // The browser's Back button then returns to this position.
      history.replaceState({ round, seat: this.#seat, frame: number, better: this.#better }, "");
      location.assign(links.game(await playOn(this.#facts.replay, this.#seat, frames, number)));
      await new Promise(() => {}); // it stays busy until the game's page replaces this one
    };
    return h(
      "section",
      { class: classes("panel steps", { better: isWhatIf }), "data-key": "steps" },
      h("h2", {}, this.#better ? say.betterLine : say.steps),
      h("div", { class: "actions" }, step(say.previous, -1), step(say.next, 1)),
      h("input", {
        type: "range",
        min: 0,
        max: last,
        value: number,
        "aria-label": say.move,
        on: { input: (event) => this.#goTo(Number(event.target.value)) },
      }),
      h(
        "p",
        { class: "caption", role: "status" },
        say.caption(frame, number, last, this.#who(frame.seat ?? 0)),
        isParting && h("b", { class: "parting" }, ` ${say.partsHere}`),
      ),
      stillBoard(frame, frame.move),
      h("ul", { class: "result" }, hands),
      this.#problem && h("p", { class: "notice", role: "alert" }, this.#problem),
      button(
        this.#isBusy ? words.game.sending : say.playOn(this.#who(this.#seat)),
        () => this.#do(goOn),
        { "data-key": "play on", "aria-disabled": String(!canPlayOn || this.#isBusy) },
      ),
    );
  }
}
