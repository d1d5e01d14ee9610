"""What happens to a waiting rematch when a player leaves it or its deadline comes."""

from kings_corner.frozen import replace
from kings_corner.games.change import Decision, Deletion
from kings_corner.games.slots import TableKind
from kings_corner.games.store.table import Table
from kings_corner.rules import seating
from kings_corner.rules.game import MIN_PLAYERS
from kings_corner.rules.step import Step
from kings_corner.rules.terms import LeaveReason


class RematchOffers(TableKind):
    def includes(self, table: Table) -> bool:
        return table.is_rematch

    def wait_began(self, table: Table) -> int:
        return table.created_at

    def stop_waiting(self, table: Table) -> Decision:
        """Remove those who have not answered. If too few players are left, delete the rematch."""
        step = Step(table.game)
        for seat in reversed(range(len(table.game.players))):
            if not table.game.players[seat].ready:
                step = step.then(seating.leave, seat, "no_answer")
        if len(step.game.players) < MIN_PLAYERS:
            return Deletion("no_answer")
        staying = {player.id for player in step.game.players}
        tokens = {hashed: id_ for hashed, id_ in table.tokens.items() if id_ in staying}
        return replace(table, tokens=tokens), _without_free_seats(step)

    def after_leaving(self, table: Table, seat: int, step: Step, reason: LeaveReason) -> Decision:
        """When a user leaves, nobody will come for their seat, so the rematch does not wait."""
        player = table.game.players[seat]
        if player.bot or player.id in table.tokens.values():
            return table, step
        if len(step.game.players) < MIN_PLAYERS:
            return Deletion(reason)
        return table, _without_free_seats(step) if table.auto_deal else step

    def is_no_show(self, table: Table, seat: int) -> bool:
        return table.game.players[seat].id in table.absent


def _without_free_seats(step: Step) -> Step:
    return step._replace(game=replace(step.game, max_players=len(step.game.players)))
