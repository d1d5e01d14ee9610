"""The two operations that follow a game: a long poll, and a stream of server-sent events."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from random import randrange
from typing import Any

from flask import Response, request

from kings_corner.games import present
from kings_corner.games.events import watching
from kings_corner.games.events.feed import Feed
from kings_corner.games.identity import seat_of_caller
from kings_corner.games.schemas.requests import EventQuery, StreamQuery
from kings_corner.games.schemas.responses import EventPage
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import Snapshot
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.http.credentials import bearer_token
from kings_corner.http.hangups import on_hang_up, while_polling
from kings_corner.http.operations import GAME, Operations, Tag
from kings_corner.http.problems import InvalidRequest, retry_after, status_of
from kings_corner.http.replies import as_json, encode_json, no_content
from kings_corner.http.service import current_service, use
from kings_corner.infra.logs import log
from kings_corner.infra.redis.errors import DamagedGame
from kings_corner.refusal import Refusal, WrongField

api = Operations(
    __name__, Tag("events", "Follow a game. Events are public, and the same for everyone.")
)

_EXAMPLE = (
    'id: 12\ndata: {"seq":12,"type":"card_drawn","seat":0,"at":"2026-12-25T11:00:00.000Z"}\n\n'
)


@api.operation(
    "GET", f"{GAME}/events", query=EventQuery, answer=EventPage, errors=(409,), lookahead=True
)
def list_events(
    caller: Caller, after: int = 0, limit: int = 200, wait: int = 0, lookahead: bool = False
) -> Response:
    """List events, or wait for them

    With `wait` this is a long poll: it answers as soon as there is an event after `after`, or with
    no events when the time is up. If `after` is beyond the game's version, the answer is
    `stale_version`, and you should reload the game.
    """
    outcome = watching.poll(use(GameService), use(Feed), caller, after, limit, wait, while_polling)
    return as_json(present.event_page(outcome, after, lookahead))


@api.operation(
    "GET",
    f"{GAME}/stream",
    query=StreamQuery,
    errors=(409,),
    parameters=["LastEventId"],
    lookahead=True,
    responses={
        200: {
            "content": {"text/event-stream": {"schema": {"type": "string", "example": _EXAMPLE}}}
        },
        204: {"description": "The game is over and there will be no more events."},
    },
)
def stream_events(
    caller: Caller, after: int = 0, with_game: bool = False, lookahead: bool = False
) -> Response:
    """Stream events

    Sends server-sent events, in which `id` is the `seq` and `data` is a GameEvent. With `with_game`
    or `lookahead`, it also sends the Game as you see it in an event named `game`, at the start and
    after each batch of events.

    After a temporary failure it answers 200 with `retry:` and closes, so that a browser reconnects.
    The stream ends after `rematch_created`, or ten minutes after `game_ended`.
    """
    if last := request.headers.get("Last-Event-ID"):
        if not (seq := re.fullmatch(r"([0-9]{1,9})(\.0+)?", last)):
            raise InvalidRequest(
                WrongField("Last-Event-ID", "not_a_seq", "Must be the seq of an event.")
            )
        after = int(seq[1])
    try:
        if watching.has_ended(use(GameService), caller, after):
            return no_content()
        stream = watching.Stream(use(Feed), caller, after, current_service().settings.heartbeat)
    except Refusal as refusal:
        if status_of(refusal) not in (429, 503):
            raise
        request.environ["kings.facts"]["code"] = refusal.code
        return _event_stream(iter([_retry(refusal)]))  # a browser gives up on any error status
    show = partial(_with_game, _viewer(caller), lookahead) if with_game or lookahead else _events
    response = _event_stream(_frames(stream, request.environ, show))
    response.call_on_close(stream.close)
    return response


def _event_stream(frames: Iterator[bytes]) -> Response:
    return Response(frames, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


def _frames(
    stream: watching.Stream, environ: dict[str, Any], show: Callable[[Snapshot | None], bytes]
) -> Iterator[bytes]:
    try:
        with on_hang_up(environ, stream.dismiss):
            yield from stream.shown(show)
    # The 200 has already been sent. If the trouble lasts, the client learns of it on reconnecting.
    except Refusal as refusal:
        yield _retry(refusal)
    except DamagedGame:
        log.exception("A streamed game is damaged")


def _events(change: Snapshot | None) -> bytes:
    """The events as frames. With none, a comment, so that proxies do not close a quiet stream."""
    frames = (
        b"id: %d\ndata: %s\n\n" % (logged.seq, encode_json(present.event(logged)))
        for logged in (change.events if change else ())
    )
    return b"".join(frames) or b": waiting\n\n"


def _with_game(
    seat_at: Callable[[Table], int | None], lookahead: bool, change: Snapshot | None
) -> bytes:
    if change is None:
        return _events(change)
    game = encode_json(present.game(change.table, seat_at(change.table), lookahead=lookahead))
    return (_events(change) if change.events else b"") + b"event: game\ndata: %s\n\n" % game


def _viewer(caller: Caller) -> Callable[[Table], int | None]:
    """A function that finds the caller's seat, to be called for each game that is sent.

    The seat is not remembered, because a token can expire or be replaced while a stream is open.
    """
    user_of, token = current_service().user_of, bearer_token(request) or ""

    def seat_at(table: Table) -> int | None:
        if caller.user:
            user_of(token)  # refuses an expired token, which ends the stream
        return seat_of_caller(table, caller)

    return seat_at


def _retry(refusal: Refusal) -> bytes:
    return f": {refusal.code}\nretry: {1000 * retry_after(refusal) + randrange(1000)}\n\n".encode()
