// The home screen's lists: my games, past opponents, results and open games.

import { clock } from "./clocks.js";
import { button, h } from "./dom.js";
import { summary } from "./options.js";
import { openPerson } from "./people.js";
import { link, reviewLink } from "./seats.js";
import { list, shortened, who } from "./words.js";

const MOST = 100; // that one request brings
const NEEDS = { move: "Your turn", deal: "Your deal", accept: "You are invited" };
const OUTCOMES = { won: "You won", lost: "You lost", void: "Did not count" };

export function lists(home) {
  const mine = [...home.inbox, ...home.saved.map(inBrief)];
  const open = home.open.games.filter((game) => !mine.some(({ id }) => id === game.id));
  const openRow = (game) => row(game, link(game.id), `${game.players.length} of ${game.max_players} seats`, summary(game));
  return [
    section(home, "My games", mine.map(myGame)),
    section(home, "Open games", open.map(openRow), "open"),
    section(home, "Past opponents", opponents(home)),
    section(home, "Results", home.past.results.map(result), "past"),
  ];
}

function section(home, title, items, name) {
  const showMore = () => {
    home.limits[name] = Math.min(MOST, 2 * home.limits[name]);
    home.refresh();
  };
  const more = home[name]?.next_cursor && home.limits[name] < MOST && button(`More ${title.toLowerCase()}`, showMore);
  return items.length > 0 && h("section", { "data-key": title }, h("h2", {}, title), h("ul", { class: "games" }, items), more);
}

/** A seat token's game as an inbox would show it. */
const inBrief = (game) => ({ ...game, on_turn: game.turn?.seat, need: game.you?.legal_moves.length && "move" });

function myGame(game) {
  const status = NEEDS[game.need] ?? {
    waiting: "Waiting to start",
    playing: game.status === "playing" && `${who(game, game.on_turn)}'s turn`,
    between_rounds: "Between rounds",
    finished: `${list(game.winners?.map((seat) => who(game, seat, game.your_seat))) || "Nobody"} won`,
  }[game.status];
  const time = game.need === "move" && game.deadline && [clock({ deadline: game.deadline, players: [] }), " left"];
  return row(game, link(game.id), status, time || (game.is_rematch && "Rematch"), game.need);
}

function result(past) {
  const day = new Date(past.ended_at).toLocaleDateString(undefined, { dateStyle: "medium" });
  const game = { ...past, id: past.game_id };
  return row(game, reviewLink(game.id), OUTCOMES[past.outcome], `${day} · See the review`);
}

function row(game, href, status, detail, isUrgent) {
  const others = game.players.filter((player) => player.seat !== game.your_seat);
  const title = list(others.map((player) => shortened(player.name))) || "Nobody else yet";
  return h("li", { "data-key": game.id },
    h("a", { href }, h("b", {}, title), h("span", { class: Boolean(isUrgent) && "urgent" }, status), detail && h("small", {}, detail)),
  );
}

/** Each user in the results that are shown, under their latest name. */
function opponents(home) {
  const seen = new Set([home.me?.user_id, undefined, ...home.blocks.map((each) => each.user_id)]);
  const isNew = ({ user_id }) => !seen.has(user_id) && seen.add(user_id);
  return home.past.results.flatMap(({ game_id, players }) =>
    players.filter(isNew).map((player) =>
      h("li", { class: "opponent", "data-key": player.user_id },
        h("bdi", {}, player.name),
        button("More", () => openPerson(home, game_id, player), { "aria-label": `More about ${player.name}` }),
        button("Invite", () => home.invite(player.user_id), { "aria-label": `Invite ${player.name}` }),
      ),
    ),
  );
}
