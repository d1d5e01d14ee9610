"""Recognises a request that has been carried out before.

A commit stores a receipt under the request's idempotency key. If a later request with that key
finds the receipt, it gets the first answer again and changes nothing.
"""

from kings_corner.games.slots import UserDirectory
from kings_corner.games.store.game_store import GameStore, Snapshot
from kings_corner.games.store.reservations import ADMISSION_SECONDS, Reservations
from kings_corner.games.store.table import Receipt, Table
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


def as_merged_guest(caller: Caller, table: Table, store: GameStore) -> Caller | None:
    """The caller with a `first_sender`, if they used their key at this table as a guest.

    Ada's move gets no answer. She signs in, and her app repeats the move as her account. Its
    receipt is stored under the guest that she was, and without it the move would be made twice.
    """
    for guest, account in table.merged_guests.items():
        if account == caller.user and caller.key and not caller.first_sender:
            repeat = caller._replace(first_sender=guest)
            if store.has_receipt(table.id, repeat.receipt_id):
                return repeat
    return None


def inherit_reservation(caller: Caller, users: UserDirectory, reservations: Reservations) -> None:
    """Give the caller's key the game that it reserved when they were a guest, if it has none."""
    if caller.user and caller.is_signed_in and caller.key:
        for guest in users.recent_guests(caller.user):
            if held := reservations.get(caller._replace(first_sender=guest).receipt_id):
                reservations.reserve(caller.receipt_id, held)


def key_reused() -> Refusal:
    return Refusal("idempotency_key_reused", "That Idempotency-Key was used for another request.")
