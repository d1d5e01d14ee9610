"""Copying a user's avatar into a game when they sit down, so that showing it reads no record."""

from kings_corner.frozen import replace
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.rules.step import Step
from kings_corner.users.store.records import Records


def with_avatars(records: Records, _: Caller, table: Table, step: Step) -> Table:
    if table.game.round:
        return table
    avatars = dict(table.avatars)
    for event in step.events:
        if event["type"] in ("player_joined", "player_ready") and event["player_id"] in table.users:
            user = table.users[event["player_id"]]
            avatars[event["player_id"]] = records.read(user).profile.avatar
    seated = {p.id: avatars[p.id] for p in step.game.players if avatars.get(p.id)}
    return replace(table, avatars=seated)
