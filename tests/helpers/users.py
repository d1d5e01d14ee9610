"""Users, their JWTs, and a sign-in service's key server."""

import json
import ssl
import threading
import time
from copy import copy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from tests.helpers.client import Match, code, ok

SECRET = "the-secret-with-which-tests-sign-their-JWTs"
ADMIN = "an-admin-key-of-thirty-two-chars"
SETTINGS = {"admin_keys": (ADMIN,), "jwt_secret": SECRET, "rate_limit": "off"}
ISSUER, AUDIENCE = "https://sign-in.example/", "cards"


def signed(sub, key=SECRET, algorithm="HS256", kid=None, **claims):
    claims = {"sub": sub, "exp": time.time() + 3600, **claims}
    claims = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(claims, key, algorithm, {"kid": kid} if kid else None)


def verdict(api, token):
    response = api.get("/v1/me/games", token=token)
    return "ok" if response.is_success else code(response)


class User:
    """A new guest, or the user that `sub` names."""

    def __init__(self, api, sub=None):
        guest = {"user_id": sub, "token": signed(sub)} if sub else ok(api.post("/v1/guests"))
        self.api, self.id, self.token = api, guest["user_id"], guest["token"]

    def via(self, api):
        twin = copy(self)
        twin.api = api
        return twin

    def get(self, path, **options):
        return self.api.get(path, token=self.token, **options)

    def post(self, path, body=None, **options):
        return self.api.post(path, body, token=self.token, **options)

    def create(self, *invited, **fields):
        """A game with this user in seat 0, and each invited user after them."""
        players = [{}, *({"user_id": user.id} for user in invited)]
        game = ok(self.post("/v1/games", {"players": players, **fields}))["game"]
        return Match(self.api, game["id"], dict(enumerate(u.token for u in (self, *invited))))

    def against(self, other, **fields):
        """A game of two that has just been dealt."""
        match = self.create(other, max_players=2, auto_deal=True, **fields)
        ok(match.post(1, "players"))
        return match

    def quick(self, key=None, **options):
        return ok(self.post("/v1/quick-match", options, key=key))["game"]

    def leave(self, game):
        path = f"/v1/games/{game['id']}/players/{game['you']['player_id']}"
        return self.api.send("DELETE", path, token=self.token)

    def set_profile(self, **profile):
        return self.api.send("PUT", "/v1/me/profile", profile, token=self.token)

    def merge(self, guest):
        return self.post("/v1/me/merge", {"guest_token": guest.token})

    def save(self, data, version=0):
        body = {"data": data, "version": version}
        return self.api.send("PUT", "/v1/me/data", body, token=self.token)

    def export(self):
        return ok(self.get("/v1/me/export"))

    def erase(self):
        return self.api.send("DELETE", "/v1/me", token=self.token)

    def block(self, other, method="PUT"):
        path = f"/v1/me/blocks/{quote(getattr(other, 'id', other), safe='')}"
        return self.api.send(method, path, token=self.token)

    def unblock(self, other):
        return self.block(other, "DELETE")

    def blocks(self):
        return ok(self.get("/v1/me/blocks"))["blocks"]

    def invite(self, other):
        return self.post("/v1/games", {"players": [{}, {"user_id": other.id}]})

    def beat(self, other, **fields):
        match = self.against(other, **fields)
        ok(match.post(1, "resign"))
        return match

    def with_bots(self, *levels, **fields):
        players = [{}, *({"bot": level} for level in levels)]
        game = ok(self.post("/v1/games", {"players": players, **fields}))["game"]
        return Match(self.api, game["id"], {0: self.token})

    def tally(self):
        """Games played and won."""
        stats = ok(self.get("/v1/me"))["stats"]
        return stats["played"], stats["won"]

    def results(self, **params):
        return ok(self.get("/v1/me/results", **params))["results"]

    def inbox(self, **params):
        return ok(self.get("/v1/me/inbox", **params))

    def games(self, **params):
        return [game["id"] for game in ok(self.get("/v1/me/games", **params))["games"]]


class LocalServer(ThreadingHTTPServer):
    """On a free loopback port. `answer` is given each request's handler.

    `secure` is a folder from `certificates`: it turns on TLS.
    """

    request_queue_size = 256

    def __init__(self, secure=None):
        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True
            do_GET = do_POST = do_CONNECT = lambda handler: self.answer(handler)

            def reply(self, status, body=b"", **headers):
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        if secure:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(secure / "server.pem")
            self.socket = context.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        self.url = f"http{'s' * bool(secure)}://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *_):
        """Tests kill its clients."""

    def close(self):
        self.shutdown()
        self.server_close()


class KeyServer(LocalServer):
    def __init__(self):
        super().__init__()
        self.keys = {"rsa": rsa.generate_private_key(65537, 2048)}
        self.keys["ec"] = ec.generate_private_key(ec.SECP256R1())
        self.keys["ec384"] = ec.generate_private_key(ec.SECP384R1())
        self.keys["ed"] = ed25519.Ed25519PrivateKey.generate()
        self.published, self.is_down, self.fetches = ["rsa"], False, 0
        self.settings = {"jwks_url": self.url, "jwt_issuer": ISSUER, "jwt_audience": AUDIENCE}

    def token(self, sub, key="rsa", **claims):
        claims = {"kid": key, "iss": ISSUER, "aud": AUDIENCE, **claims}
        return signed(sub, self.keys[key], _ALGORITHMS[key], **claims)

    def named(self, name, **fields):
        """Its entry in KINGS_JWT_PROVIDERS. Its tokens then need `iss=name`."""
        entry = {"name": name, "jwks_url": self.url, "issuers": [name], "audiences": [AUDIENCE]}
        return entry | fields

    def jwk(self, kid):
        algorithm = jwt.get_algorithm_by_name(_ALGORITHMS[kid])
        return algorithm.to_jwk(self.keys[kid].public_key(), True) | {"kid": kid}

    def always(self, status, body=b"", **headers):
        """Answer with this from now on. A body that is not bytes is sent as JSON."""
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.answer = lambda request: request.reply(status, body, **headers)

    def answer(self, request):
        self.fetches += 1
        keys = [self.jwk(kid) for kid in self.published]
        request.reply(*((502,) if self.is_down else (200, json.dumps({"keys": keys}).encode())))


_ALGORITHMS = {"rsa": "RS256", "ec": "ES256", "ec384": "ES384", "ed": "EdDSA"}
