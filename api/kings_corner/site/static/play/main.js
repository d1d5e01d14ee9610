// The reference client. It uses only the public API, and leaves every rule to the service.

import { showGame } from "./game.js";
import { showHome } from "./home.js";
import { showReview } from "./review.js";

const { game, review, round } = Object.fromEntries(new URLSearchParams(location.search));
if (game) showGame(game);
else if (review) showReview(review, round);
else showHome();

// A page that the Back button brings out of the browser's cache would show the past.
addEventListener("pageshow", (event) => event.persisted && location.reload());
