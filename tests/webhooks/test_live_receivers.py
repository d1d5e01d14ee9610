"""Webhooks to receivers as they really are: on HTTPS, or behind a proxy."""

from base64 import b64encode

import pytest

from kings_corner.auth.key_sets import fetch_key_set
from kings_corner.webhooks.receiver import Receiver as Sender
from tests.helpers.receiver import SECRETS, Proxy, Receiver
from tests.helpers.redis_servers import certificates
from tests.helpers.tools import eventually
from tests.helpers.users import KeyServer


@pytest.fixture
def https_receiver(tmp_path, owned, monkeypatch):
    for name in ("https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates(tmp_path) / "ca.pem"))
    return owned(Receiver(tmp_path))


def delivered(api, receiver):
    match = api.create(1)
    return eventually(lambda: receiver.events(match.id), 30) == match.log()


def test_the_certificate_store_is_read_once(https_receiver, single, serve, tmp_path):
    https_receiver.headers = {"Connection": "close"}
    api = serve(redis_url=single.url, **https_receiver.settings).api
    assert delivered(api, https_receiver)
    (tmp_path / "ca.pem").unlink()
    assert delivered(api, https_receiver)


def test_deliveries_share_a_connection(https_receiver, single, serve):
    answer, ports = https_receiver.answer, set()
    https_receiver.answer = lambda request: (ports.add(request.client_address), answer(request))
    https_receiver.behave = lambda message: 200
    match = serve(redis_url=single.url, **https_receiver.settings).api.create(3)
    eventually(lambda: len(https_receiver.events(match.id)) == 3)
    assert len(ports) == 1


def test_an_untrusted_receiver_gets_nothing(https_receiver, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert Sender(https_receiver.url, tuple(SECRETS), 1, 15).post("id", b"{}").cause == "SSLError"
    assert https_receiver.tries == []


@pytest.mark.parametrize(
    ("written", "login"),
    [("http://", None), ("", None), ("http://me:p%40%E2%82%AC@", "me:p@€".encode())],
)
def test_https_goes_through_the_proxy(https_receiver, make_api, owned, monkeypatch, written, login):
    proxy = owned(Proxy(https_receiver))
    monkeypatch.setenv("HTTPS_PROXY", f"{written}127.0.0.1:{proxy.server_port}")
    assert delivered(
        make_api(webhook_url=https_receiver.url, webhook_secret=SECRETS), https_receiver
    )
    authorization = login and f"Basic {b64encode(login).decode()}"
    assert proxy.asked == [(f"127.0.0.1:{https_receiver.server_port}", authorization)]


def test_plain_http_and_no_proxy_go_direct(https_receiver, make_api, owned, monkeypatch):
    proxy, plain = owned(Proxy(https_receiver)), owned(Receiver())
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    monkeypatch.setenv("http_proxy", proxy.url)
    assert delivered(make_api(webhook_url=plain.url, webhook_secret=SECRETS), plain)
    monkeypatch.setenv("NO_PROXY", "example.com, 127.0.0.1")
    assert delivered(
        make_api(webhook_url=https_receiver.url, webhook_secret=SECRETS), https_receiver
    )
    assert proxy.asked == []


def test_keys_are_fetched_by_the_same_way(https_receiver, owned, monkeypatch):
    proxy, local = owned(Proxy(https_receiver)), owned(KeyServer())
    https_receiver.answer = lambda request: request.reply(200, b'{"keys": []}')
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    monkeypatch.setenv("http_proxy", proxy.url)
    assert (b"rsa" in fetch_key_set(local.url, 3), proxy.asked) == (True, [])
    assert (fetch_key_set(https_receiver.url, 3), len(proxy.asked)) == (b"[]", 1)


def test_a_proxy_that_cannot_be_used_fails_only_the_delivery(https_receiver, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks5://127.0.0.1:1")
    assert (
        Sender(https_receiver.url, tuple(SECRETS), 1, 15).post("id", b"{}").cause
        == "ProxySchemeUnknown"
    )
