"""What is refused of a submission, a rollback or a withdrawal, and how that is noted."""

import json
import random

import pytest

from gwhist_server.arena import submissions
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import BadInput, Forbidden, OverLimit
from support.arena import FIRST_LEGAL, refusal_of, zipped
from support.processes import wait_for
from support.use_cases import UseCases


def history(api):
    return [(e.action, e.team, e.bot, e.refused) for e in api.list_history().entries]


def test_limits_and_the_deadline(here):
    api = UseCases(here, "bots_per_team = 1\nuploads_per_hour = 3\nupload_mb = 1")
    api.submit(token := api.team("a"), "one")
    assert refusal_of(api.submit, token, "two").status == "FAILED_PRECONDITION"
    for chunk in (b"PK garbage", bytes(2**20 + 1)):
        assert isinstance(refusal_of(api.submit_bot, by=token, name="one", chunk=chunk), BadInput)
    assert isinstance(refusal_of(api.submit, token, "one"), OverLimit)

    here.write("gwhist-data/settings.toml", 'deadline = "2020-01-01 12:00"')
    for late in (api.submit_bot, api.withdraw_bot, api.roll_back_bot):
        assert refusal_of(late, by=token, name="one").status == "FAILED_PRECONDITION"
    assert [entry.late for entry in api.list_history().entries] == [False] * 5 + [True] * 3
    assert isinstance(refusal_of(api.submit, None, "one"), Forbidden)
    assert api.submit(None, "one", team="a").bot.team == "a"


def test_storage_is_capped_and_old_versions_leave_the_cache(here):
    api = UseCases(here, "storage_mb = 1")
    token = api.team("a")

    def submit(seed):
        files = {"bot.py": FIRST_LEGAL, "weights": random.Random(seed).randbytes(400_000)}
        return api.submit_bot(by=token, name="mine", chunk=zipped(files)).bot.version

    first, second = submit(1), submit(2)
    assert isinstance(refusal_of(submit, 3), OverLimit)
    assert {path.name[:12] for path in api.data.glob("cache/*")} == {second}
    assert api.roll_back_bot(name="mine").bot.version == first
    assert not any(row.faults for row in api.play("mine", "random").standings)


def test_a_second_withdrawal_is_refused_and_every_refusal_has_its_team_and_bot(api):
    api.submit(token := api.team("a"), "ace")
    api.withdraw_bot(by=token, name="ace")
    for by in (token, None):
        assert refusal_of(api.withdraw_bot, by=by, name="ace").status == "FAILED_PRECONDITION"
    refusal_of(api.roll_back_bot, name="ace", version="0")
    refusal_of(api.submit_bot, team="a", file_name="king.zip", chunk=b"garbage")
    assert history(api)[2:] == [
        ("withdrawal", "a", "ace", True),
        ("withdrawal", "a", "ace", True),
        ("rollback", "a", "ace", True),
        ("submission", "a", "king", True),
    ]


@pytest.mark.parametrize(
    "manifest", ["a" + ".a" * 32_000 + " = 1", "name = " + "9" * 5_000], ids=["dots", "digits"]
)
def test_a_manifest_that_is_costly_to_parse_is_refused_and_blocks_nothing(api, manifest):
    chunk = zipped({"bot.py": FIRST_LEGAL, "bot.toml": manifest})
    assert isinstance(refusal_of(api.submit_bot, by=api.team("a"), name="a", chunk=chunk), BadInput)
    assert not list(api.data.glob("inbox/*")) and api.begin("greedy", "random")


@pytest.mark.parametrize("where", [(bundle, "inspect"), (submissions, "play_trial")])
def test_an_upload_that_cannot_be_tried_is_refused_and_blocks_nothing(api, monkeypatch, where):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(*where, exhaust)
    assert isinstance(refusal_of(api.submit, api.team("a"), "ace"), BadInput)
    assert history(api) == [("submission", "a", "ace", True)]
    assert not list(api.data.glob("inbox/*")) and api.begin("greedy", "random")


def leave_in_the_inbox(api, name, opened=""):
    """As an arena that was killed would have. Team 1 sent it."""
    caller = {"is_organiser": False, "team_id": 1, "team": "a", "called_at": 1}
    details = api.workplace.write(
        f"gwhist-data/inbox/{name}/submission.json", json.dumps({"caller": caller, "name": name})
    )
    details.with_name("upload.zip").write_bytes(zipped({"bot.py": FIRST_LEGAL}))
    details.with_name("opened").write_text(opened)


def restart(api):
    api.stop()
    api.start()
    wait_for(lambda: not list(api.data.glob("inbox/*")))


def test_one_that_keeps_killing_the_arena_is_refused_and_a_bystander_is_not(api):
    api.team("a")
    leave_in_the_inbox(api, "killer", "...")
    leave_in_the_inbox(api, "bystander", "..")
    restart(api)
    assert sorted(history(api)) == [
        ("submission", "a", "bystander", False),
        ("submission", "a", "killer", True),
    ]


def test_one_that_outlasts_its_decision_is_listed_once(api):
    api.team("a")
    for _ in range(2):
        leave_in_the_inbox(api, "ace")
        restart(api)
    assert history(api) == [("submission", "a", "ace", False)]


def test_teams_whose_files_have_one_name_are_all_entered(api):
    tokens = [api.team(name) for name in "ab"]
    names = [api.submit(token, "mybot", may_rename=True).bot.name for token in tokens * 2]
    assert names == ["mybot", "mybot-2"] * 2
