"""Turning users' records, results and inboxes into response bodies."""

from collections.abc import Iterable, Sequence

from kings_corner.bots.levels import LEVELS
from kings_corner.games.present import given, named, timestamp
from kings_corner.games.store.table import Table
from kings_corner.http.replies import Json
from kings_corner.rules.scoring import outcome
from kings_corner.users.inbox import Inbox
from kings_corner.users.needs import need
from kings_corner.users.profiles import Versus
from kings_corner.users.store.records import Record, Tally
from kings_corner.users.user_data import UserData


def me(user: str, record: Record, subjects: Sequence[UserData] = ()) -> Json:
    shown = _user(user, record) | {"invitations_from": record.profile.invitations_from}
    for data in subjects:
        shown |= data.shown_to_anyone(user) | data.shown_to_user(user)
    return shown


def other(user: str, record: Record, versus: Versus, subjects: Sequence[UserData] = ()) -> Json:
    shown = _user(user, record) | {"versus": versus._asdict()}
    for data in subjects:
        shown |= data.shown_to_anyone(user)
    return shown


def results(
    user: str, found: Sequence[tuple[Tally, Table]], subjects: Sequence[UserData] = ()
) -> list[Json]:
    shown = [_result(user, *each) for each in found]
    for data in subjects:
        added = data.shown_in_results(user, [ending for _, ending in found])
        for result in shown:
            result |= added.get(result["game_id"], {})
    return shown


def outcomes(history: Iterable[Tally]) -> list[Json]:
    return [
        {"ended_at": timestamp(each.ended_at), "outcome": each.outcome, "opponent": each.opponent}
        for each in history
    ]


def exported_seat(table: Table, player_id: str, names: Sequence[str]) -> Json:
    shown = {"game_id": table.id, "player_id": player_id, "names": names}
    return shown | given(avatar=table.avatars.get(player_id))


def inbox(user: str, found: Inbox) -> Json:
    games = [_inbox_game(table, table.seat_of_user(user)) for table in found.tables]
    return {"games": games, "needs_me": sum("need" in g for g in games), "cursor": found.cursor}


def _user(user: str, record: Record) -> Json:
    profile, counts = record.profile, record.counts
    against: list[Json] = [
        {"opponent": opponent, "played": played, "won": counts.get(f"won:{opponent}", 0)}
        for opponent in ("human", *LEVELS)
        if (played := counts.get(f"played:{opponent}"))
    ]
    stats = {
        **{name: sum(each[name] for each in against) for name in ("played", "won")},
        **{name: counts.get(name, 0) for name in ("streak", "best_streak")},
        "against": against,
    }
    return given(
        user_id=user, name=profile.name or None, avatar=profile.avatar or None, stats=stats
    )


def _result(user: str, tally: Tally, ending: Table) -> Json:
    game = ending.game
    winners = outcome(game)[0]
    players = [
        _player(ending, seat)
        | given(id=p.id, won=seat in winners, resigned=p.resigned)
        | given(points=p.points, chips=p.chips)
        for seat, p in enumerate(game.players)
    ]
    return {
        "game_id": ending.id,
        "ended_at": timestamp(tally.ended_at),
        "outcome": tally.outcome,
        "your_seat": ending.seat_of_user(user),
        "end_reason": game.end_reason,
        "players": players,
    } | given(tag=ending.tag)


def _inbox_game(table: Table, seat: int | None) -> Json:
    game = table.game
    return given(
        id=table.id,
        status=game.status,
        need=need(table, seat),
        deadline=table.deadline and timestamp(table.deadline),
        your_seat=seat,
        on_turn=game.on_turn,
        fixed_deal=table.seed is not None,
        is_rematch=table.is_rematch,
        tag=table.tag,
        players=[_player(table, n) | {"ready": p.ready} for n, p in enumerate(game.players)],
    )


def _player(table: Table, seat: int) -> Json:
    player = table.game.players[seat]
    return given(
        seat=seat,
        **named(player.name),
        avatar=table.avatars.get(player.id),
        user_id=table.users.get(player.id),
        bot=player.bot,
    )
