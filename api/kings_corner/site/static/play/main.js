// The reference client. It uses only the public API, and leaves every rule to the service.

import { ifRefused } from "../client/index.js";
import { showFailure, showGone } from "./gone.js";
import { remembered } from "./memory.js";

const query = Object.fromEntries(new URLSearchParams(location.search));

/** Only the chosen screen's code is loaded. */
async function showScreen() {
  const isFirstVisit = !remembered("guest") && !remembered("tutorial");
  if (query.game) return (await import("./game/page.js")).showGame(query.game);
  if (query.review) return (await import("./review/page.js")).showReview(query.review, query.round);
  if (query.search) return (await import("./search.js")).showSearch(query.search === "rated");
  if (query.puzzle) return (await import("./practice/puzzle.js")).showPuzzle(query.puzzle);
  if (query.leaderboard)
    return (await import("./leaderboard.js")).showLeaderboard(query.leaderboard);
  if (query.tutorial || isFirstVisit)
    return (await import("./practice/tutorial.js")).showTutorial();
  return (await import("./home/page.js")).showHome();
}

showScreen().catch(ifRefused(showGone)).catch(showFailure);

// A page that the Back button brings out of the browser's cache would show the past.
addEventListener("pageshow", (event) => event.persisted && location.reload());
