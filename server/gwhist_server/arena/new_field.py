"""The field of a new tournament: those named, all entrants, or the top of an earlier one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import as_run_for, choose, is_built_in, named
from gwhist_server.arena.tournaments import tally_of
from gwhist_server.hosting.built_ins import QUICK_BUILT_INS
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.format import check_range
from gwhist_server.model.text import quoted
from gwhist_server.model.times import parse_time
from gwhist_server.model.tournament import State
from gwhist_server.model.version import Source, Status, Version
from gwhist_server.pairing import pairing_of
from gwhist_server.store import bots, tournaments
from gwhist_server.store.database import stored_time

MAX_BOTS = 1_000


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
            raise ArenaError("--sandbox cannot be had: this arena was started with --no-sandbox")
        if request.HasField("top") and not request.from_tournament:
            raise BadInput("--top needs --from, with the id of an earlier tournament")
        _check_size(len(request.bots) + len(request.against))
        benchmarks, field = self._chosen(request.against), self._chosen(request.bots)
        if request.from_tournament:
            given = {one.id for one in field.values()}
            for one in self._qualified():
                if one.id not in given:
                    field[f"{one.name.lower()} {one.label}"] = self._as_run(one)
        elif not request.bots:
            every = self._entrants.values() or [named(self.db, name) for name in QUICK_BUILT_INS]
            field = {one.name.lower(): self._as_run(one) for one in every}
        if request.as_of and not self._entrants:
            raise NotFound(f"no bot was entered at {request.as_of}")
        benchmark_ids = {one.id for one in benchmarks.values()}
        field = {name: one for name, one in field.items() if one.id not in benchmark_ids}
        _check_field([*field.values(), *benchmarks.values()], len(field))
        return [field[n] for n in sorted(field)], [benchmarks[n] for n in sorted(benchmarks)]

    @cached_property
    def _entrants(self) -> dict[str, Version]:
        if not self.request.as_of:
            return {one.name.lower(): one for one in bots.entrants(self.db)}
        time = parse_time(self.request.as_of, "--as-of")
        if time > datetime.now(UTC):
            raise BadInput(f"--as-of {self.request.as_of} is still to come, and must be past")
        then = bots.entrants_at(self.db, stored_time(time))
        # A built-in's code is that of this release, whenever it was entered.
        then = [named(self.db, v.name) if v.source == Source.BUILT_IN else v for v in then]
        return {one.name.lower(): one for one in then}

    def _as_run(self, version: Version) -> Version:
        sandbox = self.request.sandbox or version.sandboxed
        return as_run_for(self.arena, self.caller, version, sandbox=sandbox)

    def _chosen(self, choices: Sequence[pb.BotChoice]) -> dict[str, Version]:
        field: dict[str, Version] = {}
        for choice in choices:
            if (name := choice.name.lower()) in field:
                raise BadInput(
                    f"two bots are named {quoted(choice.name)}: rename one's file or folder, "
                    "or give it a name in bot.toml"
                )
            if not self.request.as_of or choice.bundle or "@" in name or is_built_in(self.db, name):
                sandbox = self.request.sandbox
                field[name] = choose(self.arena, self.db, self.caller, choice, sandbox=sandbox)
            elif name in self._entrants:
                field[name] = self._as_run(self._entrants[name])
            else:
                known = named(self.db, choice.name)
                raise NotFound(f"{known.name} was not entered at {self.request.as_of}")
        return field

    def _qualified(self) -> Iterator[Version]:
        """A bot that can no longer play makes way for the next. Those level with the last go on."""
        request = self.request
        earlier = lookup.tournament(self.db, self.caller, request.from_tournament)
        if earlier.state in (State.UNFINISHED, State.VOIDED):
            raise ArenaError(f"tournament {earlier.id} is {earlier.state}, so it has no top")
        if earlier.hidden and not request.hidden:
            raise ArenaError(
                f"tournament {earlier.id} is hidden, and this field would give its result away: "
                "add --hidden, or reveal it first"
            )
        top = request.top if request.HasField("top") else MAX_BOTS
        check_range("--top", top, 1, MAX_BOTS)
        field = tournaments.field_of(self.db, earlier.id)
        stored = bots.by_id(self.db, {one.id for one in field})
        versions_of_bot = Counter(one.bot_id for one in field)
        taken = last_place = 0
        for place, played in pairing_of(earlier).standings(field, tally_of(self.db, earlier.id)):
            if taken >= top and place > last_place:
                return
            version = replace(played, name=stored[played.id].name)
            if now := self._successor(version, is_pinned=versions_of_bot[version.bot_id] > 1):
                taken, last_place = taken + 1, place
                yield now

    def _successor(self, version: Version, *, is_pinned: bool) -> Version | None:
        """An entrant plays in its current version, unless several of its versions took part."""
        if version.source == Source.BUILT_IN:
            return named(self.db, version.name)
        if version.status == Status.GUEST or version.source == Source.PATH:
            return version
        entered = self._entrants.get(version.name.lower())
        if not entered or entered.maker_id != version.maker_id:
            return None
        return version if is_pinned else entered


def _check_size(size: int) -> None:
    if size > MAX_BOTS:
        raise BadInput(f"a tournament can have at most {MAX_BOTS:,} bots")


def _check_field(everyone: list[Version], ranked: int) -> None:
    _check_size(len(everyone))
    if not ranked:
        raise BadInput("there is no bot to play, other than any benchmarks: name one")
    if len(everyone) < 2:
        name = everyone[0].name
        raise BadInput(
            f"a tournament needs at least two bots, and there is only {name}: "
            f"add another, such as {'counter' if name == 'greedy' else 'greedy'}"
        )
    seen = set()
    for version in everyone:
        # A remote bot is connected in one version at a time.
        if (key := (version.bot_id, version.is_remote or version.label)) in seen:
            raise BadInput(f"{version.name} is named twice, and can play only once")
        seen.add(key)
