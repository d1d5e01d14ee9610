// The reference client. It uses only the public API, and leaves every rule to the service.

import { showGame } from "./game.js";
import { showHome } from "./home.js";

const gameId = new URLSearchParams(location.search).get("game");
if (gameId) showGame(gameId);
else showHome();

// A page that the Back button brings out of the browser's cache would show the past.
addEventListener("pageshow", (event) => event.persisted && location.reload());
