"""Builds response bodies as plain values. It alone decides who sees a hand during a round."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

import msgspec

from kings_corner.games.change import Outcome
from kings_corner.games.hosting import Admission
from kings_corner.games.store.table import Logged, Table
from kings_corner.http.replies import Json
from kings_corner.infra.times import iso_time
from kings_corner.rules.cards import Card
from kings_corner.rules.game import Round
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.lookahead import Way, look_ahead, running_out
from kings_corner.rules.moves import Move
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import COMPLETE, SIDES, Piles
from kings_corner.rules.scoring import outcome, standings
from kings_corner.rules.seating import is_default_name
from kings_corner.rules.step import RoundResult
from kings_corner.rules.undo import can_undo
from kings_corner.rules.view import View


def game(table: Table, seat: int | None, *, trusted: bool = False, lookahead: bool = False) -> Json:
    """The game as `seat` sees it. A spectator or a resigned player is shown no hand.

    User IDs are shown to the players, and to a `trusted` spectator such as the app's back end.
    """
    shown = _for_everyone(table, trusted or bool(users_known_to(table, seat))).copy()
    if seat is not None:
        if not table.game.players[seat].resigned:
            shown["you"] = _you(table, seat, lookahead)
        shown["your_seat"] = seat
    return shown


# One change is shown in its request's answer and then to each listener, so these two are cached.
@lru_cache(maxsize=64)
def _you(table: Table, seat: int, lookahead: bool) -> Json:
    state = table.game
    you = {
        "player_id": state.players[seat].id,
        "seat": seat,
        "hand": state.round.hands[seat] if state.round else (),
        "legal_moves": (),
        "can_undo": can_undo(state, seat),
    }
    if state.on_turn == seat:
        you |= _own_turn(state.view(), state.dealt.turn.card, lookahead)
    return you


@lru_cache(maxsize=64)
def _for_everyone(table: Table, with_users: bool) -> Json:
    state, users = table.game, table.users if with_users else {}
    view = state.view() if state.status == "playing" else None
    return given(
        id=table.id,
        version=table.version,
        status=state.status,
        rules=house_rules(state.rules),
        max_players=state.max_players,
        listed=table.listed,
        fixed_deal=table.seed is not None,
        turn_seconds=table.turn_seconds,
        bank_seconds=table.bank_seconds,
        deadline=table.deadline and timestamp(table.deadline),
        auto_deal=table.auto_deal,
        quick_match=table.quick_match,
        is_rematch=table.is_rematch,
        tag=table.tag,
        rated=table.rated,
        unrated_reason=table.unrated_reason,
        host=None if table.is_matchmaking else state.host,
        players=[_player(table, number, users) for number in range(len(state.players))],
        pot=state.pot,
        round=state.round and _round(state.round),
        turn=view and {"seat": view.seat, "must_draw": view.must_draw},
        winners=outcome(state)[0],
        end_reason=state.end_reason,
        rematch_id=table.rematch_id,
        created_at=timestamp(table.created_at),
        ended_at=table.ended_at and timestamp(table.ended_at),
        expires_at=timestamp(table.expires_at),
    )


def users_known_to(table: Table, seat: int | None) -> Mapping[str, str]:
    """The user IDs that `seat` may see. A resigned player sees them only if they are a user."""
    player = None if seat is None else table.game.players[seat]
    return table.users if player and (not player.resigned or player.id in table.users) else {}


def move(made: Move) -> Json:
    return {name: value for name, value in zip(Move._fields, made, strict=True) if value}


def moves(made: Iterable[Move]) -> list[Json]:
    return list(map(_known_move, made))


def graph(positions: list[list[Way]]) -> list[Json]:
    """A lookahead."""
    shown: list[Json] = [{"steps": list(map(_step, ways))} for ways in positions]
    for number in running_out(positions):
        shown[number]["running_out"] = True
    return shown


def piles(table: Piles) -> list[Json]:
    return [
        {"name": name, "kind": "side" if name in SIDES else "corner", "cards": cards}
        for name, cards in table.items()
    ]


def event(logged: Logged) -> Json:
    shown = {"seq": logged.seq, **logged.event, "at": timestamp(logged.at)}
    return shown | named(logged.event["name"]) if "name" in shown else shown


def named(name: str) -> Json:
    """A player's name, marked if the service made it up, so that an app can translate it."""
    return {"name": name, "default_name": True} if is_default_name(name) else {"name": name}


def move_result(result: Outcome, lookahead: bool = False) -> Json:
    shown = game(result.table, result.seat, lookahead=lookahead)
    return given(game=shown, events=list(map(event, result.events)), drawn=result.drawn)


def event_page(result: Outcome, after: int, lookahead: bool = False) -> Json:
    next_after = after + len(result.events)
    return {
        "events": list(map(event, result.events)),
        "next_after": next_after,
        "has_more": next_after < result.table.version,
        "game": game(result.table, result.seat, lookahead=lookahead),
    }


def admission(admitted: Admission, lookahead: bool = False) -> Json:
    return {
        "game": game(admitted.outcome.table, admitted.outcome.seat, lookahead=lookahead),
        "tokens": [token._asdict() for token in admitted.tokens],
    }


def game_page(
    tables: list[Table],
    next_cursor: str | None,
    user: str | None = None,
    *,
    trusted: bool = False,
    lookahead: bool = False,
) -> Json:
    games = [
        game(t, t.seat_of_user(user) if user else None, trusted=trusted, lookahead=lookahead)
        for t in tables
    ]
    return given(games=games, next_cursor=next_cursor)


def score(table: Table, results: list[RoundResult], users: Mapping[str, str] = {}) -> Json:
    state = table.game
    winners, losers = outcome(state)
    return given(
        scoring=state.rules.scoring,
        status=state.status,
        standings=[_player(table, seat, users) for seat in standings(state)],
        pot=state.pot,
        rounds=list(map(_round_result, results)),
        winners=winners,
        losers=losers,
    )


def _own_turn(view: View, drawn: Card, lookahead: bool) -> Json:
    shown: Json = {"legal_moves": moves(legal_moves(view))}
    if drawn:
        shown["drawn"] = drawn
    if lookahead and not view.must_draw:
        shown["lookahead"] = graph(look_ahead(view.rules, view.position))
    return shown


@lru_cache(maxsize=4096)
def _step(way: Way) -> Json:
    shown: Json = {"move": _known_move(way.move)}
    if way.next:
        shown["next"] = way.next
    if way.clears:
        shown["clears"] = True
    if way.more:
        shown["more"] = True
    return shown


_known_move = cache(move)  # there are only about 650 different moves


def _player(table: Table, seat: int, users: Mapping[str, str]) -> Json:
    state, player = table.game, table.game.players[seat]
    return given(
        id=player.id,
        seat=seat,
        **named(player.name),
        bot=player.bot,
        card_count=len(state.round.hands[seat]) if state.round else 0,
        points=player.points,
        chips=player.chips,
        resigned=player.resigned,
        ready=player.ready,
        timeouts=player.timeouts,
        bank_seconds=player.bank_ms and round(player.bank_ms / 1000),
        user_id=users.get(player.id),
        rating=table.ratings[player.id].value if table.ratings and state.round else None,
        avatar=table.avatars.get(player.id),
    )


def _round(round_: Round) -> Json:
    return {
        "number": round_.number,
        "dealer": round_.dealer,
        "stock_count": len(round_.stock),
        "cleared_count": len(round_.cleared) // COMPLETE,
        "piles": piles(round_.piles),
        "deck_commitment": round_.deck_commitment,
        **({"from_position": True} if round_.from_position else {}),
    }


def _round_result(result: RoundResult) -> Json:
    shown: Json = msgspec.to_builtins(result)
    hands = [given(**hand) for hand in shown["hands"]]
    return {**shown, "hands": hands, "deck": result.deck.split(",")}


@lru_cache(maxsize=64)
def house_rules(rules: Rules) -> Json:
    return given(**msgspec.to_builtins(rules))


@lru_cache(maxsize=1024)  # one change's time is formatted for each event and each listener
def timestamp(milliseconds: int) -> str:
    return iso_time(milliseconds) + "Z"


def given(**fields: Any) -> Json:
    """The fields that are not None, because responses never hold `null`."""
    return {name: value for name, value in fields.items() if value is not None}
