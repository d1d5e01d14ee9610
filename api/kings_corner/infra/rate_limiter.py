"""Rate limits, shared by all instances. Each kind of request has its own allowance."""

from random import randint

import limits
from limits.strategies import FixedWindowRateLimiter

from kings_corner.infra.redis.counters import Counters
from kings_corner.refusal import Refusal

_CAUSES = {
    "requests": "Too many requests.",
    "daily": "You have stored all that you may today.",
    "long_games": "Your long games have grown all they may today.",
}


class RateLimited(Refusal):
    def __init__(self, seconds: int, reason: str) -> None:
        seconds += randint(0, 2)  # so that clients refused together do not all retry together
        detail = f"{_CAUSES[reason]} Try again in {seconds} s."
        super().__init__("rate_limited", detail, reason=reason, seconds=seconds)
        self.seconds = seconds


class RateLimiter:
    def __init__(self, counters: Counters, rate: str, reason: str = "requests") -> None:
        self._counters, self._reason = counters, reason
        self._limiter = FixedWindowRateLimiter(counters)
        self._rate = None if rate == "off" else limits.parse(rate)

    def allows(self, kind: str, client: str, cost: int = 1) -> bool:
        """Count a request as `cost` requests, and say whether it is within the allowance."""
        rate = self._rate
        return not rate or self._limiter.hit(rate, kind, client, cost=min(cost, rate.amount))

    def spend(self, kind: str, client: str, cost: int = 1) -> None:
        """Count a request, and refuse it if it is one too many."""
        if self._rate and not self.allows(kind, client, cost):
            raise self._refusal(self._rate.key_for(kind, client))

    def check(self, kind: str, client: str) -> None:
        """Refuse a client whose allowance is spent, without counting this request."""
        if self._rate and not self._limiter.test(self._rate, kind, client):
            raise self._refusal(self._rate.key_for(kind, client))

    def _refusal(self, key: str) -> RateLimited:
        return RateLimited(self._counters.seconds_left(key), self._reason)
