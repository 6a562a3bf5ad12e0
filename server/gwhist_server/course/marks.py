"""Each student's result in a tournament."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.roster import Roster, Row
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.member import Directory, Member, unique_names
from gwhist_server.model.version import ERASED_PREFIX

Mark = dict[str, Any]

_NOT_FINAL = {
    pb.TOURNAMENT_STATE_UNFINISHED: "unfinished",
    pb.TOURNAMENT_STATE_CANCELLED: "cancelled",
    pb.TOURNAMENT_STATE_VOIDED: "voided",
}


class Marks:
    def __init__(
        self, results: pb.GetTournamentResponse, known: pb.ListTeamsResponse, *, unfinished: bool
    ) -> None:
        self._state = _NOT_FINAL.get(results.tournament.state, "")
        if self._state and not unfinished:
            raise ArenaError(
                f"tournament {results.tournament.id} is {self._state}, so its marks are not final: "
                "give --unfinished to get them all the same"
            )
        self._teams = {team.name.casefold(): team for team in known.teams}
        self._best: dict[str, tuple[pb.Standing, int]] = {}
        placed: set[tuple[str, bool]] = set()
        last_place = team_place = 0
        for row in results.standings:
            # A team that has since been removed or erased keeps its place, so that no other moves.
            owner = row.name if row.name.startswith(ERASED_PREFIX) else row.team
            if owner and (owner, row.team_removed) not in placed:
                placed.add((owner, row.team_removed))
                team_place = team_place if row.place == last_place else len(placed)
                last_place = row.place
                if not row.team_removed:
                    self._best[owner] = row, team_place
        self._benchmarks = [one.opponent for row in results.standings[:1] for one in row.versus]
        people = [(team.name, one) for team in known.teams for one in team.members or [pb.Member()]]
        people += [("", one) for one in known.without_team]
        self._people = Directory(
            ((team, n), Member.unpack(one)) for n, (team, one) in enumerate(people)
        )
        self.columns = list(self._of_team(""))

    def for_everyone(self) -> Iterator[Mark]:
        """A team with no known member has one row all the same."""
        for (team, _), member in self._people.members.items():
            who = {"name": member.name, "email": member.email, "login": member.login}
            yield who | {"ids": " ".join(member.ids)} | self._of_team(team)

    def as_rows(self) -> list[list[Any]]:
        header = ["name", "email", "login", "ids", *self.columns]
        return [header, *(list(mark.values()) for mark in self.for_everyone())]

    def for_roster(self, roster: Roster) -> tuple[list[list[Any]], list[Member], list[Member]]:
        """Cells for its header and each row, its unknown students, and those it lacks."""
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
            added.append(list(mark.values()))
        missing = [one for key, one in self._people.members.items() if one and key not in seen]
        return added, unknown, missing

    def _team_named_in(self, row: Row, column: int | None) -> set[str]:
        """For teams whose members were never imported."""
        names = [one.name for one in row.members] if column is None else [row.cells[column]]
        teams = (self._teams.get(name.casefold()) for name in names)
        return {team.name for team in teams if team and not team.members}

    def _of_team(self, name: str) -> Mark:
        mark: Mark = dict.fromkeys(("team", "bot", "place", "team_place", "points", "win_rate"))
        mark |= {f"win_rate_v_{one}": None for one in self._benchmarks} | {
            "team": name,
            "points": 0,
        }
        team, note = self._teams.get(name.casefold()), ""
        if name in self._best:
            row, mark["team_place"] = self._best[name]
            mark |= {"bot": row.name, "place": row.place, "points": row.points}
            mark["win_rate"] = _share(row)
            mark |= {f"win_rate_v_{one.opponent}": _share(one) for one in row.versus}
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


def _share(row: pb.Standing | pb.Versus) -> float | None:
    return round(row.hands_won / row.hands, 4) if row.hands else None
