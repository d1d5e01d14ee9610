// A game before its first deal.

/** @import { Game, NewPlayer, Player } from "../../client/api.js" */
/** @import { GamePage } from "./page.js" */

import { clock } from "../clocks.js";
import { button, h, linkButton } from "../dom.js";
import { nameField } from "../home/profile.js";
import { links } from "../links.js";
import { remembered } from "../memory.js";
import { othersName, who } from "../names.js";
import { settings, summary } from "../options.js";
import { openPerson } from "../people.js";
import { question } from "../question.js";
import { linkToSend } from "../share.js";
import { words } from "../words.js";
import { comingsAndGoings, wasRemoved } from "./notices.js";
import { rulesSheet } from "./sheets.js";

const say = words.waiting;

/** @param {Game} game */
const isFull = (game) => game.players.length === game.max_players;
/** @param {Game} game */
const isHost = (game) => Boolean(game.you) && game.your_seat === game.host;
/** @param {Game} game */
const isReady = (game) => game.players[game.your_seat ?? -1]?.ready;
/** @param {Game} game */
const mayDeal = (game) => isHost(game) || game.is_rematch || (game.listed && isFull(game));
/** @param {GamePage} page Buttons move when a player comes or goes. */
const deaf = (page) => ({ "aria-disabled": String(page.isSettling) });

/** @param {GamePage} page */
export function waitingRoom(page) {
  const { game } = page;
  const news = comingsAndGoings(page);
  return h(
    "div",
    { class: "page" },
    h(
      "h1",
      {},
      game.quick_match
        ? words.search.title(Boolean(game.rated))
        : game.is_rematch
          ? words.rematch.name
          : say.title,
    ),
    h(
      "p",
      { class: "notice", role: "status" },
      page.message || [
        news && `${news} `,
        status(page),
        game.you && game.deadline && [say.endsIn, clock(game.deadline)],
      ],
    ),
    game.fixed_deal && h("p", { class: "notice", "data-key": "fixed" }, words.fixedDeal.explained),
    h(
      "ul",
      { class: "panel result" },
      game.players.map((player) => seat(page, player)),
    ),
    h("div", { class: "menu" }, game.you ? forPlayers(page) : forVisitors(page)),
    h("p", { "data-key": "summary" }, summary(game)),
    h(
      "div",
      { class: "actions" },
      linkButton(words.home.name, links.home),
      button(words.rules.name, () => page.open(rulesSheet(page))),
      isReady(game) && button(game.quick_match ? words.cancel : say.leave, () => askToLeave(page)),
    ),
  );
}

/** @param {GamePage} page */
function status(page) {
  const { game } = page;
  const awaited = game.players.find((player) => !player.ready);
  if (!game.you && wasRemoved(page)) return say.removed;
  if (!game.you) return game.quick_match ? say.onlyQuick : isFull(game) ? say.full : say.open;
  if (game.quick_match) return say.looking;
  if (!isReady(game)) return game.is_rematch ? say.invitedAgain : say.invited;
  if (awaited) return say.forAnswer(who(game, awaited.seat));
  if (game.players.length < 2) return say.alone;
  return mayDeal(game) ? say.dealWhenReady : say.forDeal(who(game, game.host ?? 0), game.listed);
}

/**
 * @param {GamePage} page
 * @param {Player} player
 */
function seat(page, player) {
  const { game, session } = page;
  const isMe = player.seat === game.your_seat;
  const { you, host, bot, invited } = words.tags;
  const tags = [
    isMe && you,
    player.seat === game.host && host,
    player.bot && bot,
    !player.ready && invited,
  ].filter(Boolean);
  const remove = () =>
    session.call("removePlayer", { player_id: player.id }).then(() => session.follower.read());
  const mayRemove = !isMe && (isHost(game) || (isReady(game) && !player.ready));
  return h(
    "li",
    { "data-key": player.id },
    h(
      "span",
      {},
      h("bdi", {}, isMe ? player.name : othersName(player.name)),
      tags.length > 0 && h("small", {}, ` ${tags.join(", ")}`),
    ),
    h(
      "span",
      { class: "actions" },
      game.you &&
        !isMe &&
        !player.bot &&
        button(words.more, () => openPerson(page, page.id, player), {
          "aria-label": words.moreAbout(player.name),
        }),
      mayRemove &&
        button(say.remove, remove, { "aria-label": `${say.remove} ${player.name}`, ...deaf(page) }),
    ),
  );
}

/** @type {(page: GamePage, body: NewPlayer) => Promise<unknown>} */
const add = ({ session }, body) =>
  session.call("joinGame", { body }).then(() => session.follower.read());

/** @type {(page: GamePage, label: string) => Element} */
const join = (page, label) =>
  button(label, () => add(page, { name: remembered("name") }), { class: "primary" });

/** @type {(page: GamePage, next?: string) => Promise<unknown>} */
const leave = async (page, next = links.home) => (await page.leave()) && location.assign(next);

/** @param {GamePage} page */
const forVisitors = (page) =>
  !isFull(page.game) && !page.game.quick_match && [nameField(), join(page, say.join)];

/** @param {GamePage} page */
function forPlayers(page) {
  const { game } = page;
  if (!isReady(game)) return [join(page, say.accept), button(say.decline, () => leave(page))];
  const canDeal =
    mayDeal(game) && game.players.length > 1 && game.players.every((player) => player.ready);
  const hasRoom = !isFull(game) && !game.quick_match && !game.is_rematch;
  return [
    hasRoom && linkToSend(links.game(game.id)),
    hasRoom && isHost(game) && button(say.addBot, () => add(page, { bot: settings().level })),
    canDeal && button(say.deal, () => page.deal(), { class: "primary", ...deaf(page) }),
    // The host of an open game is a stranger, who may never come back.
    game.listed &&
      !mayDeal(game) &&
      button(say.playNow, () => leave(page, links.search(false)), deaf(page)),
  ];
}

/** @param {GamePage} page */
function askToLeave(page) {
  const { game } = page;
  const isLast = !game.players.some(
    (player) => !player.bot && player.ready && player.seat !== game.your_seat,
  );
  return isLast && !game.quick_match
    ? page.open(question(say.deleting, () => leave(page)))
    : leave(page);
}
