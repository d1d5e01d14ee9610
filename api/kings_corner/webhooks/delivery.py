"""What a change owes the app's back end, and its delivery."""

import json
from collections.abc import Callable, Iterator
from random import uniform
from typing import cast

from kings_corner.games.change import Change
from kings_corner.games.follow_ups import FollowUp
from kings_corner.games.identity import Caller
from kings_corner.games.store.game_store import GameStore
from kings_corner.games.store.outbox import REMIND_MS, Message, Outbox, OutboxStatus
from kings_corner.games.store.table import Logged, Table
from kings_corner.infra import metrics
from kings_corner.infra.logs import log
from kings_corner.infra.redis.database import Database
from kings_corner.infra.settings import Settings
from kings_corner.rules.step import Event, EventType
from kings_corner.safety.store.reports import REPORT_SECONDS, Report
from kings_corner.webhooks.notices import notices, standing
from kings_corner.webhooks.receiver import Receiver

ALWAYS_SENT: tuple[EventType, ...] = (
    *("player_joined", "player_ready", "player_left", "player_resigned"),
    *("round_ended", "game_ended", "rematch_created"),
)
AT_ONCE = 48  # deliveries by one worker
GIVE_UP_MS = 24 * 3600 * 1000
FIRST_PAUSE_MS, LONGEST_PAUSE_MS = 1000, 600_000
_DELETED = cast(Event, {"type": "game_deleted"})  # in no log

Render = Callable[[Table, Logged], bytes]


class Webhooks(FollowUp):
    def __init__(self, database: Database, settings: Settings, render: Render) -> None:
        super().__init__(Outbox(database, "webhooks", "outbox", "courier"), AT_ONCE)
        self._receiver = Receiver(settings.webhook_url, settings.webhook_secret, AT_ONCE)
        self._render, self._store = render, GameStore(database)

    def outbox_messages(self, change: Change) -> Iterator[tuple[int, bytes]]:
        """Of a change's turns only the last counts: bots have already taken the others."""
        table = change.after
        if table is None:
            assert change.before
            now, seq = self._store.now(change.game_id), change.before.version + 1
            yield seq, _with(self._render(change.before, Logged(seq, now, _DELETED)), notify=[])
            return
        turns = [logged for logged in change.events if logged.event["type"] == "turn_started"]
        awaited = turns[-1:] if table.game.status == "playing" else []
        sent = [e for e in change.events if e.event["type"] in ALWAYS_SENT or e in awaited]
        if not sent:
            return
        due, last = list(notices(change, table, sent)), sent[-1].seq
        # The last message supersedes all before it, so it repeats what they may have asked for.
        again = [(last, *n) for n in standing(table, change.caller.user) if (last, *n) not in due]
        if again and (len(sent) > 1 or not self.outbox.is_empty(table.id)):
            due += again
        for logged in sent:
            notify = [{"user_id": user, "reason": why} for n, user, why in due if n == logged.seq]
            body = self._render(table, logged)
            yield (
                logged.seq,
                _with(body, notify=notify, **_cause(change.caller, table, logged.event)),
            )

    def tell_of(self, report: Report, table: Table, source: str) -> bool:
        """Owe a report's message, once. False if `source` no longer holds the table."""
        event = {"type": "player_reported", "player_id": report.player_id, "reason": report.reason}
        body = self._render(table, Logged(table.version, report.created_at, cast(Event, event)))
        reported = table.users.get(report.player_id)
        whose = {"user_id": reported} if reported else {}
        reporter = table.users.get(report.reporter_id)
        again = () if self.outbox.is_empty(table.id) else standing(table, reporter)
        notify = [{"user_id": user, "reason": why} for user, why in again]
        job = self.outbox.queue.put_new(table.id, REMIND_MS)
        body = _with(body, report_id=report.id, notify=notify, **whose)
        message = Message(job.mark, table.version, body)
        is_owed = self.outbox.add(table, source, message, report.cursor, REPORT_SECONDS)
        self.runner.offer(job, job.mark // 1000)
        return is_owed

    def carry_out(self, game_id: str, message: Message, status: OutboxStatus) -> int | None:
        # A failover can give a seq to another event, so the ID has the time too.
        body = _with(message.body, superseded=status.waiting > 1, notify=[])
        failure = self._receiver.post(f"msg_{game_id}_{message.seq}_{message.mark}", body)
        if failure is None:
            metrics.WEBHOOKS_DELIVERED.inc()
            return None
        metrics.WEBHOOKS_FAILED.inc()
        facts = {"facts": {"game_id": game_id, "seq": message.seq, "cause": failure.cause}}
        if failure.is_unwanted or status.now >= message.mark // 1000 + GIVE_UP_MS:
            metrics.WEBHOOKS_DROPPED.inc()
            why = "at the receiver's wish" if failure.is_unwanted else "after 24 hours"
            log.error(f"A webhook was dropped {why}", extra=facts)
            return None
        log.warning("A webhook failed", extra=facts)
        return max(
            pause_ms(status.failures), int(min(1000 * failure.retry_after, LONGEST_PAUSE_MS))
        )


def _cause(caller: Caller, table: Table, event: Event) -> dict[str, object]:
    """What a message tells that the public event does not."""
    if event["type"] == "player_resigned":
        return {"timed_out": caller.is_clock}
    if event["type"] == "player_left" and event["player_id"] in table.users:
        return {"user_id": table.users[event["player_id"]]}
    return {}


def _with(body: bytes, **fields: object) -> bytes:
    """A message with those of the fields that its `data` lacks, in ASCII."""
    message = json.loads(body)
    message["data"] = fields | message["data"]
    return json.dumps(message, separators=(",", ":")).encode()


def pause_ms(failures: int) -> int:
    return int(min(FIRST_PAUSE_MS * 2 ** min(failures, 20), LONGEST_PAUSE_MS) * uniform(0.7, 1))
