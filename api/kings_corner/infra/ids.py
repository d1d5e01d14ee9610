"""IDs that people can read aloud, and the hashes that are stored in place of secrets."""

import re
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256

_CROCKFORD = "0123456789abcdefghjkmnpqrstvwxyz"
_LOOKALIKES = str.maketrans("ilo", "110", "-")
_ID = re.compile(f"[{_CROCKFORD}]{{12}}")


def new_id(length: int = 12) -> str:
    return "".join(secrets.choice(_CROCKFORD) for _ in range(length))


def parse_id(text: str) -> str | None:
    """Read an ID that may have been typed by hand: in any case, with hyphens, or with O for 0."""
    id_ = text.lower().translate(_LOOKALIKES)
    return id_ if _ID.fullmatch(id_) else None


def derived_id(text: str) -> str:
    """An ID that is always the same for the same `text`, and does not reveal that text."""
    return "".join(_CROCKFORD[byte % 32] for byte in sha256(text.encode()).digest()[:12])


def digest(secret: str | bytes) -> str:
    """128 bits of SHA-256: what is stored in place of a token or a key."""
    data = secret.encode() if isinstance(secret, str) else secret
    return urlsafe_b64encode(sha256(data).digest()[:16]).decode().rstrip("=")
