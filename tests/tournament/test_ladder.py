"""The ladder's choices, against simulated results and the real ratings."""

import random
from collections import Counter, defaultdict

from gwhist_server.model.format import Format
from gwhist_server.model.record import Fault, Outcome, Record, unplayed
from gwhist_server.rating.model import Skill
from gwhist_server.rating.solve import rate
from gwhist_server.store.bots import Version
from gwhist_server.store.tournaments import Contestant
from gwhist_server.tournament.booking import Openings
from gwhist_server.tournament.ladder import Ladder, Rung


class Simulation:
    def __init__(self, skills):
        self.skills, self.ladder, self.rng = skills, Ladder(Format()), random.Random(1)
        self.wins, self.meetings = Counter(), defaultdict(Counter)

    def play_until_it_rests(self):
        played = []
        while True:
            groups = rate(self.wins)
            known = {
                n: (skill, number)
                for number, group in enumerate(groups)
                for n, skill in group.items()
            }
            self.ladder.rungs = [
                Rung(
                    Contestant(Version(n, "", "submitted", "", None, "", n, "", "", n, None, "")),
                    *known.get(n, (Skill(), None)),
                    dict(self.meetings[n]),
                )
                for n in range(len(self.skills))
            ]
            if not (booking := self.ladder.take(Openings(True, set(), set()))):
                return played
            a, b = booking.version_ids
            played.append((a, b))
            absent = [
                Fault(side, "no_show", "")
                for side, n in enumerate((a, b))
                if self.skills[n] is None
            ]
            record = unplayed(Format(), absent) if absent else Record(Format(), Outcome.PLAYED)
            self.ladder.finished(booking, record, len(played))
            if not absent:
                chance = Skill(self.skills[a], 0).chance_against(Skill(self.skills[b], 0))
                self.wins.update(
                    (a, b) if self.rng.random() < chance else (b, a) for _ in range(100)
                )
                self.meetings[a][b] = self.meetings[b][a] = self.meetings[a][b] + 1
            assert len(played) < 500


def test_it_favours_close_pairs_and_new_versions_starves_nobody_and_rests():
    hopeless, never_starts = -30, None
    simulation = Simulation([*range(10, 34, 2), hopeless, never_starts])
    played = simulation.play_until_it_rests()
    counts = Counter(bot for pair in played for bot in pair)
    assert len(rate(simulation.wins)) == 1 and min(counts[n] for n in range(13)) >= 5
    assert max(counts[12], counts[13]) <= len(played) / 4
    gaps = [abs(a - b) for a, b in played if max(a, b) < 12]
    assert sum(gaps) / len(gaps) < 13 / 3, "the mean gap of pairs drawn at random"

    simulation.skills.append(21)
    later = simulation.play_until_it_rests()
    assert len(later) >= 5 and all(14 in pair for pair in later[:5])


def test_bots_that_never_start_do_not_use_up_an_honest_bots_matches():
    simulation = Simulation([25, *[None] * 12])
    simulation.play_until_it_rests()
    simulation.skills.append(25)
    assert any(0 in pair for pair in simulation.play_until_it_rests()) and simulation.wins


def test_one_teams_stream_of_new_versions_starves_no_other():
    def rung(number, team):
        version = Version(number, "", "submitted", "", None, "", number, "", "", 0, None, team)
        return Rung(Contestant(version), Skill(), None, {})

    ladder, pairs = Ladder(Format()), []
    for number in range(10, 20):
        ladder.rungs = [rung(number, "busy"), rung(-number, "busy"), rung(1, "a"), rung(2, "b")]
        pairs.append(ladder.take(Openings(True, set(), set())).version_ids)
    assert all(sum(bot in pair for pair in pairs) >= 3 for bot in (1, 2))
