// Rounds' results and the standings.

/** @import { GameEvent, RoundResult, Score } from "../../client/api.js" */
/** @import { SheetMaker } from "../dom.js" */
/** @import { GamePage } from "./page.js" */

import { openCards } from "../cards.js";
import { button, h, linkButton } from "../dom.js";
import { links } from "../links.js";
import { othersName, who } from "../names.js";
import { words } from "../words.js";
import { isNoShow, resignation } from "./notices.js";
import { share } from "./sheets.js";

const say = words.results;

/**
 * The latest result, which each player puts away for themselves.
 * @type {(page: GamePage, score: Score) => SheetMaker}
 */
export const resultSheet = (page, score) => (close) => {
  const { game, me, latest, result: own } = page;
  const ended = page.events.findLast((event) => event.type === "round_ended");
  const result = score.rounds.find(({ number }) => number === ended?.round) ?? score.rounds.at(-1);
  const isOver = game.status === "finished" && score.status === "finished";
  const scored = !isOver || game.end_reason === "completed" ? result : undefined;
  const isLatest = result === score.rounds.at(-1);
  const deaf = { "aria-disabled": String(page.isSettling) }; // the sheet may have opened under a finger
  const resigned = page.log.findLast((event) => event.type === "player_resigned");
  const wasNoShow = !scored && resigned && resigned.seat !== me && isNoShow(page, resigned);
  const rating = me === undefined ? undefined : game.players[me].rating;
  const body = [
    latest.status === "playing" &&
      h("p", { class: "notice" }, say.nextBegun(Boolean(latest.you?.legal_moves.length))),
    page.rematch.news && h("p", { class: "notice" }, page.rematch.news),
    own?.rating_change !== undefined &&
      (own.outcome !== "void" || own.rating_change) &&
      h("p", { class: "rating" }, say.rating(rating, own.rating_change, own.rating_note)),
    isOver && game.unrated_reason && h("p", {}, words.ratingNote(game.unrated_reason)),
    scored
      ? hands(page, scored)
      : resigned && h("p", {}, resignation(page, resigned), wasNoShow && say.doesNotCount),
    game.rules.max_rounds > 1 && isLatest && standings(page, score),
    wasNoShow &&
      game.quick_match &&
      me !== undefined &&
      linkButton(words.search.again, links.search(Boolean(game.rated)), "primary", deaf),
  ];
  const actions = [
    (scored || me !== undefined) &&
      linkButton(words.review.name, links.review(game.id, scored?.number), "", {
        on: { click: close },
        ...deaf,
      }),
    isOver && !wasNoShow && button(words.share.name, () => share(page), deaf),
    button(say.goOn, close, { class: !wasNoShow && "primary", ...deaf }),
  ];
  const title =
    isOver || !result
      ? say.wonGame(score.winners.map((seat) => who(game, seat, me)))
      : roundTitle(page, result);
  return { title, body, actions };
};

/** @type {(page: GamePage, score: Score) => SheetMaker} */
export const scoresSheet = (page, score) => (close) => {
  const rounds = score.rounds.map((result) =>
    h(
      "details",
      { "data-key": result.number },
      h("summary", {}, roundTitle(page, result)),
      hands(page, result),
      linkButton(say.reviewRound, links.review(page.id, result.number)),
    ),
  );
  const body = [
    standings(page, score),
    score.pot !== undefined && h("p", {}, say.pot(score.pot)),
    rounds.reverse(),
  ];
  return { title: say.scores, body, actions: button(words.close, close) };
};

/** @type {(page: GamePage, result: RoundResult) => string} */
const roundTitle = ({ game, me }, { winners, number }) =>
  say.wonRound(
    winners.map((seat) => who(game, seat, me)),
    number,
  );

/**
 * @param {GamePage} page
 * @param {RoundResult} result
 */
function hands({ game, me, log }, result) {
  const [start, end] = ["round_started", "round_ended"].map((type) =>
    log.findIndex((event) => event.type === type && event.round === result.number),
  );
  const events = log.slice(start, end);
  const rows = result.hands.map(({ seat, cards, penalty, chips }) =>
    h(
      "li",
      {},
      h("b", {}, who(game, seat, me)),
      h(
        "span",
        {},
        chips === undefined ? say.penalty(penalty) : say.chips(chipsGained(events, seat)),
      ),
      cards.length > 0 ? openCards(cards) : h("small", {}, say.wentOut),
    ),
  );
  const isBlocked = result.reason === "blocked";
  const hadTurn = events.some((event) => event.type === "turn_started" && event.seat === me);
  const left = -chipsGained(log.slice(0, end));
  return [
    isBlocked && h("p", {}, say.blocked, left > 0 && ` ${say.potStays(left)}`),
    me !== undefined && !hadTurn && h("p", {}, say.tooEarly(who(game, result.winners[0]))),
    h("ul", { class: "result" }, rows),
  ];
}

/**
 * @param {GameEvent[]} events
 * @param {number} [seat] With none, the sum for all the players, which is what the pot has lost.
 */
function chipsGained(events, seat) {
  /** @type {Record<string, number>} */
  const signs = { chips_won: 1, chips_paid: -1 };
  const own = events.filter((event) => seat === undefined || event.seat === seat);
  return own.reduce((sum, { type, count = 0 }) => sum + (signs[type] ?? 0) * count, 0);
}

/**
 * Best first, as the service orders them. Those who are level share a rank.
 * @param {GamePage} page
 * @param {Score} score
 */
function standings({ me }, score) {
  const totals = score.standings.map(say.total);
  const rows = score.standings.map(({ name, seat }, place) =>
    h(
      "li",
      {},
      h(
        "span",
        {},
        `${1 + totals.indexOf(totals[place])}. `,
        h("bdi", {}, seat === me ? name : othersName(name)),
        seat === me && words.youMark,
      ),
      h("span", {}, totals[place]),
    ),
  );
  return [h("h3", {}, say.totals), h("ul", { class: "result" }, rows)];
}
