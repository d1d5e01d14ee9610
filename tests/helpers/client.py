"""A client for tests. Every response that it gets is checked against the OpenAPI document."""

import json
from contextlib import contextmanager

import httpx

from tests.helpers import contract


class InProcess(httpx.BaseTransport):
    """Calls an app directly. Like a real server, it also passes on the path as it was sent."""

    def __init__(self, app, address):
        self._app, self._address = app, address

    def handle_request(self, request):
        def app(environ, start_response):
            return self._app(environ | {"RAW_URI": request.url.raw_path.decode()}, start_response)

        return httpx.WSGITransport(app, remote_addr=self._address).handle_request(request)


class Api:
    def __init__(self, http):
        self.http = http
        http.event_hooks = {"response": [contract.check]}

    def send(self, method, path, body=None, *, token=None, key=None, headers=(), **params):
        headers = dict(headers)
        if token:
            headers["Authorization"] = f"Bearer {token}"
        if key:
            headers["Idempotency-Key"] = key
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        return self.http.request(method, path, content=content, headers=headers, params=params)

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options)

    def create(self, players=2, **fields):
        """A waiting game. `players` is a number of humans, or the list to send."""
        players = [{}] * players if isinstance(players, int) else players
        admission = ok(self.post("/v1/games", {"players": players, **fields}))
        tokens = {token["seat"]: token["token"] for token in admission["tokens"]}
        return Match(self, admission["game"]["id"], tokens)

    def dealt(self, players=2, deck=None, **fields):
        match = self.create(players, **{"seed": "test", **fields})
        ok(match.post(min(match.tokens), "deal", {"deck": deck}))
        return match


class Match:
    """One game. A seat of None is a spectator."""

    def __init__(self, api, game_id, tokens):
        self.api, self.id, self.tokens = api, game_id, tokens
        self.path = f"/v1/games/{game_id}"

    def via(self, api):
        return Match(api, self.id, self.tokens)

    def send(self, method, seat, action="", body=None, **options):
        path = f"{self.path}/{action}".rstrip("/")
        return self.api.send(method, path, body, token=self.tokens.get(seat), **options)

    def get(self, seat=None, action="", **options):
        return self.send("GET", seat, action, **options)

    def post(self, seat, action, body=None, **options):
        return self.send("POST", seat, action, body, **options)

    def delete(self, seat, action="", **options):
        return self.send("DELETE", seat, action, **options)

    def game(self, seat=None):
        return ok(self.get(seat))

    def score(self):
        return ok(self.get(None, "score"))

    def log(self):
        events = []
        while True:
            page = ok(self.get(None, "events", after=len(events), limit=1000))
            events += page["events"]
            if not page["has_more"]:
                return events

    def next_request(self, game=None):
        """The seat, action and body of a legal next step, or None when the game is over.

        `game` is the last answer's, which saves asking for it.
        """
        game = game or self.game()
        if game["status"] == "finished":
            return None
        if game["status"] != "playing":
            return game["host"], "deal", {}
        seat = game["turn"]["seat"]
        if game.get("you", {}).get("seat") != seat:
            game = self.game(seat)
        return seat, "moves", {"moves": game["you"]["legal_moves"][:1]}

    def step(self, **options):
        return ok(self.post(*self.next_request(), **options))

    def steps(self):
        """The answer to each step that is left of the game."""
        answer = {"game": None}
        while request := self.next_request(answer["game"]):
            yield (answer := ok(self.post(*request)))

    def play_out(self):
        for _ in self.steps():
            pass
        return self

    @contextmanager
    def stream(self, headers=(), seat=None, **params):
        """The stream's frames: each a dict of its fields, with a comment under ''."""
        headers = dict(headers) | (
            {} if seat is None else {"Authorization": f"Bearer {self.tokens[seat]}"}
        )
        request = self.api.http.stream("GET", f"{self.path}/stream", params=params, headers=headers)
        with request as response:
            assert response.status_code == 200
            yield _frames(response.iter_lines())


def _frames(lines):
    frame = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            frame[name] = json.loads(value) if name == "data" else value
        else:
            if "event" in frame:
                contract.validator("#/components/schemas/Game").validate(frame["data"])
                assert (frame["event"], "id" in frame) == ("game", False)
            elif "data" in frame:
                contract.validator("#/components/schemas/GameEvent").validate(frame["data"])
                assert frame["id"] == str(frame["data"]["seq"])
            yield frame
            frame = {}


def events_until(frames, seq):
    """The events of a stream, up to and including `seq`."""
    events = []
    while not events or events[-1]["seq"] < seq:
        if event := next(frames).get("data"):
            events.append(event)
    return events


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def code(response):
    assert response.is_error, response.text
    return response.json()["code"]


def wrong_fields(response):
    assert code(response) == "invalid_request"
    return [error["field"] for error in response.json()["errors"]]


def types(events):
    return [event["type"] for event in events]


def stacked(*hands, sides="", stock=""):
    """A deck that deals these seven-card hands from seat 0 on, then the sides and the stock."""
    dealt = [card for cards in zip(*map(str.split, hands), strict=True) for card in cards]
    return dealt + sides.split() + stock.split()


# Seat 0 can draw 2S and then go out on north. Seat 1 holds a king: a penalty of 16.
QUICK_WIN = stacked(
    "9H 8S 7H 6S 5H 4S 3H", "KD QD JD 9D 7D 5D 3D", sides="10S AD AC AH", stock="2S"
)
GOING_OUT = {"moves": [{"type": "play", "card": card} for card in [*QUICK_WIN[0:14:2], "2S"]]}


def won(api, players=2, **fields):
    """A two-player game whose first round seat 0 has won."""
    match = api.dealt(players, QUICK_WIN, **fields)
    ok(match.post(0, "draw"))
    ok(match.post(0, "moves", GOING_OUT))
    return match


def batches_of(stream):
    """The events of each change that a `Stream` sees, and [] for each heartbeat."""
    return stream.shown(lambda change: change.events if change else [])
