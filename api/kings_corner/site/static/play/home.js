// The home screen: three ways to start, my games and record, and open games.

import { answers, awaitedGames } from "./answers.js";
import { ifRefused, post, request, resume } from "./api.js";
import { tick } from "./clocks.js";
import { button, h, show, showSheet } from "./dom.js";
import { lists } from "./lists.js";
import { remember, remembered } from "./memory.js";
import { settingFields, settings } from "./options.js";
import { asMe } from "./people.js";
import { privacy, profile, saveProfile, textField } from "./profile.js";
import { guestToken, link, savedGames } from "./seats.js";

const LOOK_MS = 3000; // between looks at what no inbox tells of: open games, and those of seat tokens

const home = {
  me: undefined,
  inbox: [],
  saved: [],
  blocks: [],
  open: { games: [] },
  past: { results: [] },
  limits: { open: 5, past: 5 },
  news: sessionStorage.getItem("kings:news"),
  isStarting: false,
  update(changes) {
    Object.assign(home, changes);
    render();
  },
  refresh: () => Promise.all([loadMine(), loadOthers()]),
  invite: (user_id) => create("/games", { ...table(), players: [{ name: remembered("name") }, { user_id }] }),
};

export async function showHome() {
  sessionStorage.removeItem("kings:news");
  render();
  await start(() => resume("home"));
  setInterval(() => document.hidden || loadOthers(), LOOK_MS);
  setInterval(tick, 500);
  await home.refresh();
  if (remembered("name") && remembered("name") !== home.me.name) saveProfile(home);
  followInbox();
}

function render() {
  const begin = (label, help, action, kind = "") =>
    h("div", { class: "start" }, button(label, action, { class: kind, "aria-disabled": String(home.isStarting) }), h("small", {}, help));
  const { problem, news } = home;
  const [mine, ...others] = lists(home);
  show(
    h("div", { class: "page" },
      h("h1", {}, "Kings in the Corner"),
      h("p", {}, "Be the first to get rid of your cards."),
      begin("Play a bot", "Starts at once.", playBots, "primary"),
      begin("Play now", "Against whoever else is here, or after 20 seconds a bot.", playNow),
      begin("Play with friends", "You get a link to send them.", playFriends),
      h("div", { "aria-live": "polite", "data-key": "news", hidden: !(news || problem) },
        (problem || news) && h("p", { class: "notice" }, problem?.message ?? news),
        problem?.code === "invalid_api_key" && textField("API key", "api-key", { type: "password" }),
      ),
      mine,
      profile(home),
      h("details", { "data-key": "settings" }, h("summary", {}, "Settings and house rules"), h("p", {}, "For games with bots and with friends."), settingFields(render)),
      others,
      privacy(home),
      h("p", { "data-key": "docs" }, h("a", { href: "/docs" }, "The API behind this page")),
    ),
  );
  tick();
  const close = () => home.update({ sheet: undefined });
  showSheet(home.sheet?.(home, close), close);
  document.title = `${home.inbox.some((game) => game.need) ? "Your move · " : ""}Kings in the Corner`;
}

/** A hidden tab gives up its connection, of which a browser has six. */
async function followInbox() {
  const token = await guestToken();
  for (let cursor = ""; ; ) {
    const change = new AbortController();
    const changed = new Promise((wake) => addEventListener("visibilitychange", wake, { signal: change.signal }));
    changed.then(() => change.abort());
    const inbox = await (document.hidden ? changed.then(() => {}) : request("GET", `/me/inbox?wait=25&cursor=${cursor}`, { token, seconds: 30, signal: change.signal }));
    change.abort();
    if (!inbox) continue;
    if (cursor) loadMine();
    cursor = inbox.cursor;
    home.update({ inbox: inbox.games });
    await tellAnswers(inbox.games, token);
  }
}

async function tellAnswers(games, token) {
  const missing = awaitedGames().filter((id) => !games.some((game) => game.id === id));
  const news = games.map((game) => answers(game.id, game));
  for (const id of missing) news.push(answers(id, await request("GET", `/games/${id}`, { token }).catch(ifRefused())));
  if (news.some(Boolean)) home.update({ news: news.filter(Boolean).join(" ") });
}

async function loadMine() {
  const [me, past, { blocks }] = await Promise.all(["/me", `/me/results?limit=${home.limits.past}`, "/me/blocks"].map((path) => asMe("GET", path)));
  if (!home.me && me.name && !remembered("name")) remember("name", me.name);
  home.update({ me, past, blocks });
}

async function loadOthers() {
  const [open, saved] = await Promise.all([request("GET", `/games?limit=${home.limits.open}`), savedGames()]);
  home.update({ open, saved });
}

/** What every game that is made here has, unless it says otherwise. */
function table() {
  const { rules, turn_seconds, bank_seconds } = settings();
  return { rules, turn_seconds, bank_seconds, max_players: 2, auto_deal: true };
}

function playBots() {
  const { bots, level } = settings();
  const players = [{ name: remembered("name") }, ...Array(bots).fill({ bot: level })];
  create("/games", { ...table(), players, max_players: players.length });
}

function playNow() {
  create("/quick-match", { name: remembered("name"), rules: { undo: true, auto_draw: true }, wait_seconds: 20, bot: "medium" });
}

function playFriends() {
  const { max_players, listed } = settings();
  create("/games", { ...table(), players: [{ name: remembered("name") }], max_players, listed, auto_deal: false });
}

const create = (path, body) => start(async () => post("home", path, { token: await guestToken(), body }));

/** Go to the game that `ask` answers with. Until then, nothing else can be started. */
async function start(ask) {
  if (home.isStarting) return;
  home.update({ isStarting: true });
  const admission = await ask().catch(ifRefused((problem) => home.update({ problem })));
  if (admission) return location.assign(link(admission.game.id));
  home.update({ isStarting: false });
  if (home.problem) document.querySelector("[data-key=news]").scrollIntoView({ block: "nearest" });
}
