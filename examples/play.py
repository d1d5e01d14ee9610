"""Two players finish a game through a generated client. docs/sdks.md says how to run this."""

import sys
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from kings_client import AuthenticatedClient, Client
from kings_client.api.analysis import analyze_position
from kings_client.api.data import get_my_data, set_my_data
from kings_client.api.events import list_events
from kings_client.api.games import create_game, get_score
from kings_client.api.moves import deal, draw, make_moves
from kings_client.api.pictures import get_table_image
from kings_client.api.puzzles import get_daily_puzzle, try_puzzle
from kings_client.api.records import export_me
from kings_client.api.users import create_guest
from kings_client.models import (
    AppDataChange,
    AppDataChangeData,
    DealOptions,
    GameStatus,
    GivenHand,
    GivenPile,
    MoveList,
    NewGame,
    NewPlayer,
    Problem,
    PuzzleMoves,
    SeenPosition,
    StartingPosition,
)

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"


def take_turns(game_id: str, me: AuthenticatedClient) -> None:
    version = 0
    while True:
        # A long poll: it answers as soon as anything has happened after `version`.
        game = list_events.sync(game_id, client=me, after=version, wait=30).game
        while game.you.legal_moves:
            first = MoveList(moves=game.you.legal_moves[:1])
            game = make_moves.sync(
                game_id, client=me, body=first, idempotency_key=str(uuid4())
            ).game
        if game.status == GameStatus.FINISHED:
            return
        version = game.version


new_game = NewGame(players=[NewPlayer(name="North"), NewPlayer(name="South")])
admission = create_game.sync(client=Client(URL), body=new_game, idempotency_key=str(uuid4()))
game_id = admission.game.id
north, south = (AuthenticatedClient(URL, seat.token) for seat in admission.tokens)
deal.sync(game_id, client=north, body=DealOptions())

refusal = draw.sync(game_id, client=south)
if isinstance(refusal, Problem):
    print(f"Refused, {refusal.code}: {refusal.detail}")
    assert refusal.params.seat == 0  # an app builds its own message from these

with ThreadPoolExecutor() as players:
    list(players.map(take_turns, [game_id] * 2, [north, south]))
print("Winner:", get_score.sync(game_id, client=north).standings[0].name)

# Today's puzzle: have it analysed, solve it with the best line, and deal its hand in a game.
anyone = Client(URL)
puzzle = get_daily_puzzle.sync(client=anyone)
piles = [GivenPile(pile.name, cards=pile.cards) for pile in puzzle.piles]
best = analyze_position.sync(client=anyone, body=SeenPosition(puzzle.hand, piles=piles)).best_moves
attempt = try_puzzle.sync(puzzle.id, client=anyone, body=PuzzleMoves(best))
admission = create_game.sync(client=anyone, body=NewGame(players=[NewPlayer()] * 2, seed="puzzle"))
host = AuthenticatedClient(URL, admission.tokens[0].token)
position = StartingPosition([GivenHand(0, puzzle.hand), GivenHand(1, ["KS"])], drawn=True)
game = deal.sync(admission.game.id, client=host, body=DealOptions(position=position)).game
print(f"Puzzle: {attempt.status}. Dealt: {game.you.hand == puzzle.hand}")

# Save a guest's settings, find them in their export, and get a picture of the table.
guest = AuthenticatedClient(URL, create_guest.sync(client=anyone).token)
settings = AppDataChangeData.from_dict({"sound": False, "badge": None})
set_my_data.sync(client=guest, body=AppDataChange(settings, get_my_data.sync(client=guest).version))
print("Saved:", export_me.sync(client=guest).app_data.data.to_dict())
print("Picture:", get_table_image.sync(game_id, client=north).payload.read()[1:4].decode())
