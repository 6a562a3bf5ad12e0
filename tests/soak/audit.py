"""What must hold afterwards. Each check raises, or returns what it found."""

import math
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from itertools import combinations

import psutil

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.verify import verify
from gwhist_server.model.luck import UNITS_IN_A_HAND, LuckSums
from gwhist_server.rating.luck import adjusted_wins
from gwhist_server.rating.solve import rate
from gwhist_server.rpc.documents import document, record_document
from soak.world import BROKEN, TWINS, VICTIMS
from support.processes import is_gone, wait_for

FATAL = ("timeout", "crash", "disconnect", "protocol")


@cache
def records(world):
    client = world.server.organiser
    return [
        record_document(client.record(match.id)) for match in client.matches() if not match.voided
    ]


def every_assignment_is_graded(world):
    client = world.server.organiser
    for name in world.assignments:
        client.RunAssignment(pb.RunAssignmentRequest(name=name))  # For uploads since.
        for tournament in client.ListTournaments(pb.ListTournamentsRequest()).tournaments:
            world.server.finish(tournament.id)
        client.ReleaseAssignment(pb.ReleaseAssignmentRequest(name=name))
        rows = client.GetGrades(iter([pb.GetGradesRequest(assignment=name)])).grades
        scores = {row.team: row.score for row in rows if row.HasField("score") and row.margin}
        assert scores.keys() == {"soak", *TWINS} and len({scores[t] for t in TWINS}) == 1, rows
    return f"{len(world.assignments)} assignments are graded, and the same play gets the same grade"


def every_match_counts_once(world):
    own = [one for one in records(world) if str(one["tournament"]) == world.tournament]
    met = Counter(frozenset(record["bots"]) for record in own)
    assert met == dict.fromkeys(map(frozenset, combinations(world.field, 2)), world.cycles)
    outcomes = Counter(record["outcome"] for record in own)
    assert "not_played" not in outcomes, outcomes
    results = world.server.organiser.GetTournament(pb.GetTournamentRequest(id=world.tournament))
    assert results.tournament.state == pb.TOURNAMENT_STATE_FINISHED
    assert sum(row.points for row in results.standings) == world.total - outcomes["no_result"]
    return f"each of the {world.total} matches counts once {dict(outcomes)}"


def the_other_pairings_finish(world):
    for other, options in world.others.items():
        results = world.server.organiser.GetTournament(pb.GetTournamentRequest(id=other))
        played = world.server.matches(tournament=other)
        assert results.tournament.state == pb.TOURNAMENT_STATE_FINISHED
        assert len(played) == results.tournament.matches_done and not any(m.note for m in played)
        if "against" in options:
            assert len({frozenset(one.bots) for one in played}) == len(played) == 5
        elif "knockout" in options:
            assert [row.place for row in results.standings].count(1) == 1
        else:
            assert 0 < len(played) <= options["max_matches"]
    return f"{len(world.others)} tournaments of other pairings finished"


def every_upload_is_kept(world):
    known = (
        world.server.organiser.GetBot(pb.GetBotRequest(name="newcomer")) if world.uploads else None
    )
    assert sorted(one.version for one in (known.versions if known else ())) == sorted(world.uploads)
    return f"each of the {len(world.uploads)} uploads is kept"


def every_record_verifies(world):
    for record in records(world):
        verify(record, None)
    listed = world.server.organiser.ListTournaments(pb.ListTournamentsRequest()).tournaments
    gauntlets = {t.id: t.name or t.id for t in listed if t.pairing == pb.PAIRING_GAUNTLET}
    uses = {
        (record["key"], gauntlets.get(record["tournament"]) or f"match {record['id']}")
        for record in records(world)
        if record["key"]
    }
    assert len(dict(uses)) == len(uses)
    return "every record verifies, and only the rows of one gauntlet or assignment share a key"


def only_broken_and_killed_bots_have_faults(world):
    allowed = VICTIMS | {name: kinds for name, (kinds, _) in BROKEN.items()}
    faults = [fault for record in records(world) for fault in record["faults"]]
    voided = [one for one in world.server.matches() if one.voided]
    faults += [fault for one in voided for fault in document(one)["faults"]]
    unearned = [fault for fault in faults if fault["kind"] not in allowed.get(fault["bot"], ())]
    assert not unearned, unearned
    counts = Counter(f"{fault['bot']} {fault['kind']}" for fault in faults)
    return f"only broken and killed bots have faults {dict(sorted(counts.items()))}"


def ratings_equal_a_recomputation(world):
    wins, sums = Counter(), defaultdict(LuckSums)
    for record in (
        one for one in records(world) if one["outcome"] == "played" and not one["hidden"]
    ):
        ids = [world.field.index(name) for name in record["bots"]]
        for side in (0, 1):
            pair, hands = (ids[side], ids[1 - side]), record["hands"]
            at_once = sum(hand["forfeit"] in FATAL for hand in hands if hand["winner"] == side)
            wins[pair] += min(at_once, math.ceil(2 * math.sqrt(at_once)))
            for hand in (one for one in hands if one["forfeit"] not in FATAL):
                won = hand["winner"] == side
                wins[pair] += won
                if hand["luck"] is not None:
                    luck = round(hand["luck"] * UNITS_IN_A_HAND) * (-1) ** side
                    sums[pair] = sums[pair].plus(LuckSums(1, won, luck, luck**2, luck * won))
    adjusted = {p: n - sums[p].won + adjusted_wins(sums[p])[0] for p, n in wins.items()}
    for counts, raw in ((wins, True), (adjusted, False)):
        (skills,) = rate(counts)
        board = world.server.organiser.GetRatings(pb.GetRatingsRequest(raw=raw)).ratings
        board = [row for row in board if row.name != "newcomer"]
        assert len(board) == len(world.field)
        for row in board:
            skill = skills[world.field.index(row.name)]
            assert max(abs(row.mu - skill.mu), abs(row.sigma - skill.sigma)) < 1e-4, (row, skill)
    return "the ratings equal a recomputation from the records"


def nothing_remains(world):
    world.server.stop()
    world.here.close()

    def sandboxes():
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if str(world.here.path) in " ".join(process.cmdline()) and not is_gone(process):
                    yield process

    def litter():
        cached = (world.server.data / "cache").iterdir()
        unfinished = [path for path in cached if len(path.name) < 64]  # The rest are digests.
        unfinished += world.server.data.glob("inbox/*")
        return [*world.here.survivors(), *sandboxes(), *world.temporary.iterdir(), *unfinished]

    with suppress(AssertionError):
        wait_for(lambda: not litter(), 30)
    assert not litter(), litter()
    return "no process or temporary folder remains"


CHECKS = (
    every_assignment_is_graded,
    every_match_counts_once,
    the_other_pairings_finish,
    every_upload_is_kept,
    every_record_verifies,
    only_broken_and_killed_bots_have_faults,
    ratings_equal_a_recomputation,
    nothing_remains,
)
