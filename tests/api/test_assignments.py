"""Hand-ins, grades, appeals and gradebooks."""

from dataclasses import replace
from pathlib import Path

import pytest

import gwhist_bots
from gwhist_server.execution.executor import MatchFailed
from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.grading.plan import MAX_HANDS, plan
from gwhist_server.model.assignment import Assignment, Scale
from gwhist_server.model.errors import BadInput, Forbidden, NotFound
from gwhist_server.model.format import Format
from gwhist_server.model.record import Fault, unplayed
from gwhist_server.model.tournament import Tournament
from gwhist_server.pairing import pairing_of
from gwhist_server.rating.score import Scores
from support.arena import FIRST_LEGAL, refusal_of
from support.assignments import CLASS, LAST_LEGAL, add, enrol, finish, grades, hand_in, hours, run
from support.docs import example
from support.simulated import Field


def test_a_scale_is_straight_between_its_points_and_level_beyond():
    scale = Scale("50=16, 30%=0,60=20")
    assert [scale.grade(score) for score in (0, 0.4, 0.55, 1)] == pytest.approx([0, 8, 18, 20])
    for text in ("", "50=1", "0=5,100=1", "0=0,101=1", "0=0,50=nan", "0=1,0=2", "a=b,c=d"):
        assert refusal_of(Scale, text).field == "scale"


def test_an_upload_counts_for_the_earliest_assignment_that_its_team_can_meet(api):
    ann, bo, _ = enrol(api)
    add(api, "closed", -50, late_until=hours(-30))
    add(api, "late", -0.1, late_until=hours(48), late_penalty=10)
    add(api, "next", 100)
    sent = [api.submit(ann, "red", code) for code in (FIRST_LEGAL, LAST_LEGAL)]
    assert [(answer.assignment, answer.days_late) for answer in sent] == [("late", 1), ("next", 0)]
    assert api.submit(ann, "red", assignment="LATE").assignment == "late"
    assert "closed at" in refusal_of(api.submit, bo, "blue", assignment="closed").message
    api.extend_deadline(team="Blue", assignment="closed", time=hours(1))
    assert api.submit(None, "blue", team="Blue").assignment == "late"
    assert api.submit(bo, "blue").assignment == "closed"
    blue, green, _ = api.list_assignments(name="next").assignments[0].hand_ins
    assert "earlier upload" in blue.note and not green.HasField("bot")
    assert [row.team for row in api.list_assignments(by=bo).assignments[0].hand_ins] == ["Blue"]


def test_a_platforms_stamp_says_what_was_in_time(api):
    ann, *_ = enrol(api)
    add(api, "one", -30, late_until=hours(48))
    add(api, "two", 100)
    for stamp, days in (
        ({"is_stamped": True}, 0),
        ({"is_stamped": True, "late": True}, 2),
        ({"is_stamped": True, "sent_at": hours(-29)}, 1),
        ({"sent_at": hours(-31)}, 0),
        ({"assignment": "one"}, 2),
    ):
        answer = api.submit(None, "red", f"{FIRST_LEGAL}# {stamp}", team="Red", **stamp)
        assert (answer.assignment, answer.days_late) == ("one", days)
    assert isinstance(refusal_of(api.submit, ann, "red", sent_at=hours(-31)), Forbidden)


def test_equal_bots_get_equal_grades_and_only_what_is_missing_is_played(api):
    ann, bo, cy = enrol(api)
    add(api, scale="0=0,100=20")
    api.submit(ann, "red"), api.submit(bo, "blue", f"{FIRST_LEGAL}# mine")
    assert [t.matches_done for t in run(api)] == [2] and not run(api)
    assert (grades(api)["Cy Ray"].grade, grades(api)["Cy Ray"].note) == (0, "nothing handed in")
    api.submit(cy, "green")
    assert not grades(api)["Cy Ray"].HasField("grade") and refusal_of(
        api.release_assignment, name="one"
    )
    assert [t.matches_done for t in run(api)] == [1]
    assert len({(row.score, row.grade, row.margin) for row in grades(api).values()}) == 1
    assert (row := grades(api)["Ann Lee"]).grade == pytest.approx(20 * row.score, abs=0.01)
    assert not api.rated() and refusal_of(api.reveal_tournament, id="1")


def test_the_release_shows_each_their_own_and_later_versions_get_new_deals(api):
    api.workplace.write("gwhist-data/settings.toml", 'results = "organiser"')
    ann, bo, _ = enrol(api)
    add(api, hands=10)
    api.submit(ann, "red", FIRST_LEGAL.replace("[0]", "[0 if obs.hand_number < 6 else 99]"))
    old = api.submit(bo, "blue").bot.version
    run(api)
    for call, fields in (
        (api.get_grades, {"assignment": "one"}),
        (api.get_feedback, {"assignment": "one"}),
    ):
        assert isinstance(refusal_of(call, by=ann, **fields), Forbidden)
    (own,), (other,) = (api.list_matches(bot=bot).matches for bot in ("red", "blue"))
    assert isinstance(refusal_of(api.get_record, by=ann, match=own.id), NotFound)
    api.release_assignment(name="one")
    assert list(grades(api, by=ann)) == ["Ann Lee"] and "4 hands" in grades(api)["Ann Lee"].note
    assert isinstance(refusal_of(api.get_record, by=ann, match=other.id), NotFound)
    assert isinstance(refusal_of(api.get_feedback, by=ann, assignment="one", team="Blue"), NotFound)
    (report,) = api.get_feedback(by=ann, assignment="one").faults
    assert report.fault.count == 4 and "IndexError" in report.traceback

    key, before = api.get_record(by=ann, match=own.id).key, grades(api)
    new = api.submit(bo, "blue", LAST_LEGAL)
    api.disqualify_team(name="Red", reason={"text": "the final"})
    assert not new.assignment and not run(api) and grades(api) == before
    keys = set()
    for version, is_same in ((new.bot.version, False), (new.bot.version, False), (old, True)):
        finish(api, api.regrade_team(assignment="one", team="Blue", version=version))
        (match,) = api.get_feedback(by=bo, assignment="one").matches
        assert (api.get_record(by=bo, match=match.id).key == key) == is_same
        keys.add(api.get_record(by=bo, match=match.id).key)
        assert (grades(api)["Bo Ito"].version, grades(api)["Ann Lee"]) == (
            version,
            before["Ann Lee"],
        )
    assert grades(api)["Bo Ito"].grade == before["Bo Ito"].grade and len(keys) == 2


def test_a_grade_set_by_hand_is_one_students_or_one_teams_and_is_logged(api):
    enrol(api, CLASS.replace("Blue", "Red"))
    add(api), add(api, "two")
    why = {"assignment": "one", "reason": {"text": "a viva"}}
    api.set_grade(team="Red", grade=50, **why), api.set_grade(student="bo@x.org", grade=0, **why)
    assert [row.grade for row in grades(api).values()] == [0, 50, 0]
    assert "a viva" in grades(api)["Bo Ito"].note and not grades(api, "two")["Ann Lee"].grade
    api.set_grade(student="Bo Ito", **why)
    assert grades(api)["Bo Ito"].grade == 50 and len(api.list_corrections().corrections) == 3
    assert refusal_of(api.set_grade, assignment="one", team="Red", grade=1).field == "reason"
    api.remove_team(name="Red", purge=True)
    assert list(grades(api)) == ["Cy Ray"] and "Bo" not in str(api.list_corrections())


def test_a_match_that_the_benchmark_fails_is_played_again(api, monkeypatch):
    real, failures = LocalPool.play, [Fault(1, "no_show", "")]

    async def flaky(pool, match, *more):
        if match.tournament_id and failures:
            return unplayed(match.format, [failures.pop()])
        return await real(pool, match, *more)

    monkeypatch.setattr(LocalPool, "play", flaky)
    monkeypatch.setattr("gwhist_server.scheduling.attempts.RETRY_S", 0)
    add(api)
    api.submit(enrol(api)[0], "red")
    run(api)
    assert [sum(match.hands_won) for match in api.list_matches().matches] == [6] and not failures


def test_a_match_that_the_arena_could_not_play_gives_no_grade(api, monkeypatch):
    async def broken(pool, match, *more):
        raise MatchFailed("no room")

    monkeypatch.setattr("gwhist_server.scheduling.attempts.RETRY_S", 0)
    add(api)
    api.submit(enrol(api)[0], "red")
    with monkeypatch.context() as patch:
        patch.setattr(LocalPool, "play", broken)
        run(api)
    assert not grades(api)["Ann Lee"].HasField("grade")
    assert "not played" in refusal_of(api.release_assignment, name="one").message
    run(api)
    assert grades(api)["Ann Lee"].HasField("score")


def test_a_stamped_hand_in_after_the_release_asks_for_a_regrade(api):
    enrol(api)
    add(api, due=-1)
    api.release_assignment(name="one")
    api.submit(None, "red", team="Red", assignment="one", is_stamped=True)
    assert "need a regrade: Red" in " ".join(api.get_grades(assignment="one").warnings)


def test_without_benchmarks_a_late_team_meets_the_others_and_moves_no_released_grade(api):
    ann, bo, cy = enrol(api)
    add(api, against=(), hands=2)
    api.submit(ann, "red"), api.submit(bo, "blue", LAST_LEGAL)
    run(api), api.release_assignment(name="one")
    before = grades(api)
    assert before["Ann Lee"].score + before["Bo Ito"].score == pytest.approx(1)
    api.extend_deadline(team="Green", assignment="one", time=hours(2))
    assert api.submit(cy, "green").assignment == "one"
    assert [
        t.matches_done for t in finish(api, api.regrade_team(assignment="one", team="Green"))
    ] == [2]
    after = grades(api)
    assert after.pop("Cy Ray").HasField("score") and after.items() <= before.items()


@pytest.mark.parametrize("scale", ["0=0,100=100", "30=0,50=16,60=20"])
def test_by_default_every_margin_is_within_a_twentieth_of_the_top_grade(scale):
    field, assignment = (
        Field([-3, -1, 0, 0.5, 4, 0], variance_left=0.6),
        Assignment("one", scale=scale),
    )
    *bots, benchmark = field.versions
    draft = Tournament(Format(), "", 0, 0, luck=True)
    ((tournament, _),) = plan(assignment, draft, bots, [], [benchmark])
    results = field.play_out(pairing_of(tournament)).results
    for bot in bots:
        own = [result for key, result in results.items() if bot.id in key[1:]]
        scores = Scores([bot, benchmark], own, Format(), 1, [benchmark])
        assert Scale(scale).margin(scores.of(bot), *scores.interval(bot)) <= Scale(scale).top / 20
        assert 100 * len(own) < MAX_HANDS
    ((given, _),) = plan(replace(assignment, hands=250), draft, bots, [], [benchmark])
    assert len(field.play_out(pairing_of(given)).results) == 3 * len(bots)


@pytest.mark.parametrize(
    ("into", "text", "warnings"),
    [
        (
            "one",
            "Student,ID,SIS Login ID,One (51),Current Score\r\n"
            "    Points Possible,,,100.00,(read only)\r\n"
            '"Lee, Ann",1,ann@x.org,{},=1\r\n"Ito, Bo",2,bo@x.org,{},-x\r\n"Fox, Di",4,di,,\r\n',
            ["Fox, Di", "Cy Ray"],
        ),
        (
            "Grade",
            "\ufeffIdentifier,Full name,Email address,Grade,Maximum Grade,Feedback comments\n"
            "Participant 8,Ann Lee,ann@x.org,{},20.00,- good\n"
            "Participant 9,Bo Ito,bo@x.org,{},20.00,-\n",
            ["Cy Ray", "out of 20.00"],
        ),
    ],
)
def test_a_gradebook_goes_back_with_only_its_grades_changed(api, into, text, warnings):
    enrol(api), add(api)
    api.set_grade(assignment="one", team="Red", grade=17.5, reason={"text": "a viva"})
    api.release_assignment(name="one")
    file = {"assignment": "one", "file_name": "book.csv", "file": [text.format("", "").encode()]}
    found = api.get_grades(into=into, **file)
    assert found.file.decode() == text.format("17.50", "0.00")
    assert all(word in warning for word, warning in zip(warnings, found.warnings, strict=True))
    assert isinstance(refusal_of(api.get_grades, into="ID", **file), BadInput)


@pytest.mark.parametrize(
    "header",
    [
        "First name,Last name,ID number,Assignment: one (Real),Last downloaded from this course",
        "Vorname,Nachname,ID-Nummer,Aufgabe: one (Punkte),Zuletzt aus diesem Kurs geladen",
        "Prénom,Nom,Numéro d'identification,Devoir : one (Brut),Dernier téléchargement",
        "Nombre,Apellido(s),Número de ID,Tarea:one (Real),Última descarga de este curso",
    ],
)
def test_a_blank_identifier_in_moodles_gradebook_is_pointed_out(api, header):
    enrol(api), add(api), api.release_assignment(name="one")
    text = header + "\nAnn,Lee,7,{0},1\nBo,Ito,,{0},1\nCy,Ray,9,{0},1\n"
    file = [text.format("-").encode()]
    found = api.get_grades(assignment="one", file_name="book.csv", file=file, into="one")
    assert found.file.decode() == text.format("0.00")
    (warning,) = found.warnings
    assert header.split(",")[2] in warning


def test_renaming_comments_and_resubmitting_hide_no_copy(api):
    ann, bo, cy = enrol(api)
    add(api), add(api, "two", 2)
    own = FIRST_LEGAL + "".join(
        f"def f{n}(a):\n    return [b * {n} for b in a if b > {n}.5]\n" for n in range(20)
    )
    disguised = own.replace("(a):", '(cards):  # mine\n    """Doc."""').replace(
        "in a ", "in cards "
    )
    counter = Path(gwhist_bots.__path__[0], "counter.py").read_text()
    api.submit(ann, "red", own), api.submit(bo, "blue", disguised + "LIMIT = 3\n")
    api.submit(bo, "blue", example("search.py") + "LIMIT = 3\n", assignment="two")
    api.submit(cy, "green", counter.replace("obs", "seen") + "LIMIT = 3\n")
    found = {(tuple(group.teams), group.same_as) for group in api.list_copies().groups}
    assert found == {
        (("Blue", "Red"), ""),
        (("Blue",), "docs/search-and-learning.md"),
        (("Green",), "built-in counter.py"),
    }
    assert len(api.list_copies(assignment="one").groups) == 2


def test_teams_are_those_of_the_due_time_and_a_purge_spares_a_former_members_grade(api):
    ann, bo, _ = enrol(api)
    add(api, late_until=hours(9), hands=30)
    api.submit(ann, "red"), run(api)
    enrol(api, CLASS.replace("Blue", "Red"))
    api.save_assignment(name="one", is_change=True, due=hours(-1))
    enrol(api, CLASS.replace("Blue", "Pink"))
    assert not api.submit(bo, "pink").assignment
    assert refusal_of(api.extend_deadline, team="Pink", assignment="one", time=hours(2))
    api.release_assignment(name="one")
    before = grades(api)["Bo Ito"]
    api.remove_team(name="Red", purge=True)
    assert before.team == "Red" and grades(api)["Bo Ito"].score == before.score > 0


def test_the_hand_in_is_the_latest_sent_and_dates_from_its_first_sending(api, monkeypatch):
    ann, bo, _ = enrol(api)
    add(api, due=-1, late_until=hours(9))

    def enter(code, **more):
        return api.submit(None, "red", code, team="Red", assignment="one", **more).bot.version

    newer, older = enter(FIRST_LEGAL, sent_at=hours(-2)), enter(LAST_LEGAL, sent_at=hours(-3))
    assert hand_in(api, "Red") == (newer, 0)
    finish(api, api.regrade_team(assignment="one", team="Red", version=older))
    assert hand_in(api, "Red") == (older, 0)
    api.submit(ann, "red", assignment="one")
    assert hand_in(api, "Red") == (newer, 0)
    api.extend_deadline(team="Blue", assignment="one", time=hours(1))
    monkeypatch.setattr("gwhist_server.api.uploads.GRACE_S", -2 * 3600)  # It ends hours later.
    assert api.submit(bo, "blue").days_late == 1


def test_one_students_grade_goes_to_no_namesake_and_no_shared_token(api):
    shared = api.team("Red")
    enrol(api, "name,email,team\nAnn Lee,a@x.org,Red\nAnn Lee,b@x.org,Red"), add(api)
    api.set_grade(assignment="one", student="a@x.org", grade=90, reason={"text": "private"})
    api.extend_deadline(team="Red", assignment="one", time=hours(5))
    api.release_assignment(name="one")
    assert [row.grade for row in grades(api, by=shared).values()] == [0]
    found = api.get_grades(
        assignment="one", file_name="b.csv", file=[b"name,grade\nAnn Lee,"], into="grade"
    )
    assert found.file == b"name,grade\nAnn Lee,\n" and "regrade: Red" in found.warnings[0]
    assert refusal_of(api.extend_deadline, team="Red", assignment="one", time="9999-12-30 23:59")
