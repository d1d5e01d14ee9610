// Every word that the page shows. To offer another language, translate this file.
//
// An error's message is built from its `code` and `params`, and never from the service's English.

/** @import { Game, GameEvent, GameResult, Move, OwnRecord, Player, ProblemParams, Puzzle, Rating, ReplayFrame, Round, Rules, TurnReview, UserRecord } from "../client/api.js" */
/** @import { Problem } from "../client/index.js" */

/** @typedef {Record<string, string>} Table */

const YOU = "You";
/** @type {Table} */
const RANKS = {
  A: "ace",
  J: "jack",
  Q: "queen",
  K: "king",
  1: "ace",
  11: "jack",
  12: "queen",
  13: "king",
};
/** @type {Table} */
const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
/** @type {Table} */
const LEVELS = { easy: "Easy", medium: "Medium", hard: "Hard" };
/** @type {Table} A ban, a block and an erasure look like the first three, so each is true of those too. */
const CAUSES = {
  declined: "an invited player is not coming",
  left: "a player has left",
  removed: "a player was removed",
  no_answer: "the offer was not answered in time",
  no_opponent: "nobody came in time",
  deleted: "it was deleted",
};

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/** @param {string[]} items */
const list = (items) => new Intl.ListFormat("en-GB").format(items);
/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string} [code] */
const card = (code = "") =>
  `${RANKS[code.slice(0, -1)] ?? code.slice(0, -1)} of ${SUITS[code.slice(-1)]}`;
/** @param {string} [code] */
const the = (code) => `the ${card(code)}`;
/** @param {string} [name] */
const pile = (name = "") => name.replace(/(north|south)(east|west)/, "$1-$2");
/** @param {number} chance */
const percent = (chance) => `${Math.round(100 * chance)}%`;
/** @param {number} change */
const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(change)}`;
/** @param {string} name */
const object = (name) => (name === YOU ? "you" : name);
/** @param {string[]} names */
const winners = (names) => list(names) || "Nobody";
/** @param {string} time */
const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
/** @param {number} seconds */
const shortTime = (seconds) =>
  seconds < 100
    ? `${seconds} s`
    : seconds < 6000
      ? `${Math.round(seconds / 60)} min`
      : `${Math.round(seconds / 3600)} h`;

/** @param {number} seconds */
function duration(seconds) {
  if (seconds % 86_400 === 0) return count(seconds / 86_400, "day");
  if (seconds % 3600 === 0) return count(seconds / 3600, "hour");
  return seconds % 60 === 0 ? count(seconds / 60, "minute") : count(seconds, "second");
}

/**
 * A move, as an order.
 * @param {Move} made
 */
function move({ type, card, from_pile, to_pile }) {
  if (type === "shift") return `move the ${pile(from_pile)} pile onto ${pile(to_pile)}`;
  if (type === "tuck") return `tuck ${the(card)} under ${pile(to_pile)}`;
  if (type === "play") return `play ${the(card)} on ${pile(to_pile)}`;
  return type === "draw" ? "draw a card" : "end the turn";
}

/**
 * A sentence, or nothing for an event that needs none.
 * @param {GameEvent} happened
 * @param {string} name
 * @param {"bot" | "clock"} [standIn] What made the move, if the player did not.
 */
function event(
  { type, card, from_pile, to_pile, count: chips = 0, round, reason = "" },
  name,
  standIn,
) {
  const [from, to] = [pile(from_pile), pile(to_pile)];
  /** @param {string} what */
  const did = (what) =>
    standIn
      ? `${standIn === "bot" ? "A bot" : "The clock"} ${what} for ${object(name)}.`
      : `${name} ${what}.`;
  /** @type {Table} */
  const endings = {
    ended: did("ended the turn"),
    missed_draw: `${name} did not draw first, and lost the turn.`,
    timeout: `${name} ran out of time.`,
  };
  /** @type {Table} */
  const sentences = {
    player_resigned: `${name} resigned.`,
    card_cut: `${name} cut ${the(card)}.`,
    round_started: `${name} dealt round ${round}.`,
    card_drawn: did("drew a card"),
    card_played: did(`played ${the(card)} on ${to}`),
    card_tucked: did(`tucked ${the(card)} under ${to}`),
    pile_shifted: did(`moved the ${from} pile onto ${to}`),
    pile_cleared: `The ${from} pile was complete, and left the table.`,
    move_undone: card
      ? `${name} took back ${the(card)}.`
      : `${name} moved the pile back to ${from}.`,
    chips_paid: `${name} paid ${count(chips, "chip")}.`,
    chips_won: `${name} won ${count(chips, "chip")}.`,
    turn_ended: endings[reason],
    round_ended: `Round ${round} is over.`,
  };
  return sentences[type];
}

/**
 * By a problem's code and reason, or else by its code alone.
 * @type {Record<string, string | ((params: ProblemParams) => string)>}
 */
const PROBLEMS = {
  already_drawn: "You have already drawn this turn.",
  banned: "You have been banned from new games.",
  cannot_invite: "That player cannot be invited.",
  card_not_in_hand: ({ card }) => `You do not hold ${the(card)}.`,
  corner_cannot_move: "A corner pile stays where it is.",
  corner_needs_king: ({ card }) => `Only a king can start a corner, not ${the(card)}.`,
  "does_not_fit closed_base": ({ base }) => `No card goes under ${the(base)}.`,
  "does_not_fit closed_top": ({ top }) => `No card goes on ${the(top)}.`,
  "does_not_fit same_pile": "A pile cannot move onto itself.",
  "does_not_fit wrong_base": (p) =>
    `${capital(the(p.card))} does not fit under ${the(p.base)}: it needs ${needed(p)}.`,
  "does_not_fit wrong_top": (p) =>
    `${capital(the(p.card))} does not fit on ${the(p.top)}: it needs ${needed(p)}.`,
  does_not_fit: ({ card }) => `${capital(the(card))} fits nowhere.`,
  draw_first: "Draw a card first.",
  draw_not_allowed: "In this game, ending your turn draws the card.",
  "forbidden cannot_join": "You cannot join this game.",
  "forbidden not_host": "Only the host can do that.",
  "forbidden not_in_rematch": "The rematch has no seat for you.",
  "forbidden rated_sign_in":
    "Rated games here are only for players with an account, and this page has no sign-in.",
  "forbidden resigned": "You have resigned from this game.",
  "forbidden round_cut_short":
    "This round ended in a resignation, so only its players can review it.",
  "forbidden sign_in":
    "Games here are only for players with an account, and this page has no sign-in.",
  forbidden: "You cannot do that.",
  "game_full seats": "Every seat is taken.",
  game_full: "This game cannot take you. Start a new one.",
  "game_not_found called_off": ({ cause = "" }) =>
    `This game is off: ${CAUSES[cause] ?? CAUSES.deleted}.`,
  game_not_found: "There is no such game. It may have expired or been deleted.",
  hints_off: "This game is played without hints.",
  invalid_api_key: "This service needs an API key to create games.",
  invalid_token: "Your seat in this game has gone.",
  king_belongs_in_corner: ({ card }) => `${capital(the(card))} belongs in a corner, not on a side.`,
  must_play: ({ cards = [] }) =>
    `You cannot end your turn while you can play ${list(cards.map(the))}.`,
  not_enough_players: "A game needs at least two players.",
  "not_found all_solved": "You have solved every single puzzle.",
  "not_found future_date": "This device's date is in the future.",
  "not_found level_solved": ({ level }) => `You have solved every ${level} puzzle.`,
  "not_found player": "That player is no longer here.",
  "not_found puzzle": "There is no such puzzle.",
  "not_found round": ({ round }) => `Round ${round} has not been played.`,
  not_found: "There is nothing here.",
  not_ready: "Not everyone has accepted yet.",
  not_your_turn: "It is not your turn.",
  "nothing_to_undo limit": ({ max }) => `A turn has only ${max} undos.`,
  nothing_to_undo: "You have no move to undo.",
  pile_empty: "That pile is empty.",
  rate_limited: ({ seconds = 60 }) =>
    `That is too much for now. Try again in ${shortTime(seconds)}.`,
  shift_first: "You may tuck a card only after moving a pile in the same turn.",
  shift_to_empty_side: "Fill an empty side from your hand, not with a pile.",
  stale_version: "The table changed just before your move. Look again.",
  stock_empty: "The stock is empty, so play on without drawing.",
  token_required: "You need an account to do that here.",
  too_many_blocks: ({ max }) => `You cannot block more than ${max} players.`,
  "too_many_games invitations": "That player has too many invitations waiting.",
  too_many_games: ({ max }) => `You have ${max} unfinished games. Finish one first.`,
  tuck_not_allowed: "This game is played without tucking.",
  undo_not_allowed: "This game is played without undo.",
  "wrong_status round": "That round is still being played.",
  wrong_status: ({ status }) =>
    status === "waiting"
      ? "The game has not started yet."
      : status === "finished"
        ? "The game is over."
        : "The game has moved on.",
};

/**
 * By the code of the first field at fault. A name is all that a player types.
 * @type {Record<string, string | ((params: ProblemParams) => string)>}
 */
const FIELDS = {
  blank: "A name needs at least one letter or sign.",
  control_character: "That name has a character that cannot be shown.",
  forbidden_word: "That name is not allowed here. Choose another.",
  too_long: ({ max }) => `A name can have at most ${max} characters.`,
  over_lifetime: "That clock is longer than this service keeps a game. Choose a shorter one.",
  impossible_pile: "A game cannot start from this position. Try the next one.",
  not_a_choice: "This link is not quite right.",
  out_of_range: "This link is not quite right.",
};

/** @param {ProblemParams} params */
const needed = ({ needs_color, needs_rank = 0 }) =>
  `a ${needs_color} ${RANKS[needs_rank] ?? needs_rank}`;

/** @param {Problem} refusal */
function problem({ code, params, errors: [field], requestId }) {
  const found = field
    ? FIELDS[field.code ?? ""]
    : (PROBLEMS[`${code} ${params.reason}`] ?? PROBLEMS[code]);
  if (!found)
    return `Something went wrong.${requestId ? ` If you report it, quote ${requestId}.` : ""}`;
  return typeof found === "string" ? found : found(field?.params ?? params);
}

/** @type {(no: string, yes: string) => Record<string, string[]>} */
const noYes = (no, yes) => ({ false: ["No", no], true: ["Yes", yes] });

/**
 * Each setting's label and help. `values` has the label of each value, and then any help of its own.
 * `other` makes the label of a value that is not listed there.
 * @type {Record<string, { label: string, help?: string, values?: Record<string, string[]>, other?: (value: any) => string }>}
 */
const OPTIONS = {
  preset: {
    label: "Version",
    help: "It sets the draw, what you must play, and the rules for kings.",
    values: { classic: ["Classic"], pagat: ["Pagat"] },
  },
  undo: {
    label: "Undo",
    values: noYes(
      "A move cannot be taken back.",
      "You may take back the moves of your own turn, but not a draw.",
    ),
  },
  scoring: {
    label: "Scoring",
    values: {
      points: ["Points", "The cards left in your hand add to your points."],
      chips: [
        "Chips",
        "A turn in which you move no card costs a chip. Whoever goes out takes the pot.",
      ],
    },
  },
  target_score: {
    label: "Play to",
    help: "The game ends when someone has this many points.",
    values: { undefined: ["No target", "Only the number of rounds ends the game."] },
    other: (points) => count(points, "point"),
  },
  max_rounds: { label: "Rounds", help: "The game ends after this many at the latest." },
  penalties: {
    label: "Card values",
    help: "What the cards left in your hand count, from ace to king.",
    other: (values) => values.join(", "),
    values: {
      "1,1,1,1,1,1,1,1,1,1,1,1,10": ["1 each, kings 10"],
      "1,2,3,4,5,6,7,8,9,10,10,10,10": ["Face value, courts 10"],
      "20,5,5,5,5,5,5,5,10,10,10,10,10": ["Low 5, high 10, aces 20"],
    },
  },
  chip_ante: {
    label: "Ante",
    help: "Everyone pays this into the pot at each deal.",
    values: { 0: ["None", "A deal costs nothing."] },
    other: (chips) => count(chips, "chip"),
  },
  chip_payout: {
    label: "Payout",
    help: "What each player pays to the one who goes out.",
    values: { per_player: ["One chip"], per_card: ["One for each card"] },
  },
  draw: {
    label: "Draw",
    values: {
      start: ["First", "First draw a card, while the stock lasts."],
      end: ["Last", "Ending your turn draws a card, while the stock lasts."],
    },
  },
  auto_draw: {
    label: "Draw for me",
    values: noYes(
      "You tap the stock yourself.",
      "Your turn begins with a card drawn for you, while the stock lasts.",
    ),
  },
  missed_draw: {
    label: "Forgetting to draw",
    help: "What happens if you play before you draw.",
    values: {
      refuse: ["You are reminded"],
      lose_turn: ["You lose the turn"],
      penalty_card: ["Lost turn and a card"],
    },
  },
  must_play: {
    label: "Must play",
    values: {
      all: ["Every card", "You cannot end your turn while a card in your hand can be played."],
      kings: ["Kings", "You may keep any card, except a king that can be played."],
      none: ["Nothing", "You may keep any card, even if it fits."],
    },
  },
  drawn_king: {
    label: "A drawn king",
    help: "Where a king from the stock goes.",
    values: { corner: ["To a corner"], hand: ["To your hand"] },
  },
  kings_on_sides: {
    label: "Kings on sides",
    values: noYes(
      "Kings go only in the corners.",
      "A king may lie on a side, and move to a corner later.",
    ),
  },
  tuck: {
    label: "Tucking",
    values: noYes(
      "No card goes under a pile.",
      "After moving a pile, you may slide a card under a side pile.",
    ),
  },
  hints: {
    label: "Hints",
    values: noYes(
      "There are hints only if all the others are bots.",
      "Any player may ask for a hint.",
    ),
  },
  first_player: {
    label: "Who starts",
    help: "In the first round.",
    values: { left_of_dealer: ["Left of the dealer"], high_card: ["The highest cut"] },
  },
  next_dealer: {
    label: "Who deals",
    help: "After the first round, and in a rematch.",
    values: { left: ["The next player"], loser: ["Whoever is losing"] },
  },
  bots: { label: "Bots", help: "How many you play against." },
  level: {
    label: "Their skill",
    help: "Easy moves at random, and hard counts cards.",
    other: (level) => LEVELS[level],
  },
  max_players: { label: "Seats", help: "In a game with friends." },
  listed: {
    label: "Open to anyone",
    values: noYes(
      "Only those with the link can join a game with friends.",
      "Strangers can find a game with friends, and join it.",
    ),
  },
  turn_seconds: {
    label: "Clock",
    help: "The time for each turn.",
    values: { undefined: ["None"] },
    other: duration,
  },
  bank_seconds: {
    label: "Time bank",
    help: "Extra time for each player, to spend over the whole game.",
    values: { undefined: ["None"] },
    other: duration,
  },
};

/**
 * @param {string} name
 * @param {unknown} value
 */
function option(name, value) {
  const { label, help = "", values = {}, other = String } = OPTIONS[name];
  const [shown, own] = values[String(value)] ?? [other(value)];
  return { label, value: shown, help: own ?? help };
}

/** @param {string} note */
function ratingNote(note) {
  /** @type {Table} */
  const notes = {
    played_too_often: "You two have had enough rated games today, so this one changes no rating.",
    opponent_limit:
      "It counted for less, because you have played this opponent or other newcomers a lot.",
    opponent_no_show: "Nobody gains points from a player who never came.",
  };
  return notes[note] ?? "This game counted for less than usual.";
}

export const words = {
  card,
  count,
  event,
  list,
  move,
  option,
  percent,
  pile,
  problem,
  ratingNote,
  shortTime,
  levels: LEVELS,
  you: YOU,
  youMark: " (you)",
  title: "Kings in the Corner",
  /** @param {string} what */
  titled: (what) => `${what} · Kings in the Corner`,
  ok: "OK",
  cancel: "Cancel",
  close: "Close",
  more: "More",
  /** @param {string} name */
  moreAbout: (name) => `More about ${name}`,
  /** @param {string} name */
  quoted: (name) => `“${name}”`,
  /** @param {string} name */
  turnOf: (name) => `${name}'s turn`,
  /** @param {number} seconds */
  bank: (seconds) => `bank ${shortTime(seconds)}`,
  reconnecting: "Reconnecting…",
  notLoaded: "This screen could not be loaded.",
  storageOff: "The game keeps your seat in this browser. Allow this site to store data.",
  tryAgain: "Try again",
  backOnline: "Back online",
  tags: { you: "you", bot: "bot", resigned: "resigned", host: "host", invited: "invited" },
  fixedDeal: {
    name: "Fixed deal",
    explained:
      "The deal is fixed, so whoever set this game up may know the cards. It counts in nobody's record.",
  },

  /** @type {(game: Game, unusual: { label: string, value: string }[]) => string} */
  summary({ turn_seconds, bank_seconds }, unusual) {
    const bank = bank_seconds ? `, and ${duration(bank_seconds)} in the bank` : "";
    const rules = unusual.map(({ label, value }) => `${label}: ${value.toLowerCase()}`);
    return [
      turn_seconds ? `${duration(turn_seconds)} a turn${bank}` : "No clock",
      ...(rules.length ? rules : ["Classic rules"]),
    ].join(" · ");
  },

  home: {
    name: "Home",
    motto: "Be the first to get rid of your cards.",
    play: "Play",
    bot: "Play a bot",
    botHelp: "Starts at once",
    now: "Play now",
    nowHelp: "With whoever is here",
    rated: "Play rated",
    ratedHelp: "For the leaderboard",
    friends: "Play with friends",
    friendsHelp: "Send them a link",
    myGames: "My games",
    yourMove: "Your move",
    needs: {
      move: "Your turn",
      deal: "Your deal",
      accept: "You are invited",
      rematch: "You are invited to a rematch",
    },
    left: " left",
    betweenRounds: "Between rounds",
    nobodyYet: "Nobody else yet",
    results: "Results",
    moreResults: "More results",
    /** @param {GameResult} result */
    outcome: ({ outcome, rating_change }) =>
      (outcome === "won" ? "You won" : outcome === "lost" ? "You lost" : "Did not count") +
      (rating_change === undefined || (outcome === "void" && !rating_change)
        ? ""
        : ` · ${signed(rating_change)}`),
    /** @param {string} time */
    resultDetail: (time) => `${day(time)} · See the review`,
    opponents: "Past opponents",
    moreOpponents: "More opponents",
    invite: "Invite",
    openGames: "Open games",
    moreOpen: "More open games",
    /** @param {Game} game */
    seats: (game) => `${game.players.length} of ${game.max_players} seats`,
    settings: "Settings and house rules",
    settingsHelp: "For games with bots and with friends.",
    learn: "Learn to play",
    api: "The API",
    apiKey: "API key",
    /** @param {string} [until] */
    banned: (until) =>
      `You are banned from new games${until ? ` until ${new Date(until).toLocaleString()}` : ""}.`,
  },

  profile: {
    record: "Your record",
    played: "played",
    won: "won",
    inARow: "in a row",
    bestStreak: "best run",
    /** @param {Rating} [rating] */
    rating: (rating) => (rating?.provisional ? "new rating" : "rating"),
    name: "Your name",
    optional: "Optional",
    saved: "Saved.",
    privacy: "Privacy and blocked players",
    whoMayInvite: "Who may invite me",
    inviters: { anyone: "Anyone", played_with: "Past opponents", nobody: "Nobody" },
    /** @param {number} number */
    blocks: (number) => `You have blocked ${number ? count(number, "player") : "nobody"}.`,
    unnamed: "Unnamed player",
    download: "Download my data",
    fileName: "kings-corner-data.json",
    erase: "Erase me",
    erasing: {
      title: "Erase your name and record?",
      text: "You resign every game. Your name, record and results are deleted for good.",
      yes: "Erase",
    },
    erased:
      "Your name, record and results have been erased. If someone has reported you, that report keeps your name for up to 30 days.",
  },

  person: {
    lookingUp: "Looking up your record…",
    noRecord: "No record is kept between you and this player.",
    /** @param {UserRecord} user */
    record: ({ versus: { played, won, lost }, rating }) =>
      (played
        ? `You have finished ${count(played, "game")} together. You won ${won}, and they won ${lost}.`
        : "You have not finished a game together.") +
      (rating ? ` Their rating is ${rating.value}.` : ""),
    block: "Block",
    unblock: "Unblock",
    /** @param {string} name */
    blocking: (name) => ({
      title: `Block ${name}?`,
      text: "You will not be seated together again, and they are not told. A game that you are both in goes on.",
      yes: "Block",
    }),
    /** @param {string} name */
    blocked: (name) => `${name} is blocked.`,
    /** @param {string} name */
    unblocked: (name) => `${name} is no longer blocked.`,
    report: "Report",
    /** @param {string} name */
    reportFor: (name) => `Report ${name} for`,
    reasons: {
      name: "An offensive name",
      harassment: "Harassment",
      stalling: "Stalling",
      other: "Something else",
    },
    reported: "Your report has been sent.",
  },

  search: {
    /** @param {boolean} isRated */
    title: (isRated) => (isRated ? "Finding a rated opponent" : "Finding an opponent"),
    /** @param {boolean} isRated */
    ends: (isRated) => (isRated ? "The search ends in " : "If nobody comes, a bot steps in after "),
    cancelling: "Stopping…",
    stopped: "The search stopped while you were away",
    nobody: "Nobody came this time",
    again: "Search again",
  },

  waiting: {
    title: "Waiting to start",
    removed: "You were removed from this game.",
    onlyQuick: "This table is only for Play now. You can stay and watch.",
    full: "This table is full. You can stay and watch.",
    open: "There is a seat for you.",
    looking: "Looking for someone to play.",
    endsIn: " The wait ends in ",
    invited: "A seat is kept for you.",
    invitedAgain: "You are invited to a rematch, and a seat is kept for you.",
    /** @param {string} name */
    forAnswer: (name) => `Waiting for ${name} to accept.`,
    alone: "Send your friends the link, or add a bot.",
    dealWhenReady: "Deal when everyone is here.",
    /** @type {(host: string, isListed: boolean) => string} */
    forDeal: (host, isListed) =>
      `Waiting for ${host} to deal.${isListed ? " Once the table is full, you can deal too." : ""}`,
    tooLate: "The game had already started.",
    join: "Join",
    accept: "Accept",
    decline: "Decline",
    addBot: "Add a bot",
    deal: "Deal",
    remove: "Remove",
    leave: "Leave",
    playNow: "Leave, and play now instead",
    deleting: {
      title: "Delete this game?",
      text: "Nobody else has joined, so leaving deletes it.",
      yes: "Delete",
    },
  },

  board: {
    king: "K",
    tuck: "tuck under",
    hand: "Your hand",
    undo: "Undo",
    undoKey: "Or press U",
    tapCard: "Tap or drag a raised card.",
    /** @type {(size: number, isDue: boolean) => string} */
    stock: (size, isDue) => `${isDue ? "draw" : "stock"} · ${size}`,
    /** @type {(ends: string[], isCorner: boolean, fits: boolean) => string} */
    contents: (ends, isCorner, fits) =>
      `: ${ends.map((each) => card(each)).join(" down to ") || (isCorner ? "empty, for a king" : "empty")}${fits ? ", fits here" : ""}`,
    /** @type {(code: string, isDrawn: boolean) => string} */
    held: (code, isDrawn) => card(code) + (isDrawn ? ", just drawn" : ""),
    /** @type {(selected: { card?: string, from_pile?: string }, fits: boolean) => string} */
    selected: ({ card, from_pile }, fits) =>
      capital(card ? the(card) : `the ${pile(from_pile)} pile`) +
      (fits ? ": tap a lit place." : " fits nowhere."),
  },

  game: {
    menu: "Menu",
    log: "Log",
    logTitle: "Log, newest first",
    scores: "Scores and past rounds",
    resigning: {
      title: "Resign?",
      text: "You will lose this game, and cannot come back to it.",
      yes: "Resign",
    },
    /** @type {(game: Game, round: Round) => string} */
    goal({ rules, rated, fixed_deal }, { number }) {
      const length = rules.target_score
        ? `Round ${number}, to ${rules.target_score}`
        : rules.max_rounds > 1 && `Round ${number} of ${rules.max_rounds}`;
      const marks = [length, rated && "Rated", fixed_deal && "Fixed deal"].filter(Boolean);
      return marks.length > 1 ? marks.join(" · ") : `Rules · ${marks[0] ?? "One round"}`;
    },
    /** @param {number} chips */
    pot: (chips) => `Pot ${chips}`,
    /** @type {(player: Player, game: Game) => string} */
    facts({ card_count, chips, points, rating, resigned }, { rules }) {
      const total =
        chips === undefined ? rules.max_rounds > 1 && `${points} pts` : count(chips, "chip");
      return [count(card_count, "card"), !resigned && total, rating && `rated ${rating}`]
        .filter(Boolean)
        .join(", ");
    },
    /** @param {number} number */
    timeouts: (number) => ` ${number}/3 timeouts`,
    /** @type {(code: string, corner?: string) => string} */
    drew: (code, corner) =>
      `You drew ${the(code)}${corner ? `, which went to ${pile(corner)}` : ""}.`,
    sending: "Sending…",
    roundOver: "The round is over.",
    /** @param {string[]} names */
    won: (names) => `${winners(names)} won.`,
    yourTurn: "Your turn.",
    drawFirst: "Your turn. First tap the stock to draw.",
    shiftOrEnd: "No card fits. Move a dotted pile, or end your turn.",
    end: "No card fits. End your turn.",
    skip: "Skip",
    hint: "Hint",
    /** @param {Move} best */
    hintFor: (best) => `Hint: ${move(best)}.`,
    endTurn: "End turn",
    nextRound: "Next round",
  },

  notices: {
    /** @param {boolean} wasRemoved */
    watching: (wasRemoved) =>
      `${wasRemoved ? "You were removed from this game" : "This game has already started"}, so you are watching.`,
    /** @param {string} name */
    accepted: (name) => `${name} accepted.`,
    /** @param {string} [reason] */
    gone: (reason = "") =>
      `${capital(reason === "no_answer" ? "a player did not answer in time" : (CAUSES[reason] ?? CAUSES.left))}.`,
    /** @type {(name: string, theirs: string, own?: string) => string} */
    cut: (name, theirs, own) =>
      `${name} won the cut with ${the(theirs)}.${own ? ` You cut ${the(own)}.` : ""}`,
    /** @type {(names: string[], played: number) => string} */
    opening: (names, played) =>
      `${names.length > 2 ? `${names.length} players` : list(names)} went first and played ${count(played, "card")}.`,
    /** @type {(hadPenalty: boolean, code?: string) => string} */
    missedDraw: (hadPenalty, code) =>
      `You did not draw first, so you lost your turn.${!hadPenalty ? "" : code ? ` Your penalty card is ${the(code)}.` : " You were given a penalty card."}`,
    /** @param {Player} player */
    timedOut: ({ timeouts, resigned }) =>
      timeouts && !resigned
        ? `You ran out of time (${timeouts} of 3). A third time in a row resigns you.`
        : "",
    /** @type {(name: string, why: "timeouts" | "absent" | "chosen") => string} */
    resigned(name, why) {
      const cause =
        why === "timeouts"
          ? "ran out of time three times in a row"
          : "did not make a first move in time";
      return why === "chosen"
        ? `${name} resigned.`
        : `${name} ${cause}, and ${name === YOU ? "were" : "was"} resigned.`;
    },
    /** @param {boolean} isMine */
    botPlays: (isMine) => ` A bot plays ${isMine ? "your" : "their"} cards now.`,
    movesLost: "Your last moves were not made: the turn went on without them.",
  },

  rules: {
    name: "Rules",
    title: "How to play",
    house: "House rules",
    /** @param {Game} game */
    aim({ rules: { max_rounds, target_score, scoring }, turn_seconds, bank_seconds }) {
      const early =
        scoring === "chips"
          ? "no chips"
          : target_score && `${count(target_score, "point")} or more`;
      const bank = bank_seconds
        ? `, and each player has ${duration(bank_seconds)} more to spend over the whole game`
        : "";
      return [
        `The game lasts ${count(max_rounds, "round")}${early && max_rounds > 1 ? `, or until a round leaves someone with ${early}` : ""}.`,
        `The ${scoring === "chips" ? "most chips" : "fewest points"} win.`,
        turn_seconds
          ? `A turn has ${duration(turn_seconds)}${bank}. Running out three times in a row resigns you.`
          : "",
      ].join(" ");
    },
    /** @param {Rules} rules */
    steps: (rules) =>
      [
        rules.draw === "start"
          ? option(rules.auto_draw ? "auto_draw" : "draw", rules.auto_draw || rules.draw).help
          : [],
        "Play a card on one that is a rank higher and of the other colour: a black 8 on a red 9.",
        `Only a king starts a corner. Any ${rules.kings_on_sides ? "" : "other "}card can fill an empty side.`,
        "A whole side pile can move onto a card that its highest card fits on.",
        option("must_play", rules.must_play).help,
        rules.draw === "end" ? option("draw", rules.draw).help : [],
        "The first player with no cards wins the round.",
      ].flat(),
  },

  results: {
    /** @param {string[]} names */
    won: (names) => `${winners(names)} won`,
    /** @param {string[]} names */
    wonGame: (names) => `${winners(names)} won the game`,
    /** @type {(names: string[], round: number) => string} */
    wonRound: (names, round) => `${winners(names)} won round ${round}`,
    /** @param {boolean} isMyTurn */
    nextBegun: (isMyTurn) => `The next round has begun${isMyTurn ? ", and it is your turn" : ""}.`,
    /** @type {(before: number | undefined, change: number, note?: string) => string} */
    rating: (before, change, note) =>
      `Your rating: ${before === undefined ? signed(change) : `${before} → ${before + change} (${signed(change)})`}.${note ? ` ${ratingNote(note)}` : ""}`,
    doesNotCount: " This game does not count for you.",
    blocked:
      "The round was blocked: everyone had two turns in a row in which no card moved. The cheapest hand wins it.",
    /** @param {number} chips */
    potStays: (chips) => `Nobody takes the pot of ${count(chips, "chip")}.`,
    /** @param {number} chips */
    pot: (chips) => `The pot holds ${count(chips, "chip")}.`,
    /** @param {string} name */
    tooEarly: (name) => `${name} went out before your first turn.`,
    wentOut: "went out",
    /** @param {number} points */
    penalty: (points) => `+${count(points, "point")}`,
    /** @param {number} gain */
    chips: (gain) => `${gain < 0 ? "lost" : "won"} ${count(Math.abs(gain), "chip")}`,
    /** @param {Player} player */
    total: ({ points, chips, resigned }) =>
      resigned ? "resigned" : chips === undefined ? count(points, "point") : count(chips, "chip"),
    totals: "Totals",
    scores: "Scores",
    reviewRound: "Review this round",
    goOn: "Continue",
  },

  rematch: {
    name: "Rematch",
    join: "Join the rematch",
    go: "Go to the rematch",
    offered: "There is a rematch for you.",
    asked: "You have asked for a rematch.",
    begun: "Your rematch has begun.",
    declined: "You declined the rematch.",
    withoutYou: "The rematch has no seat for you.",
    /** @param {string} cause */
    off: (cause) => `The rematch is off: ${CAUSES[cause] ?? CAUSES.deleted}.`,
  },

  review: {
    name: "Review",
    loading: "Going through the round…",
    /** @param {number} round */
    ofRound: (round) => `Review of round ${round}`,
    /** @param {number} round */
    round: (round) => `Round ${round}`,
    /** @type {(ofRound?: string[], ofGame?: string[]) => string} */
    winners: (ofRound, ofGame) =>
      [
        ofRound && `${winners(ofRound)} won this round.`,
        ofGame && `${winners(ofGame)} won the game.`,
      ]
        .filter(Boolean)
        .join(" "),
    mattered: "The turn that mattered",
    flawless: "No better line was found for any turn.",
    /** @param {string} name */
    noTurn: (name) => `${name} finished no turn in this round.`,
    /** @type {(turn: TurnReview, number: number, name: string) => string} */
    verdict({ verdict, could_go_out }, number, name) {
      /** @type {Table} */
      const verdicts = {
        inaccuracy: "an inaccuracy",
        mistake: "a mistake",
        blunder: "a blunder",
        not_played: "lost to the clock, a missed draw or a stand-in",
      };
      return `Turn ${number} was ${verdicts[verdict] ?? "a little short of the best"}.${could_go_out ? ` ${name} could have gone out.` : ""}`;
    },
    /** @param {number} number */
    partsAt: (number) => `The lines part at move ${number}.`,
    partsHere: "Here the lines part.",
    /** @type {(name: string, turn: TurnReview) => string} */
    played: (name, { verdict }) => (verdict === "not_played" ? "What happened" : `${name} played`),
    better: "Better",
    /** @param {number} chance */
    toWin: (chance) => `${percent(chance)} to win`,
    /** @param {Move} made */
    order: (made) => capital(move(made)),
    showPlayed: "Show this",
    showBetter: "Show better",
    steps: "Step by step",
    betterLine: "The better line",
    previous: "Back",
    next: "Next",
    move: "Move",
    /** @type {(frame: ReplayFrame, number: number, last: number, name: string) => string} */
    caption: (frame, number, last, name) =>
      frame.move
        ? `${number} of ${last}. ${name}: ${move(frame.move)}${frame.drawn ? ` (${the(frame.drawn)})` : ""}.`
        : "As dealt.",
    /** @param {string} name */
    playOn: (name) => `Play on from here${name === YOU ? "" : `, as ${name}`}`,
    chances: "Chance of winning",
    /** @param {TurnReview[]} turns */
    chancesSpoken: (turns) =>
      `Chance of winning after each turn: ${turns.map((turn) => percent(turn.win_chance)).join(", ")}`,
    /** @param {number} turns */
    chancesExplained: (turns) =>
      `After ${turns === 1 ? "the only turn" : `each of ${turns} turns`}; dashed, with the best line. An estimate, from what could be seen at the time.`,
    whose: "Whose turns",
    back: "The game",
  },

  share: {
    name: "Share",
    link: "Link to send",
    send: "Share the link",
    copy: "Copy the link",
    copied: "Copied.",
    notCopied: "The browser would not copy the link. Copy it yourself from the field.",
    picture: "The table, as the link will show it",
  },

  exercise: {
    shift: "No card fits. Move a dotted pile.",
    stuck: "Nothing more can move. Undo, and try another way.",
    out: "You have gone out!",
  },

  tutorial: {
    /** @type {(number: number, of: number) => string} */
    title: (number, of) => `Learn to play · ${number} of ${of}`,
    skip: "Skip",
    next: "Next",
    done: "Start playing",
    lessons: [
      {
        goal: "Get rid of your cards. A card goes on one that is a rank higher and of the other colour. Tap the black 8, then the red 9.",
        praise: "That is the whole idea",
        learnt:
          "Piles run downwards, red on black and black on red. Play as many cards in a turn as you can.",
      },
      {
        goal: "Only a king can start a corner. Put the king in one, and build on it.",
        praise: "Kings in the corner",
        learnt: "Each king opens another pile, for you and for everyone else.",
      },
      {
        goal: "A whole pile can move if its highest card fits. Tap the east pile, then the red 9. Any card but a king fills the empty side.",
        praise: "You are ready",
        learnt:
          "In a game you draw a card, play what you can, and end your turn. The first player with no cards wins.",
      },
    ],
  },

  puzzle: {
    today: "Today's puzzle",
    /** @type {(isDaily: boolean, level: string) => string} */
    title: (isDaily, level) => `${isDaily ? "Today's puzzle" : "Puzzle"} · ${LEVELS[level]}`,
    /** @param {Puzzle} puzzle */
    invitation: ({ level, hand }) => `${LEVELS[level]}: play all ${hand.length} cards`,
    doneToday: "Done for today",
    tomorrow: "Solve tomorrow's to start a streak",
    /** @param {number} days */
    streak: (days) => (days ? `Streak: ${count(days, "day")}` : "Solve it to start a streak"),
    more: "More",
    /** @param {string} level */
    ofLevel: (level) => `${level} puzzle`,
    goal: "Play all your cards in this one turn. The order matters.",
    restart: "Restart",
    solution: "Solution",
    revealing: {
      title: "Show the solution?",
      text: "This puzzle will then not count as solved.",
      yes: "Show it",
    },
    /** @param {Move} next */
    step: (next) => `${capital(move(next))}.`,
    solved: "Solved!",
    shown: "That is how it goes",
    notCounted: "It does not count, since you saw the solution.",
    /** @param {OwnRecord["puzzles"]} record */
    record: (record) =>
      record
        ? `You have solved ${count(record.solved, "puzzle")}. Your daily streak is ${count(record.streak, "day")}.`
        : "",
    another: "Next puzzle",
  },

  leaderboard: {
    name: "Leaderboard",
    views: { top: "Top", around_me: "Near me", played_with: "Opponents" },
    empty: "Nobody is here yet. A player is listed from their tenth rated game.",
    /** @param {Rating} [rating] */
    standing(rating) {
      if (!rating) return "You have no rating yet. Ten rated games put you on the board.";
      const rest = rating.provisional
        ? " It is provisional, and you are listed from your tenth."
        : "";
      return `Your rating is ${rating.value}, after ${count(rating.games, "game")}.${rest}`;
    },
  },
};
