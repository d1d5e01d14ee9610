// The best rated players, those around me, and those whom I have played.

/** @import { LeaderboardEntry } from "../client/api.js" */

import { ifRefused } from "../client/index.js";
import { button, classes, h, linkButton, show } from "./dom.js";
import { showGone } from "./gone.js";
import { links } from "./links.js";
import { othersName } from "./names.js";
import { guest } from "./service.js";
import { words } from "./words.js";

/** @param {string} view */
export async function showLeaderboard(view) {
  const [say, client] = [words.leaderboard, await guest()];
  const [me, first] = await Promise.all([
    client.call("getMe"),
    client.call("getLeaderboard", { view }),
  ]);
  let { entries, next_cursor: cursor } = first;
  document.title = words.titled(say.name);

  async function showMore() {
    const asked = cursor;
    const page = await client.call("getLeaderboard", { view, cursor });
    if (cursor === asked) [entries, cursor] = [[...entries, ...page.entries], page.next_cursor];
    render();
  }

  function render() {
    const tabs = Object.entries(say.views).map(([name, label]) =>
      linkButton(label, links.leaderboard(name), "", { "aria-current": name === view && "page" }),
    );
    show(
      h(
        "div",
        { class: "page" },
        h("h1", {}, say.name),
        h("p", {}, say.standing(me.rating)),
        h("nav", { class: "actions tabs" }, tabs),
        entries.length > 0
          ? h("ul", { class: "panel ranks" }, entries.map(row))
          : h("p", { class: "panel" }, say.empty),
        cursor && button(words.more, () => showMore().catch(ifRefused(showGone))),
        h(
          "div",
          { class: "actions" },
          linkButton(words.home.name, links.home),
          linkButton(words.home.rated, links.search(true), "primary"),
        ),
      ),
    );
  }

  render();
}

/** @param {LeaderboardEntry} entry */
const row = ({ rank, name, rating, games, is_you }) =>
  h(
    "li",
    { class: classes("rank", { me: is_you }) },
    h("span", { class: "place" }, String(rank)),
    h(
      "span",
      {},
      h("bdi", {}, is_you ? name : othersName(name)),
      is_you && words.youMark,
      h("small", {}, words.count(games, "game")),
    ),
    h("b", {}, String(rating)),
  );
