"""Rosters as platforms and people save them, and importing them again."""

import csv
import io

import openpyxl
import pytest

from gwhist_server.course.roster import read_roster
from gwhist_server.model.errors import BadInput
from gwhist_server.model.member import Member


def workbook(*sheets, merge=None):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(saved)
    return saved.getvalue()


def read(data, column="", prefix=""):
    """Each row's team and members."""
    roster = read_roster(data.encode() if isinstance(data, str) else data, "it", column)
    teams = roster.teams(roster.team_column(column), prefix)
    return [
        (t, *row.members) for t, row in zip(teams, roster.rows, strict=True) if t or row.members
    ]


@pytest.mark.parametrize(
    "text",
    [
        'team\nZoë\n"A, B"\n',
        "\ufeffTEAM NAME;Mail\r\nZoë;z\r\n;\r\n\r\nA, B;a\r\n",
        "Card games, autumn\n\nName\tGroup\nx\t Zoe\u0308 \ny\tA,  B",
        'sep=,\r,team,\r,Zoë,\r,team,\r, "A, B",\r',
        "Teams\nName|What is your team's name? (short)\nx|Zoë\ny|A, B".encode("utf-16"),
        workbook([["Notes"]], [["Spring term"], [], ["Group", "No."], ["Zoë", 1], ["A, B", 2]]),
    ],
    ids=range(6),
)
def test_the_teams_are_found(text):
    assert [row[0] for row in read(text)] == ["Zoë", "A, B"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            'Student,ID,SIS Login ID\n  Points Possible,,\n"Lee, Ann",7,al\n"Student, Test",9,x',
            [("", Member("Lee, Ann", "", "al", ("7",)))],
        ),
        (
            "Last Name\tFirst Name\tUsername\tStudentID\nLee\tAnn\tal\tS1".encode("utf-16"),
            [("", Member("Ann Lee", "", "al", ("S1",)))],
        ),
        (
            "identifier,github_username,github_id,name,group_name\nS1,al,77,,red",
            [("red", Member("", "", "al", ("S1", "77")))],
        ),
        (
            "Team name,Member 1,Member 1 email,Team member 2 name,Member 2 "
            "e-mail\nred,Ann,a@x,Bo,b@x",
            [("red", Member("Ann", "a@x"), Member("Bo", "b@x"))],
        ),
        (
            workbook([["team", "Student number"], ["red", 1.0], [None, 2]], merge="A2:A3"),
            [("red", Member(ids=("1",))), ("red", Member(ids=("2",)))],
        ),
    ],
    ids=range(5),
)
def test_the_members_are_found(text, rows):
    assert read(text) == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("red\nblue", "no column headed"),
        ("team\n", "no team below"),
        ("name,group\nAnn,", "`column`"),
        ("team\nA, B", "line 2 has more cells"),
        ('team\n"red\nblue\ngreen', "close its quote"),
        ("team,Team\na,b", "two columns headed"),
        (
            "name,Do you have a team?\nAnn,yes",
            "may have its teams in 'Do you have a team.'.*`column`",
        ),
        ("name,Your team,Project group\nAnn,a,b", "`column`"),
        ('name,Groups\nAnn,"Lab A, Team 1"', "line 2.*`group_prefix`"),
        ("team\nЮлия".encode("cp1251"), "save it as UTF-8"),
        (b"PK\x03\x04", "not a workbook"),
        (workbook([["team"], ["a"]], [["team"], ["b"]]), "each of the sheets"),
        ("team\n" + "a\n" * 20_001, "20,000 rows"),
    ],
    ids=range(13),
)
def test_an_unclear_roster_is_explained(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def test_options_settle_it():
    assert read("name,Crew\nAnn,red", "CREW") == [("red", Member("Ann"))]
    assert read("name,team\nAnn,red", "none") == [("", Member("Ann"))]
    groups = 'name,Groups\nAnn,"Lab A, Team 1"\nBo,Lab B'
    assert [row[0] for row in read(groups, prefix="team")] == ["Team 1", ""]


def members(here):
    return {
        team["name"]: [one["name"] for one in team["members"]] for team in here.json("team", "list")
    }


def test_importing_again_adds_and_moves_members_and_keeps_tokens(here):
    here.write("a.csv", 'name,id,login,group\n"Lee, Ann",1,al,red\n"Ito, Bo",2,bi,red\nCy,3,c,')
    here.write("b.csv", "Name,Email,Username,Team\nAnn Lee,a@x,AL,Blue\nDi,d@x,d,RED")
    assert here.json("team", "import", "a.csv", "--dry-run")[0]["token"] == ""
    assert not (here.path / "gwhist-data").exists()
    first = here.run("team", "import", "a.csv")
    assert "column 'group'" in first.stderr and "no team to Cy" in first.stderr
    assert "made a new data folder" in first.stderr
    token = next(csv.DictReader(io.StringIO(first.stdout)))["token"]
    assert "Ann Lee moves to Blue" in here.run("team", "import", "b.csv", "--dry-run").stderr
    assert members(here) == {"red": ["Lee, Ann", "Ito, Bo"]}
    blue, red = here.json("team", "import", "b.csv")
    assert blue["members"] == [
        {"name": "Ann Lee", "email": "a@x", "login": "AL", "ids": ["1"], "token": ""}
    ]
    assert (red["token"], members(here)["red"]) == ("", ["Ito, Bo", "Di"])
    assert here.json("history", "--token", token) == []


def test_namesakes_stay_apart_in_any_order(here):
    here.write("a.csv", "Name,Email\nAnn Lee,a@x\nAnn Lee,b@x")
    here.write("b.csv", "Name,Email\nAnn Lee,c@x\nAnn Lee,B@x\nAnn Lee,a@x")
    assert len({team["members"][0]["token"] for team in here.json("team", "import", "a.csv")}) == 2
    again = [(team["name"], team["is_new"]) for team in here.json("team", "import", "b.csv")]
    assert again == [("Ann Lee 3", True), ("Ann Lee 2", False), ("Ann Lee", False)]
    here.write("c.csv", "Name,Team\nAnn Lee,red")
    assert "several students are known as Ann Lee" in here.refused("team", "import", "c.csv")


def test_one_number_on_two_platforms_is_not_one_student(here):
    here.write("a.csv", "Name,ID,Student ID,Team\nAnn,1,2,red\nBo,2,1,blue")
    for _ in range(2):
        here.run("team", "import", "a.csv")
        assert members(here) == {"blue": ["Bo"], "red": ["Ann"]}


@pytest.mark.parametrize("logins", [("al", "bl"), ("", "")])
def test_relatives_with_one_number_in_common_are_two_students(here, logins):
    rows = "Student,ID,SIS User ID,Login,Team\nAnn Lee,1,2,{},red\nBob Lee,2,3,{},blue"
    for _ in range(2):
        here.run("team", "import", here.write("a.csv", rows.format(*logins)))
        assert members(here) == {"blue": ["Bob Lee"], "red": ["Ann Lee"]}


def test_a_new_name_is_a_new_student_only_under_a_shared_address(here):
    rows = "name,email,team\n{} Lee,owls@x,Owls\nBob Ray,owls@x,Owls\nDi {},di@x,Wrens"
    here.run("team", "import", here.write("a.csv", rows.format("Ann", "Fox")))
    said = here.run("team", "import", here.write("a.csv", rows.format("Cy", "Ng"))).stderr
    assert members(here) == {"Owls": ["Ann Lee", "Bob Ray", "Cy Lee"], "Wrens": ["Di Ng"]}
    assert "Di Fox is now called Di Ng" in said


def test_numbers_under_an_unknown_heading_are_a_doubt(here):
    here.write("a.csv", "Name,Ryhmä\nAnn Lee,1\nAnn Lee,2")
    assert "may have its teams in 'Ryhmä'" in here.refused("team", "import", "a.csv")
    assert "tells apart" in here.refused("team", "import", "a.csv", "--column", "none")


@pytest.mark.parametrize("cell", ["-", "N/A", "No groups", "Keine Gruppen", "Aucun groupe"])
def test_a_placeholder_is_no_team(cell):
    assert [row[0] for row in read(f"name,team\nAnn,{cell}\nBo,🦉")] == ["", "🦉"]


def test_marks_come_back_in_the_rosters_own_format(here):
    rows = [
        ["Autumn"],
        ["Name", "ID", "team", "Old"],
        ["Ann", 1, "=red", "-"],
        ["Bo", 2, "blue", -1],
    ]
    (here.path / "a.xlsx").write_bytes(workbook([*rows[:2], ["Ann", 1, "red", "=1+1"], rows[3]]))
    text = "\r\n".join("\t".join(map(str, row)) for row in [*rows[1:], ["Cy", 3, "", ""]])
    (here.path / "a.xls").write_bytes(text.encode("utf-16"))
    here.run("team", "import", "a.xlsx")
    here.run("submit", here.bot("mine"), "--team", "red")
    here.run("tournament", "mine", "random", "--hands", 1)
    here.run("marks", 1, "--roster", "a.xlsx", "-o", "b.xlsx")
    _, header, ann, _ = openpyxl.load_workbook(here.path / "b.xlsx").worksheets[1].values
    assert (header[4:6], ann[3:6]) == (("gwhist_team", "bot"), ("=1+1", "red", "mine"))
    assert "later: Cy" in here.run("marks", 1, "--roster", "a.xls", "-o", "b.xls").stderr
    _, ann, bo, cy = csv.reader(
        io.StringIO((here.path / "b.xls").read_text("utf-16")), delimiter="\t"
    )
    assert (ann[2:4], bo[3], bo[-1], cy[-1]) == (
        ["'=red", "-"],
        "-1",
        "entered nothing",
        "not known to the arena",
    )
