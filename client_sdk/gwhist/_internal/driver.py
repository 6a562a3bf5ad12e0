"""Runs an author's Bot for one match, and turns its mistakes into messages."""

import random
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterable
from numbers import Integral
from pathlib import Path
from types import FrameType
from typing import TypeVar

from gwhist._bot import RNG_SEED, Bot
from gwhist._cards import Card, as_card
from gwhist._internal import wire
from gwhist._internal.loader import BotNotFound
from gwhist._observation import Observation
from gwhist.v1.referee_pb2 import (
    Answer,
    Batch,
    Failure,
    HandEnd,
    MatchEnd,
    MatchStart,
    Ready,
)

# A bot that fails on every turn would otherwise spend its clock formatting tracebacks.
_MAX_TRACES = 20
_TRACE_CHARACTERS = 8_000
_SUMMARY_CHARACTERS = 300
_NOT_THE_AUTHORS = (
    *(str(Path(__file__).parents[1] / folder) for folder in ("_internal", "_bot_files")),
    "<frozen ",
)

_Event = TypeVar("_Event")


def make_seeded(make_bot: Callable[[], Bot], seed: int) -> Bot:
    """Also seeds the global generators, so that a bot that uses them can be repeated."""
    random.seed(f"module {seed}")
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
    token = RNG_SEED.set(seed)
    try:
        return make_bot()
    finally:
        RNG_SEED.reset(token)


class Driver:
    """Answers the referee's messages for one match."""

    def __init__(self, make_bot: Callable[[], Bot], start: MatchStart) -> None:
        self._match = wire.unpack_match_start(start)
        self._traces_left = _MAX_TRACES
        self._failed_hooks: list[object] = []
        self._time_left = self._match.bank_s
        self._bot: Bot | None = None
        self.ready = Ready(key_hash=start.key_hash)
        try:
            self._bot = make_seeded(make_bot, start.rng_seed)
        except Exception as error:
            self.ready.failure.CopyFrom(self._failure(error))
            return
        self._call_hook(self._bot.on_match_start, self._match)

    def answer(self, batch: Batch) -> Answer:
        bot = self._bot
        assert bot is not None, "the referee sends no batch to a bot that failed to start"
        self._time_left = time_left = batch.time_left
        self._report_hands(bot, batch.finished)
        rules = self._match.rules
        observations = [wire.unpack_view(turn, rules, time_left) for turn in batch.turns]
        answer = Answer(batch_id=batch.id)
        if type(bot).play_many is Bot.play_many:
            self._play_each(bot, observations, answer)
        else:
            self._play_together(bot, observations, answer)
        return answer

    def finish(self, end: MatchEnd) -> None:
        if self._bot is not None:
            self._report_hands(self._bot, end.finished)
            result = wire.unpack_match_end(end, self._match.opponent)
            self._call_hook(self._bot.on_match_end, result)

    def _play_each(self, bot: Bot, observations: list[Observation], answer: Answer) -> None:
        cards = bytearray(len(observations))
        for index, obs in enumerate(observations):
            try:
                card = bot.play(obs)
            except MemoryError:
                raise
            except Exception as error:
                answer.failures[index].CopyFrom(self._failure(error))
                continue
            if isinstance(card, Card) or isinstance(card := as_card(card, obs.legal), Card):
                cards[index] = card
            else:
                answer.failures[index].CopyFrom(_not_a_card("play", card))
        answer.cards = bytes(cards)

    def _play_together(self, bot: Bot, observations: list[Observation], answer: Answer) -> None:
        count = len(observations)
        try:
            returned: object = bot.play_many(observations)
            if not isinstance(returned, Iterable):
                raise TypeError(
                    f"play_many() returned {reprlib.repr(returned)}, not a list of cards"
                )
            cards = list(returned)
            if len(cards) != count:
                raise ValueError(
                    f"play_many() returned {len(cards)} cards for {count} observations"
                )
        except MemoryError:
            raise
        except Exception as error:
            answer.batch_failure.CopyFrom(self._failure(error))
            return
        for index, card in enumerate(cards):
            if not isinstance(card, Card):
                cards[index] = as_card(card, observations[index].legal)
                if not isinstance(cards[index], Card):
                    answer.failures[index].CopyFrom(_not_a_card("play_many", card))
                    cards[index] = 0
        answer.cards = bytes(cards)

    def _report_hands(self, bot: Bot, finished: Iterable[HandEnd]) -> None:
        for end in finished:
            result = wire.unpack_hand_end(end, self._match.rules, self._time_left)
            self._call_hook(bot.on_hand_end, result)

    def _call_hook(self, hook: Callable[[_Event], None], event: _Event) -> None:
        try:
            hook(event)
        except Exception as error:
            if hook not in self._failed_hooks:
                self._failed_hooks.append(hook)
                print(authors_traceback(error), end="", file=sys.stderr)

    def _failure(self, error: Exception) -> Failure:
        if isinstance(error, BotNotFound):
            return Failure(summary=_sendable(str(error))[:_SUMMARY_CHARACTERS])
        if not self._traces_left:
            return Failure(summary=type(error).__name__)
        self._traces_left -= 1
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")
        summary = summary[: _SUMMARY_CHARACTERS - len(hint := _hint(error))] + hint
        trace = authors_traceback(error)[-_TRACE_CHARACTERS:]
        return Failure(summary=_sendable(summary[:_SUMMARY_CHARACTERS]), trace=_sendable(trace))


def _hint(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, FileNotFoundError) and Path(frames[-1].filename).name == "subprocess.py":
        return ". That program is not installed here: include it, or ask the organiser"
    return ""


def describe_exit_call(leaving: SystemExit) -> str:
    """With the last line of the author's that led to it."""
    stack = traceback.extract_tb(leaving.__traceback__)
    home = str(Path(getattr(sys.modules["__main__"], "__file__", "")).parent)
    own = [
        f
        for f in stack
        if f.filename.startswith(home) and not f.filename.startswith(_NOT_THE_AUTHORS)
    ]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return _sendable(
        f"it called sys.exit({reprlib.repr(leaving.code)}){where}: remove that, or put it under "
        '`if __name__ == "__main__":`'
    )


def authors_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith(_NOT_THE_AUTHORS)
    ]
    return "".join(report.format())


def describe_whereabouts(frame: FrameType | None) -> str:
    """A line that names the turn in hand, and the author's part of the stack."""
    frames = [*traceback.walk_stack(frame)][::-1]
    turns = (f.f_locals.get("obs") for f, _ in frames if f.f_code is Driver._play_each.__code__)
    obs = next(turns, None)
    turn = f"hand {obs.hand_number}, trick {len(obs.tricks) + 1}" if obs else "its batch or a hook"
    stack = traceback.StackSummary.extract(frames)
    stack[:] = [entry for entry in stack if not entry.filename.startswith(_NOT_THE_AUTHORS)]
    position = f"Position: {obs.to_text()}\n" if obs else ""
    return f"\nStopped in {turn}, at:\n{''.join(stack.format())}{position}"


def _not_a_card(method: str, value: object) -> Failure:
    summary = f"{method}() returned {reprlib.repr(value)}, which is not a card: "
    summary += "use Card.parse, or " if isinstance(value, str) else ""
    summary += "use Card.from_index for 0 to 51, or " if isinstance(value, Integral) else ""
    return Failure(summary=_sendable(summary + "return one of obs.legal"), not_a_card=True)


def _sendable(text: str) -> str:
    """Protobuf refuses the lone surrogates that a Python string may hold."""
    return text.encode(errors="replace").decode()
