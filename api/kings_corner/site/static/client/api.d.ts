// Generated from the OpenAPI document by `make openapi`. Do not edit it.

/** The facts in an error's sentence. The manual's page of errors lists each code's params. */
export interface ProblemParams {
  /** Which of a code's causes it was. */
  reason?: string;
  /** Why a game was called off. One of `declined`, `left`, `removed`, `no_answer`, `no_opponent`, `deleted`. */
  cause?: string;
  /** What only the host may do. */
  action?: string;
  /** The card that was played or named. */
  card?: string;
  /** Cards that must be played, or that were named twice. */
  cards?: string[];
  /** The card that it was to go on. */
  top?: string;
  /** The card that it was to go under. */
  base?: string;
  /** The pile that was to be shifted. */
  from_pile?: string;
  /** The pile that it was to go to. */
  to_pile?: string;
  /** A pile of a chosen position. */
  pile?: string;
  /** The rank that would fit, from 1 for an ace to 13 for a king. */
  needs_rank?: number;
  /** The colour that would fit: `red` or `black`. */
  needs_color?: string;
  /** A move's `type`. */
  move?: string;
  /** The game's `status`. */
  status?: string;
  /** The current version. */
  version?: number;
  /** A round's number. */
  round?: number;
  /** A frame's number. */
  frame?: number;
  /** A player's seat. */
  seat?: number;
  /** Several players' seats. */
  seats?: number[];
  /** That player's name: show it as text, never as markup. */
  name?: string;
  /** Those players' names: show them as text, never as markup. */
  names?: string[];
  /** The least that is allowed. */
  min?: number;
  /** The most that is allowed. */
  max?: number;
  /** How many there are, or must be. */
  count?: number;
  /** A length of time. */
  seconds?: number;
  /** A calendar date. */
  date?: string;
  /** A puzzle's level. */
  level?: string;
  /** The values that would be taken. */
  allowed?: string[];
  /** The JSON type that would be taken. */
  expected?: string;
  /** Another field, or a claim of a JWT. */
  field?: string;
  /** Text from the request: show it as text, never as markup. */
  found?: string;
  /** A line of the body, from 1. */
  line?: number;
  /** A column of that line, from 1. */
  column?: number;
  /** What a JWT's `sub` must not start with. */
  prefixes?: string[];
  /** Redis commands. */
  commands?: string[];
}

/** What is wrong with one field. */
export interface FieldError {
  /** A dotted path into the body, a parameter or a header. */
  field: string;
  /** What it must be. */
  message: string;
  /** For programs, such as `required`, `too_long` or `forbidden_word`. */
  code?: string;
  /** The facts in `message`. It is `{}` if there are none. */
  params: ProblemParams;
}

/** An error (RFC 9457). After a 4xx nothing has changed. */
export interface Problem {
  /** Leads to the code's explanation. */
  type: string;
  /** The code in words. */
  title: string;
  /** The HTTP status. */
  status: number;
  /** For the player. */
  detail: string;
  /** For programs. One of `malformed_json`, `malformed_request`, `token_required`, `invalid_token`, `invalid_api_key`, `forbidden`, `game_not_found`, `not_found`, `method_not_allowed`, `body_too_large`, `range_not_satisfiable`, `invalid_request`, `idempotency_key_reused`, `rate_limited`, `internal_error`, `store_unavailable`, `overloaded`, `cannot_invite`, `stale_version`, `wrong_status`, `not_your_turn`, `draw_first`, `already_drawn`, `stock_empty`, `draw_not_allowed`, `tuck_not_allowed`, `shift_first`, `card_not_in_hand`, `pile_empty`, `corner_cannot_move`, `shift_to_empty_side`, `corner_needs_king`, `king_belongs_in_corner`, `does_not_fit`, `must_play`, `undo_not_allowed`, `nothing_to_undo`, `hints_off`, `game_full`, `not_enough_players`, `not_ready`, `too_many_listeners`, `token_expired`, `sign_in_unavailable`, `banned`, `too_many_games`, `too_many_blocks`, `no_seat_token`. */
  code: string;
  /** With `invalid_request`. */
  errors?: FieldError[];
  /** For `makeMoves`: the move refused, counting from 0. */
  move_index?: number;
  /** The facts in `detail`. It is `{}` if there are none. */
  params: ProblemParams;
  /** As in `X-Request-ID`. It finds the request in the log. */
  request_id?: string;
}

/** How well a bot plays. */
export type BotLevel = "easy" | "medium" | "hard";

/** A human or a bot to seat. */
export interface NewPlayer {
  /** In any script. By default an unused "Player N" or "Bot N". */
  name?: string;
  /** Makes this player a bot of that level. */
  bot?: BotLevel;
  /** Invites this user: the seat is kept for them. Needs a user token. */
  user_id?: string;
}

/** House rules. Whatever is left out comes from the preset. */
export interface RuleOptions {
  /** Supplies the other options' defaults. `pagat` sets `draw: end`, `must_play: none`, `drawn_king: hand` and `kings_on_sides`. One of `classic`, `pagat`; classic is `classic`. */
  preset?: string;
  /** Who starts round 1. One of `left_of_dealer`, `high_card`; classic is `left_of_dealer`. */
  first_player?: string;
  /** Who deals each later round. One of `left`, `loser`; classic is `left`. */
  next_dealer?: string;
  /** Whether, after a shift, a card may go under a side pile whose base fits on it. */
  tuck?: boolean;
  /** What happens if a player makes another move while the draw is due. With `draw: end` it must be `refuse`. One of `refuse`, `lose_turn`, `penalty_card`; classic is `refuse`. */
  missed_draw?: string;
  /** Whether the fewest points or the most chips win. One of `points`, `chips`; classic is `points`. */
  scoring?: string;
  /** The game ends after the round in which a player's total reaches this. Only for games scored by points. */
  target_score?: number;
  /** The most rounds that are played. The default is 1, or 100 with a target score, or 10 with chips. */
  max_rounds?: number;
  /** The chips that each player puts in the pot at every deal. */
  chip_ante?: number;
  /** Whether each player who did not win the round pays one chip, or one for every card left. One of `per_player`, `per_card`; classic is `per_player`. */
  chip_payout?: string;
  /** Whether a turn starts with a draw move, or ending it draws the card. One of `start`, `end`; classic is `start`. */
  draw?: string;
  /** Which playable cards may not be held back. One of `all`, `kings`, `none`; classic is `all`. */
  must_play?: string;
  /** Where a drawn king goes. One of `corner`, `hand`; classic is `corner`. */
  drawn_king?: string;
  /** Whether a king may lie on a side, and be shifted from there to a corner. */
  kings_on_sides?: boolean;
  /** Whether a player may take back the plays, shifts and tucks of their turn. */
  undo?: boolean;
  /** What a card left in hand costs, ace to king: 13 whole numbers from 1 to 100. */
  penalties?: number[];
  /** Whether a turn begins with its draw already made. Needs `draw: start` and `missed_draw: refuse`. */
  auto_draw?: boolean;
  /** Whether `getHint` works against a human. True by default, but false in `quickMatch`. */
  hints?: boolean;
}

/** A game to create. */
export interface NewGame {
  /** Seated in this order, with at least one human. By default one human. */
  players?: NewPlayer[];
  /** Seats in all; 4 by default. */
  max_players?: number;
  /** The classic game by default. */
  rules?: RuleOptions;
  /** The time for each turn; no clock by default. Less than a game's lifetime. */
  turn_seconds?: number;
  /** Whether `listGames` shows the game; false by default. */
  listed?: boolean;
  /** Deal as soon as all seats are taken and ready. */
  auto_deal?: boolean;
  /** For tests: makes every shuffle and bot move repeatable. */
  seed?: string;
  /** Each human's extra time for the whole game. It is used when a turn's time runs out. */
  bank_seconds?: number;
  /** Your own label, of `a-z0-9_-`, such as one of your modes. */
  tag?: string;
}

/** Where a game stands. */
export type GameStatus = "waiting" | "playing" | "between_rounds" | "finished";

/** The effective house rules. They can be sent back as RuleOptions. */
export interface Rules {
  /** Supplies the other options' defaults. `pagat` sets `draw: end`, `must_play: none`, `drawn_king: hand` and `kings_on_sides`. One of `classic`, `pagat`; classic is `classic`. */
  preset: string;
  /** Who starts round 1. One of `left_of_dealer`, `high_card`; classic is `left_of_dealer`. */
  first_player: string;
  /** Who deals each later round. One of `left`, `loser`; classic is `left`. */
  next_dealer: string;
  /** Whether, after a shift, a card may go under a side pile whose base fits on it. */
  tuck: boolean;
  /** What happens if a player makes another move while the draw is due. With `draw: end` it must be `refuse`. One of `refuse`, `lose_turn`, `penalty_card`; classic is `refuse`. */
  missed_draw: string;
  /** Whether the fewest points or the most chips win. One of `points`, `chips`; classic is `points`. */
  scoring: string;
  /** The game ends after the round in which a player's total reaches this. Only for games scored by points. */
  target_score?: number;
  /** The most rounds that are played. The default is 1, or 100 with a target score, or 10 with chips. */
  max_rounds: number;
  /** The chips that each player puts in the pot at every deal. */
  chip_ante: number;
  /** Whether each player who did not win the round pays one chip, or one for every card left. One of `per_player`, `per_card`; classic is `per_player`. */
  chip_payout: string;
  /** Whether a turn starts with a draw move, or ending it draws the card. One of `start`, `end`; classic is `start`. */
  draw: string;
  /** Which playable cards may not be held back. One of `all`, `kings`, `none`; classic is `all`. */
  must_play: string;
  /** Where a drawn king goes. One of `corner`, `hand`; classic is `corner`. */
  drawn_king: string;
  /** Whether a king may lie on a side, and be shifted from there to a corner. */
  kings_on_sides: boolean;
  /** Whether a player may take back the plays, shifts and tucks of their turn. */
  undo: boolean;
  /** What a card left in hand costs, ace to king: 13 whole numbers from 1 to 100. */
  penalties: number[];
  /** Whether a turn begins with its draw already made. Needs `draw: start` and `missed_draw: refuse`. */
  auto_draw?: boolean;
  /** Whether `getHint` works against a human. True by default, but false in `quickMatch`. */
  hints?: boolean;
}

/** What everyone may know of a player. */
export interface Player {
  /** Stays the same for the whole game and its rematch. */
  id: string;
  /** The place in `players`, clockwise; fixed by the first deal. */
  seat: number;
  /** Chosen by the player: show it as text, never as markup. */
  name: string;
  /** True for a name that the service makes up, like "Player 2". */
  default_name?: boolean;
  /** A bot's level. Absent for a human. */
  bot?: BotLevel;
  /** Cards in hand. */
  card_count: number;
  /** The penalties of finished rounds. Fewer is better. */
  points: number;
  /** From the first deal of a chips game. */
  chips?: number;
  /** Whether a bot has taken over this seat. */
  resigned: boolean;
  /** False while the seat is kept for a user who has not accepted. */
  ready: boolean;
  /** The seat's user. Never shown to spectators. */
  user_id?: string;
  /** How many turns in a row the clock has ended. At three, the player resigns. */
  timeouts?: number;
  /** A human's time bank, as their last turn left it. */
  bank_seconds?: number;
  /** In a rated Game, their rating as it was at the deal. */
  rating?: number;
  /** The user's avatar, as it was when they sat down. */
  avatar?: string;
}

/** One of the four sides or four corners. Requests may also spell it `NE` or `North-East`. */
export type PileName = "north" | "east" | "south" | "west" | "northeast" | "southeast" | "southwest" | "northwest";

/** One place on the table. */
export interface Pile {
  /** Where it lies. */
  name: PileName;
  /** `side` or `corner`. */
  kind: string;
  /** From the base, the highest, to the top. */
  cards: string[];
}

/** The table in the running round, or as the last one left it. */
export interface Round {
  /** Counts from 1. */
  number: number;
  /** The dealer's seat. */
  dealer: number;
  /** Cards left to draw. */
  stock_count: number;
  /** Complete piles that have left the table. */
  cleared_count: number;
  /** All eight: the sides from north, then the corners from northeast. */
  piles: Pile[];
  /** SHA-256, in hex, of `salt:AS,10H,...`: the salt and the whole deck, top first. */
  deck_commitment: string;
  /** True if it started from a chosen position. */
  from_position?: boolean;
}

/** Whose turn it is. */
export interface Turn {
  /** The seat on turn. */
  seat: number;
  /** Whether the draw is due. */
  must_draw: boolean;
}

/** One move. Any of `you.legal_moves` can be sent back as it is. */
export interface Move {
  /** One of `draw`, `play`, `shift`, `tuck`, `end_turn`. */
  type: string;
  /** For a play or a tuck. */
  card?: string;
  /** For a shift. */
  from_pile?: PileName;
  /** For a shift or a tuck, and if you like for a play. */
  to_pile?: PileName;
}

/** A legal move, and where it leads. */
export interface LookaheadStep {
  /** Send it as it is. */
  move: Move;
  /** The index in `lookahead` of the position after this move. It is absent if the move ends the turn or goes out, and also if there is `more`. */
  next?: number;
  /** True if it completes a pile, which leaves the table. */
  clears?: boolean;
  /** True if the turn goes on, but beyond this lookahead. */
  more?: boolean;
}

/** A position that this turn can reach. */
export interface LookaheadPosition {
  /** Exactly what `legal_moves` would be there, in that order. */
  steps: LookaheadStep[];
  /** True if one or two moves from here can lead beyond this lookahead. In a game, call `previewMoves` on getting here, and the answer arrives before the player needs it. */
  running_out?: boolean;
}

/** What only the token's player sees. */
export interface You {
  /** Your player's ID. */
  player_id: string;
  /** Your seat. */
  seat: number;
  /** Your cards, in order of arrival. */
  hand: string[];
  /** Exactly the moves that succeed now. Empty when you are not on turn. */
  legal_moves: Move[];
  /** Whether `undo` succeeds now. */
  can_undo: boolean;
  /** With `auto_draw`, during your turn: the card drawn for it. */
  drawn?: string;
  /** The positions that the rest of your turn can reach, starting with the current one. It is present on your turn if you asked for it and no draw is due. */
  lookahead?: LookaheadPosition[];
}

/** A game as one player or a spectator sees it. */
export interface Game {
  /** The game's ID. Whoever has it may watch and join. */
  id: string;
  /** The `seq` of the latest event. */
  version: number;
  /** Where the game stands. */
  status: GameStatus;
  /** The house rules. */
  rules: Rules;
  /** Seats in all. */
  max_players: number;
  /** Whether `listGames` shows it while a seat is free. */
  listed: boolean;
  /** Whether the game has a seed, in which case its creator can know every card. */
  fixed_deal: boolean;
  /** The time for each turn, if there is a clock. */
  turn_seconds?: number;
  /** When the clock next acts. During a turn, this is when the player's time runs out, including their time bank. Between rounds, it is when the next round is dealt. In a waiting game, it is when a quick match's wait or a rematch's offer ends. */
  deadline?: string;
  /** Whether it deals itself once all seats are ready. */
  auto_deal: boolean;
  /** Whether `quickMatch` made it. */
  quick_match: boolean;
  /** The lowest seat of a ready, unresigned human, if any. */
  host?: number;
  /** In seat order. */
  players: Player[];
  /** Chips in the pot, from the first deal of a chips game. */
  pot?: number;
  /** From the first deal on. */
  round?: Round;
  /** Only while playing. */
  turn?: Turn;
  /** Only with the token of an unresigned player. */
  you?: You;
  /** The caller's seat, whether they have resigned or not. */
  your_seat?: number;
  /** The winning seats, once finished. */
  winners: number[];
  /** `completed`, `last_player` or `abandoned`. */
  end_reason?: string;
  /** The rematch's game ID, once there is one. */
  rematch_id?: string;
  /** When it was created. */
  created_at: string;
  /** When it finished. */
  ended_at?: string;
  /** When it is deleted, unless it changes before. */
  expires_at: string;
  /** What each human's time bank starts at, if any. */
  bank_seconds?: number;
  /** Whether its result changes the players' ratings. */
  rated?: boolean;
  /** Why a table that was rated while it waited was dealt unrated: `played_too_often`. */
  unrated_reason?: string;
  /** The `tag` with which the game was made. */
  tag?: string;
  /** Whether it is a rematch, which any player may deal. */
  is_rematch?: boolean;
}

/** A human player's credential. */
export interface PlayerToken {
  /** The player's ID. */
  player_id: string;
  /** The player's seat as of this answer. */
  seat: number;
  /** Secret: send it as `Authorization: Bearer <token>`. */
  token: string;
}

/** The answer to creating or joining a game. */
export interface Admission {
  /** As the caller sees it. If no token was sent, as the first new human sees it. */
  game: Game;
  /** One for each new human who is not a user. They are not shown again. */
  tokens: PlayerToken[];
}

/** A public fact. Its type decides which fields it has; ignore types that you do not know. */
export interface GameEvent {
  /** Counts from 1, without gaps. */
  seq: number;
  /** One of `player_joined`, `player_ready`, `player_left`, `player_resigned`, `player_renamed`, `card_cut`, `round_started`, `card_laid`, `turn_started`, `card_drawn`, `card_played`, `card_tucked`, `pile_shifted`, `pile_cleared`, `move_undone`, `chips_paid`, `chips_won`, `turn_ended`, `round_ended`, `game_ended`, `rematch_created`. */
  type: string;
  /** When it happened. */
  at: string;
  /** Who acted; for `round_started`, the dealer. */
  seat?: number;
  /** Who joined, accepted, left, resigned or was renamed. */
  player_id?: string;
  /** That player's name. */
  name?: string;
  /** True for a name that the service makes up, like "Player 2". */
  default_name?: boolean;
  /** False if whoever joined is only invited. */
  ready?: boolean;
  /** The number of the round that started or ended. */
  round?: number;
  /** The card cut, laid, played, tucked or taken back. */
  card?: string;
  /** The pile shifted or cleared. */
  from_pile?: PileName;
  /** Where the card or the pile went. */
  to_pile?: PileName;
  /** Chips paid or won, or the cards in a shift taken back. */
  count?: number;
  /** What was taken back: a `play`, `shift` or `tuck`. */
  move?: string;
  /** The complete pile, if the move had cleared one. */
  cards?: string[];
  /** Why a turn ended: `ended`, `missed_draw` or `timeout`. Why a round ended: `went_out` or `blocked`. Why the game ended: `completed`, `last_player` or `abandoned`. In `player_left`, why they left: `left`, `declined`, `removed` or `no_answer`. */
  reason?: string;
  /** The seats that won the round or the game. */
  winners?: number[];
  /** The rematch's game ID. */
  game_id?: string;
  /** For `round_ended` in a game with a clock: whether a timeout made the last move. */
  timed_out?: boolean;
  /** For `round_started` from a position: each seat's cards, not seven. */
  card_counts?: number[];
  /** With `card_counts`: how many of the 52 cards this round does not use. */
  out_of_play?: number;
  /** With `card_counts`: whether the first turn's draw is made. */
  drawn?: boolean;
}

/** The answer to a deal, a move or a resignation. */
export interface MoveResult {
  /** As the caller now sees it. */
  game: Game;
  /** All that this request caused, bots' turns included. */
  events: GameEvent[];
  /** The card that the caller drew. For `auto_draw` see `you.drawn`. */
  drawn?: string;
}

/** What a player held when a round ended. */
export interface FinalHand {
  /** The player's seat. */
  seat: number;
  /** The cards left. */
  cards: string[];
  /** What they cost, by the `penalties` option. */
  penalty: number;
  /** The balance after the payout, in a chips game. */
  chips?: number;
}

/** A finished round. */
export interface RoundResult {
  /** Counts from 1. */
  number: number;
  /** `went_out` or `blocked`. */
  reason: string;
  /** The seats with the lowest penalty. */
  winners: number[];
  /** The seats with the highest penalty, unless they won. */
  losers: number[];
  /** In seat order. */
  hands: FinalHand[];
  /** All 52 cards as they were dealt, top first. */
  deck: string[];
  /** 128 random bits, in hex. */
  salt: string;
  /** SHA-256, in hex, of `salt:AS,10H,...`: the salt and the whole deck, top first. */
  deck_commitment: string;
}

/** The totals, and every finished round. */
export interface Score {
  /** `points` or `chips`. */
  scoring: string;
  /** Where the game stands. */
  status: GameStatus;
  /** Best first, resigned seats last. */
  standings: Player[];
  /** Chips in the pot, from the first deal of a chips game. */
  pot?: number;
  /** Oldest first. */
  rounds: RoundResult[];
  /** The game's winners, once finished. */
  winners: number[];
  /** The game's losers, once finished. */
  losers: number[];
}

/** A hand in a position. One from a replay's frame can be sent as it is. */
export interface GivenHand {
  /** Whose it is. */
  seat: number;
  /** At least one. */
  cards: string[];
}

/** A pile in a position. One from a game or a replay's frame can be sent as it is. */
export interface GivenPile {
  /** Where it lies. */
  name: PileName;
  /** It is ignored, since `name` says it. */
  kind?: string;
  /** From the base, the highest, to the top. */
  cards?: string[];
}

/** A position from which a round starts. */
export interface StartingPosition {
  /** One for each seat. */
  hands: GivenHand[];
  /** A pile that is left out is empty. */
  piles?: GivenPile[];
  /** The top of the stock, top first. */
  stock?: string[];
  /** Cards that are named nowhere are shuffled beneath `stock` until it has this many. By default they all are. Any that remain are out of play. */
  stock_count?: number;
  /** The seat that moves first; 0 by default. */
  on_turn?: number;
  /** Whether this turn's draw is made. It has no effect under `draw: end`. */
  drawn?: boolean;
}

/** How to deal. Usually `{}`. */
export interface DealOptions {
  /** For tests, by the host of a game with a seed: distinct cards for the top of the deck, top first. The rest are shuffled below them. */
  deck?: string[];
  /** In place of `deck`, and on the same terms: the round starts from this position. */
  position?: StartingPosition;
}

/** A card to play from the hand. */
export interface CardPlay {
  /** The card. Any case, `T` or `0` for ten, and suit symbols are taken too. */
  card: string;
  /** By default the first pile that takes the card. Empty sides are tried last. */
  to_pile?: PileName;
}

/** A side pile to move, whole, onto another pile. */
export interface PileShift {
  /** The side pile to move. */
  from_pile: PileName;
  /** The pile whose top its base fits. */
  to_pile: PileName;
}

/** A card to put under a side pile. */
export interface CardTuck {
  /** The card that becomes the base. Any case, `T` or `0` for ten, and suit symbols are taken too. */
  card: string;
  /** The side pile whose base fits on it. */
  to_pile: PileName;
}

/** Moves of one turn, in order. */
export interface MoveList {
  /** A `draw` must be the only move, and `end_turn` the last. */
  moves: Move[];
  /** Refuse the moves (`stale_version`) unless your request with this `Idempotency-Key` has been carried out. */
  after_key?: string;
}

/** The moves that a player has chosen in this turn and not yet sent. */
export interface MovesSoFar {
  /** In order. By default none. */
  moves?: Move[];
}

/** What would follow some moves. */
export interface Preview {
  /** The first position is the one after the moves. It is empty if they would end the turn. */
  lookahead: LookaheadPosition[];
}

/** A stretch of the log. */
export interface EventPage {
  /** Oldest first. */
  events: GameEvent[];
  /** The `after` for the next request. */
  next_after: number;
  /** Whether later events exist already. */
  has_more: boolean;
  /** The current game, read together with the events. */
  game: Game;
}

/** A page of the lobby, or of a user's games. */
export interface GamePage {
  /** In the order that the operation describes. */
  games: Game[];
  /** Absent on the last page. */
  next_cursor?: string;
}

/** Who sat in a round. */
export interface ReplayPlayer {
  /** The player's ID. */
  id: string;
  /** The place in `players`. */
  seat: number;
  /** Chosen by the player: show it as text, never as markup. */
  name: string;
  /** True for a name that the service makes up, like "Player 2". */
  default_name?: boolean;
  /** A bot's level. Absent for a human. */
  bot?: BotLevel;
}

/** A hand, face up. */
export interface OpenHand {
  /** Whose it is. */
  seat: number;
  /** In the order in which the player got them. */
  cards: string[];
}

/** The table as it was dealt, or after a move. */
export interface ReplayFrame {
  /** The `seq` of the last event that this frame includes. */
  seq: number;
  /** Who moved. */
  seat?: number;
  /** What they did. A turn that was lost is an `end_turn`. */
  move?: Move;
  /** The card that the move drew. */
  drawn?: string;
  /** In seat order. */
  hands: OpenHand[];
  /** All eight, as in a Round. */
  piles: Pile[];
  /** Cards left to draw. */
  stock_count: number;
}

/** A round that is over, with every hand open. */
export interface Replay {
  /** Counts from 1. */
  round: number;
  /** How many of the game's rounds are over. */
  round_count?: number;
  /** The dealer's seat. */
  dealer: number;
  /** The house rules. */
  rules: Rules;
  /** In seat order. */
  players: ReplayPlayer[];
  /** The deal, and then each move that was not taken back. */
  frames: ReplayFrame[];
}

/** One turn, judged on what its player could see. */
export interface TurnReview {
  /** The replay's frame at which the turn began, after its draw. */
  frame: number;
  /** What was played from there. */
  moves: Move[];
  /** The best moves found, or the player's own if those are as good. */
  best_moves: Move[];
  /** The chance of winning the round after `moves`, from 0 to 1. */
  win_chance: number;
  /** The chance of winning the round after `best_moves`. */
  best_win_chance: number;
  /** `good` if the turn lost less than 0.03 of the chance of winning, `inaccuracy` from 0.03, `mistake` from 0.07 and `blunder` from 0.15. It is `forced` if no choice mattered, and `not_played` if the clock or a stand-in moved, or the turn was lost. */
  verdict: string;
  /** Whether the hand could have been emptied. This is exact, not an estimate. */
  could_go_out: boolean;
}

/** One player's round. */
export interface SeatReview {
  /** The player's seat. */
  seat: number;
  /** `best_win_chance` minus `win_chance`, summed over the player's turns. */
  chance_lost: number;
  /** The player's turns that were played to their end, in order. */
  turns: TurnReview[];
}

/** What the hard bot makes of a round. */
export interface Review {
  /** Counts from 1. */
  round: number;
  /** How many of the game's rounds are over. */
  round_count?: number;
  /** In seat order. */
  seats: SeatReview[];
}

/** A turn whose draw is made, as its player sees it. */
export interface SeenPosition {
  /** The classic game by default. */
  rules?: RuleOptions;
  /** The player's cards, at least one. */
  hand: string[];
  /** A pile that is left out is empty. */
  piles?: GivenPile[];
  /** The others' cards, going left from the player; `[7]` by default. */
  other_card_counts?: number[];
  /** By default every card that is left. */
  stock_count?: number;
  /** Plays, shifts and tucks to make first. They are refused as in `makeMoves`. */
  moves?: Move[];
}

/** The position after the request's `moves`, and what the hard bot makes of it. */
export interface Analysis {
  /** The player's cards. It is empty if they have gone out. */
  hand: string[];
  /** All eight, as in a Round. */
  piles: Pile[];
  /** What a game would list in `you.legal_moves`. */
  legal_moves: Move[];
  /** The rest of the turn, as in a game. The first is now. */
  lookahead: LookaheadPosition[];
  /** The rest of the turn, as `getHint` would give it. */
  best_moves: Move[];
  /** Of winning the round after `best_moves`, from 0 to 1. */
  win_chance: number;
  /** Whether the hand can be emptied. It is no estimate. */
  can_go_out: boolean;
}

/** One of the 52 cards. */
export interface CardInfo {
  /** The card's code, as the rest of the API writes it. */
  code: string;
  /** 1 for an ace to 13 for a king. */
  rank: number;
  /** `spades`, `hearts`, `diamonds` or `clubs`. */
  suit: string;
  /** `red` or `black`. */
  color: string;
  /** The path of its picture. */
  image: string;
}

/** The deck. */
export interface CardList {
  /** All 52 cards. */
  cards: CardInfo[];
  /** The path of the picture of a card's back. */
  back_image: string;
}

/** A new user, who needs no sign-in. */
export interface Guest {
  /** What a friend needs in order to invite this user. */
  user_id: string;
  /** A bearer token. Keep it secret and safe: it cannot be recovered. */
  token: string;
}

/** A player of an unfinished game. */
export interface InboxPlayer {
  /** The place in `players`. */
  seat: number;
  /** Chosen by the user: show it as text, never as markup. */
  name: string;
  /** True for a name that the service makes up, like "Player 2". */
  default_name?: boolean;
  /** The user's avatar, as it was when they sat down. */
  avatar?: string;
  /** The seat's user. */
  user_id?: string;
  /** A bot's level. Absent for a human. */
  bot?: BotLevel;
  /** False while they are only invited. */
  ready: boolean;
}

/** What a home screen shows of a game. */
export interface InboxGame {
  /** The game's ID. */
  id: string;
  /** Where the game stands. */
  status: GameStatus;
  /** What it waits for you to do: `move`, `deal` or `accept`. */
  need?: string;
  /** The game's `deadline`, as in a Game. */
  deadline?: string;
  /** Your place in `players`. */
  your_seat: number;
  /** The seat on turn, while playing. */
  on_turn?: number;
  /** Whether `rematch` made it. */
  is_rematch: boolean;
  /** Whether it has a seed, from which its creator can know every card. */
  fixed_deal?: boolean;
  /** In seat order. */
  players: InboxPlayer[];
  /** The `tag` with which the game was made. */
  tag?: string;
}

/** A user's unfinished games, without those that they have resigned. */
export interface Inbox {
  /** Games with a `need` come first, ordered by nearest deadline. */
  games: InboxGame[];
  /** How many have a `need`. */
  needs_me: number;
  /** Send it back to wait for a change. */
  cursor: string;
}

/** A user's games against one kind of opponent. */
export interface OpponentStats {
  /** The strongest bot's level if all opponents were bots, or else `human`. */
  opponent: string;
  /** How many such games have ended. */
  played: number;
  /** How many of them the user won. */
  won: number;
}

/** A user's statistics over all their games, except the void ones. */
export interface UserStats {
  /** Games that have ended. */
  played: number;
  /** Games won. A shared win counts as a win. */
  won: number;
  /** Wins since the last loss. */
  streak: number;
  /** The longest streak so far. */
  best_streak: number;
  /** One entry for each kind of opponent that they have played. */
  against: OpponentStats[];
}

/** A user as they see themselves. */
export interface OwnRecord {
  /** What a friend needs in order to invite this user. */
  user_id: string;
  /** Chosen by the user: show it as text, never as markup. */
  name?: string;
  /** Your app decides what it means. */
  avatar?: string;
  /** Their statistics. */
  stats: UserStats;
  /** Who may invite you: one of `anyone`, `played_with`, `nobody`. */
  invitations_from: string;
  /** Your record of puzzles. */
  puzzles?: PuzzleStats;
  /** Absent until a rated game has counted. */
  rating?: Rating;
  /** Present while the user is banned. */
  ban?: CurrentBan;
}

/** How a user appears, and who may invite them. A name or avatar that is left out is cleared. */
export interface Profile {
  /** Used for each seat that you take without giving a name. */
  name?: string;
  /** Made of `a-z0-9_-`. Your app decides what it means. */
  avatar?: string;
  /** Who may invite you: one of `anyone`, `played_with`, `nobody`. It starts as `anyone`, and stays as it is if left out. */
  invitations_from?: string;
}

/** How you have done against another user, over the results that you still have. */
export interface Versus {
  /** Games in which you both sat. */
  played: number;
  /** Those that you won and they did not. */
  won: number;
  /** Those that they won and you did not. */
  lost: number;
}

/** A user as another sees them. */
export interface UserRecord {
  /** What a friend needs in order to invite this user. */
  user_id: string;
  /** Chosen by the user: show it as text, never as markup. */
  name?: string;
  /** Your app decides what it means. */
  avatar?: string;
  /** Their statistics. */
  stats: UserStats;
  /** How you have done against them. */
  versus: Versus;
  /** Absent until a rated game has counted. */
  rating?: Rating;
}

/** A player at the end of a game. */
export interface ResultPlayer {
  /** The place in `players`. */
  seat: number;
  /** Chosen by the user: show it as text, never as markup. */
  name: string;
  /** True for a name that the service makes up, like "Player 2". */
  default_name?: boolean;
  /** The user's avatar, as it was when they sat down. */
  avatar?: string;
  /** The seat's user. */
  user_id?: string;
  /** A bot's level. Absent for a human. */
  bot?: BotLevel;
  /** The player's ID, which `reportPlayer` takes. */
  id: string;
  /** Whether they are among the winners. */
  won: boolean;
  /** Whether they had given up. */
  resigned: boolean;
  /** Their penalties. Fewer is better. */
  points: number;
  /** Their chips, if the game was played for chips. */
  chips?: number;
}

/** How a game ended for you. */
export interface GameResult {
  /** `getReplay` and `getReview` take it even after the game has expired. */
  game_id: string;
  /** When it finished. */
  ended_at: string;
  /** `won`, `lost`, or `void` for a game that counts nowhere. */
  outcome: string;
  /** Your place in `players`. */
  your_seat: number;
  /** Why it ended, as in a Game. */
  end_reason: string;
  /** In seat order. */
  players: ResultPlayer[];
  /** The `tag` with which the game was made. */
  tag?: string;
  /** What a rated game did to your rating. */
  rating_change?: number;
  /** Why some or all of a rated game did not count for you: `played_too_often`, `opponent_no_show`, `opponent_limit` or `merged`. More may be added. */
  rating_note?: string;
}

/** A page of a user's results. */
export interface ResultPage {
  /** Newest first. */
  results: GameResult[];
  /** Absent on the last page. */
  next_cursor?: string;
}

/** How one of a user's latest games ended for them. It is kept for longer than the result. */
export interface PastOutcome {
  /** When it finished. */
  ended_at: string;
  /** As in a GameResult. */
  outcome: string;
  /** As in OpponentStats. */
  opponent: string;
}

/** A seat that a user has or had, in a game that is still stored. */
export interface ExportedSeat {
  /** The game's ID. */
  game_id: string;
  /** Their player's ID there. */
  player_id: string;
  /** The names that the game has for them. */
  names: string[];
  /** The user's avatar, as it was when they sat down. */
  avatar?: string;
}

/** Everything that an erasure of the user would remove. */
export interface UserExport {
  /** When it was read. */
  exported_at: string;
  /** What `getMe` gives. */
  record: OwnRecord;
  /** How many guests have been merged into this user. */
  merged_guests: number;
  /** Newest first. */
  outcomes: PastOutcome[];
  /** All that `listMyResults` gives. */
  results: GameResult[];
  /** Their unfinished games, as they see them. Staff are shown no hand. */
  games: Game[];
  /** Every seat, including those that they have left. */
  seats: ExportedSeat[];
  /** What `getMyData` gives. */
  app_data?: AppData;
  /** What became of each puzzle. */
  puzzles?: PuzzleHistory;
  /** What lies behind the rating. */
  ratings?: RatingHistory;
  /** What `listBlocks` gives. */
  blocked?: BlockList;
}

/** The guest that a user was before they signed in. */
export interface GuestMerge {
  /** The `token` that `createGuest` gave. */
  guest_token: string;
}

/** What the app keeps for a user. Nobody else is shown it. */
export interface AppData {
  /** Exactly as it was sent, with any `null` in it. */
  data: Record<string, unknown>;
  /** How many times it has been saved. */
  version: number;
}

/** Data that replaces all that the user had. */
export interface AppDataChange {
  /** Any JSON object of up to 8 KB. */
  data: Record<string, unknown>;
  /** The `version` that you last got, which is 0 at first. */
  version: number;
}

/** A position under the classic rules, after the draw, in which the player can go out. */
export interface Puzzle {
  /** It is permanent. */
  id: string;
  /** One of `easy`, `medium`, `hard`. */
  level: string;
  /** From `getDailyPuzzle`: whose puzzle it is. */
  date?: string;
  /** The cards to get rid of. */
  hand: string[];
  /** All eight, as in a Round. */
  piles: Pile[];
  /** As in a game, but only three moves deep, so that it does not show the answer. Where a step has no `next`, send the moves so far to `tryPuzzle`. */
  lookahead: LookaheadPosition[];
}

/** A line of moves in a puzzle. */
export interface PuzzleMoves {
  /** All the moves so far, from the puzzle's own position. */
  moves?: Move[];
}

/** Where a line of moves has led. */
export interface PuzzleAttempt {
  /** `solved` if the hand is empty, `stuck` if no play or shift is left or the turn was ended, and otherwise `open`. An open puzzle may be lost already. */
  status: string;
  /** The cards that are left. */
  hand: string[];
  /** All eight, as in a Round. */
  piles: Pile[];
  /** As in a game, but only three moves deep, so that it does not show the answer. Where a step has no `next`, send the moves so far to `tryPuzzle`. It is empty once the turn is over. */
  lookahead: LookaheadPosition[];
}

/** The game to look for. Those who want the same seats, rules, clock and tag play together. */
export interface QuickMatchOptions {
  /** Your name. By default an unused "Player N". */
  name?: string;
  /** Seats in all; 2 by default. */
  max_players?: number;
  /** By default the classic game, without hints. */
  rules?: RuleOptions;
  /** The time for each turn; 60 by default. */
  turn_seconds?: number;
  /** How long a table waits while you are its first player; 60 by default. At most 600, unless a turn lasts an hour or more. */
  wait_seconds?: number;
  /** If you are a table's first player when its wait ends, bots of this level fill it. */
  bot?: BotLevel;
  /** Each human's extra time for the whole game. It is used when a turn's time runs out. */
  bank_seconds?: number;
  /** Whether to play for ratings; false by default. A rated game has no `bot`, and of the `rules` only `auto_draw` and `undo`. Where a sign-in is configured, it needs a JWT. */
  rated?: boolean;
  /** Your own label, of `a-z0-9_-`. Only equal tags are paired. */
  tag?: string;
}

/** A player on the leaderboard. */
export interface LeaderboardEntry {
  /** One more than the number of listed players with a higher rating. */
  rank: number;
  /** Their current name, or "Player". Escape it wherever you show it. */
  name: string;
  /** True for a name that the service makes up, like "Player 2". */
  default_name?: boolean;
  /** Your app decides what it means. */
  avatar?: string;
  /** Their rating's value. */
  rating: number;
  /** The games that have counted towards it. */
  games: number;
  /** Whether it is the caller. */
  is_you: boolean;
}

/** A page of the leaderboard. */
export interface Leaderboard {
  /** Best first. */
  entries: LeaderboardEntry[];
  /** Absent on the last page. */
  next_cursor?: string;
}

/** Someone whom you have blocked. */
export interface BlockedUser {
  /** The ID for `unblockUser`. If they have been erased, it is `erased_` and a hash. */
  user_id: string;
  /** Their name when you blocked them. Chosen by the player: show it as text, never as markup. */
  name?: string;
  /** True for a name that the service makes up, like "Player 2". */
  default_name?: boolean;
}

/** A user's blocks. */
export interface BlockList {
  /** The latest first. */
  blocks: BlockedUser[];
}

/** What is wrong with a player. */
export interface Complaint {
  /** One of `name`, `harassment`, `stalling`, `other`. */
  reason: string;
}

/** A player's new name. */
export interface Renaming {
  /** By default an unused "Player N". */
  name?: string;
}

/** How long a ban lasts, and why. */
export interface Ban {
  /** By default the ban never ends. */
  seconds?: number;
  /** For staff only. By default that of any ban in force. */
  note?: string;
}

/** An open report, with the player as they were when it was made. */
export interface Report {
  /** The ID that `adminCloseReport` takes. */
  id: string;
  /** When it was made. It is deleted 30 days later. */
  created_at: string;
  /** The game, which may have gone since. */
  game_id: string;
  /** The `id` of the player who made it. */
  reporter_id: string;
  /** One of `name`, `harassment`, `stalling`, `other`. */
  reason: string;
  /** The `id` of the player who is reported. */
  player_id: string;
  /** Chosen by the player: show it as text, never as markup. */
  name: string;
  /** The reported user, for `adminBanUser`. Absent for a seat token or a bot. */
  user_id?: string;
}

/** A page of the open reports. */
export interface ReportPage {
  /** Newest first. */
  reports: Report[];
  /** Absent on the last page. */
  next_cursor?: string;
}

/** The answer of a probe that passed. */
export interface Health {
  /** Always `ok`. */
  status: string;
}

/** The puzzles that a user has finished. Each is listed under what happened to it first. */
export interface PuzzleHistory {
  /** The puzzles' IDs. */
  solved: string[];
  /** The puzzles' IDs. */
  revealed: string[];
  /** Dates whose puzzle was solved in time. */
  solved_dates: string[];
  /** Dates whose puzzle was revealed in time. */
  revealed_dates: string[];
}

/** A user's record of puzzles. */
export interface PuzzleStats {
  /** Each counts once, and not if it was revealed to you first. */
  solved: number;
  /** Dates in a row whose puzzle you solved while it was that date somewhere on earth. It is 0 once you have missed one. */
  streak: number;
  /** The longest such streak. */
  best_streak: number;
}

/** What one game did to a rating. */
export interface RatingChange {
  /** The game's ID. */
  game_id: string;
  /** As in a GameResult. */
  rating_change: number;
  /** As in a GameResult. */
  rating_note?: string;
}

/** All that is stored beside a user's rating. */
export interface RatingHistory {
  /** Oldest first. */
  changes: RatingChange[];
  /** Hundredths of a point won from each opponent, who is not named. */
  balances: number[];
}

/** A user's strength in rated games. */
export interface Rating {
  /** 1500 plus all their changes. */
  value: number;
  /** The games that have counted towards it. */
  games: number;
  /** True until ten games have counted. */
  provisional: boolean;
}

/** A user whom the app should notify, for example with a push notification. */
export interface WebhookNotice {
  /** Whom to notify. It is never the user whose request caused the message. */
  user_id: string;
  /** Why: `move`, `deal`, `accept` or `result`. */
  reason: string;
}

/** What a webhook tells. */
export interface WebhookData {
  /** What happened. */
  event: GameEvent;
  /** The game after the whole change, as a spectator sees it, with user IDs. */
  game: Game;
  /** Whom to tell. */
  notify?: WebhookNotice[];
  /** Whether a later message of this game is waiting. */
  superseded?: boolean;
  /** For `player_left` and `player_reported`: whose seat it was. */
  user_id?: string;
  /** For `player_resigned`: whether the clock did it. */
  timed_out?: boolean;
  /** For `player_reported`: the report's `id`. */
  report_id?: string;
}

/** The body that is posted to the operator's webhook URL, signed as in Standard Webhooks. */
export interface WebhookMessage {
  /** The event's type, `game_deleted` or `player_reported`. */
  type: string;
  /** When it happened. */
  timestamp: string;
  /** The event and its game. */
  data: WebhookData;
}

/** A ban that is in force. */
export interface CurrentBan {
  /** When it ends. Absent if it is for good. */
  until?: string;
  /** What staff wrote. Only `adminGetUser` shows it. */
  note?: string;
}

export interface Operations {
  /** Create a game */
  createGame: { args: { lookahead?: boolean; body?: NewGame }; answer: Admission };
  /** List open games */
  listGames: { args: { limit?: number; cursor?: string }; answer: GamePage };
  /** Get a game */
  getGame: { args: { game_id: string; lookahead?: boolean }; answer: Game };
  /** Delete a game */
  deleteGame: { args: { game_id: string; if_version?: number }; answer: undefined };
  /** Join a game */
  joinGame: { args: { game_id: string; if_version?: number; lookahead?: boolean; body?: NewPlayer }; answer: Admission };
  /** Remove a player */
  removePlayer: { args: { game_id: string; player_id: string; if_version?: number }; answer: undefined };
  /** Resign */
  resign: { args: { game_id: string; if_version?: number }; answer: MoveResult };
  /** Play again */
  rematch: { args: { game_id: string; if_version?: number; lookahead?: boolean }; answer: Game };
  /** Get the score */
  getScore: { args: { game_id: string }; answer: Score };
  /** Deal a round */
  deal: { args: { game_id: string; if_version?: number; lookahead?: boolean; body?: DealOptions }; answer: MoveResult };
  /** Draw a card */
  draw: { args: { game_id: string; if_version?: number; lookahead?: boolean }; answer: MoveResult };
  /** Play a card */
  play: { args: { game_id: string; if_version?: number; lookahead?: boolean; body?: CardPlay }; answer: MoveResult };
  /** Shift a pile */
  shift: { args: { game_id: string; if_version?: number; lookahead?: boolean; body?: PileShift }; answer: MoveResult };
  /** Tuck a card */
  tuck: { args: { game_id: string; if_version?: number; lookahead?: boolean; body?: CardTuck }; answer: MoveResult };
  /** Take a move back */
  undo: { args: { game_id: string; if_version?: number; lookahead?: boolean }; answer: MoveResult };
  /** End the turn */
  endTurn: { args: { game_id: string; if_version?: number; lookahead?: boolean }; answer: MoveResult };
  /** Make several moves */
  makeMoves: { args: { game_id: string; if_version?: number; lookahead?: boolean; body?: MoveList }; answer: MoveResult };
  /** See what would follow some moves */
  previewMoves: { args: { game_id: string; if_version?: number; body?: MovesSoFar }; answer: Preview };
  /** Get a hint */
  getHint: { args: { game_id: string }; answer: MoveList };
  /** List events, or wait for them */
  listEvents: { args: { game_id: string; after?: number; limit?: number; wait?: number; lookahead?: boolean }; answer: EventPage };
  /** Replay a round */
  getReplay: { args: { game_id: string; round?: number }; answer: Replay };
  /** Review a round */
  getReview: { args: { game_id: string; round?: number }; answer: Review };
  /** Analyse a position */
  analyzePosition: { args: { body?: SeenPosition }; answer: Analysis };
  /** List the cards */
  listCards: { args: {  }; answer: CardList };
  /** Become a guest */
  createGuest: { args: {  }; answer: Guest };
  /** List my games */
  listMyGames: { args: { limit?: number; cursor?: string; finished?: boolean; lookahead?: boolean }; answer: GamePage };
  /** Get my inbox, or wait for it to change */
  getInbox: { args: { cursor?: string; wait?: number }; answer: Inbox };
  /** Erase me */
  eraseMe: { args: {  }; answer: undefined };
  /** Get my record */
  getMe: { args: {  }; answer: OwnRecord };
  /** Set my profile */
  setProfile: { args: { body?: Profile }; answer: OwnRecord };
  /** Get a user */
  getUser: { args: { user_id: string }; answer: UserRecord };
  /** List my results */
  listMyResults: { args: { limit?: number; cursor?: string }; answer: ResultPage };
  /** Export my data */
  exportMe: { args: {  }; answer: UserExport };
  /** Merge a guest into my account */
  mergeGuest: { args: { body?: GuestMerge }; answer: OwnRecord };
  /** Get my app data */
  getMyData: { args: {  }; answer: AppData };
  /** Set my app data */
  setMyData: { args: { body?: AppDataChange }; answer: AppData };
  /** Get the daily puzzle */
  getDailyPuzzle: { args: { date?: string }; answer: Puzzle };
  /** Get another puzzle */
  getNextPuzzle: { args: { level?: string }; answer: Puzzle };
  /** Get a puzzle */
  getPuzzle: { args: { puzzle_id: string }; answer: Puzzle };
  /** Try a puzzle */
  tryPuzzle: { args: { puzzle_id: string; body?: PuzzleMoves }; answer: PuzzleAttempt };
  /** Reveal a solution */
  revealPuzzle: { args: { puzzle_id: string }; answer: MoveList };
  /** Play now */
  quickMatch: { args: { lookahead?: boolean; body?: QuickMatchOptions }; answer: Admission };
  /** Get the leaderboard */
  getLeaderboard: { args: { limit?: number; cursor?: string; view?: string }; answer: Leaderboard };
  /** List my blocks */
  listBlocks: { args: {  }; answer: BlockList };
  /** Block a user */
  blockUser: { args: { user_id: string }; answer: undefined };
  /** Unblock a user */
  unblockUser: { args: { user_id: string }; answer: undefined };
  /** Report a player */
  reportPlayer: { args: { game_id: string; player_id: string; if_version?: number; body?: Complaint }; answer: undefined };
  /** Get a game */
  adminGetGame: { args: { game_id: string }; answer: Game };
  /** Delete a game */
  adminDeleteGame: { args: { game_id: string; if_version?: number }; answer: undefined };
  /** Remove a player */
  adminRemovePlayer: { args: { game_id: string; player_id: string; if_version?: number }; answer: undefined };
  /** Rename a player */
  adminRenamePlayer: { args: { game_id: string; player_id: string; if_version?: number; body?: Renaming }; answer: Game };
  /** Replace a seat token */
  adminReplaceToken: { args: { game_id: string; player_id: string; if_version?: number }; answer: PlayerToken };
  /** Get a user */
  adminGetUser: { args: { user_id: string }; answer: OwnRecord };
  /** Erase a user */
  adminEraseUser: { args: { user_id: string }; answer: undefined };
  /** Export a user */
  adminExportUser: { args: { user_id: string }; answer: UserExport };
  /** List a user's games */
  adminListUserGames: { args: { user_id: string; limit?: number; cursor?: string; finished?: boolean }; answer: GamePage };
  /** Ban a user */
  adminBanUser: { args: { user_id: string; body?: Ban }; answer: undefined };
  /** Lift a ban */
  adminUnbanUser: { args: { user_id: string }; answer: undefined };
  /** List the open reports */
  adminListReports: { args: { limit?: number; cursor?: string }; answer: ReportPage };
  /** Close a report */
  adminCloseReport: { args: { report_id: string }; answer: undefined };
  /** Is the process up? */
  getHealth: { args: {  }; answer: Health };
  /** Can games be served? */
  getReadiness: { args: {  }; answer: Health };
}
