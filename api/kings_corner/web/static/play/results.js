// Rounds' results and the standings.

import { cardName, highToLow, picture } from "./cards.js";
import { button, h } from "./dom.js";
import { count, list, who } from "./words.js";

/** The latest result, which each player puts away for themselves. */
export function resultSheet(page, close) {
  const { game, me, score } = page;
  const result = score.rounds.at(-1);
  const wasScored = result && (score.status !== "finished" || game.end_reason === "completed");
  const winners = list(score.winners.map((seat) => who(game, seat, me))) || "Nobody";
  const title = score.status === "finished" ? `${winners} won the game` : roundTitle(page, result);
  const body = [
    game.status === "playing" && h("p", { class: "notice" }, `The next round has begun${page.legalMoves.length ? ", and it is your turn" : ""}.`),
    game.rematch_id && game.you && h("p", { class: "notice" }, "There is a rematch for you."),
    wasScored ? hands(page, result) : h("p", {}, "The game was ended by a resignation."),
    game.rules.max_rounds > 1 && standings(page),
  ];
  return { title, body, actions: button("Continue", close, { class: "primary" }) };
}

export function scoresSheet(page, close) {
  const rounds = (page.score?.rounds ?? []).map((result) =>
    h("details", { "data-key": result.number }, h("summary", {}, roundTitle(page, result)), hands(page, result)),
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
  return [result.reason === "blocked" && h("p", {}, why), h("ul", { class: "result" }, rows)];
}

function chipsGained(log, number, seat) {
  const [start, end] = ["round_started", "round_ended"].map((type) => log.findIndex((event) => event.type === type && event.round === number));
  const signs = { chips_won: 1, chips_paid: -1 };
  const mine = log.slice(start, end).filter((event) => event.seat === seat && event.type in signs);
  const gain = mine.reduce((sum, event) => sum + signs[event.type] * event.count, 0);
  return `${gain < 0 ? "lost" : "won"} ${count(Math.abs(gain), "chip")}`;
}

function standings({ game, me, score }) {
  const rows = (score?.standings ?? game.players).map(({ seat }) => {
    const { name, points, chips, resigned } = game.players[seat];
    const total = chips === undefined ? count(points, "point") : count(chips, "chip");
    return h("li", {}, h("bdi", {}, `${seat + 1}. ${name}${seat === me ? " (you)" : ""}`), h("span", {}, resigned ? "resigned" : total));
  });
  return [h("h3", {}, "Totals"), h("ul", { class: "result" }, rows)];
}
