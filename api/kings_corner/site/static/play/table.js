// The table: the goal, the players, the board, what has just happened, the hand and the buttons.

import { board, hand, justDrawn } from "./board.js";
import { cardName } from "./cards.js";
import { bank, clock } from "./clocks.js";
import { button, classes, h, linkButton, once } from "./dom.js";
import { openPerson } from "./people.js";
import { reviewLink } from "./seats.js";
import { logSheet, menuSheet, rulesSheet } from "./sheets.js";
import { count, list, pileName, shortened, tell, who } from "./words.js";

export function table(page) {
  const { game } = page;
  const isBusy = page.replay.isBehind || page.turn.isBusy;
  return h("div", { class: "table", "aria-busy": String(isBusy), "data-version": game.version },
    h("h1", { class: "unseen" }, "Kings in the Corner"),
    h("div", { class: "bar" },
      button("Menu", () => page.update({ sheet: menuSheet })),
      button(`Rules · ${goal(game)}`, () => page.update({ sheet: rulesSheet }), { class: "goal", "data-key": "goal" }),
      game.deadline && clock(page.turn.draft.moves.length ? game : page.follower.game),
      button("Log", () => page.update({ sheet: logSheet })),
    ),
    h("ul", { class: "players" }, game.players.map((each) => player(page, each))),
    board(page),
    talk(page),
    hand(page),
    h("div", { class: "actions" }, actions(page)),
  );
}

function goal({ rules, round }) {
  if (rules.target_score) return `Round ${round.number}, to ${rules.target_score}`;
  return rules.max_rounds > 1 ? `Round ${round.number} of ${rules.max_rounds}` : "One round";
}

function player(page, seated) {
  const { game, me } = page;
  const { seat, name, bot, resigned, card_count, points, chips, timeouts, bank_seconds } = seated;
  const tags = [seat === me && "you", bot && "bot", resigned && "resigned"].filter(Boolean);
  const total = chips === undefined ? game.rules.max_rounds > 1 && `${points} pts` : count(chips, "chip");
  const marks = { me: seat === me, "on-turn": game.turn?.seat === seat };
  const isTimed = !resigned && game.status !== "finished";
  const time = [
    isTimed && bank_seconds !== undefined && bank(page.replay.isBehind ? {} : game, seated),
    isTimed && timeouts > 0 && h("b", {}, ` ${timeouts}/3 timeouts`),
  ];
  const face = [
    h("span", { class: "name" }, h("span", { class: "number" }, String(seat + 1)), h("bdi", {}, shortened(name))),
    h("span", { class: "facts" }, tags.map((tag) => h("b", {}, `${tag} `)), [count(card_count, "card"), !resigned && total].filter(Boolean).join(", ")),
    time.some(Boolean) && h("span", { class: "facts", "data-key": "time" }, time),
  ];
  const hasMenu = me !== undefined && seat !== me && !bot;
  const menu = { type: "button", "aria-haspopup": "dialog", on: { click: once(() => openPerson(page, page.id, seated)) } };
  return h("li", { class: classes("player", marks), "data-seat": seat, title: name, "aria-current": marks["on-turn"] && "true" },
    hasMenu ? h("button", menu, face) : face,
  );
}

function talk(page) {
  const notice = page.notice || page.news;
  const dismiss = () => {
    page.note("seen", page.game.version);
    page.update({ news: undefined });
  };
  return h("div", { class: "talk" },
    h("div", { "aria-live": "polite" },
      notice
        ? h("div", { class: "notice" }, h("span", {}, notice), button("OK", dismiss))
        : h("p", { class: "latest" }, latest(page), page.game.pot > 0 && ` Pot: ${page.game.pot}.`),
    ),
    h("p", { class: classes("prompt", { urgent: page.message }), role: "status" }, page.message ?? prompt(page)),
  );
}

function latest(page) {
  const { game, me } = page;
  const [before, event] = page.events.filter((each) => tell(game, each) && each.type !== "turn_ended").slice(-2);
  const last = event ?? before;
  const drawn = last.seat === me && justDrawn(page);
  if (drawn && last.type === "card_drawn") return `You drew the ${cardName(drawn)}.`;
  if (drawn && last.card === drawn && before.type === "card_drawn" && last.at === before.at) return `You drew the ${cardName(drawn)}, which went to ${pileName(last.to_pile)}.`;
  return tell(game, last, me);
}

function prompt({ game, me, selected, legalMoves, turn, rematch }) {
  if (turn.isBusy) return "Sending…";
  if (game.status === "between_rounds") return "The round is over.";
  if (game.status === "finished") {
    const result = `${list(game.winners.map((seat) => who(game, seat, me))) || "Nobody"} won.`;
    return `${result} ${rematch.news}`.trim();
  }
  if (!legalMoves.length) return game.turn.seat === me && game.you ? "Your turn." : `${who(game, game.turn.seat)}'s turn.`;
  if (game.turn.must_draw) return "Your turn. First tap the stock to draw.";
  if (selected) {
    const { card, from_pile } = selected;
    const thing = card ? `The ${cardName(card)}` : `The ${pileName(from_pile)} pile`;
    const fits = legalMoves.some((move) => move.card === card && move.from_pile === from_pile);
    return fits ? `${thing}: tap a lit place.` : `${thing} fits nowhere.`;
  }
  if (legalMoves.some((move) => move.card)) return "Tap or drag a raised card.";
  return legalMoves.length > 1 ? "No card fits. Move a dotted pile, or end your turn." : "No card fits. End your turn.";
}

/** A place keeps its element, and so the focus. When its meaning changes it is briefly deaf, so that a late tap does nothing. */
function actions(page) {
  const { game, legalMoves, rematch, turn } = page;
  const isBehind = page.replay.isBehind;
  const at = (key, label, action, more) => button(label, action, { "data-key": key, "aria-disabled": String(page.isSettling), ...more });
  const skip = at("first", "Skip", () => page.replay.skip(), { "aria-disabled": "false" });
  const deaf = { "aria-disabled": String(isBehind || page.isSettling) };
  const home = linkButton("Home", "/play");
  if (game.status === "finished") {
    const label = rematch.isAsked ? "Go to the rematch" : rematch.offer ? "Join the rematch" : "Rematch";
    const again = at("main", label, () => rematch.ask(), { class: "primary" });
    const isInvited = rematch.offer?.status === "waiting" && !rematch.isAsked;
    const middle = isInvited ? at("decline", "Decline", () => rematch.decline()) : linkButton("Review", reviewLink(game.id));
    const places = [home, middle, rematch.isPossible && again];
    for (const place of places) if (place && page.isSettling) place.setAttribute("aria-disabled", "true");
    return places;
  }
  if (!game.you) return [isBehind && skip, home];
  if (game.status === "between_rounds") return at("main", "Next round", () => page.deal(), { class: "primary", ...deaf });
  // Muted, they still take a tap, which brings the reason why not.
  const canEnd = legalMoves.some((move) => move.type === "end_turn");
  const hasHints = game.rules.hints || game.players.filter((player) => !player.bot && !player.resigned).length === 1;
  const undo = { on: { click: () => turn.move({ type: "undo" }) }, "aria-keyshortcuts": "U", title: "Or press U" };
  return [
    isBehind ? skip : hasHints && at("first", "Hint", () => turn.hint(), { class: !legalMoves.length && "muted" }),
    game.rules.undo && button("Undo", null, { ...undo, class: (isBehind || !game.you.can_undo) && "muted" }),
    at("main", "End turn", () => turn.move({ type: "end_turn" }), {
      "data-place": "end_turn",
      class: canEnd ? "primary" : "muted",
      ...deaf,
    }),
  ];
}
