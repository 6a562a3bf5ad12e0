"""Each student's result in a tournament."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.roster import Roster, Row
from gwhist_server.model.errors import BadInput
from gwhist_server.model.member import directory_of, unique_names
from gwhist_server.model.text import listed
from gwhist_server.model.tournament import State, Tournament

Mark = dict[str, Any]


class Marks:
    def __init__(
        self,
        tournament: Tournament,
        standings: Sequence[pb.Standing],
        owners: Mapping[str, int | None],
        known: pb.ListTeamsResponse,
    ) -> None:
        """`owners` has the id of each bot's team."""
        self.warnings = []
        if tournament.pairing in ("podium", "knockout"):
            self.warnings.append(
                f"the lower places of a {tournament.pairing} rest on few matches. A round robin or "
                "a gauntlet measures every bot alike"
            )
        self._state = "" if tournament.state == State.FINISHED else tournament.state
        self._teams = {team.name.casefold(): team for team in known.teams}
        self._best: dict[str, tuple[pb.Standing, int]] = {}
        placed: set[int] = set()
        last_place = team_place = 0
        for row in standings:
            # A team that has since been removed or erased keeps its place, so that no other moves.
            if row.marked and (owner := owners[row.name] or 0) not in placed:
                placed.add(owner)
                team_place = team_place if row.place == last_place else len(placed)
                last_place = row.place
                if not row.team_removed:
                    self._best[row.team] = row, team_place
        self._benchmarks = [versus.opponent for row in standings[:1] for versus in row.versus]
        people = [(team.name, m) for team in known.teams for m in team.members or [pb.Member()]]
        self._people = directory_of([*people, *(("", member) for member in known.without_team)])
        self.columns = list(self._of_team(""))

    def for_everyone(self) -> Iterator[Mark]:
        """A team with no known member has one row all the same."""
        for (team, _), member in self._people.members.items():
            who = {"name": member.name, "email": member.email, "login": member.login}
            yield who | {"ids": " ".join(member.ids)} | self._of_team(team)

    def as_rows(self) -> list[list[Any]]:
        header = ["name", "email", "login", "ids", *self.columns]
        return [header, *map(_cells, self.for_everyone())]

    def for_roster(self, roster: Roster) -> list[list[Any]]:
        """Cells for its header and each row. It adds to the warnings."""
        column, seen, unknown = None, set(), []
        with suppress(BadInput):
            column = roster.team_column()
        added: list[list[Any]] = [
            [f"gwhist_{n}" if n in roster.headings else n for n in self.columns]
        ]
        unique = unique_names(member for row in roster.rows for member in row.members)
        for row in roster.rows:
            keys = [
                key
                for member in row.members
                for key in self._people.find(member, by_name=member.name_key in unique)
            ]
            seen.update(keys)
            teams = {team for team, _ in keys} or self._team_named_in(row, column)
            if len(teams) == 1:
                mark = self._of_team(teams.pop())
            else:
                unknown += row.members
                note = "several students fit" if teams else "not known to the arena"
                mark = dict.fromkeys(self.columns) | {"note": note if row.members else None}
            added.append(_cells(mark))
        missing = [m for key, m in self._people.members.items() if m and key not in seen]
        for people, what in (
            (unknown, "no mark, as the arena cannot tell who they are"),
            (missing, f"no row in {roster.label}"),
        ):
            if people:
                self.warnings.append(f"these have {what}: {listed([*map(str, people)], 200)}")
        return added

    def _team_named_in(self, row: Row, column: int | None) -> set[str]:
        """For teams whose members were never imported."""
        names = [m.name for m in row.members] if column is None else [row.cells[column]]
        teams = (self._teams.get(name.casefold()) for name in names)
        return {team.name for team in teams if team and not team.members}

    def _of_team(self, name: str) -> Mark:
        mark: Mark = dict.fromkeys(("team", "bot", "place", "team_place", "points", "win_rate"))
        mark |= {f"win_rate_v_{bot}": None for bot in self._benchmarks}
        mark |= {"team": name, "points": 0, "score": 0, "score_interval": None, "remote": False}
        team, note = self._teams.get(name.casefold()), ""
        if name in self._best:
            row, mark["team_place"] = self._best[name]
            mark |= {"bot": row.name, "place": row.place, "points": row.points}
            mark |= {"win_rate": _share(row), "score": round(row.score, 4), "remote": row.remote}
            mark["score_interval"] = [round(end, 4) for end in row.score_interval]
            mark |= {f"win_rate_v_{versus.opponent}": _share(versus) for versus in row.versus}
            note = "" if row.hands else "played no hand"
        elif team is None:
            note = "no team"
        elif team.disqualified:
            note = "disqualified"
        elif team.bots:
            note = "not in this tournament"
        else:
            note = "withdrew" if team.last_submission.version else "entered nothing"
        return mark | {"note": "; ".join(filter(None, (note, self._state)))}


def _cells(mark: Mark) -> list[Any]:
    return ["{} to {}".format(*v) if isinstance(v, list) else v for v in mark.values()]


def _share(row: pb.Standing | pb.Versus) -> float | None:
    return round(row.hands_won / row.hands, 4) if row.hands else None
