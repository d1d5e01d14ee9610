"""Building the webhooks for each change of a game, and delivering them to the app's back end."""

import json
from collections.abc import Iterator
from random import uniform
from typing import NamedTuple, cast

from kings_corner.games.change import Change
from kings_corner.games.follow_ups import FollowUp
from kings_corner.games.service import GameService
from kings_corner.games.store.outbox import Message, Outbox, OutboxStatus
from kings_corner.games.store.table import Logged, Table
from kings_corner.http.caller import Caller
from kings_corner.http.replies import encode_json
from kings_corner.infra.logs import log
from kings_corner.infra.settings import Settings
from kings_corner.rules.step import Event, EventType
from kings_corner.webhooks import metrics
from kings_corner.webhooks.notices import awaited_users, notices
from kings_corner.webhooks.present import webhook_message
from kings_corner.webhooks.receiver import Receiver
from kings_corner.webhooks.tuning import WebhookTuning

ALWAYS_SENT: tuple[EventType, ...] = (
    *("player_joined", "player_ready", "player_left", "player_resigned"),
    *("round_ended", "game_ended", "rematch_created"),
)
AT_ONCE = 48  # deliveries that one worker makes at a time
# These end the names of Redis keys: a game's waiting messages, and which worker is sending them.
MESSAGES, CLAIMS = "outbox", "courier"
_DELETED = cast(Event, {"type": "game_deleted"})  # only webhooks have this event


class News(NamedTuple):
    """Something about a game that changes nothing in it, such as a report of a player."""

    id: str  # news with the same ID is sent only once
    id_seconds: int  # how long the ID is remembered
    at: int
    event: dict[str, str]
    fields: dict[str, str]  # for the message's `data`
    caused_by: str | None  # a user, who is not to be notified
    table: Table
    table_key: str  # the Redis key from which the table was read


class Webhooks(FollowUp):
    def __init__(self, games: GameService, settings: Settings, tuning: WebhookTuning) -> None:
        outbox = Outbox(games.database, games.tuning, "webhooks", MESSAGES, CLAIMS)
        super().__init__(outbox, AT_ONCE)
        self._receiver = Receiver(
            settings.webhook_url, settings.webhook_secret, AT_ONCE, tuning.answer_seconds
        )
        self._store, self._tuning = games.store, tuning

    def outbox_messages(self, change: Change) -> Iterator[tuple[int, bytes]]:
        """A message for each event that is always sent, and for the turn that is left to play.

        A change may start several turns, but bots have already taken all except the last.
        """
        table = change.after
        if table is None:
            assert change.before
            now, seq = self._store.now(change.game_id), change.before.version + 1
            yield seq, _with(_body(change.before, Logged(seq, now, _DELETED)), notify=[])
            return
        turns = [logged for logged in change.events if logged.event["type"] == "turn_started"]
        open_turn = turns[-1:] if table.game.status == "playing" else []
        sent = [e for e in change.events if e.event["type"] in ALWAYS_SENT or e in open_turn]
        if not sent:
            return
        to_notify, last = list(notices(change, table, sent)), sent[-1].seq
        # A receiver skips the `move` and `deal` notices of a superseded message. So if other
        # messages come before the last one, it names again the users who have to move or deal.
        still_to_act = [(last, *each) for each in awaited_users(table, change.caller.user)]
        reminders = [notice for notice in still_to_act if notice not in to_notify]
        if reminders and (len(sent) > 1 or not self.outbox.is_empty(table.id)):
            to_notify += reminders
        for logged in sent:
            notify = [
                {"user_id": user, "reason": why} for n, user, why in to_notify if n == logged.seq
            ]
            body = _body(table, logged)
            yield (
                logged.seq,
                _with(body, notify=notify, **_cause(change.caller, table, logged.event)),
            )

    def tell(self, news: News) -> bool:
        """Queue a message that belongs to no commit. False if its table has changed meanwhile.

        Ada reports Bo, and Bo is erased before the message is queued. The message would carry his
        name and ID after the erasure had passed, so the caller must read the table again.
        """
        table = news.table
        reminders = () if self.outbox.is_empty(table.id) else awaited_users(table, news.caused_by)
        notify = [{"user_id": user, "reason": why} for user, why in reminders]
        body = _body(table, Logged(table.version, news.at, cast(Event, news.event)))
        job = self.outbox.remind(table.id)
        message = Message(job.mark, table.version, _with(body, **news.fields, notify=notify))
        is_queued = self.outbox.add(table, news.table_key, message, news.id, news.id_seconds)
        self.runner.offer(job, job.mark // 1000)
        return is_queued

    def carry_out(self, game_id: str, message: Message, status: OutboxStatus) -> int | None:
        body = _with(message.body, superseded=status.waiting > 1, notify=[])
        # After a failover another event can get the same seq, so the ID includes the time too.
        failure = self._receiver.post(f"msg_{game_id}_{message.seq}_{message.mark}", body)
        if failure is None:
            metrics.WEBHOOKS_DELIVERED.inc()
            return None
        metrics.WEBHOOKS_FAILED.inc()
        facts = {"facts": {"game_id": game_id, "seq": message.seq, "cause": failure.cause}}
        if failure.is_unwanted or status.now >= message.mark // 1000 + self._tuning.give_up_ms:
            metrics.WEBHOOKS_DROPPED.inc()
            why = "at the receiver's wish" if failure.is_unwanted else "after 24 hours"
            log.error(f"A webhook was dropped {why}", extra=facts)
            return None
        log.warning("A webhook failed", extra=facts)
        asked_for = int(min(1000 * failure.retry_after, self._tuning.longest_pause_ms))
        return max(pause_ms(status.failures, self._tuning), asked_for)


def _body(table: Table, logged: Logged) -> bytes:
    return encode_json(webhook_message(table, logged))


def _cause(caller: Caller, table: Table, event: Event) -> dict[str, object]:
    """The fields that a webhook has beyond those of the public event."""
    if event["type"] == "player_resigned":
        return {"timed_out": caller.is_clock}
    if event["type"] == "player_left" and event["player_id"] in table.users:
        return {"user_id": table.users[event["player_id"]]}
    return {}


def _with(body: bytes, **fields: object) -> bytes:
    """The message, encoded as ASCII, with each of the fields added unless its `data` has it."""
    message = json.loads(body)
    message["data"] = fields | message["data"]
    return json.dumps(message, separators=(",", ":")).encode()


def pause_ms(failures: int, tuning: WebhookTuning) -> int:
    doubled = tuning.first_pause_ms * 2 ** min(failures, 20)
    return int(min(doubled, tuning.longest_pause_ms) * uniform(0.7, 1))
