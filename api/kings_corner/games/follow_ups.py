"""Work that must happen at least once after a commit, even if the worker dies.

The commit itself writes a message to an outbox beside the game, and a background job then carries
the message out. `store/outbox.py` explains how workers share that work.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.store.outbox import Message, Outbox, OutboxStatus, parse_message
from kings_corner.infra.jobs.queue import Job
from kings_corner.infra.jobs.runner import JobRunner


class FollowUp(CommitHook, ABC):
    """A subclass says which messages a change leaves, and how to carry one out.

    The messages of one game are carried out in order.
    """

    # If True, the request that commits a message makes the first attempt before it answers.
    waits = False

    def __init__(self, outbox: Outbox, at_once: int, poll_seconds: float = 3) -> None:
        self.outbox = outbox
        self.runner = JobRunner(outbox.queue, self._work_through_outbox, at_once, poll_seconds)

    @abstractmethod
    def outbox_messages(self, change: Change) -> Iterable[tuple[int, bytes]]:
        """The messages that a change leaves, each with the seq of the event that caused it."""

    @abstractmethod
    def carry_out(self, game_id: str, message: Message, status: OutboxStatus) -> int | None:
        """Return None if the message is dealt with, or else the ms to wait before trying again."""

    def prepare(self, change: Change) -> None:
        if outbox_messages := list(self.outbox_messages(change)):
            job = self.outbox.remind(change.game_id)
            messages = [bytes(Message(job.mark, *each)) for each in outbox_messages]
            change.extras.outbox_messages[self.outbox.key(job.game_id)] = messages

    def finish(self, change: Change) -> None:
        if job := self._job(change):
            start = self._work_through_outbox if self.waits else self.runner.offer
            start(job, job.mark // 1000)

    def cancel(self, change: Change) -> None:
        if job := self._job(change):
            self.outbox.queue.remove(job)

    def _job(self, change: Change) -> Job | None:
        messages = change.extras.outbox_messages.get(self.outbox.key(change.game_id))
        return Job(change.game_id, parse_message(messages[0]).mark) if messages else None

    def _work_through_outbox(self, job: Job, now: int) -> int | None:
        """Carry out all of the game's messages, not only this job's, unless another worker is."""
        game_id, claimant = job.game_id, secrets.token_hex(8)
        status = self.outbox.claim(game_id, claimant)
        while message := status.message:
            if (pause_ms := self.carry_out(game_id, message, status)) is None:
                status = self.outbox.acknowledge(game_id, claimant, message)
            else:
                status = self.outbox.retry(game_id, claimant, pause_ms)
        if self._is_still_needed(job, status):
            return status.retry_at  # if this is 0, the job comes due when its lease ends
        self.outbox.queue.remove(job)
        return None

    def _is_still_needed(self, job: Job, status: OutboxStatus) -> bool:
        # While messages are left, one job is enough for them all, and the newest message's stays.
        if status.newest:
            return job.mark >= status.newest
        # A request queues its job, and another worker runs the job before the request has
        # committed. That worker finds the outbox empty, and must keep the job for the messages that
        # may yet come.
        is_young = status.now < job.mark // 1000 + self.outbox.tuning.commit_grace_ms
        return job.mark > status.done and is_young
