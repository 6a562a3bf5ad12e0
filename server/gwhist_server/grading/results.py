"""How each team's hand-in has fared, from the assignment's tournaments."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection

from gwhist_server.grading.hand_ins import HandIn, hand_ins
from gwhist_server.grading.people import people
from gwhist_server.model.assignment import Assignment, Scale
from gwhist_server.model.match import Result
from gwhist_server.model.record import FAULT_WORDS, Outcome
from gwhist_server.model.text import counted
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Version
from gwhist_server.pairing import pairing_of
from gwhist_server.store import assignments, bots, matches, tournaments

if TYPE_CHECKING:
    from gwhist_server.rating.score import Scores


class TeamResult(NamedTuple):
    """A release stores this as JSON, so it may only be added to."""

    version_id: int | None = None
    sent_at: str = ""
    note: str = "nothing handed in"
    is_pending: bool = False
    score: float | None = None
    interval: Sequence[float] = ()
    hands: int = 0
    match_ids: Sequence[int] = ()


class Results:
    """As they stand, whatever is frozen. A version's count from its latest tournament on."""

    def __init__(self, db: Connection, assignment: Assignment) -> None:
        self._benchmarks = [bots.version(db, n) for n in assignment.benchmark_ids]
        self._teams = {p.team.id: p.team for p in people(db, assignment) if p.team}
        self._hand_ins, self._scale = hand_ins(db, assignment), Scale(assignment.scale)
        self.field = {
            team.id: version
            for team in self._teams.values()
            if (version := self._hand_ins[team.id].version) and not team.disqualified
        }
        """By team."""
        self.runs = tournaments.of_assignment(db, assignment.id)
        self._latest: dict[int, Tournament] = {}
        for run in self.runs:
            field = tournaments.field_of(db, run.id)
            own = field[: len(field) - len(pairing_of(run).benchmarks_in(field))]
            self._latest |= {version.id: run for version in own}
        ids = {version.id for version in (*self.field.values(), *self._benchmarks)}
        self._played: defaultdict[int, list[Result]] = defaultdict(list)
        for run in (run for run in self.runs if run.state != State.VOIDED):
            for result in matches.of_tournament(run.id, db, 0):
                pair = result.version_ids
                is_current = all(n in ids and self._latest.get(n, run).id <= run.id for n in pair)
                for version_id in pair if is_current and result.counts else ():
                    self._played[version_id].append(result)
        self._curve: Scores | None = None

    def unplayed(self) -> list[Version]:
        """Those that need a new tournament."""
        return [v for v in self.field.values() if not (self.is_playing(v) or self._is_done(v))]

    def is_playing(self, version: Version) -> bool:
        return version.id in self._latest and self._latest[version.id].state == State.UNFINISHED

    def _is_done(self, version: Version) -> bool:
        run, played = self._latest.get(version.id), self._played[version.id]
        if not (run and run.state == State.FINISHED and played):
            return False
        # Where the scale decides the number of hands, all must have played on the same one.
        if run.options.get("max_cycles") and Scale(run.options["scale"]).shape != self._scale.shape:
            return False
        return not any(
            r.outcome == Outcome.NOT_PLAYED and r.tournament_id == run.id for r in played
        )

    def by_team(self) -> dict[int, TeamResult]:
        return {team_id: self.of(team_id) for team_id in self._teams}

    def of(self, team_id: int) -> TeamResult:
        hand_in: HandIn = self._hand_ins[team_id]
        if self._teams[team_id].disqualified:
            return TeamResult(note="disqualified")
        if not (version := hand_in.version):
            return TeamResult(note=hand_in.note or TeamResult().note)
        if not self._is_done(version):
            return TeamResult(version.id, hand_in.at, "not played yet", is_pending=True)
        played, scores = self._played[version.id], self._scores(version)
        return TeamResult(
            version.id,
            hand_in.at,
            "; ".join(filter(None, (hand_in.note, *_fault_notes(version, played)))),
            score=scores.of(version),
            interval=scores.interval(version),
            hands=sum(sum(result.hands_won) for result in played),
            match_ids=[result.id for result in played],
        )

    def _scores(self, version: Version) -> "Scores":
        from gwhist_server.rating.score import Scores  # Late, as numpy is 22% of `gwhist matches`.

        format = self._latest[version.id].format
        if benchmarks := self._benchmarks:  # By itself, so that no other team can move it.
            return Scores([version, *benchmarks], self._played[version.id], format, 1, benchmarks)
        if self._curve is None:
            every = {result.id: result for played in self._played.values() for result in played}
            self._curve = Scores(list(self.field.values()), every.values(), format)
        return self._curve


def _fault_notes(version: Version, played: Iterable[Result]) -> Iterable[str]:
    times, hands = Counter[str](), Counter[str]()
    for result in played:
        for fault in (f for f in result.faults if result.version_ids[f.side] == version.id):
            times[fault.kind] += fault.count
            hands[fault.kind] += fault.hands
    for kind, count in times.items():
        cost = f", which cost {counted(hands[kind], 'hand')}" if hands[kind] else ""
        yield f"{FAULT_WORDS[kind]} {counted(count, 'time')}{cost}"


def team_results(db: Connection, assignment: Assignment) -> Mapping[int, TeamResult]:
    if not assignment.is_released:
        return defaultdict(TeamResult, Results(db, assignment).by_team())
    terms = assignments.terms(db, assignment.id)
    frozen = {n: TeamResult(**json.loads(t.frozen)) for n, t in terms.items() if t.frozen}
    return defaultdict(TeamResult, frozen)


def freeze(db: Connection, assignment: Assignment, team_id: int, result: TeamResult) -> None:
    frozen = json.dumps(result._asdict())
    assignments.set_terms(db, assignment.id, team_id, frozen=frozen, is_regrading=False)


def finish_regrades(db: Connection, tournament_id: int) -> None:
    """Call this in the transaction that finishes a tournament."""
    if (tournament := tournaments.get(db, tournament_id)) and tournament.assignment_id:
        assignment = assignments.get(db, tournament.assignment_id)
        due = [n for n, terms in assignments.terms(db, assignment.id).items() if terms.is_regrading]
        results = Results(db, assignment) if due else None
        for team_id in due:
            if results and team_id in results.field and not (new := results.of(team_id)).is_pending:
                freeze(db, assignment, team_id, new)
                assignments.set_grade(db, assignment.id, None, "", team_id=team_id)
