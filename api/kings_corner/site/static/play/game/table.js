// The table: the goal, the players, the board, what has just happened, the hand and the buttons.

/** @import { Player, Round } from "../../client/api.js" */
/** @import { Attributes, Child } from "../dom.js" */
/** @import { GamePage } from "./page.js" */

import { board, hand, instruction, undoButton } from "../board.js";
import { bank, clock } from "../clocks.js";
import { button, classes, h, linkButton, once } from "../dom.js";
import { links } from "../links.js";
import { othersName, shortened, who } from "../names.js";
import { openPerson } from "../people.js";
import { words } from "../words.js";
import { notices } from "./notices.js";
import { logSheet, menuSheet, rulesSheet } from "./sheets.js";
import { justDrawn, latest } from "./story.js";

const say = words.game;

/**
 * @param {GamePage} page
 * @param {Round} round
 */
export function table(page, round) {
  const { game, gestures } = page;
  const { deadline, players, turn } = page.isBehind ? page.latest : game;
  const changed = page.events.findLast((event) => event.to_pile && "seat" in event);
  return h(
    "div",
    {
      class: "table",
      "aria-busy": String(page.isBehind || page.session.isBusy),
      "data-version": game.version,
    },
    h("h1", { class: "unseen" }, words.title),
    h(
      "div",
      { class: "bar" },
      button(say.menu, () => page.open(menuSheet(page))),
      button(say.goal(game, round), () => page.open(rulesSheet(page)), {
        class: "goal",
        "data-key": "goal",
      }),
      game.pot !== undefined && h("span", { class: "pot", "data-key": "pot" }, say.pot(game.pot)),
      deadline && clock(deadline, turn && players[turn.seat].bank_seconds),
      button(say.log, () => page.open(logSheet(page))),
    ),
    h(
      "ul",
      { class: "players" },
      game.players.map((each) => player(page, each)),
    ),
    board(gestures, round, changed?.to_pile),
    talk(page),
    hand(gestures, game.you?.hand ?? [], justDrawn(page)),
    h("div", { class: "actions" }, actions(page)),
  );
}

/**
 * @param {GamePage} page
 * @param {Player} seated
 */
function player(page, seated) {
  const { game, me } = page;
  const { seat, name, bot, resigned, timeouts = 0, bank_seconds } = seated;
  const isOnTurn = game.turn?.seat === seat;
  const tags = [
    seat === me && words.tags.you,
    bot && words.tags.bot,
    resigned && words.tags.resigned,
  ];
  const isTimed = !resigned && game.status !== "finished";
  const time = [
    isTimed &&
      bank_seconds !== undefined &&
      bank(bank_seconds, isOnTurn && !page.isBehind ? game.deadline : undefined),
    isTimed && timeouts > 0 && h("b", {}, say.timeouts(timeouts)),
  ];
  const face = [
    h(
      "span",
      { class: "name" },
      h("span", { class: "number" }, String(seat + 1)),
      " ",
      h("bdi", {}, seat === me ? shortened(name) : othersName(shortened(name))),
    ),
    h(
      "span",
      { class: "facts" },
      tags.map((tag) => tag && h("b", {}, `${tag} `)),
      say.facts(seated, game),
    ),
    time.some(Boolean) && h("span", { class: "facts", "data-key": "time" }, time),
  ];
  const hasMenu = me !== undefined && seat !== me && !bot;
  const menu = {
    type: "button",
    "aria-haspopup": "dialog",
    on: { click: once(() => openPerson(page, page.id, seated)) },
  };
  return h(
    "li",
    {
      class: classes("player", { me: seat === me, "on-turn": isOnTurn }),
      "data-seat": seat,
      title: name,
      "aria-current": isOnTurn && "true",
    },
    hasMenu ? h("button", menu, face) : face,
  );
}

/**
 * Notices, the latest move and the prompt each have a place, so that none hides another.
 * @param {GamePage} page
 */
function talk(page) {
  const texts = notices(page);
  const dismiss = () => {
    page.dismissNotices();
    page.render();
  };
  return h(
    "div",
    { class: "talk" },
    h(
      "div",
      { "aria-live": "polite" },
      texts.length > 0 &&
        h("div", { class: "notice" }, h("span", {}, texts.join(" ")), button(words.ok, dismiss)),
    ),
    h("p", { class: "latest", "data-key": "latest" }, latest(page)),
    h(
      "p",
      { class: classes("prompt", { urgent: page.message }), role: "status" },
      page.message || prompt(page),
    ),
  );
}

/** @param {GamePage} page */
function prompt({ game, me, legalMoves, gestures, session, rematch }) {
  if (session.isBusy) return say.sending;
  if (game.status === "finished")
    return `${say.won(game.winners.map((seat) => who(game, seat, me)))} ${rematch.news}`.trim();
  if (!game.turn) return say.roundOver;
  if (!legalMoves.length)
    return game.turn.seat === me && game.you
      ? say.yourTurn
      : `${words.turnOf(who(game, game.turn.seat))}.`;
  if (game.turn.must_draw) return say.drawFirst;
  return instruction(gestures) || (legalMoves.length > 1 ? say.shiftOrEnd : say.end);
}

/**
 * A place keeps its element, and so the focus. When its meaning changes it is briefly deaf, so that a
 * late tap does nothing.
 * @param {GamePage} page
 * @returns {Child}
 */
function actions(page) {
  const { game, legalMoves, rematch, gestures, isBehind } = page;
  const settling = { "aria-disabled": String(page.isSettling) };
  /** @type {(key: string, label: string, action: () => unknown, more?: Attributes) => Element} */
  const at = (key, label, action, more) =>
    button(label, action, { "data-key": key, ...settling, ...more });
  const skip = at("first", say.skip, () => page.replay.skip(), { "aria-disabled": "false" });
  const deaf = { "aria-disabled": String(isBehind || page.isSettling) };
  if (game.status === "finished") {
    return [
      linkButton(words.home.name, links.home, "", settling),
      rematch.isInvited
        ? at("decline", words.waiting.decline, () => rematch.decline())
        : linkButton(words.review.name, links.review(game.id), "", settling),
      rematch.isPossible && at("main", rematch.label, () => rematch.ask(), { class: "primary" }),
    ];
  }
  if (!game.you) return [isBehind && skip, linkButton(words.home.name, links.home)];
  if (game.status === "between_rounds")
    return at("main", say.nextRound, () => page.deal(), { class: "primary", ...deaf });
  // Muted, they still take a tap, which brings the reason why not.
  const canEnd = legalMoves.some((move) => move.type === "end_turn");
  const hasHints =
    game.rules.hints || game.players.filter((each) => !each.bot && !each.resigned).length === 1;
  return [
    isBehind
      ? skip
      : hasHints &&
        at("first", say.hint, () => page.hint(), { class: !legalMoves.length && "muted" }),
    game.rules.undo && undoButton(gestures, !isBehind && game.you.can_undo),
    at("main", say.endTurn, () => gestures.make({ type: "end_turn" }), {
      "data-place": "end_turn",
      class: canEnd ? "primary" : "muted",
      ...deaf,
    }),
  ];
}
