// The table: the goal, the players, the board, what has just happened, the hand and the buttons.

import { clockSkew } from "./api.js";
import { board, classes, hand } from "./board.js";
import { cardName } from "./cards.js";
import { button, h } from "./dom.js";
import { logSheet, menuSheet, rulesSheet } from "./sheets.js";
import { count, list, pileName, shortened, tell, who } from "./words.js";

export function table(page) {
  const { game } = page;
  const isBusy = page.replay.isBehind || page.pending.length > 0;
  return h("div", { class: "table", "aria-busy": String(isBusy), "data-version": game.version },
    h("h1", { class: "unseen" }, "Kings in the Corner"),
    h("div", { class: "bar" },
      button("Menu", () => page.update({ sheet: menuSheet })),
      button(`${goal(game)} · Rules`, () => page.update({ sheet: rulesSheet }), { class: "goal", "data-key": "goal" }),
      game.deadline && clock(game),
      button("Log", () => page.update({ sheet: logSheet })),
    ),
    h("ul", { class: "players" }, game.players.map((each) => player(page, each))),
    board(page),
    talk(page),
    hand(page),
    h("div", { class: "actions" }, actions(page)),
  );
}

export function goal({ rules, round }) {
  if (rules.target_score) return `Round ${round.number}, to ${rules.target_score}`;
  return rules.max_rounds > 1 ? `Round ${round.number} of ${rules.max_rounds}` : "One round";
}

export const clock = (game) => h("span", { class: "clock", role: "timer", "data-deadline": game.deadline });

/** Bring the clocks on the page up to date. */
export function tick() {
  for (const element of document.querySelectorAll("[data-deadline]")) {
    const left = Math.max(0, Math.round((Date.parse(element.dataset.deadline) - clockSkew - Date.now()) / 1000));
    element.textContent = left < 100 ? `${left} s` : left < 6000 ? `${Math.round(left / 60)} min` : `${Math.round(left / 3600)} h`;
    element.classList.toggle("urgent", left <= 10);
  }
}

function player(page, { seat, name, bot, resigned, card_count, points, chips }) {
  const { game, me } = page;
  const tags = [seat === me && "you", bot && "bot", resigned && "resigned"].filter(Boolean);
  const total = chips === undefined ? game.rules.max_rounds > 1 && `${points} pts` : count(chips, "chip");
  const marks = { me: seat === me, "on-turn": game.turn?.seat === seat };
  return h("li", { class: classes("player", marks), "data-seat": seat, title: name, "aria-current": marks["on-turn"] && "true" },
    h("span", { class: "name" }, h("span", { class: "number" }, String(seat + 1)), h("bdi", {}, shortened(name))),
    h("span", { class: "facts" }, tags.map((tag) => h("b", {}, `${tag} `)), [count(card_count, "card"), !resigned && total].filter(Boolean).join(", ")),
  );
}

function talk(page) {
  const { game, notice } = page;
  const latest = page.log.slice(0, game.version).findLast((event) => tell(game, event) && event.type !== "turn_ended");
  const dismiss = () => {
    page.note("seen", notice.seq);
    page.render();
  };
  return h("div", { class: "talk" },
    h("div", { "aria-live": "polite" },
      notice
        ? h("div", { class: "notice" }, h("span", {}, notice.text), button("OK", dismiss))
        : h("p", { class: "latest" }, tell(game, latest, page.me), game.pot > 0 && ` Pot: ${game.pot}.`),
    ),
    h("p", { class: classes("prompt", { urgent: page.message }), role: "status" }, page.message ?? prompt(page)),
  );
}

function prompt({ game, me, selected, legalMoves, pending, replay }) {
  if (pending.length && !replay.isBehind) return "Sending…";
  if (game.status === "between_rounds") return "The round is over.";
  if (game.status === "finished") {
    const result = `${list(game.winners.map((seat) => who(game, seat, me))) || "Nobody"} won.`;
    return game.rematch_id && game.you ? `${result} There is a rematch for you.` : result;
  }
  if (!legalMoves.length) return game.turn.seat === me ? "Your turn." : `${who(game, game.turn.seat)}'s turn.`;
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

function actions(page) {
  const { game, legalMoves } = page;
  const primary = { class: "primary" };
  if (page.replay.isBehind && !game.you) return button("Skip", () => page.replay.skip());
  if (!game.you) return h("a", { class: "button", href: "/play" }, "Home");
  if (game.status === "between_rounds") return button("Next round", () => page.send("POST", "/deal"), primary);
  if (game.status === "finished") {
    const rematch = button(game.rematch_id ? "Join the rematch" : "Rematch", () => page.rematch(), primary);
    return [h("a", { class: "button", href: "/play" }, "Home"), rematch];
  }
  // Never `disabled`: a tap then brings the reason why not.
  const available = (yes) => ({ class: !yes && "muted" });
  const canEnd = legalMoves.some((move) => move.type === "end_turn");
  const undo = { on: { click: () => page.move({ type: "undo" }) }, "aria-keyshortcuts": "U", title: "Or press U" };
  return [
    button("Hint", () => page.hint(), available(legalMoves.length)),
    game.rules.undo && button("Undo", null, { ...undo, ...available(game.you.can_undo) }),
    page.replay.isBehind
      ? button("Skip", () => page.replay.skip())
      : button("End turn", () => page.move({ type: "end_turn" }), { "data-place": "end_turn", class: canEnd ? "primary" : "muted" }),
  ];
}
