// The home screen: three ways to start, my games, and open games.

import { post, Problem, request, resume } from "./api.js";
import { button, field, h, show } from "./dom.js";
import { remember, remembered } from "./memory.js";
import { settingFields, settings, summary } from "./options.js";
import { guestToken, link, savedGames } from "./seats.js";
import { list, shortened, who } from "./words.js";

const pages = { mine: { games: [] }, finished: { games: [] }, open: { games: [] } };
let isStarting = false;
let problem;

export async function showHome() {
  render();
  await start(() => resume("home"));
  await refresh();
  addEventListener("visibilitychange", () => document.hidden || refresh());
  setInterval(() => document.hidden || refreshMine(), 15_000);
}

export function textField(label, name, attributes = {}) {
  const input = (event) => remember(name, event.target.value.trim());
  return field(label, h("input", { value: remembered(name), on: { input }, ...attributes }));
}

export const nameField = () => textField("Your name", "name", { maxlength: 40, placeholder: "Optional", autocomplete: "nickname" });

function render() {
  const begin = (label, help, action, kind = "") =>
    h("div", { class: "start" }, button(label, action, { class: kind, "aria-disabled": String(isStarting) }), h("small", {}, help));
  show(
    h("div", { class: "page" },
      h("h1", {}, "Kings in the Corner"),
      h("p", {}, "Be the first to get rid of your cards."),
      problem && h("p", { class: "notice", role: "alert", "data-key": "problem" }, problem.message),
      problem?.code === "invalid_api_key" && textField("API key", "api-key", { type: "password" }),
      begin("Play a bot", "Starts at once.", playBots, "primary"),
      begin("Play now", "Against whoever else is here, or after 20 seconds a bot.", playNow),
      begin("Play with friends", "You get a link to send them.", playFriends),
      nameField(),
      h("details", {}, h("summary", {}, "Settings and house rules"), h("p", {}, "For games with bots and with friends."), settingFields(render)),
      section("My games", "mine", myGame),
      section("Open games", "open", (game) => row(game, `${game.players.length} of ${game.max_players} seats`, summary(game))),
      section("Finished games", "finished", myGame),
      h("p", {}, h("a", { href: "/docs" }, "The API behind this page")),
    ),
  );
}

function section(title, name, item) {
  const { games, next_cursor } = pages[name];
  const more = next_cursor && button(`More ${title.toLowerCase()}`, () => load(name, next_cursor));
  return games.length > 0 && h("section", { "data-key": name }, h("h2", {}, title), h("ul", { class: "games" }, games.map(item)), more);
}

function myGame(game) {
  const me = game.you?.seat;
  const status = {
    waiting: game.players[me]?.ready === false ? "You are invited" : "Waiting to start",
    playing: game.turn?.seat === me ? "Your turn" : `${who(game, game.turn?.seat)}'s turn`,
    between_rounds: "Between rounds",
    finished: `${list(game.winners.map((seat) => who(game, seat, me))) || "Nobody"} won`,
  }[game.status];
  return row(game, status, summary(game));
}

function row(game, status, detail) {
  const others = game.players.filter((player) => player.seat !== game.you?.seat);
  const title = list(others.map((player) => shortened(player.name))) || "Nobody else yet";
  const urgent = ["Your turn", "You are invited"].includes(status) && "urgent";
  return h("li", { "data-key": game.id },
    h("a", { href: link(game.id) }, h("b", {}, title), h("span", { class: urgent }, status), h("small", {}, detail)),
  );
}

async function refresh() {
  await Promise.all([load("finished"), load("open")]);
  await refreshMine();
}

async function refreshMine() {
  const [{ games }, saved] = await Promise.all([request("GET", "/me/games", { token: await guestToken() }), savedGames()]);
  const isListed = (game) => pages.finished.games.some(({ id }) => id === game.id);
  pages.mine.games = [...games, ...saved.filter((game) => game.status !== "finished")];
  pages.finished.games.push(...saved.filter((game) => game.status === "finished" && !isListed(game)));
  pages.open.games = pages.open.games.filter((game) => !pages.mine.games.some(({ id }) => id === game.id));
  render();
}

async function load(name, cursor) {
  const path = `${name === "open" ? "/games?" : "/me/games?finished=true&"}limit=5&cursor=${cursor ?? ""}`;
  const page = await request("GET", path, { token: await guestToken() });
  const earlier = cursor ? pages[name].games.filter((game) => !page.games.some(({ id }) => id === game.id)) : [];
  pages[name] = { ...page, games: [...earlier, ...page.games] };
  render();
}

function playBots() {
  const { bots, level, rules, turn_seconds } = settings();
  const players = [{ name: remembered("name") }, ...Array(bots).fill({ bot: level })];
  create("/games", { players, max_players: players.length, rules, turn_seconds, auto_deal: true });
}

function playNow() {
  create("/quick-match", { name: remembered("name"), rules: { undo: true }, wait_seconds: 20, bot: "medium" });
}

function playFriends() {
  const { max_players, listed, rules, turn_seconds } = settings();
  create("/games", { players: [{ name: remembered("name") }], max_players, listed, rules, turn_seconds });
}

const create = (path, body) => start(async () => post("home", path, { token: await guestToken(), body }));

/** Go to the game that `ask` answers with. Until then, nothing else can be started. */
async function start(ask) {
  if (isStarting) return;
  isStarting = true;
  render();
  try {
    const admission = await ask();
    if (admission) return location.assign(link(admission.game.id));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    problem = error;
  }
  isStarting = false;
  render();
}
