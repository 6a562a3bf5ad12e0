"""Downloads as platforms make them, through `submit --all --dry-run`."""

import stat
import zipfile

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
UUID = "0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f"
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
        ("Team 1_0_assignsubmission_file/bot.py", "Team 1"),
        ("Ann Lee_103_assignsubmission_file/bot.py", "Red"),
        ("team_1_102_5005_2030_01_bot.py", "Team 1"),
        ("Quiz 103_alee_attempt_2030-01-02-03-04-05_bot.py", "Red"),
        ("103-7730 - Ann Lee - Mar 3, 2030 914 AM/bot.py", "Red"),
        ("uenal-zoe/bot.py", "Red"),
        ("0103.py", "Team 10"),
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
        ("draft-103.py", "fits no team or student"),
        ("leeann_101_5001_bot.ipynb", "no .py file"),
        ("Jo-Ann Lee_9004_assignsubmission_file/bot.py", "fits no team or student"),
        ("stranger.py", "fits no team or student"),
    ],
)
def test_a_doubt_is_reported_and_spoils_no_other(sort, path, words):
    rows = sort({path: FIRST_LEGAL, "whist.py": FIRST_LEGAL}, status=1)
    assert words in rows[0]["problem"] and (rows[1]["team"], rows[1]["problem"]) == ("Whist", "")


def test_the_end_of_a_strangers_login_is_nobodys(sort):
    names = (f"HW_1_{who}_attempt_2030-01-02-03-04-05_bot.py" for who in ("fng", "jo_alee"))
    rows = sort(dict.fromkeys(names, FIRST_LEGAL), status=1)
    assert [row["team"] for row in rows] == ["Whist", ""]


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
        f"foxed_108_51_mine-{UUID}.py": HELPED,
        f"foxed_108_52_helper-{UUID}.py": "",
        f"Whist_bito2{stamp}1_bot.py": FIRST_LEGAL,
        "notes.ipynb": "{}",
    }
    rows = sort(files, "--data", "gwhist-data")
    assert all(one["accepted"] for one in rows) and len({one["name"] for one in rows}) == 4
    assert [one["team"] for one in rows] == ["Red", "红队", f"{LONG} A", f"{LONG} B"]
    said = shared.run("submit", "--all", "in.zip", "--dry-run").stderr
    assert "9 files: 6 in 4 hand-ins, 3 skipped" in said and "notes.ipynb" in said


def test_the_latest_of_dated_attempts_is_entered(sort):
    times = "Dec 9, 2029 1102 PM", "Jan 10, 2030 114 AM", "Jan 10, 2030 1210 AM"
    (row,) = sort({f"1-2 - Ann Lee - {time}/bot.py": FIRST_LEGAL for time in times})
    assert times[1] in row["files"][0]


def test_a_link_or_an_odd_name_spoils_no_hand_in(sort):
    link = zipfile.ZipInfo("hw-alee/README")
    link.external_attr = stat.S_IFLNK << 16
    files = {f"hw-{login}/bot.py": FIRST_LEGAL for login in ("alee", "mlee")}
    rows = sort(files | {link: "elsewhere", "hw-mlee/a\x01": "", "hw-mlee/../../x": ""})
    assert [(row["team"], row["problem"]) for row in rows] == [("Red", ""), ("Team 1", "")]
