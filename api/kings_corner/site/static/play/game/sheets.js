// The sheets that a player opens at the table.

/** @import { SheetMaker } from "../dom.js" */
/** @import { GamePage } from "./page.js" */

import { button, h, linkButton } from "../dom.js";
import { links } from "../links.js";
import { described } from "../options.js";
import { question } from "../question.js";
import { shareSheet } from "../share.js";
import { words } from "../words.js";
import { scoresSheet } from "./results.js";
import { story } from "./story.js";

const say = words.game;

/** @param {GamePage} page */
export const share = (page) =>
  page.open(shareSheet(links.game(page.id), `/v1/games/${page.id}/table.png`));

/** @type {(page: GamePage) => SheetMaker} */
export const menuSheet = (page) => (close) => {
  const { game, session } = page;
  const resign = question(say.resigning, () => session.call("resign"));
  const showScores = async () => {
    const score = await session.call("getScore");
    if (score) page.open(scoresSheet(page, score));
  };
  const body = h(
    "div",
    { class: "menu" },
    linkButton(words.home.name, links.home),
    button(say.scores, showScores),
    game.status === "finished" && button(words.share.name, () => share(page)),
    game.you && game.status !== "finished" && button(say.resigning.yes, () => page.open(resign)),
  );
  return { title: say.menu, body, actions: button(words.close, close) };
};

/** @type {(page: GamePage) => SheetMaker} */
export const logSheet = (page) => (close) => {
  const items = story(page).map(({ text }, place) => h("li", { "data-key": place }, text));
  return {
    title: say.logTitle,
    body: h("ul", { class: "log" }, items.reverse()),
    actions: button(words.close, close),
  };
};

/** @type {(page: GamePage) => SheetMaker} */
export const rulesSheet = (page) => (close) => {
  const { game } = page;
  const inSteps = ["preset", "draw", "auto_draw", "must_play", "target_score", "max_rounds"];
  const others = described(game.rules).filter(({ name }) => !inSteps.includes(name));
  const body = [
    game.fixed_deal && h("p", { class: "notice" }, words.fixedDeal.explained),
    h("p", {}, words.rules.aim(game)),
    h(
      "ol",
      {},
      words.rules.steps(game.rules).map((step) => h("li", {}, step)),
    ),
    h("h3", {}, words.rules.house),
    h(
      "dl",
      {},
      others.map(({ label, value, help }) => [
        h("dt", {}, `${label}: ${value}`),
        h("dd", {}, help),
      ]),
    ),
  ];
  return { title: words.rules.title, body, actions: button(words.close, close) };
};
