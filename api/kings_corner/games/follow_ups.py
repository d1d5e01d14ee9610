"""The one way to say: this must happen after the commit, at least once, even if the worker dies."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.store.outbox import REMIND_MS, Message, Outbox, OutboxStatus, parse_message
from kings_corner.infra.jobs.queue import Job
from kings_corner.infra.jobs.runner import JobRunner

GRACE_MS = 30_000  # for which a job without messages may be a commit still on its way


class FollowUp(CommitHook, ABC):
    """Its messages are written by the commit itself, and carried out in order for each game."""

    waits = False  # whether the request that commits a message also makes the first attempt

    def __init__(self, outbox: Outbox, at_once: int) -> None:
        self.outbox = outbox
        self.runner = JobRunner(outbox.queue, self._empty, at_once)

    @abstractmethod
    def outbox_messages(self, change: Change) -> Iterable[tuple[int, bytes]]:
        """The messages that a change leaves, each with the seq of the event behind it."""

    @abstractmethod
    def carry_out(self, game_id: str, message: Message, status: OutboxStatus) -> int | None:
        """None when the message is dealt with. Otherwise the pause in ms before its next try."""

    def prepare(self, change: Change) -> None:
        if outbox_messages := list(self.outbox_messages(change)):
            job = self.outbox.queue.put_new(change.game_id, REMIND_MS)
            messages = [bytes(Message(job.mark, *each)) for each in outbox_messages]
            change.outbox_messages[self.outbox.key(job.game_id)] = messages

    def finish(self, change: Change) -> None:
        if job := self._job(change):
            (self._empty if self.waits else self.runner.offer)(job, job.mark // 1000)

    def cancel(self, change: Change) -> None:
        if job := self._job(change):
            self.outbox.queue.remove(job)

    def _job(self, change: Change) -> Job | None:
        messages = change.outbox_messages.get(self.outbox.key(change.game_id))
        return Job(change.game_id, parse_message(messages[0]).mark) if messages else None

    def _empty(self, job: Job, now: int) -> int | None:
        """Any job of a game works through all that it owes, if it gets the claim."""
        claimant = secrets.token_hex(8)
        status = self.outbox.next(job.game_id, claimant)
        while message := status.message:
            pause = self.carry_out(job.game_id, message, status)
            status = self.outbox.next(job.game_id, claimant, message, pause)

        if status.newest:
            is_needed = job.mark >= status.newest  # else a later change's job sees to the outbox
        else:
            is_needed = job.mark > status.done and status.now < job.mark // 1000 + GRACE_MS
        if is_needed:
            return status.retry_at  # with none, it comes due when its lease ends
        self.outbox.queue.remove(job)
        return None
