"""Visitors' hands against built-ins. The referee sees a visitor as one more bot on a stream."""

import asyncio
import logging
import secrets
import time

from gwhist import Card, Observation
from gwhist._internal.wire import FAULT_KINDS, unpack_view
from gwhist.deduce import known_cards
from gwhist.v1.referee_pb2 import Answer, PlayRequest, PlayResponse, Ready
from gwhist_server.concurrency.tasks import cancel_and_wait
from gwhist_server.execution.match_runner import run_match
from gwhist_server.hosting.host import Host
from gwhist_server.model.errors import ArenaError, BadInput, OverLimit
from gwhist_server.model.format import Format
from gwhist_server.model.match import Match
from gwhist_server.model.version import Source, Version
from gwhist_server.referee.link import Link
from gwhist_server.referee.player import Entry
from gwhist_server.rpc.documents import Document

_MAX_THINK_S = 600
_IDLE_S = 120
"""When every table is taken, a game that has stood still for this long gives way."""
_FINISHED_KEPT = 1_000

log = logging.getLogger(__name__)


class VisitorGame:
    """It holds only what the referee has sent to the visitor's seat, and can leak nothing else."""

    def __init__(self, opponent: str, rules: str) -> None:
        self.moved_at = time.monotonic()
        self._opponent, self._rules = opponent, rules
        self._link = Link("visitor")
        self._seen: Observation | None = None
        self.why_called_off = ""
        self._id, self._batch_id = secrets.token_hex(4), 0
        self._result: Document | None = None
        self._updated = asyncio.Event()
        self.task = asyncio.create_task(self._play())
        self.task.add_done_callback(lambda _: self._updated.set())

    async def state(self) -> Document:
        """Once it is the visitor's turn, or the hand is over."""
        await self._updated.wait()
        if self._seen is None or (self.task.done() and not self._result):
            raise ArenaError(f"this hand was called off{self.why_called_off}: deal another")
        return _describe(self._seen) | {
            "opponent": self._opponent,
            "rules": self._rules,
            "turn": self.turn,
            "result": self._result,
        }

    @property
    def turn(self) -> str:
        """Tells this turn from every other, in this hand or another."""
        return f"{self._id}-{self._batch_id}"

    def answer(self, card: Card) -> None:
        if not (self._updated.is_set() and self._seen and card in self._seen.legal):
            raise BadInput(f"{card} cannot be played now")
        self._updated.clear()
        self.moved_at = time.monotonic()
        answer = Answer(batch_id=self._batch_id, cards=bytes([card]))
        self._link.receive(PlayRequest(answer=answer))

    def _receive(self, message: PlayResponse) -> None:
        if message.HasField("match_start"):
            ready = Ready(key_hash=message.match_start.key_hash)
            self._link.receive(PlayRequest(ready=ready))
        elif message.HasField("batch"):
            self._batch_id = message.batch.id
            self._seen = unpack_view(message.batch.turns[0], self._rules, 0)
            self._updated.set()
        for end in message.match_end.finished:
            self._seen = unpack_view(end.view, self._rules, 0)
            self._result = {"won": end.won, "forfeit": FAULT_KINDS.word(end.forfeit)}
            self._updated.set()

    async def _play(self) -> None:
        visitor, bot = Version("visitor", Source.REMOTE), Version(self._opponent, Source.BUILT_IN)
        side = secrets.randbelow(2)
        format = Format(self._rules, hands=1, move_ms=1000 * _MAX_THINK_S, bank_s=0)
        self._link.connect(self._receive)
        try:
            match = Match((bot, visitor) if side else (visitor, bot), format)
            await run_match(match, {}, Host(), {side: Entry(visitor.name, self._link)})
        except Exception:
            log.exception("A visitor's hand failed")


def _describe(obs: Observation) -> Document:
    def name(card: Card | None) -> str | None:
        return str(card) if card else None

    return {
        "hand": list(map(str, obs.hand)),
        "legal": list(map(str, obs.legal)),
        "known": list(map(str, known_cards(obs))),
        "trump": str(obs.trump),
        "face_up": name(obs.face_up),
        "led": name(obs.led),
        "score": obs.tricks_won,
        "tricks": [
            {
                "mine": str(trick.lead if trick.i_led else trick.reply),
                "theirs": str(trick.reply if trick.i_led else trick.lead),
                "won": trick.i_won,
                "led": trick.i_led,
                "face_up": name(trick.face_up),
                "drawn": name(trick.drawn),
            }
            for trick in obs.tricks
        ],
    }


class Games:
    """One for each browser, and only so many in all: each has a bot's process."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._by_visitor: dict[str, VisitorGame] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def of(self, visitor: str) -> VisitorGame | None:
        return self._by_visitor.get(visitor)

    async def start(self, visitor: str, opponent: str, rules: str) -> VisitorGame:
        playing = [game for game in self._by_visitor.values() if not game.task.done()]
        leaving = self.of(visitor)
        if leaving not in playing and playing and len(self._tasks) >= self._limit:
            oldest = min(playing, key=lambda game: game.moved_at)
            leaving = oldest if time.monotonic() - oldest.moved_at > _IDLE_S else None
        if leaving:
            leaving.why_called_off = ", as it stood still for two minutes with every table taken"
            await cancel_and_wait([leaving.task])
        if sum(not task.done() for task in self._tasks) >= self._limit or (
            (mine := self.of(visitor)) and not mine.task.done()
        ):
            raise OverLimit(f"all {self._limit} tables are taken: try again in a minute or two")
        self._by_visitor.pop(visitor, None)
        game = self._by_visitor[visitor] = VisitorGame(opponent, rules)
        self._tasks.add(game.task)
        game.task.add_done_callback(self._tasks.discard)
        finished = [who for who, other in self._by_visitor.items() if other.task.done()]
        for who in finished[:-_FINISHED_KEPT]:
            del self._by_visitor[who]
        return game

    async def close(self) -> None:
        await cancel_and_wait(self._tasks)
