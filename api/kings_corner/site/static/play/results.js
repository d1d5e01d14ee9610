// Rounds' results and the standings.

import { cardName, highToLow, picture } from "./cards.js";
import { button, h, linkButton } from "./dom.js";
import { resignation } from "./notices.js";
import { reviewLink } from "./seats.js";
import { count, list, who } from "./words.js";

/** The latest result, which each player puts away for themselves. */
export function resultSheet(page, close) {
  const { game, me, score } = page;
  const ended = page.events.findLast((event) => event.type === "round_ended");
  const result = score.rounds.find(({ number }) => number === ended?.round) ?? score.rounds.at(-1);
  const isOver = game.status === "finished" && score.status === "finished";
  const wasScored = result && (!isOver || game.end_reason === "completed");
  const winners = list(score.winners.map((seat) => who(game, seat, me))) || "Nobody";
  const title = isOver ? `${winners} won the game` : roundTitle(page, result);
  const { status, you } = page.follower.game;
  const body = [
    status === "playing" && h("p", { class: "notice" }, `The next round has begun${you?.legal_moves.length ? ", and it is your turn" : ""}.`),
    page.rematch.news && h("p", { class: "notice" }, page.rematch.news),
    wasScored ? hands(page, result) : h("p", {}, cutShort(page)),
    game.rules.max_rounds > 1 && result === score.rounds.at(-1) && standings(page),
  ];
  const deaf = { "aria-disabled": String(page.isSettling) }; // the sheet may have opened under a finger
  const review = h("a", { class: "button", href: reviewLink(game.id, wasScored && result.number), on: { click: close }, ...deaf }, "Review");
  return { title, body, actions: [(wasScored || me !== undefined) && review, button("Continue", close, { class: "primary", ...deaf })] };
}

function cutShort({ game, log }) {
  const last = log.findLast((event) => event.type === "player_resigned");
  const why = resignation(game, log, last);
  return why.includes("first move") ? `${why} This game does not count.` : why;
}

export function scoresSheet(page, close) {
  const rounds = page.score.rounds.map((result) =>
    h("details", { "data-key": result.number }, h("summary", {}, roundTitle(page, result)), hands(page, result),
      linkButton("Review this round", reviewLink(page.id, result.number))),
  );
  return { title: "Scores", body: [standings(page), rounds.reverse()], actions: button("Close", close) };
}

const roundTitle = ({ game, me }, { winners, number }) => `${list(winners.map((seat) => who(game, seat, me)))} won round ${number}`;

function hands(page, result) {
  const { game, me } = page;
  const rows = result.hands.map(({ seat, cards, penalty, chips }) =>
    h("li", {},
      h("b", {}, who(game, seat, me)),
      h("span", {}, chips === undefined ? `+${count(penalty, "point")}` : chipsGained(page.log, result.number, seat)),
      cards.length
        ? h("span", { class: "left-over", role: "img", "aria-label": list(cards.map(cardName)) }, highToLow(cards).map(picture))
        : h("small", {}, "went out"),
    ),
  );
  const why = "The round was blocked: everyone had two turns in a row in which no card moved. The cheapest hand wins it.";
  const hadTurn = roundEvents(page.log, result.number).some((event) => event.type === "turn_started" && event.seat === me);
  const early = me !== undefined && !hadTurn && `${who(game, result.winners[0])} went out before your first turn.`;
  return [result.reason === "blocked" && h("p", {}, why), early && h("p", {}, early), h("ul", { class: "result" }, rows)];
}

function roundEvents(log, number) {
  return log.slice(...["round_started", "round_ended"].map((type) => log.findIndex((event) => event.type === type && event.round === number)));
}

function chipsGained(log, number, seat) {
  const signs = { chips_won: 1, chips_paid: -1 };
  const mine = roundEvents(log, number).filter((event) => event.seat === seat && event.type in signs);
  const gain = mine.reduce((sum, event) => sum + signs[event.type] * event.count, 0);
  return `${gain < 0 ? "lost" : "won"} ${count(Math.abs(gain), "chip")}`;
}

/** Best first, as the service orders them. Those who are level share a rank. */
function standings({ me, score }) {
  const total = ({ points, chips, resigned }) => (resigned ? "resigned" : chips === undefined ? count(points, "point") : count(chips, "chip"));
  const rows = score.standings.map((player) => {
    const rank = 1 + score.standings.findIndex((other) => total(other) === total(player));
    return h("li", {}, h("span", {}, `${rank}. `, h("bdi", {}, player.name), player.seat === me && " (you)"), h("span", {}, total(player)));
  });
  return [h("h3", {}, "Totals"), h("ul", { class: "result" }, rows)];
}
