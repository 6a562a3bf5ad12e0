"""Downloads as platforms make them, through `submit --all --dry-run`."""

import pytest

from support.arena import FIRST_LEGAL, zipped

pytestmark = pytest.mark.xdist_group("hand-ins")

LONG = "The society for the promotion of trumps"
ROSTER = f"""name,id,login,email,team
"Lee, Ann",101,alee,ann@x.org,Red
"Lee, Mary Ann",102,mlee,mary@x.org,Team 1
Bo Ito,103,bito,bo@x.org,Team 10
Bo Ito,104,bito2,bo2@x.org,红队
Zoë Ünal,105,zu,zoe@x.org,Red
Cy Ray,106,cray,cy@x.org,
Di Fox,107,dfox,di@x.org,{LONG} A
Ed Fox,108,efox,ed@x.org,{LONG} B
Flo Ng,109,fng,flo@x.org,Whist
"""
HELPED = FIRST_LEGAL + "import helper"


@pytest.fixture(scope="module")
def sort(shared):
    shared.write("roster.csv", ROSTER)
    shared.run("team", "import", "roster.csv")

    def sort(files, *options, status=0):
        (shared.path / "in.zip").write_bytes(zipped(files))
        return shared.json("submit", "--all", "in.zip", *options or ["--dry-run"], status=status)

    return sort


@pytest.mark.parametrize(
    ("path", "team"),
    [
        ("leeann_101_5001_bot.py", "Red"),
        ("itobo_LATE_104_5002_my_bot-2.py", "红队"),
        ("team10_103_5003_bot.py", "Team 10"),
        ("Mary Ann Lee_9001_assignsubmission_file/bot.py", "Team 1"),
        ("Red-Zoe\u0308 U\u0308nal_9002_assignsubmission_file_bot.py", "Red"),
        ("Homework 3_bito2_attempt_2030-01-02-03-04-05_bot.py", "红队"),
        ("classroom/hw3-mlee/src/bot.py", "Team 1"),
        ("red.py", "Red"),
        ("ann@x.org/bot.py", "Red"),
    ],
)
def test_each_finds_its_team(sort, path, team):
    assert [one["team"] for one in sort({path: FIRST_LEGAL})] == [team]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("Bo Ito_9003_assignsubmission_file/bot.py", "among 'Team 10', '红队'"),
        ("leeann_103_5004_bot.py", "not clear whose"),
        ("raycy_106_5005_bot.py", "has no team"),
        ("stranger.py", "fits no team or student"),
    ],
)
def test_a_doubt_is_reported_and_spoils_no_other(sort, path, words):
    rows = sort({path: FIRST_LEGAL, "whist.py": FIRST_LEGAL}, status=1)
    assert [(one["team"], words in one["problem"]) for one in rows] == [
        ("", True),
        ("Whist", False),
    ]


def test_teammates_agree_or_are_reported(sort):
    files = {"leeann_101_5001_bot.py": FIRST_LEGAL, "unalzoe_LATE_105_5002_bot.py": FIRST_LEGAL}
    assert [(one["team"], one["late"]) for one in sort(files)] == [("Red", False)]
    files["unalzoe_LATE_105_5002_bot.py"] += "# mine"
    assert ["differ" in one["problem"] for one in sort(files, status=1)] == [True, True]


def test_gradescope_names_its_students_in_a_file(sort):
    metadata = "submission_1:\n  :submitters:\n  - :name: Bo Ito\n    :sid: '104'\n  :score: 0"
    files = {"export/submission_1/bot.py": FIRST_LEGAL, "export/submission_metadata.yml": metadata}
    assert [one["team"] for one in sort(files)] == ["红队"]


def test_every_shape_is_built_and_every_file_is_counted(shared, sort):
    stamp = "_attempt_2030-01-02-03-04-0"
    files = {
        f"Whist_alee{stamp}1_old.py": "broken",
        f"Whist_alee{stamp}2_ann_lee-1.py": HELPED,
        f"Whist_alee{stamp}2_helper-1.py": "",
        f"Whist_alee{stamp}2.txt": "receipt",
        f"Whist_dfox{stamp}1_all.zip": zipped(
            {"x/README": "", "x/src/bot.py": HELPED, "x/src/helper.py": ""}
        ),
        f"Whist_efox{stamp}1_mine.py": FIRST_LEGAL,
        f"Whist_bito2{stamp}1_bot.py": FIRST_LEGAL,
        f"Whist_mlee{stamp}1_bot.ipynb": "{}",
    }
    rows = sort(files, "--data", "gwhist-data")
    assert all(one["accepted"] for one in rows) and len({one["name"] for one in rows}) == 4
    assert [one["team"] for one in rows] == ["Red", "红队", f"{LONG} A", f"{LONG} B"]
    said = shared.run("submit", "--all", "in.zip", "--dry-run").stderr
    assert "8 files: 5 in 4 hand-ins, 3 skipped" in said and "bot.ipynb" in said
