// The sheets that a player opens: each takes the page and a way to close it.

import { button, h, linkButton } from "./dom.js";
import { described } from "./options.js";
import { scoresSheet } from "./results.js";
import { count, duration, tell } from "./words.js";

export function menuSheet(page, close) {
  const { game } = page;
  const resign = question("Resign?", "You will lose this game, and cannot come back to it.", "Resign", () => page.send("POST", "/resign"));
  const body = h("div", { class: "menu" },
    linkButton("Home", "/play"),
    button("Scores and past rounds", () => page.showScores(scoresSheet)),
    game.you && game.status !== "finished" && button("Resign", () => page.update({ sheet: resign })),
  );
  return { title: "Menu", body, actions: button("Close", close) };
}

export function question(title, text, yes, action) {
  return (page, close) => {
    const agree = () => {
      close();
      action();
    };
    return { title, body: h("p", {}, text), actions: [button("Cancel", close), button(yes, agree, { class: "primary" })] };
  };
}

export function logSheet({ game, events, me }, close) {
  const lines = events.map((event) => tell(game, event, me));
  const items = lines.map((text, place) => text && h("li", { "data-key": place }, text)).reverse();
  return { title: "Log, newest first", body: h("ul", { class: "log" }, items), actions: button("Close", close) };
}

export function rulesSheet({ game }, close) {
  const { rules } = game;
  const says = Object.fromEntries(described(rules).map(({ name, help }) => [name, help]));
  const steps = [
    rules.draw === "start" && (rules.auto_draw ? says.auto_draw : says.draw),
    "Play a card on one that is a rank higher and of the other colour: a black 8 on a red 9.",
    `Only a king starts a corner. Any ${rules.kings_on_sides ? "" : "other "}card can fill an empty side.`,
    "A whole side pile can move onto a card that its highest card fits on.",
    says.must_play,
    rules.draw === "end" && says.draw,
    "The first player with no cards wins the round.",
  ];
  const others = described(rules).filter(({ name }) => !["preset", "draw", "auto_draw", "must_play", "target_score", "max_rounds"].includes(name));
  const body = [
    h("p", {}, `${length(rules)} The ${rules.scoring === "chips" ? "most chips" : "fewest points"} win.`, time(game)),
    h("ol", {}, steps.filter(Boolean).map((step) => h("li", {}, step))),
    h("h3", {}, "House rules"),
    h("dl", {}, others.map(({ label, value, help }) => [h("dt", {}, `${label}: ${value}`), h("dd", {}, help)])),
  ];
  return { title: "How to play", body, actions: button("Close", close) };
}

function length({ max_rounds, target_score, scoring }) {
  const early = scoring === "chips" ? "no chips" : target_score && `${count(target_score, "point")} or more`;
  return `The game lasts ${count(max_rounds, "round")}${early && max_rounds > 1 ? `, or until a round leaves someone with ${early}` : ""}.`;
}

function time({ turn_seconds, bank_seconds }) {
  const bank = bank_seconds ? `, and each player has ${duration(bank_seconds)} more to spend over the whole game` : "";
  return turn_seconds && ` A turn has ${duration(turn_seconds)}${bank}. Running out three times in a row resigns you.`;
}
