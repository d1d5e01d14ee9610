"""Turning a replay or a review into a response body, as JSON or as text for a terminal."""

from kings_corner.bots.review import DIGITS
from kings_corner.games import present
from kings_corner.games.terminal import said
from kings_corner.http.replies import Json
from kings_corner.replays.rounds import PastRound, ReviewedTurn, frames
from kings_corner.rules.game import Player
from kings_corner.rules.replay import Frame


def replay(past: PastRound) -> Json:
    shown = list(map(_frame, frames(past.record)))
    return {
        "round": past.number,
        "round_count": past.round_count,
        "dealer": past.record.dealer,
        "rules": present.house_rules(past.record.rules),
        "players": [_player(*seated) for seated in enumerate(past.table.game.players)],
        "frames": shown,
    }


def review(past: PastRound, turns: list[ReviewedTurn]) -> Json:
    seats = []
    for seat in range(past.record.players):
        own = [turn for turn in turns if turn.seat == seat]
        lost = round(sum(turn.judgement.chance_lost for turn in own), DIGITS)
        seats.append({"seat": seat, "chance_lost": lost, "turns": list(map(_turn, own))})
    return {"round": past.number, "round_count": past.round_count, "seats": seats}


def replay_text(shown: Json) -> str:
    """Each move with its frame's number, and the table after each turn."""
    names = [player["name"] for player in shown["players"]]
    lines = [f"Round {shown['round']}, dealt by {names[shown['dealer']]}"]
    for number, frame in enumerate(shown["frames"]):
        if "move" in frame:
            drew = f" ({frame['drawn']})" if "drawn" in frame else ""
            lines.append(f"{number:>3}. {names[frame['seat']]}: {said([frame['move']])}{drew}")
        if frame.get("move", {}).get("type") in (None, "end_turn") or frame is shown["frames"][-1]:
            places = [(pile["name"], pile["cards"]) for pile in frame["piles"] if pile["cards"]]
            places += [(names[hand["seat"]], hand["cards"]) for hand in frame["hands"]]
            lines += ["", *(f"     {n:<10} {' '.join(cards) or '-'}" for n, cards in places), ""]
    return "\n".join(lines)


def review_text(shown: Json, names: list[str]) -> str:
    lines = [f"Round {shown['round']}"]
    for seat in shown["seats"]:
        lines += ["", f"{names[seat['seat']]} lost {seat['chance_lost']:.0%} in winning chances"]
        for turn in seat["turns"]:
            head = f"{turn['frame']:>3}. {turn['verdict'].replace('_', ' ')}"
            lines.append(f"{head:<15} {turn['win_chance']:>4.0%}  {said(turn['moves'])}")
            if round(turn["best_win_chance"], 2) > round(turn["win_chance"], 2):
                better = f"{turn['best_win_chance']:>4.0%}  {said(turn['best_moves'])}"
                lines.append(f"{'     better':<15} {better}{', and out' * turn['could_go_out']}")
    return "\n".join(lines) + "\n"


def _player(seat: int, player: Player) -> Json:
    bot = {"bot": player.bot} if player.bot else {}
    return {"id": player.id, "seat": seat, **present.named(player.name), **bot}


def _frame(frame: Frame) -> Json:
    round_ = frame.game.dealt
    return {
        "seq": frame.seq,
        **({"seat": frame.seat, "move": present.move(frame.move)} if frame.move else {}),
        **({"drawn": frame.drawn} if frame.drawn else {}),
        "hands": [{"seat": seat, "cards": cards} for seat, cards in enumerate(round_.hands)],
        "piles": present.piles(round_.piles),
        "stock_count": len(round_.stock),
    }


def _turn(turn: ReviewedTurn) -> Json:
    shown = turn.judgement._asdict()
    lines = {name: list(map(present.move, shown[name])) for name in ("moves", "best_moves")}
    return {"frame": turn.frame, **shown, **lines}
