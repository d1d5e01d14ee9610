// A game before its first deal.

import { stopAwaiting } from "./answers.js";
import { clock } from "./clocks.js";
import { button, field, h, linkButton } from "./dom.js";
import { remembered } from "./memory.js";
import { settings, summary } from "./options.js";
import { openPerson } from "./people.js";
import { nameField } from "./profile.js";
import { question, rulesSheet } from "./sheets.js";
import { who } from "./words.js";

/** Whether the player waits for a match that would start at once. One with turns of hours can wait without them. */
export const isSearching = (game) => game.quick_match && !game.round && game.you && game.turn_seconds < 3600;

export function waitingRoom(page) {
  const { game } = page;
  return h("div", { class: "page" },
    h("h1", {}, game.quick_match ? "Finding an opponent" : "Waiting to start"),
    h("p", { class: "notice", role: "status" }, page.message ?? [page.news && `${page.news} `, status(page), game.you && game.deadline && clock(game)]),
    h("ul", { class: "result" }, game.players.map((player) => seat(page, player))),
    h("div", { class: "menu" }, game.you ? forPlayers(page) : forVisitors(page)),
    h("p", {}, summary(game)),
    h("div", { class: "actions" },
      linkButton("Home", "/play"),
      button("Rules", () => page.update({ sheet: rulesSheet })),
      isReady(game) && button(game.quick_match ? "Cancel" : "Leave", () => leave(page)),
    ),
  );
}

/** Buttons move when a player comes or goes. */
const deaf = (page) => ({ "aria-disabled": String(page.isSettling) });
const isFull = (game) => game.players.length === game.max_players;
const isHost = (game) => game.you && game.you.seat === game.host;
const isReady = (game) => game.players[game.your_seat]?.ready;
const mayDeal = (game) => isHost(game) || (game.listed && isFull(game));

function status(page) {
  const { game } = page;
  const awaited = game.players.find((player) => !player.ready);
  if (!game.you && page.recall("player")) return "You were removed from this game.";
  if (!game.you && game.quick_match) return "This table is only for Play now. You can stay and watch.";
  if (!game.you) return isFull(game) ? "This table is full. You can stay and watch." : "There is a seat for you.";
  if (game.quick_match) return "Looking for someone to play. The search ends in ";
  if (!isReady(game)) return "A seat is kept for you.";
  if (awaited) return `Waiting for ${who(game, awaited.seat)} to accept.`;
  if (game.players.length < 2) return "Send your friends the link, or add a bot.";
  return mayDeal(game) ? "Deal when everyone is here." : `Waiting for ${who(game, game.host)} to deal.`;
}

function seat(page, player) {
  const { game } = page;
  const isMe = player.seat === game.your_seat;
  const tags = [isMe && "you", player.seat === game.host && "host", player.bot && "bot", !player.ready && "invited"].filter(Boolean);
  const remove = async () => {
    stopAwaiting(page.id, player);
    await page.send("DELETE", `/players/${player.id}`);
    page.follower.read();
  };
  const mayRemove = !isMe && (isHost(game) || (isReady(game) && !player.ready));
  return h("li", { "data-key": player.id },
    h("span", {}, h("bdi", {}, player.name), tags.length > 0 && h("small", {}, ` ${tags.join(", ")}`)),
    h("span", { class: "actions" },
      game.you && !isMe && !player.bot && button("More", () => openPerson(page, page.id, player), { "aria-label": `More about ${player.name}` }),
      mayRemove && button("Remove", remove, { "aria-label": `Remove ${player.name}`, ...deaf(page) }),
    ),
  );
}

const join = (page, label) => button(label, () => page.send("POST", "/players", { name: remembered("name") }), { class: "primary" });

const forVisitors = (page) => !isFull(page.game) && !page.game.quick_match && [nameField(), join(page, "Join")];

function forPlayers(page) {
  const { game } = page;
  if (!isReady(game)) return [join(page, "Accept"), button("Decline", () => page.leave())];
  const canDeal = mayDeal(game) && game.players.length > 1 && game.players.every((player) => player.ready);
  const hasRoom = !isFull(game) && !game.quick_match;
  return [
    hasRoom && field("Link to send", h("input", { readonly: true, value: location.href, on: { focus: (event) => event.target.select() } })),
    hasRoom && navigator.share && button("Share the link", () => navigator.share({ url: location.href }).catch(() => {})),
    hasRoom && isHost(game) && button("Add a bot", () => page.send("POST", "/players", { bot: settings().level })),
    canDeal && button("Deal", () => page.deal(), { class: "primary", ...deaf(page) }),
  ];
}

function leave(page) {
  const { game } = page;
  const isLast = !game.players.some((player) => !player.bot && player.ready && player.seat !== game.you.seat);
  if (!isLast || game.quick_match) return page.leave();
  page.update({ sheet: question("Delete this game?", "Nobody else has joined, so leaving deletes it.", "Delete", () => page.leave()) });
}
