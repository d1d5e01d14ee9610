"""When Redis's TLS certificate is refused, the message has the real cause and a cure that works."""

import re
from datetime import UTC, datetime

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from kings_corner.infra.redis.checkup import check_up
from kings_corner.infra.settings import CannotStart
from tests.helpers.redis_servers import RedisServer, certificates

STRICT = "&ssl_include_verify_flags=VERIFY_X509_STRICT"  # the default from Python 3.13 on


@pytest.fixture
def url_with(tmp_path, owned):
    """The URL of a Redis whose certificate is made by a function of its authority."""

    def start(issue):
        redis = owned(RedisServer(tmp_path / "redis", secure=certificates(tmp_path)))
        authority = trustme.CA()
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        (other := tmp_path / "other.pem").write_bytes(issue(authority))
        redis.client.config_set("tls-cert-file", str(other), "tls-key-file", str(other))
        return redis.url

    return start


def issued(name="127.0.0.1", **options):
    return lambda ca: ca.issue_cert(name, **options).private_key_and_cert_chain_pem.bytes()


def without_key_identifier(authority):
    """As Google Memorystore's is."""
    leaf = authority.issue_cert("127.0.0.1")
    old = x509.load_pem_x509_certificate(leaf.cert_chain_pems[0].bytes())
    builder = x509.CertificateBuilder(
        *(old.issuer, old.subject, old.public_key(), old.serial_number),
        *(old.not_valid_before_utc, old.not_valid_after_utc),
        [e for e in old.extensions if not isinstance(e.value, x509.AuthorityKeyIdentifier)],
    )
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    new = builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
    return leaf.private_key_pem.bytes() + new


def refusal(url):
    with pytest.raises(CannotStart) as refused:
        check_up(url)
    return str(refused.value)


@pytest.mark.parametrize(
    ("issue", "cause"),
    [(without_key_identifier, "Authority Key Identifier"), (issued("a.example"), "another host")],
)
def test_the_option_that_is_advised_works(url_with, complaint, serve, issue, cause):
    url = url_with(issue) + STRICT
    said = complaint(redis_url=url)
    assert cause in said
    (option,) = re.findall(r"ssl_\w+=\w+", said)
    assert "ssl_c" not in option.replace("ssl_check_hostname", "")
    assert serve(redis_url=f"{url}&{option}").api.dealt().step()


def test_an_expired_certificate_is_named(url_with):
    said = refusal(url_with(issued(not_after=datetime(2020, 1, 1, tzinfo=UTC))))
    assert ("expired" in said, "ssl_" in said) == (True, False)


def test_an_authority_is_asked_for_only_if_none_is_given(url_with):
    url = url_with(lambda _: issued()(trustme.CA()))
    assert "add ssl_ca_certs=FILE" in refusal(url.partition("?")[0])
    assert "not signed by the authority in ssl_ca_certs" in refusal(url)


def test_a_file_of_authorities_that_cannot_be_used_is_named(url_with, tmp_path):
    url = url_with(issued())
    (tmp_path / "empty.pem").touch()
    for name in ("missing.pem", "empty.pem"):
        assert "a certificate file in the URL" in refusal(url.replace("ca.pem", name))
