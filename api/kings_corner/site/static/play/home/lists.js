// The home screen's lists: my games, results, past opponents and open games.

/** @import { Game, GameResult, InboxGame } from "../../client/api.js" */
/** @import { Child } from "../dom.js" */
/** @import { Home } from "./page.js" */

import { clock } from "../clocks.js";
import { button, classes, h } from "../dom.js";
import { links } from "../links.js";
import { othersName, shortened, who } from "../names.js";
import { summary } from "../options.js";
import { openPerson } from "../people.js";
import { words } from "../words.js";

/** @typedef {{ id: string, your_seat?: number, players: { seat: number, name: string, user_id?: string }[] }} Listed */

const MOST = 100; // that one request brings
const say = words.home;

/** @param {Home} home */
export function myGames(home) {
  const rows = [...home.inbox, ...home.saved.map(inBrief)].map((listed) => {
    const game = renamed(home, listed);
    const { need, deadline, is_rematch, fixed_deal } = game;
    const time = need === "move" && deadline && [clock(deadline), say.left];
    const marks = [
      is_rematch && need !== "accept" && words.rematch.name,
      fixed_deal && words.fixedDeal.name,
    ]
      .filter(Boolean)
      .join(" · ");
    return row(
      game,
      links.game(game.id),
      status(game),
      [time, time && marks && " · ", marks].flat(),
      Boolean(need),
    );
  });
  return section(say.myGames, rows);
}

/** @param {InboxGame & { winners?: number[] }} game */
function status(game) {
  if (game.need)
    return game.need === "accept" && game.is_rematch
      ? say.needs.rematch
      : say.needs[/** @type {"move"} */ (game.need)];
  if (game.on_turn !== undefined) return words.turnOf(who(game, game.on_turn));
  if (game.winners && game.status === "finished")
    return words.results.won(game.winners.map((seat) => who(game, seat, game.your_seat)));
  return game.status === "waiting" ? words.waiting.title : say.betweenRounds;
}

/**
 * A seat token's game as an inbox would show it.
 * @param {Game} game
 * @returns {InboxGame}
 */
const inBrief = (game) => ({
  ...game,
  your_seat: game.your_seat ?? -1,
  is_rematch: Boolean(game.is_rematch),
  on_turn: game.turn?.seat,
  need: game.you?.legal_moves.length ? "move" : undefined,
});

/** @param {Home} home */
export function results(home) {
  const rows = home.past
    .slice(0, home.limits.past)
    .map((past) =>
      row(
        renamed(home, { ...past, id: past.game_id }),
        links.review(past.game_id),
        say.outcome(past),
        say.resultDetail(past.ended_at),
      ),
    );
  return section(
    say.results,
    rows,
    home.past.length > rows.length && more(home, "past", say.moreResults),
  );
}

/** @param {Home} home */
export function openGames(home) {
  const { games, next_cursor } = home.lobby;
  const others = games.filter(
    (game) => ![...home.inbox, ...home.saved].some(({ id }) => id === game.id),
  );
  const rows = others.map((game) => row(game, links.game(game.id), say.seats(game), summary(game)));
  return section(
    say.openGames,
    rows,
    next_cursor && home.limits.open < MOST && more(home, "open", say.moreOpen),
  );
}

/**
 * Each user in the last hundred results, once.
 * @param {Home} home
 */
export function opponents(home) {
  const seen = new Set([home.me.user_id, ...home.blocks.map((each) => each.user_id)]);
  const rows = home.past.flatMap((past) =>
    renamed(home, { ...past, id: past.game_id }).players.flatMap((player) => {
      const { user_id, name } = player;
      if (!user_id || seen.has(user_id)) return [];
      seen.add(user_id);
      return h(
        "li",
        { class: "opponent", "data-key": user_id },
        h("bdi", {}, othersName(name)),
        button(words.more, () => openPerson(home, past.game_id, player), {
          "aria-label": words.moreAbout(name),
        }),
        button(say.invite, () => home.invite(user_id), { "aria-label": `${say.invite} ${name}` }),
      );
    }),
  );
  const shown = rows.slice(0, home.limits.opponents);
  return section(
    say.opponents,
    shown,
    rows.length > shown.length && more(home, "opponents", say.moreOpponents),
  );
}

/**
 * The game with each user under the latest name that they have chosen, so that nobody has two.
 * @template {Listed} T
 * @param {Home} home
 * @param {T} game
 * @returns {T}
 */
function renamed({ inbox, past }, game) {
  const seats = [...inbox, ...past].flatMap(
    (each) => /** @type {GameResult["players"]} */ (each.players),
  );
  const players = game.players.map((player) => {
    const theirs = seats.filter(({ user_id }) => user_id && user_id === player.user_id);
    return {
      ...player,
      name: (theirs.find((each) => !each.default_name) ?? theirs[0] ?? player).name,
    };
  });
  return { ...game, players };
}

/** @type {(home: Home, list: keyof Home["limits"], label: string) => Element} */
const more = (home, list, label) =>
  button(label, () => {
    home.limits[list] = Math.min(MOST, 2 * home.limits[list]);
    home.render();
    if (list === "open") home.loadOpen();
  });

/** @type {(title: string, rows: Element[], more?: Child) => Element | false} */
const section = (title, rows, more) =>
  rows.length > 0 &&
  h("section", { "data-key": title }, h("h2", {}, title), h("ul", { class: "games" }, rows), more);

/**
 * @param {Listed} game
 * @param {string} href
 * @param {string} status
 * @param {Child} detail
 */
function row(game, href, status, detail, isUrgent = false) {
  const others = game.players.filter((player) => player.seat !== game.your_seat);
  const title =
    words.list(others.map((player) => othersName(shortened(player.name)))) || say.nobodyYet;
  return h(
    "li",
    { "data-key": game.id },
    h(
      "a",
      { href, class: classes("", { needed: isUrgent }) },
      h("b", {}, title),
      h("span", { class: isUrgent && "urgent" }, status),
      h("small", {}, detail),
    ),
  );
}
