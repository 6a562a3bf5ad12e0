"""The tournaments that play some of an assignment's hand-ins, and how many hands they need."""

import math
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from gwhist_server.model.assignment import MAX_MARGIN, Assignment, Scale
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Version

MAX_HANDS = 10_000
"""For each team, unless the number of hands is given."""
_MATCH_HANDS = 100
"""Short matches, so that one crash does not cost all the hands."""
_MIN_OPPONENTS = 20
_VARIANCE_LEFT = 0.4
_SPARE = 2
"""A round robin cannot play on for one team, so it starts with so many times the hands."""


def plan(
    assignment: Assignment,
    draft: Tournament,
    new: Sequence[Version],
    others: Sequence[Version],
    benchmarks: Sequence[Version],
) -> Iterator[tuple[Tournament, list[Version]]]:
    """Each with its field. `others` are the hand-ins that need no more play."""
    scale = Scale(assignment.scale)
    reach = MAX_MARGIN * scale.top / scale.steepest
    needed = (1.96 / reach) ** 2 / 4 * (_VARIANCE_LEFT if draft.luck else 1)
    if not benchmarks:
        if len(new) > len(others) and not assignment.is_released:  # Too few to measure them by.
            new, others = [*new, *others], []
        yield _curve(assignment, draft, new, others, min(_SPARE * needed, MAX_HANDS))
        return
    draft = _with_hands(draft, assignment.hands, min(needed, MAX_HANDS) / len(benchmarks))
    most = 0 if assignment.hands else MAX_HANDS // (_MATCH_HANDS * len(benchmarks))
    options = {"benchmarks": len(benchmarks), "scale": assignment.scale, "max_cycles": most}
    options["shares_deals"] = True
    last = assignment.last_unseen_version_id
    by_age = sorted(new, key=lambda version: version.id)
    # A version that could know the deals gets its own, and the same again in each regrade.
    for own, group in groupby(by_age, lambda v: "" if last is None or v.id <= last else f"v{v.id}"):
        seed = own + assignment.seed
        yield replace(draft, pairing="gauntlet", options=options, seed=seed), [*group, *benchmarks]


def _curve(
    assignment: Assignment,
    draft: Tournament,
    new: Sequence[Version],
    others: Sequence[Version],
    needed: float,
) -> tuple[Tournament, list[Version]]:
    """Latecomers meet those that have played, and their meetings with each other are predicted."""
    if (size := len(new) + len(others)) < 2:
        raise ArenaError(f"{assignment.name} has no benchmark, so it needs two teams' hand-ins")
    opponents = min(len(others) or size - 1, max(_MIN_OPPONENTS, math.ceil(needed / _MATCH_HANDS)))
    draft = _with_hands(draft, assignment.hands, needed / opponents)
    if others:
        met = secrets.SystemRandom().sample(others, opponents)
        return replace(draft, pairing="gauntlet", options={"benchmarks": opponents}), [*new, *met]
    return replace(draft, options={"opponents": opponents} if opponents < size - 1 else {}), [*new]


def _with_hands(draft: Tournament, given: int, needed: float) -> Tournament:
    """Against each opponent. A given number that does not divide is rounded up."""
    cycles = math.ceil((given or needed) / _MATCH_HANDS)
    hands = math.ceil(given / cycles) if given else _MATCH_HANDS
    return replace(draft, cycles=cycles, format=replace(draft.format, hands=hands))
