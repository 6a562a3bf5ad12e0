import asyncio

from gwhist_server.model.format import Format
from gwhist_server.model.record import MatchKind, Outcome, Record
from gwhist_server.store.bots import Version
from gwhist_server.store.tournaments import Contestant
from gwhist_server.tournament import practice
from gwhist_server.tournament.booking import Booking, Openings


def test_a_remote_bot_gets_as_long_for_the_tournament_as_its_practice_took(monkeypatch):
    pair = tuple(
        Contestant(Version(n, "", source, "", None, "", n, "", "", n, None, ""))
        for n, source in enumerate(("remote", "submitted"))
    )

    async def challenge_twice():
        queue, openings = practice.Practice(workers=8), Openings(True, {0}, {0})
        queue.must_share = True
        for _ in range(2):
            queue.add(Booking(pair, Format(), MatchKind.PRACTICE))
        with monkeypatch.context() as patch:
            patch.setattr(practice.time, "monotonic", iter([0, 0, 0, 10, 10]).__next__)
            queue.finished(queue.take(openings), Record(Format(), Outcome.PLAYED), 1)
            for now, may_start in ((19, False), (21, True)):
                patch.setattr(practice.time, "monotonic", lambda now=now: now)
                assert bool(queue.take(openings)) == may_start

    asyncio.run(challenge_twice())
