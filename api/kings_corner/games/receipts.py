"""Recognises a request that has been carried out before.

A commit stores a receipt under the request's idempotency key. If a later request with that key
finds the receipt, it gets the first answer again and changes nothing.
"""

from kings_corner.games.store.game_store import Snapshot
from kings_corner.games.store.reservations import ADMISSION_SECONDS
from kings_corner.games.store.table import Receipt
from kings_corner.http.caller import Caller
from kings_corner.refusal import Refusal


def receipt_for(caller: Caller, snapshot: Snapshot) -> Receipt | None:
    """The receipt of the caller's key, if any. Refuses a key that was used for another request."""
    receipt = snapshot.receipt
    if receipt is None:
        return None
    # With no token, the key alone is enough to get a seat's token again, so it works only for a
    # day.
    is_anonymous = caller.token is None and caller.user is None
    if is_anonymous and snapshot.now > receipt.at + ADMISSION_SECONDS * 1000:
        return None
    if receipt.fingerprint != caller.fingerprint:
        raise key_reused()
    return receipt


def key_reused() -> Refusal:
    return Refusal("idempotency_key_reused", "That Idempotency-Key was used for another request.")
