"""A client's way to follow a game from its events alone. It shares no code with the service."""

from tests.helpers.client import ok

PILES = ["north", "east", "south", "west", "northeast", "southeast", "southwest", "northwest"]


def rebuilt(events, chips):
    players, table = [], {"status": "waiting"}
    for event in events:
        player = players[event["seat"]] if event.get("seat", 9) < len(players) else None
        piles = table.get("piles")
        match event["type"]:
            case "player_joined":
                players.append({"id": event["player_id"], "name": event["name"]})
                players[-1] |= {"card_count": 0, "resigned": False}
                players[-1]["ready"] = event.get("ready", True)
            case "player_ready":
                player |= {"ready": True, "name": event["name"]}
            case "player_renamed":
                player["name"] = event["name"]
            case "player_left":
                players.remove(player)
            case "player_resigned":
                player["resigned"] = True
            case "round_started":
                table |= {"status": "playing", "number": event["round"], "dealer": event["seat"]}
                counts = event.get("card_counts", [7] * len(players))
                table["stock_count"] = 52 - sum(counts) - event.get("out_of_play", 0)
                table["cleared_count"] = 0
                table["piles"] = {name: [] for name in PILES}
                for each, count in zip(players, counts, strict=True):
                    each["card_count"] = count
                    if chips:
                        each.setdefault("chips", 80 // len(players))
                        table.setdefault("pot", 0)
            case "card_laid":
                piles[event["to_pile"]].append(event["card"])
                table["stock_count"] -= 1
            case "turn_started":
                table["turn"] = event["seat"]
            case "card_drawn":
                player["card_count"] += 1
                table["stock_count"] -= 1
            case "card_played" | "card_tucked":
                place = 13 if event["type"] == "card_played" else 0
                piles[event["to_pile"]].insert(place, event["card"])
                player["card_count"] -= 1
            case "pile_shifted":
                piles[event["to_pile"]] += piles[event["from_pile"]]
                piles[event["from_pile"]] = []
            case "pile_cleared":
                piles[event["from_pile"]] = []
                table["cleared_count"] += 1
            case "move_undone":
                target = piles[event["to_pile"]] = list(event.get("cards", piles[event["to_pile"]]))
                table["cleared_count"] -= "cards" in event
                if event["move"] == "shift":
                    piles[event["from_pile"]] = target[-event["count"] :]
                    del target[-event["count"] :]
                else:
                    target.remove(event["card"])
                    player["card_count"] += 1
            case "chips_paid" | "chips_won":
                count = event["count"] if event["type"] == "chips_paid" else -event["count"]
                player["chips"] -= count
                table["pot"] += count
            case "round_ended" | "game_ended":
                table["status"] = "finished" if event["type"] == "game_ended" else "between_rounds"
                table.pop("turn", None)
    return {**table, "players": players}


def assert_log_tells_the_game(events, game):
    assert [event["seq"] for event in events] == list(range(1, game["version"] + 1))
    kept = ("id", "name", "card_count", "resigned", "ready", "chips")
    shown = {key: game[key] for key in ("status", "pot") if key in game}
    shown["players"] = [{k: v for k, v in p.items() if k in kept} for p in game["players"]]
    if "turn" in game:
        shown["turn"] = game["turn"]["seat"]
    if round_ := game.get("round"):
        shown |= {key: round_[key] for key in ("number", "dealer", "stock_count", "cleared_count")}
        shown["piles"] = {pile["name"]: pile["cards"] for pile in round_["piles"]}
        on_table = sum(map(len, shown["piles"].values())) + 13 * round_["cleared_count"]
        started = next(event for event in reversed(events) if event["type"] == "round_started")
        in_hands = sum(player["card_count"] for player in game["players"])
        assert on_table + in_hands + round_["stock_count"] == 52 - started.get("out_of_play", 0)
    assert rebuilt(events, game["rules"]["scoring"] == "chips") == shown


def assert_replays(match):
    """Each finished round replays to its result, and has a review."""
    for result in match.score()["rounds"]:
        last = ok(match.get(None, "replay", round=result["number"]))["frames"][-1]
        assert [hand["cards"] for hand in last["hands"]] == [h["cards"] for h in result["hands"]]
        assert ok(match.get(None, "review", round=result["number"]))["round"] == result["number"]
