// Today's puzzle with its streak, and more puzzles by level.

/** @import { Home } from "./page.js" */

import { highToLow, picture } from "../cards.js";
import { h, linkButton } from "../dom.js";
import { links } from "../links.js";
import { remembered } from "../memory.js";
import { words } from "../words.js";

/** @param {Home} home */
export function puzzles({ puzzle, me }) {
  const say = words.puzzle;
  const isDone = remembered("daily-done") === puzzle?.id;
  const streak = me.puzzles?.streak ?? 0;
  return h(
    "section",
    { class: "panel puzzles", "data-key": "puzzles" },
    h("h2", {}, say.today),
    puzzle &&
      h(
        "a",
        { class: "daily", href: links.puzzle("daily") },
        h("span", { class: "spread" }, highToLow(puzzle.hand).slice(0, 4).map(picture)),
        h(
          "span",
          {},
          h("b", {}, isDone ? say.doneToday : say.invitation(puzzle)),
          h("small", {}, isDone && !streak ? say.tomorrow : say.streak(streak)),
        ),
      ),
    h(
      "div",
      { class: "actions" },
      h("small", {}, say.more),
      Object.entries(words.levels).map(([level, label]) =>
        linkButton(label, links.puzzle(level), "", { "aria-label": say.ofLevel(label) }),
      ),
    ),
  );
}
