"""Sign-in on a real instance."""

import json
import ssl
import subprocess
import sys
import time

import trustme

from tests.helpers.instance import environment
from tests.helpers.users import SECRET, KeyServer, signed, verdict


def test_a_long_token_gets_through(single, serve):
    api = serve(redis_url=single.url, jwt_secret=SECRET).api
    long, too_long = (signed("ada", groups="g" * size) for size in (12_000, 12_500))
    assert 16_000 < len(long) < 16_384 < len(too_long)
    assert verdict(api, long) == verdict(api, long) == "ok"
    assert verdict(api, too_long) == "malformed_request"


def test_wrong_urls_are_reported_once_and_the_right_one_works(single, serve, owned, tmp_path):
    secure, missing, endless = (owned(KeyServer()) for _ in range(3))
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    secure.url = secure.url.replace("http", "https")
    missing.always(404)

    def drip(request):
        """Never finishes its answer, and is never silent for as long as a socket's timeout."""
        while request.wfile.write(b"H"):
            time.sleep(0.2)

    endless.answer = drip
    instance = serve(
        env={"SSL_CERT_FILE": str(tmp_path / "ca.pem")},
        redis_url=single.url,
        workers=2,
        jwt_providers=json.dumps([secure.named("good"), endless.named("slow")]),
        **missing.settings,
    )
    secure.published = ["ed"]
    assert verdict(instance.api, secure.token("ada", "ed", iss="good")) == "ok"
    assert [line for line in instance.output.splitlines() if "warning" in line.lower()] == [
        "Warning: The jwks_url of slow gave no keys: it did not answer within 3 seconds.",
        "Warning: KINGS_JWKS_URL gave no keys: it answered with status 404.",
    ]


def test_another_wsgi_server_logs_a_wrong_url(single, owned):
    provider = owned(KeyServer())
    provider.always(200, b"<html>")
    said = subprocess.check_output(
        [sys.executable, "-c", "import kings_corner.wsgi"],
        env=environment(redis_url=single.url, **provider.settings),
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert said.count("KINGS_JWKS_URL gave no keys: its answer is not JSON") == 1
