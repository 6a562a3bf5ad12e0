"""Each student's result in a tournament."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.class_list import match_rows
from gwhist_server.course.roster import Roster
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.store.students import Enrolment
from gwhist_server.store.teams import Team

Mark = dict[str, Any]


class Marks:
    def __init__(
        self,
        tournament: Tournament,
        standings: Sequence[pb.Standing],
        owners: Mapping[str, int | None],
        people: Sequence[Enrolment],
        refusals: Mapping[int | None, str],
        absences: Mapping[int | None, str],
    ) -> None:
        """`owners` has the id of each bot's team. By team, `refusals` has why its last upload
        before the start was refused, and `absences` why else it would have no bot here.
        """
        self.warnings = []
        if tournament.pairing in ("podium", "knockout"):
            self.warnings.append(
                f"the lower places of a {tournament.pairing} rest on few matches. A round robin or "
                "a gauntlet measures every bot alike"
            )
        self._state = "" if tournament.state == State.FINISHED else tournament.state
        self._people, self._refusals, self._absences = people, refusals, absences
        self._marked: dict[int, tuple[pb.Standing, int]] = {}
        last_place = team_place = 0
        for row in standings:
            if row.marked and (owner := owners[row.name] or 0) not in self._marked:
                team_place = team_place if row.place == last_place else len(self._marked) + 1
                self._marked[owner], last_place = (row, team_place), row.place
        self._benchmarks = [versus.opponent for row in standings[:1] for versus in row.versus]
        self.columns = list(self._of_team(None))

    def for_everyone(self) -> Iterator[Mark]:
        """A team with no known member has one row all the same."""
        for team, _, member in self._people:
            yield vars(member) | {"ids": " ".join(member.ids)} | self._of_team(team)

    def as_rows(self) -> list[list[Any]]:
        return [["name", "email", "login", "ids", *self.columns], *map(_cells, self.for_everyone())]

    def for_roster(self, roster: Roster) -> list[list[Any]]:
        """Cells for its header and each row. It adds to the warnings."""
        found, warnings = match_rows(roster, self._people, "mark", lambda person: person.team)
        self.warnings += warnings
        blank = dict.fromkeys(self.columns)
        marks = (
            blank | {"note": who or None} if isinstance(who, str) else self._of_team(who.team)
            for who in found
        )
        header = [f"gwhist_{name}" if name in roster.headings else name for name in self.columns]
        return [header, *map(_cells, marks)]

    def _of_team(self, team: Team | None) -> Mark:
        mark: Mark = dict.fromkeys(("team", "bot", "place", "team_place", "points", "win_rate"))
        mark |= {f"win_rate_v_{bot}": None for bot in self._benchmarks}
        mark |= {"team": team.name if team else "", "points": 0}
        mark |= {"score": 0, "score_interval": None, "margin": None, "remote": False}
        refusal = self._refusals.get(team.id, "") if team else ""
        if team and team.id in self._marked:
            row, mark["team_place"] = self._marked[team.id]
            mark |= {"bot": row.name, "place": row.place, "points": row.points}
            mark |= {"win_rate": _share(row), "score": round(row.score, 4), "remote": row.remote}
            mark["score_interval"] = [round(end, 4) for end in row.score_interval]
            mark["margin"] = round(max(abs(end - row.score) for end in row.score_interval), 4)
            mark |= {f"win_rate_v_{versus.opponent}": _share(versus) for versus in row.versus}
            notes = [
                "" if row.hands else "played no hand",
                refusal and f"last upload refused: {refusal}",
            ]
        elif team is None or team.disqualified:
            notes = ["disqualified" if team else "no team"]
        else:
            notes = [
                f"refused: {refusal}" if refusal else self._absences.get(team.id, "entered nothing")
            ]
        return mark | {"note": "; ".join(filter(None, (*notes, self._state)))}


def _cells(mark: Mark) -> list[Any]:
    return ["{} to {}".format(*v) if isinstance(v, list) else v for v in mark.values()]


def _share(row: pb.Standing | pb.Versus) -> float | None:
    return round(row.hands_won / row.hands, 4) if row.hands else None
