"""The end of a round and of the game, and who is winning."""

from collections.abc import Mapping

from kings_corner.frozen import replace
from kings_corner.rules.cards import penalty
from kings_corner.rules.chips import pay_out
from kings_corner.rules.game import Game
from kings_corner.rules.step import Event, FinalHand, RoundResult, Step, happened
from kings_corner.rules.terms import GameEnd, RoundEnd


def end_round(game: Game, reason: RoundEnd) -> Step:
    """Score a round in which the player on turn `went_out`, or that is `blocked`."""
    step = pay_out(game, game.dealt.turn.seat) if reason == "went_out" else Step(game)
    step = step.then(_score, reason)
    return step.then(end_game, "completed") if _is_decided(step.game) else step


def end_game(game: Game, reason: GameEnd) -> Step:
    game = replace(game, status="finished", end_reason=reason)
    return happened(game, {"type": "game_ended", "reason": reason, "winners": outcome(game)[0]})


def outcome(game: Game) -> tuple[list[int], list[int]]:
    """The game's winners and losers: nobody until it is finished."""
    if game.status != "finished":
        return [], []
    resigned = [seat for seat, player in enumerate(game.players) if player.resigned]
    if game.end_reason == "abandoned":
        return [], resigned
    winners, losers = _best_and_worst(
        {seat: deficit(game, seat) for seat in game.seats_from(0) if seat not in resigned}
    )
    return winners, sorted(losers + resigned)


def standings(game: Game) -> list[int]:
    """The seats, best first and resigned ones last."""
    return sorted(game.seats_from(0), key=lambda s: (game.players[s].resigned, deficit(game, s)))


def deficit(game: Game, seat: int) -> int:
    """How badly a seat is doing: more points, or fewer chips, is worse."""
    player = game.players[seat]
    return player.points if player.chips is None else -player.chips


def _score(game: Game, reason: RoundEnd) -> Step:
    round_ = game.dealt
    hands = tuple(
        FinalHand(seat, cards, penalty(cards, game.rules.penalties), game.players[seat].chips)
        for seat, cards in enumerate(round_.hands)
    )
    winners, losers = _best_and_worst({hand.seat: hand.penalty for hand in hands})
    result = RoundResult(
        round_.number,
        reason,
        winners,
        losers,
        hands,
        round_.deck,
        round_.salt,
        round_.deck_commitment,
    )
    players = tuple(
        replace(player, points=player.points + hand.penalty)
        for player, hand in zip(game.players, hands, strict=True)
    )
    event = Event(type="round_ended", round=round_.number, reason=reason, winners=winners)
    return Step(replace(game, players=players, status="between_rounds"), (event,), result=result)


def _is_decided(game: Game) -> bool:
    target = game.rules.target_score
    return game.dealt.number >= game.rules.max_rounds or any(
        player.chips == 0 or (target is not None and player.points >= target)
        for player in game.players
    )


def _best_and_worst(costs: Mapping[int, int]) -> tuple[list[int], list[int]]:
    """The seats with the lowest and the highest cost. When all tie, all win."""
    least, most = min(costs.values()), max(costs.values())
    return (
        [seat for seat, cost in costs.items() if cost == least],
        [seat for seat, cost in costs.items() if cost == most != least],
    )
