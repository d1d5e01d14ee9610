"""The one way to say: this must happen after the commit, at least once, even if the worker dies."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.store.outbox import Message, Outbox, OutboxStatus, parse_message
from kings_corner.infra.jobs.queue import Job
from kings_corner.infra.jobs.runner import JobRunner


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
            job = self.outbox.remind(change.game_id)
            messages = [bytes(Message(job.mark, *each)) for each in outbox_messages]
            change.extras.outbox_messages[self.outbox.key(job.game_id)] = messages

    def finish(self, change: Change) -> None:
        if job := self._job(change):
            (self._empty if self.waits else self.runner.offer)(job, job.mark // 1000)

    def cancel(self, change: Change) -> None:
        if job := self._job(change):
            self.outbox.queue.remove(job)

    def _job(self, change: Change) -> Job | None:
        messages = change.extras.outbox_messages.get(self.outbox.key(change.game_id))
        return Job(change.game_id, parse_message(messages[0]).mark) if messages else None

    def _empty(self, job: Job, now: int) -> int | None:
        """Any job of a game works through its whole outbox, if it gets the claim."""
        game_id, claimant = job.game_id, secrets.token_hex(8)
        status = self.outbox.claim(game_id, claimant)
        while message := status.message:
            if (pause_ms := self.carry_out(game_id, message, status)) is None:
                status = self.outbox.acknowledge(game_id, claimant, message)
            else:
                status = self.outbox.retry(game_id, claimant, pause_ms)
        if self._is_still_needed(job, status):
            return status.retry_at  # with none, it comes due when its lease ends
        self.outbox.queue.remove(job)
        return None

    def _is_still_needed(self, job: Job, status: OutboxStatus) -> bool:
        if status.newest:  # messages are left, and the job of the newest stays to see to them all
            return job.mark >= status.newest
        # A job is queued before its commit. If its messages have not been seen, they may yet come.
        is_young = status.now < job.mark // 1000 + self.outbox.tuning.commit_grace_ms
        return job.mark > status.done and is_young
