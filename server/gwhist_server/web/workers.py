"""Work that takes seconds, done in other processes so that no page waits for it."""

import asyncio
import json
import os
from collections.abc import Callable
from typing import Any

from cachetools import LRUCache

from gwhist._internal.channel import Access
from gwhist_server.analysis.review import review_document
from gwhist_server.hosting.child import Child, ChildFailed
from gwhist_server.hosting.launch import Priority
from gwhist_server.model.errors import Unavailable
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.documents import record_document
from gwhist_server.web.links import HANDS_ON_A_PAGE
from gwhist_server.web.replay import verdict_on

_ANSWERS_KEPT = 500
_LOWEST = Priority(nice=19)

Job = Callable[..., Any]
"""Takes a client and a match's id, and returns what can be JSON."""


def whole_record(client: Client, match: str) -> Any:
    return record_document(client.record(match))


def verdict(client: Client, match: str) -> Any:
    return verdict_on(client.record(match))


def review(client: Client, match: str, number: int) -> Any:
    # Late, as the site's own process needs no network's weights.
    from gwhist_server.analysis.full_review import full_review

    found = client.record(match, first_hand=number, limit=1)
    return full_review(found.match, found.hands[0], number)


def mistakes(client: Client, match: str, first: int) -> Any:
    found = client.record(match, first_hand=first, limit=HANDS_ON_A_PAGE)
    reviews = (review_document(found.match, hand, n) for n, hand in enumerate(found.hands, first))
    return [mistake for hand in reviews if hand for mistake in hand["mistakes"]]


async def run_in_child(credentials: tuple[Access, str], job: Job, *arguments: object) -> bytes:
    await _LOWEST.lower_session(os.getpid())
    with credentials[0].open_channel() as channel:
        answer = job(Client(channel, *credentials), *arguments)
    return json.dumps(answer, separators=(",", ":")).encode()


class Workers:
    """One for each kind of job, so that a long record does not hold up a hand's review."""

    def __init__(self) -> None:
        jobs: list[Job] = [whole_record, verdict, review, mistakes]
        command = f"{__name__}:run_in_child", _LOWEST.prefix()
        self._workers = {job: (Child(*command), asyncio.Lock()) for job in jobs}
        self._answers: LRUCache[tuple[object, ...], bytes] = LRUCache(_ANSWERS_KEPT)

    async def run(self, credentials: object, job: Job, *arguments: object, names: object) -> bytes:
        """The caller checks the visitor's rights, as the answer may be one that was kept."""
        key, (child, turn) = (job, names, *arguments), self._workers[job]
        if key in self._answers:
            return self._answers[key]
        async with turn:
            try:
                answer = self._answers.get(key) or await child.call(credentials, job, *arguments)
            except ChildFailed as failure:
                raise Unavailable(f"that could not be worked out ({failure}): try again") from None
        if job is not whole_record:
            self._answers[key] = answer
        return answer

    async def close(self) -> None:
        await asyncio.gather(*(child.stop() for child, _ in self._workers.values()))
