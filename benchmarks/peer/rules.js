// The classic game for two, as a boardgame.io game. Like ours, a player's view has their legal moves.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";

const SIDES = ["north", "east", "south", "west"];
const CORNERS = ["northeast", "southeast", "southwest", "northwest"];
const PILES = [...SIDES, ...CORNERS];
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const CARDS = Object.fromEntries(
  [..."SHDC"].flatMap((suit) =>
    RANKS.map((sign, rank) => [sign + suit, { rank, isRed: "HD".includes(suit) }]),
  ),
);

const isKing = (card) => card[0] === "K";
const mustDraw = (G) => !G.drawn && G.stock.length > 0;
const emptyCorner = (G) => CORNERS.find((name) => G.piles[name].length === 0);

function accepts(G, name, card) {
  const top = CARDS[G.piles[name].at(-1)];
  if (!top) return isKing(card) === CORNERS.includes(name);
  return top.rank === CARDS[card].rank + 1 && top.isRed !== CARDS[card].isRed;
}

function canShift(G, from, to) {
  const [base] = G.piles[from];
  return SIDES.includes(from) && base && G.piles[to].length > 0 && accepts(G, to, base);
}

function plays(G, seat) {
  return G.hands[seat].flatMap((card) =>
    PILES.filter((to) => accepts(G, to, card)).map((to) => ["play", card, to]),
  );
}

function legalMoves(G, seat) {
  if (mustDraw(G)) return [["draw"]];
  const moves = plays(G, seat);
  const ending = moves.length > 0 ? [] : [["endTurn"]];
  for (const from of SIDES) {
    for (const to of PILES) if (canShift(G, from, to)) moves.push(["shift", from, to]);
  }
  return moves.concat(ending);
}

function build(G, name, cards) {
  if (G.piles[name].push(...cards) === RANKS.length) G.piles[name] = [];
}

/** Takes the top of the stock, and puts it on `place`, or in a corner if it is a king. */
function turnUp(G, place) {
  const card = G.stock.shift();
  (isKing(card) ? G.piles[emptyCorner(G)] : place).push(card);
}

const moves = {
  draw({ G, playerID }) {
    if (!mustDraw(G)) return INVALID_MOVE;
    turnUp(G, G.hands[playerID]);
    G.drawn = true;
  },
  play({ G, playerID }, card, to) {
    const hand = G.hands[playerID];
    if (mustDraw(G) || !hand.includes(card) || !accepts(G, to, card)) return INVALID_MOVE;
    build(G, to, hand.splice(hand.indexOf(card), 1));
  },
  shift({ G }, from, to) {
    if (mustDraw(G) || !canShift(G, from, to)) return INVALID_MOVE;
    build(G, to, G.piles[from].splice(0));
  },
  endTurn({ G, playerID, events }) {
    if (mustDraw(G) || plays(G, playerID).length > 0) return INVALID_MOVE;
    G.drawn = false;
    events.endTurn();
  },
};

export const kings = {
  name: "kings",
  disableUndo: true,
  // A client lacks the hidden cards, so only the server makes a move.
  moves: Object.fromEntries(
    Object.entries(moves).map(([name, move]) => [name, { move, client: false }]),
  ),
  setup({ random }) {
    const stock = random.Shuffle(Object.keys(CARDS));
    const hands = [stock.splice(0, 7), stock.splice(0, 7)];
    const G = {
      stock,
      hands,
      piles: Object.fromEntries(PILES.map((name) => [name, []])),
      drawn: false,
    };
    for (const side of SIDES) while (G.piles[side].length === 0) turnUp(G, G.piles[side]);
    return G;
  },
  endIf: ({ G }) => G.hands.some((hand) => hand.length === 0) || undefined,
  playerView: ({ G, ctx, playerID }) => ({
    piles: G.piles,
    stockCount: G.stock.length,
    cardCounts: G.hands.map((hand) => hand.length),
    hand: G.hands[playerID] ?? [],
    legalMoves: playerID === ctx.currentPlayer && !ctx.gameover ? legalMoves(G, playerID) : [],
  }),
};
