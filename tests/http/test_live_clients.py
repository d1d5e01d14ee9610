"""With no settings, one client cannot shut the others out or see what is the operator's."""

import json
import resource
import socket
import sys

import httpx
import pytest

from tests.helpers.client import code, ok
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SECRET, KeyServer, User, signed

METRICS_KEY = "a-key-for-the-metrics"
NO_ADDRESS_IS_INTERNAL = (
    "from kings_corner.http import forwarding; forwarding._INTERNAL.clear(); "
    "import kings_corner.__main__"
)


def coming_from(address):
    return {"X-Forwarded-For": address}


def test_behind_a_proxy_one_client_spends_only_its_own_allowance(single, serve):
    instance = serve(redis_url=single.url, rate_limit="3/minute")
    forged = (coming_from(f"192.0.2.{n}, 203.0.113.7, 10.0.0.2") for n in range(4))
    answers = [instance.api.get("/v1/games", headers=headers) for headers in forged]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    ok(instance.api.get("/v1/games", headers=coming_from("203.0.113.8, 10.0.0.2")))
    assert '"client": "203.0.113.8"' in instance.output


@pytest.mark.parametrize(
    ("peer", "forwarded", "proxies", "client"),
    [
        ("198.51.100.1", "203.0.113.7", "auto", "198.51.100.1"),
        ("2001:db8::1", "203.0.113.7", "auto", "2001:db8::1"),
        ("172.18.0.1", "203.0.113.7", "auto", "203.0.113.7"),
        ("172.32.0.1", "203.0.113.7", "auto", "172.32.0.1"),
        ("::1", "192.0.2.1,[2001:db8::7]:443 , fd00::2", "auto", "2001:db8::7"),
        ("::ffff:10.0.0.1", "203.0.113.7:4711, 100.64.0.9, 169.254.1.1", "auto", "203.0.113.7"),
        ("", "203.0.113.7, unix:", "auto", "203.0.113.7"),
        ("127.0.0.1", "192.168.1.5, 10.0.0.2", "auto", "192.168.1.5"),
        ("127.0.0.1", "unknown", "auto", "127.0.0.1"),
        ("127.0.0.1", "203.0.113.7", 0, "127.0.0.1"),
        ("198.51.100.1", "203.0.113.7, 10.0.0.2", 1, "10.0.0.2"),
    ],
)
def test_who_the_client_is(make_api, monkeypatch, peer, forwarded, proxies, client):
    logged = []
    monkeypatch.setattr("kings_corner.http.tracking.log_request", logged.append)
    api = make_api(peer, trusted_proxies=proxies)
    api.get("/healthz", headers=coming_from(forwarded))
    assert logged[0]["client"] == client


def test_wrong_admin_keys_do_not_shut_out_the_right_one(single, serve):
    api = serve(redis_url=single.url, admin_keys=ADMIN, rate_limit="2/minute").api
    tries = [api.get("/v1/admin/reports", token=f"guess {n}").status_code for n in range(3)]
    assert tries == [401, 401, 429]
    ok(api.get("/v1/admin/reports", token=ADMIN))


@pytest.fixture
def listen(owned):
    def open_stream(instance, path, **headers):
        lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
        client = owned(socket.create_connection(("127.0.0.1", instance.port)))
        client.sendall(f"GET {path} HTTP/1.1\r\nHost: here\r\n{lines}\r\n".encode())
        return client

    return open_stream


def test_a_client_may_hold_200_listeners_and_an_api_key_any_number(single, serve, listen):
    instance = serve(redis_url=single.url, api_keys="key", jwt_secret=SECRET)
    guest, match = User(instance.api), User(instance.api, "ada").create()
    stream = f"{match.path}/stream"
    held = [listen(instance, stream) for _ in range(200)]
    eventually(lambda: instance.metric("kings_listeners") == 200)
    with match.stream() as frames:
        assert next(frames).get("") == "too_many_listeners"
    assert code(match.get(None, "events", after=1, wait=1)) == "too_many_listeners"
    assert code(guest.get("/v1/me/inbox", cursor="old", wait=1)) == "too_many_listeners"
    ok(match.get(None, "events", after=1, wait=1, headers=coming_from("203.0.113.7")))
    ok(match.get(0, "events", after=1, wait=1))  # a JWT's user is a client of their own

    for _ in range(201):
        listen(instance, stream, X_API_Key="key")
    eventually(lambda: instance.metric("kings_listeners") == 401)
    held[0].close()
    eventually(lambda: match.get(None, "events", after=1, wait=1).is_success)


def test_the_operator_can_set_that_number(single, serve, listen):
    instance = serve(redis_url=single.url, client_listeners=1)
    match = instance.api.create(1)
    listen(instance, f"{match.path}/stream")
    eventually(lambda: instance.metric("kings_listeners") == 1)
    assert code(match.get(None, "events", after=1, wait=1)) == "too_many_listeners"


def test_metrics_are_for_loopback_or_whoever_has_the_key(single, serve, make_api):
    api = serve(redis_url=single.url, metrics_key=METRICS_KEY).api
    local = api.get("/metrics", headers={"Origin": "https://a.example"})
    assert "kings_requests_total" in local.text
    assert "Access-Control-Allow-Origin" not in local.headers
    for name in ("X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "X-Real-IP", "Via"):
        assert code(api.get("/metrics", headers={name: "127.0.0.1"})) == "token_required"
    with socket.create_connection((api.http.base_url.host, api.http.base_url.port)) as nginx:
        nginx.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")  # as with nothing but proxy_pass
        assert b" 401 " in nginx.recv(100)
    remote = coming_from("203.0.113.7")
    assert code(api.get("/metrics", headers=remote, token="wrong")) == "invalid_token"
    assert api.get("/metrics", headers=remote, token=METRICS_KEY).is_success

    assert make_api("::1").get("/metrics").is_success
    keyless = make_api("10.0.0.2")
    assert code(keyless.get("/metrics")) == "token_required"
    assert code(keyless.get("/metrics", headers={"Authorization": "Basic x"})) == "invalid_token"
    assert code(make_api("a unix socket").get("/metrics")) == "token_required"


@pytest.mark.parametrize(
    "claims",
    [{"is_anonymous": True}, {"firebase": {"sign_in_provider": "anonymous"}}],
    ids=["Supabase", "Firebase"],
)
def test_an_anonymous_jwt_has_a_guests_rights_and_limits(single, serve, claims):
    api = serve(redis_url=single.url, jwt_secret=SECRET, api_keys="key", rate_limit="3/minute").api
    tokens = [signed(f"visitor-{number}", **claims) for number in range(4)]
    assert code(api.post("/v1/games", token=tokens[0])) == "invalid_api_key"
    created = ok(api.post("/v1/games", token=tokens[0], headers={"X-API-Key": "key"}))
    merge = api.post("/v1/me/merge", {"guest_token": User(api).token}, token=tokens[0])
    assert code(merge) == "forbidden"
    assert [api.get("/v1/me", token=token).status_code for token in tokens] == [200] * 3 + [429]

    signed_up = signed("visitor-0", is_anonymous=False, firebase="anonymous")
    ok(api.post("/v1/games", token=signed_up))
    assert ok(api.get(f"/v1/games/{created['game']['id']}", token=signed_up))["you"]


def test_a_provider_may_sign_with_es384(single, serve, owned):
    provider = owned(KeyServer())
    provider.published = ["ec384"]
    instance = serve(redis_url=single.url, jwt_providers=json.dumps([provider.named("logto")]))
    assert "Warning: The jwks_url" not in instance.output
    me = ok(instance.api.get("/v1/me", token=provider.token("ada", "ec384", iss="logto")))
    assert me["user_id"] == "logto:ada"


def test_one_public_address_cannot_take_every_connection(single, serve, owned):
    """Each of its connections promises a body that never comes, and so is held for 20 seconds."""
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    command = sys.executable, "-c", NO_ADDRESS_IS_INTERNAL
    instance = serve(redis_url=single.url, max_listeners=1, command=command)  # room for 1,001
    for _ in range(1200):
        stalled = owned(
            socket.create_connection(("127.0.0.1", instance.port), 20, ("127.0.0.2", 0))
        )
        stalled.sendall(b"POST /v1/guests HTTP/1.1\r\nHost: here\r\nContent-Length: 2\r\n\r\n")
    assert httpx.post(f"{instance.url}/v1/games", timeout=12, trust_env=False).is_success
