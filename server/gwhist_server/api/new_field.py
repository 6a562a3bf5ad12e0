"""The field of a new tournament: those named, all entrants, or the top of an earlier one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.boards import tally_of
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import as_run_for, built_in, choose
from gwhist_server.hosting.built_ins import QUICK_BUILT_INS
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.format import check_range
from gwhist_server.model.text import quoted
from gwhist_server.model.times import parse_time, stored_time
from gwhist_server.model.tournament import State
from gwhist_server.model.version import Source, Version
from gwhist_server.pairing import pairing_of
from gwhist_server.store import bots, tournaments

MAX_BOTS = 1_000
_MINUTE = timedelta(minutes=1)


@dataclass
class NewField:
    arena: Arena
    db: Connection
    caller: Caller
    request: pb.StartTournamentRequest

    def choose(self) -> tuple[list[Version], list[Version]]:
        """The bots and the benchmarks. Each by name, so that the order given changes nothing."""
        request = self.request
        if request.sandbox and self.arena.host.no_sandbox:
            raise ArenaError("cannot be had: this arena was started without one", field="sandbox")
        if request.HasField("top") and not request.from_tournament:
            raise BadInput("needs an earlier tournament", "give {from_tournament}", field="top")
        _check_size(len(request.bots) + len(request.against))
        if request.as_of and not self._entrants:
            raise NotFound(f"no bot was entered at {request.as_of}")
        benchmarks, field = self._chosen(request.against), self._chosen(request.bots)
        if request.from_tournament:
            given = {version.id for version in field}
            field += (version for version in self._qualified() if version.id not in given)
        elif not request.bots:
            field = [*self._entrants.values()] or [built_in(self.db, n) for n in QUICK_BUILT_INS]
        benchmark_ids = {version.id for version in benchmarks}
        field = [version for version in field if version.id not in benchmark_ids]
        _check_field([*field, *benchmarks], len(field))
        time = request.as_of and stored_time(parse_time(request.as_of, "as_of"))
        return self._as_run(bots.with_marked(self.db, field, time)), self._as_run(benchmarks)

    def _as_run(self, versions: list[Version]) -> list[Version]:
        return [
            as_run_for(self.arena, self.caller, v, sandbox=self.request.sandbox or v.sandboxed)
            for v in sorted(versions, key=lambda version: (version.name.lower(), version.label))
        ]

    @cached_property
    def _entrants(self) -> dict[int, Version]:
        """By bot."""
        if not self.request.as_of:
            found = bots.entrants(self.db)
        elif (time := parse_time(self.request.as_of, "as_of")) > datetime.now(UTC) + _MINUTE:
            raise BadInput("is still to come, and must be past", field="as_of")
        else:
            found = bots.entrants_at(self.db, stored_time(time))
        return {version.bot_id: self._as_released(version) for version in found}

    def _as_released(self, version: Version) -> Version:
        return built_in(self.db, version.name) if version.source == Source.BUILT_IN else version

    def _chosen(self, choices: Sequence[pb.BotChoice]) -> list[Version]:
        for (name, _), count in Counter((c.name.lower(), not c.bundle) for c in choices).items():
            if count > 1:
                remedy = "rename one's file or folder, or give it a name in bot.toml"
                raise BadInput(f"two bots are named {quoted(name)}", remedy)
        return [self._version_of(choice) for choice in choices]

    def _version_of(self, choice: pb.BotChoice) -> Version:
        name = choice.name.lower()
        if not self.request.as_of or choice.bundle or "@" in name or name in BUILT_INS:
            return choose(self.db, choice)
        for version in self._entrants.values():
            if version.name.lower() == name:
                return version
        raise NotFound(f"{choose(self.db, choice).name} was not entered at {self.request.as_of}")

    def _qualified(self) -> Iterator[Version]:
        """A bot that can no longer play makes way for the next. Those level with the last go on."""
        request = self.request
        earlier = lookup.tournament(self.db, self.caller, request.from_tournament)
        if earlier.state in (State.UNFINISHED, State.VOIDED):
            raise ArenaError(f"tournament {earlier.id} is {earlier.state}, so it has no top")
        if earlier.hidden and not request.hidden:
            problem = f"tournament {earlier.id} is hidden, and this would give its result away"
            raise ArenaError(problem, "add {hidden}, or reveal it first")
        top = request.top if request.HasField("top") else MAX_BOTS
        check_range("top", top, 1, MAX_BOTS)
        field = tournaments.field_of(self.db, earlier.id)
        versions_of_bot = Counter(version.bot_id for version in field)
        taken = last_place = 0
        for place, played in pairing_of(earlier).standings(field, tally_of(self.db, earlier.id)):
            if taken >= top and place > last_place:
                return
            if next_version := self._successor(played, versions_of_bot[played.bot_id] > 1):
                taken, last_place = taken + 1, place
                yield next_version

    def _successor(self, version: Version, is_pinned: bool) -> Version | None:
        """An entrant plays in its current version, unless several of its versions took part."""
        if version.source in (Source.BUILT_IN, Source.PATH):
            return self._as_released(version)
        entered = self._entrants.get(version.bot_id)
        return version if entered and is_pinned else entered


def _check_size(size: int) -> None:
    if size > MAX_BOTS:
        raise BadInput(f"a tournament can have at most {MAX_BOTS:,} bots")


def _check_field(everyone: list[Version], ranked: int) -> None:
    _check_size(len(everyone))
    if not ranked:
        raise BadInput("there is no bot to play, other than any benchmarks", "name one")
    if len(everyone) < 2:
        name = everyone[0].name
        raise BadInput(
            f"a tournament needs at least two bots, and there is only {name}",
            f"add another, such as {'counter' if name == 'greedy' else 'greedy'}",
        )
    seen = set()
    for version in everyone:
        # A remote bot is connected in one version at a time.
        if (key := (version.bot_id, version.is_remote or version.label)) in seen:
            raise BadInput(f"{version.name} is named twice, and can play only once")
        seen.add(key)
