"""The route that draws a game, or a frame of its replay."""

from flask import Response

from kings_corner.games import present
from kings_corner.games.service import GameService
from kings_corner.http.caller import Caller
from kings_corner.http.operations import GAME, Operations, Tag
from kings_corner.http.service import use
from kings_corner.pictures import png, scene
from kings_corner.pictures.schemas import FrameQuery
from kings_corner.refusal import Refusal
from kings_corner.replays import present as present_replays
from kings_corner.replays.rounds import past_round
from kings_corner.replays.store import KeptGames

api = Operations(__name__, Tag("pictures", "A table as a PNG, for chat bots and link previews."))


@api.operation(
    "GET",
    f"{GAME}/table.png",
    query=FrameQuery,
    limit="replay",
    errors=(403, 409),
    responses=png.RESPONSES,
)
def get_table_image(caller: Caller, round: int | None = None, frame: int | None = None) -> Response:
    """Get a picture of the table

    A PNG, 800 pixels wide, of what `getGame` shows the caller. With a player's token it shows their
    hand, so do not post that one in a shared channel. With `round` or `frame` it shows a frame of
    `getReplay` instead.
    """
    games = use(GameService)
    if round is None and frame is None:
        snapshot, seat = games.look(caller)
        return png.as_png(caller, scene.of_game(present.game(snapshot.table, seat)))
    replay = present_replays.replay(past_round(games, use(KeptGames), caller, round))
    last = len(replay["frames"]) - 1
    if frame is not None and frame > last:
        detail = f"There is no frame {frame}. The last is {last}."
        raise Refusal("not_found", detail, reason="frame", frame=frame, max=last)
    shown = replay["frames"][last if frame is None else frame]
    return png.as_png(caller, scene.of_frame(replay, shown))
