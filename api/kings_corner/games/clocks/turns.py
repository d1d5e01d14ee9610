"""What a step does to a game's deadline, and to the time bank of the player on turn."""

from kings_corner.frozen import replace
from kings_corner.games.store.table import Table
from kings_corner.rules.game import Game
from kings_corner.rules.step import Step

LATE_MS = 10_000  # if a deadline is overdue by more than this, the service must have been down


def deadline_after(table: Table, step: Step, now: int) -> int | None:
    if step.game.status == "waiting":  # a quick match's wait, or a rematch's offer
        is_awaited = table.quick_match or not all(player.ready for player in step.game.players)
        return table.deadline if is_awaited else None
    if not table.turn_seconds or step.game.status == "finished":
        return None
    return now + turn_ms(table, step.game) if _restarts_clock(step) else table.deadline


def turn_ms(table: Table, game: Game) -> int:
    """The time allowed for a turn, with its player's bank, or for the pause between rounds."""
    bank = 0 if game.on_turn is None else game.players[game.on_turn].bank_ms or 0
    return 1000 * (table.turn_seconds or 0) + bank


def with_banks(table: Table, step: Step, now: int) -> tuple[Table, Step]:
    """Give each new human a full time bank, and charge a finished turn's overtime to its player.

    The deadline includes the bank, so the bank shrinks to the time that was left, if that is less.
    """
    game, full = step.game, 1000 * (table.bank_seconds or 0)
    for seat, player in enumerate(game.players):
        if player.bank_ms is None and not player.bot:
            game = game.with_player(seat, bank_ms=full)
    if _restarts_clock(step) and (mover := table.game.on_turn) is not None:
        left = (table.deadline or 0) - now
        was_service_down = left < -LATE_MS or (table.bank_frozen and left > 0)
        if not was_service_down:
            bank_ms = min(game.players[mover].bank_ms or 0, max(left, 0))
            game = game.with_player(mover, bank_ms=bank_ms)
    is_frozen = table.bank_frozen and not _restarts_clock(step)
    return replace(table, bank_frozen=is_frozen), step._replace(game=game)


def spends_bank(table: Table, step: Step, now: int) -> bool:
    """Whether `step` ends a turn that has run into its player's bank."""
    if not (table.bank_seconds and table.deadline) or (mover := table.game.on_turn) is None:
        return False
    return _restarts_clock(step) and table.deadline - now < (table.game.players[mover].bank_ms or 0)


def _restarts_clock(step: Step) -> bool:
    return any(e["type"] in ("turn_started", "round_ended", "game_ended") for e in step.events)
