// The address of each screen.

export const links = {
  home: "/play",
  tutorial: "/play?tutorial=1",
  /** @param {string} id */
  game: (id) => `/play?game=${id}`,
  /** @type {(id: string, round?: number) => string} */
  review: (id, round) => `/play?review=${id}${round ? `&round=${round}` : ""}`,
  /** @param {boolean} isRated */
  search: (isRated) => `/play?search=${isRated ? "rated" : "casual"}`,
  /** @param {string} which An ID, "daily", or a level for the next of that level. */
  puzzle: (which) => `/play?puzzle=${which}`,
  /** @param {string} view */
  leaderboard: (view) => `/play?leaderboard=${view}`,
};
