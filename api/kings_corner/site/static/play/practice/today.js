// Today's puzzle, by this device's calendar.

import { anyone } from "../service.js";

export function todaysPuzzle() {
  const now = new Date();
  const date = new Date(now.getTime() - 60_000 * now.getTimezoneOffset())
    .toISOString()
    .slice(0, 10);
  return anyone.call("getDailyPuzzle", { date });
}
