// A player's chance of winning after each of their turns.

/** @import { TurnReview } from "../../client/api.js" */

import { h } from "../dom.js";
import { words } from "../words.js";

/**
 * @param {TurnReview[]} turns
 * @param {TurnReview} [marked]
 */
export function chart(turns, marked) {
  const say = words.review;
  /** @param {number} place */
  const x = (place) => 44 + (turns.length > 1 ? (246 * place) / (turns.length - 1) : 123);
  /** @param {number} chance */
  const y = (chance) => 88 - 80 * chance;
  /** @param {"win_chance" | "best_win_chance"} name */
  const points = (name) => turns.map((turn, place) => `${x(place)},${y(turn[name])}`).join(" ");
  const rules = [0, 0.5, 1].flatMap((chance) => [
    h("line", { x1: 38, x2: 296, y1: y(chance), y2: y(chance) }),
    h("text", { x: 34, y: y(chance) + 4 }, words.percent(chance)),
  ]);
  return h(
    "section",
    { class: "panel", "data-key": "chart" },
    h("h2", {}, say.chances),
    h(
      "svg",
      {
        class: "chart",
        viewBox: "0 0 300 96",
        role: "img",
        "aria-label": say.chancesSpoken(turns),
      },
      rules,
      h("polyline", { class: "best", points: points("best_win_chance") }),
      h("polyline", { points: points("win_chance") }),
      turns.map((turn, place) =>
        h("circle", { cx: x(place), cy: y(turn.win_chance), r: turn === marked ? 5 : 2.5 }),
      ),
    ),
    h("small", {}, say.chancesExplained(turns.length)),
  );
}
