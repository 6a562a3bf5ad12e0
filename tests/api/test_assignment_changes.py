"""A grade is right in whatever order things happened to its assignment."""

import asyncio

import pytest

from gwhist_server.arena import submissions
from gwhist_server.execution.executor import MatchFailed
from gwhist_server.execution.local_pool import LocalPool
from support.arena import FIRST_LEGAL, refusal_of
from support.assignments import CLASS, LAST_LEGAL, add, enrol, finish, grades, hand_in, hours, run


def change(api, **terms):
    api.save_assignment(name="one", is_change=True, **terms)


def test_an_assignment_that_is_not_due_follows_todays_teams(api):
    enrol(api), add(api, due=-1), enrol(api, CLASS.replace("Blue", "Red"))
    assert grades(api)["Bo Ito"].team == "Blue"
    change(api, due=hours(9))
    assert grades(api)["Bo Ito"].team == "Red"
    change(api, due=hours(-1))
    assert grades(api)["Bo Ito"].team == "Blue"
    change(api, due=hours(9))
    api.import_roster(
        file_name="a.csv", file=[CLASS.rpartition("\n")[0].encode()], drop_missing=True
    )
    api.set_grade(assignment="one", student="Cy Ray", grade=5, reason={"text": "a viva"})
    enrol(api, CLASS.rpartition("\n")[0].replace("Blue", "Pink"))
    assert (grades(api)["Bo Ito"].team, grades(api)["Cy Ray"].grade) == ("Pink", 5)


@pytest.mark.parametrize("has_next", [False, True])
@pytest.mark.parametrize("is_for_all", [False, True])
def test_more_time_given_afterwards_takes_in_the_upload_that_just_missed(api, has_next, is_for_all):
    ann, *_ = enrol(api)
    add(api, due=-1), has_next and add(api, "two", 100)
    draft = api.submit(None, "red", team="Red", sent_at=hours(-5)).bot.version
    final = api.submit(ann, "red", LAST_LEGAL).bot.version
    assert hand_in(api, "Red") == (draft, 0)
    if is_for_all:
        change(api, due=hours(1))
    else:
        api.extend_deadline(team="Red", assignment="one", time=hours(1))
    assert hand_in(api, "Red") == (final, 0)
    if has_next:
        assert hand_in(api, "Red", "two") == (final, 0)
    change(api, due=hours(-1)), api.extend_deadline(team="Red", assignment="one")
    assert hand_in(api, "Red") == (draft, 0)


def test_more_time_takes_in_nothing_that_was_sent_for_another_by_name(api):
    ann, *_ = enrol(api)
    add(api, due=-1), add(api, "two", 100)
    own = api.submit(None, "red", team="Red", sent_at=hours(-5)).bot.version
    api.submit(ann, "red", LAST_LEGAL, assignment="two")
    change(api, due=hours(1))
    assert hand_in(api, "Red") == (own, 0)


def test_an_upload_after_an_early_release_is_no_hand_in(api):
    ann, *_ = enrol(api)
    add(api)
    own = api.submit(ann, "red").bot.version
    run(api), api.release_assignment(name="one"), api.submit(ann, "red", LAST_LEGAL)
    assert hand_in(api, "Red") == (own, 0)


def test_a_download_that_is_entered_again_undoes_nothing(api):
    ann, *_ = enrol(api)
    add(api, due=-1)

    def enter():
        return api.submit(None, "red", team="Red", assignment="one", is_stamped=True).bot.version

    first = enter()
    api.extend_deadline(team="Red", assignment="one", time=hours(5))
    second = api.submit(ann, "red", LAST_LEGAL).bot.version
    assert enter() and hand_in(api, "Red") == (second, 0)
    finish(api, api.regrade_team(assignment="one", team="Red", version=first))
    assert enter() and hand_in(api, "Red") == (first, 0)


def test_a_late_period_added_afterwards_takes_in_a_first_upload(api):
    ann, *_ = enrol(api)
    add(api, due=-1), add(api, "two", 100)
    first, _ = api.submit(ann, "red").bot.version, api.submit(ann, "red", LAST_LEGAL)
    change(api, late_until=hours(9))
    assert hand_in(api, "Red") == (first, 1)


def test_an_extension_takes_no_late_hand_in_from_another_assignment(api):
    ann, *_ = enrol(api)
    add(api, due=-50), add(api, "two", -1, late_until=hours(9))
    version = api.submit(ann, "red").bot.version
    api.extend_deadline(team="Red", assignment="one", time=hours(5))
    assert hand_in(api, "Red", "two") == (version, 1)


def test_files_that_were_there_in_time_are_never_late(api):
    ann, bo, _ = enrol(api)
    add(api, "zero", -50), add(api, due=-1, late_until=hours(9))
    for team in ("Red", "Blue"):
        version = api.submit(None, team.lower(), team=team, sent_at=hours(-60)).bot.version
    for answer in api.submit(ann, "red"), api.roll_back_bot(by=bo, name="blue", version=version):
        assert (answer.assignment, answer.days_late) == ("one", 0)
    assert hand_in(api, "Red") == hand_in(api, "Blue") == (version, 0)


def test_an_upload_that_waited_for_its_trial_is_a_hand_in_whatever_came_since(api, monkeypatch):
    ann, *_ = enrol(api)
    add(api), api.submit(ann, "red")
    real = submissions.play_trial

    async def overtaken(*details):
        await asyncio.to_thread(api.withdraw_bot, by=ann, name="red")
        return await real(*details)

    monkeypatch.setattr(submissions, "play_trial", overtaken)
    answer = api.submit(ann, "red", LAST_LEGAL)
    assert hand_in(api, "Red") == (answer.bot.version, 0) and not api.list_bots().bots


def test_a_withdrawn_bot_is_graded_only_if_the_team_has_no_other(api):
    ann, *_ = enrol(api)
    add(api), add(api, "two", 9)
    kept, other = (api.submit(ann, name, FIRST_LEGAL + f"#{name}").bot.version for name in "ab")
    api.withdraw_bot(by=ann, name="b")
    assert hand_in(api, "Red") == hand_in(api, "Red", "two") == (kept, 0)
    api.withdraw_bot(by=ann, name="a")
    assert hand_in(api, "Red") == (other, 0)


def test_a_withdrawal_after_the_due_time_changes_no_hand_in(api):
    ann, *_ = enrol(api)
    add(api, due=-1)
    for name, time in (("a", -3), ("b", -2)):
        last = api.submit(None, name, FIRST_LEGAL + f"#{name}", team="Red", sent_at=hours(time))
    api.withdraw_bot(by=ann, name="b")
    assert hand_in(api, "Red") == (last.bot.version, 0)


def test_the_uploads_of_a_removed_assignment_count_for_the_next(api):
    ann, *_ = enrol(api)
    add(api, due=2), api.submit(ann, "red"), add(api, "typo")
    version = api.submit(ann, "red", LAST_LEGAL).bot.version
    api.extend_deadline(team="Blue", assignment="typo", time=hours(5))
    api.remove_assignment(name="typo")
    assert hand_in(api, "Red") == (version, 0) and len(api.list_assignments().assignments) == 1
    run(api)
    assert "has results" in refusal_of(api.remove_assignment, name="one").message


def test_a_late_hand_in_counts_for_an_assignment_that_is_added_again(api):
    ann, *_ = enrol(api)
    add(api, "onw", -1, late_until=hours(9)), add(api, "two", 100)
    version = api.submit(ann, "red").bot.version
    api.remove_assignment(name="onw"), add(api, "one", -1, late_until=hours(9))
    assert hand_in(api, "Red") == (version, 1)


def test_a_gradebook_keeps_an_excuse_and_names_each_grade_that_it_replaces(api):
    enrol(api), add(api), api.release_assignment(name="one")
    text = "name,one\nAnn Lee,EX\nBo Ito,{}\nCy Ray,{}\n"
    file = [text.format(5, 0).encode()]
    found = api.get_grades(assignment="one", file_name="book.csv", file=file, into="one")
    assert found.file.decode() == text.format("0.00", "0.00")
    (warning,) = found.warnings
    assert "Bo Ito" in warning and "5 to 0" in warning and "Cy" not in warning


def test_a_voided_match_is_played_again(api):
    api.submit(enrol(api)[0], "red")
    add(api, against=("random", "greedy")), run(api)
    before = grades(api)["Ann Lee"]
    api.finish(api.void_match(match="1").tournament.id)
    assert grades(api)["Ann Lee"] == before and len(api.list_matches().matches) == 3


def test_only_a_scale_of_another_shape_needs_a_new_run(api):
    api.submit(enrol(api)[0], "red")
    add(api, hands=0, scale="0=19,100=20"), run(api)
    change(api, scale="0=38,100=40")
    assert grades(api)["Ann Lee"].HasField("grade") and not run(api)
    change(api, scale="0=39,100=40")
    assert not grades(api)["Ann Lee"].HasField("grade") and run(api)
    assert grades(api)["Ann Lee"].HasField("grade")


def test_a_round_robin_starts_again_if_most_of_the_class_came_later(api):
    tokens = enrol(api, CLASS + "\nDi Fox,di@x.org,Pink\nEd Ng,ed@x.org,Grey")
    add(api, against=(), hands=1)
    for number, token in enumerate(tokens):
        api.submit(token, f"bot{number}")
        if number == 1:
            run(api)
    assert [tournament.matches_done for tournament in run(api)] == [10]


def test_a_purge_spares_a_benchmark_that_the_team_had_sent_too(api):
    ann, bo, _ = enrol(api)
    api.save_assignment(name="one", due=hours(1), hands=2, against=[api.by_path("baseline")])
    api.submit(ann, "red"), api.submit(bo, "blue", LAST_LEGAL)
    api.remove_team(name="Red", purge=True), run(api)
    assert grades(api)["Bo Ito"].HasField("score")


def test_a_released_grade_stands_until_its_regrade_is_played(api, monkeypatch):
    async def broken(*details):
        raise MatchFailed("no room")

    api.submit(enrol(api)[0], "red")
    add(api), run(api), api.release_assignment(name="one")
    played = grades(api)["Ann Lee"]
    api.set_grade(assignment="one", team="Red", grade=150, reason={"text": "a viva"})
    with monkeypatch.context() as patch:
        patch.setattr("gwhist_server.scheduling.attempts.RETRY_S", 0)
        patch.setattr(LocalPool, "play", broken)
        finish(api, api.regrade_team(assignment="one", team="Red"))
    assert grades(api)["Ann Lee"].grade == 150
    assert "regrade of Red" in " ".join(api.get_grades(assignment="one").warnings)
    run(api)
    assert grades(api)["Ann Lee"] == played


def import_download(here, files, *terms, options=(), status=0):
    here.write(
        "class.csv",
        "name,id,login,team\nAnn Lee,11,alee,Red\nBo Ito,12,bito,Blue\nCy Ray,13,cray,Red",
    )
    here.run("team", "import", "class.csv")
    here.run("assignment", "add", "one", "--due", "2020-12-01 23:59", *terms)
    here.run("assignment", "add", "two", "--due", "2999-12-01 23:59")
    for name, code in files.items():
        here.write(f"in/{name}", code)
    here.run("submit", "--all", "in", *options, status=status)
    return {row["team"]: row for row in here.json("assignment", "show", "one")}


def test_an_attempt_that_came_too_late_leaves_the_one_before_it(here):
    files = {
        "HW_cray_attempt_2020-12-01-20-00-00_bot.py": FIRST_LEGAL,
        "HW_cray_attempt_2020-12-02-00-03-00_bot.py": LAST_LEGAL,
        "HW_alee_attempt_2020-12-02-00-02-00_bot.py": LAST_LEGAL,
        "HW_bito_attempt_2020-12-02-00-02-00_bot.py": LAST_LEGAL,
    }
    rows = import_download(here, files, status=1)
    assert rows["Red"]["days_late"] == 0 and rows["Red"]["version"]
    assert not rows["Blue"]["version"] and "refused: one closed" in rows["Blue"]["note"]


def test_a_time_given_for_canvas_is_for_its_late_hand_ins_alone(here):
    files = {"leeann_11_501_bot.py": FIRST_LEGAL, "itobo_LATE_12_502_bot.py": LAST_LEGAL}
    late_period, time = ("--late-until", "2020-12-04 23:59"), ("--sent-at", "2020-12-02 00:05")
    rows = import_download(here, files, *late_period, options=time)
    assert (rows["Red"]["days_late"], rows["Blue"]["days_late"]) == (0, 1)
