"""Why a TLS connection to Redis failed, and what to do about it."""

import re

# OpenSSL's causes for a certificate that is genuine but lacks something that RFC 5280 asks for.
_NONCONFORMING = "Key Identifier|key usage extension|marked critical|Path length|name empty|Empty"


def tls_fault(error: str, url: str) -> str | None:
    """Explain a certificate error to the operator. Returns None for any other error."""
    if "ssl_" in url and re.search("No such file|Permission denied|NO_CERTIFICATE_OR_CRL", error):
        return "a certificate file in the URL cannot be read, or holds no certificate"
    if not (found := re.search(r"certificate verify failed: (.+?) \(_ssl", error)):
        return None
    cause = found[1]
    if "mismatch" in cause:
        return (
            "its TLS certificate is for another host name. Use that name in the URL or, "
            "if the authority is yours alone, add ssl_check_hostname=false to the URL's query"
        )
    if re.search("expired|not yet valid", cause):
        return f"its TLS {cause}. Renew it, or correct this machine's clock"
    if re.search(_NONCONFORMING, cause):
        return (
            f"its TLS certificate fails Python's strict checks ({cause}). Add "
            "ssl_exclude_verify_flags=VERIFY_X509_STRICT to the URL's query, "
            "which still checks the signature and the host name"
        )
    if "ssl_ca_certs=" in url:
        return (
            f"its TLS certificate is not signed by the authority in ssl_ca_certs ({cause}). "
            "Get the current file from Redis's host"
        )
    return (
        f"its TLS certificate is not trusted ({cause}). "
        "Get the authority's file from Redis's host, and add ssl_ca_certs=FILE to the URL's query"
    )
