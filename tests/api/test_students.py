"""Students' own tokens, tutors, and marks that remember."""

import json
from dataclasses import replace

import pytest

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.model.errors import BadInput, Forbidden, Unauthenticated
from gwhist_server.model.times import parse_time
from support.arena import FIRST_LEGAL, refusal_of

CLASS = "name,email,team\nAnn Lee,ann@x.org,Red\nBo Ito,bo@x.org,Red\nCy Ray,cy@x.org,Blue"


def enrol(api, text=CLASS, **options):
    return api.import_roster(file_name="roster.csv", file=[text.encode()], **options)


def marks(api):
    return json.loads(api.get_marks(tournament="1", format=pb.MARKS_FORMAT_JSON).file)


def test_a_token_follows_its_student_and_the_history_names_them(api):
    ann, bo, _ = (first := enrol(api)).entry_tokens
    assert [member.token for member in first.teams[0].members] == [ann, bo]
    assert not first.teams[0].token and f"bo@x.org,Red,{bo}" in first.csv
    api.submit(bo, "red")
    second = enrol(api, CLASS.replace("bo@x.org,Red", "bo@x.org,Blue"))
    assert [entry.team for entry in second.moved] == ["Blue"] and not any(second.entry_tokens)
    assert api.get_identity(by=bo).team == "Blue" and api.download_bot(by=ann, name="red").chunk
    assert isinstance(refusal_of(api.download_bot, by=bo, name="red"), Forbidden)
    assert isinstance(refusal_of(api.submit, bo, "red"), Forbidden)
    assert [entry.by for entry in api.list_history(by=ann).entries] == ["Bo Ito"]


def test_a_shared_token_ends_when_its_team_loses_a_member(api):
    shared = api.team("Red")
    enrol(api)
    with api.arena.database.write() as db:  # As an earlier release left them.
        db.exec_driver_sql("UPDATE members SET token_hash = NULL")
    assert api.get_identity(by=shared).team == "Red"
    done = enrol(api, "name,email,team\nBo Ito,bo@x.org,Blue")
    assert isinstance(refusal_of(api.get_identity, by=shared), Unauthenticated)
    (issued,) = done.other_tokens
    assert done.ended_tokens == ["Red"] and issued.token in "".join(done.notes)
    assert api.get_identity(by=issued.token).student == "Ann Lee"


def test_no_later_change_moves_a_tournaments_marks(api):
    ann, bo, cy = enrol(api).entry_tokens
    api.submit(ann, "red"), api.submit(cy, "blue")
    api.play()
    before, later = marks(api), "name,email,team\nAnn Lee,ann@x.org,Blue\nDi Fox,di@x.org,Red"
    assert [entry.member.name for entry in enrol(api, later).missing] == ["Bo Ito", "Cy Ray"]
    api.drop_student(student="BO@x.org")
    assert [entry.member.name for entry in enrol(api, later, drop_missing=True).missing] == [
        "Cy Ray"
    ]
    assert isinstance(refusal_of(api.get_identity, by=bo), Unauthenticated)
    assert [m.name for t in api.list_teams().teams for m in t.members] == ["Ann Lee", "Di Fox"]
    api.remove_team(name="Red")
    assert marks(api) == before
    assert api.get_identity(by=enrol(api).entry_tokens[1]).student == "Bo Ito"


def test_a_refused_hand_in_is_noted_with_its_reason(api):
    enrol(api)
    api.submit(None, "red", f"{FIRST_LEGAL}import absent", team="Red")
    refusal_of(api.submit_bot, name="blue", team="Blue", problem="it has two zips")
    api.play("random", "greedy")
    blue, red, _ = (row["note"] for row in marks(api))
    assert blue == "refused: it has two zips" and red.startswith("refused: ") and "absent" in red


def test_a_tutor_acts_for_teams_and_each_act_is_logged(api):
    ann, *_ = enrol(api).entry_tokens
    tutor, why = api.add_staff(name="Tutor").token, {"reason": {"text": "ill", "by": "someone"}}
    assert isinstance(refusal_of(api.extend_deadline, by=tutor, team="Red"), Forbidden)
    assert not api.add_staff(name="Tutor", tutor=True).token
    api.extend_deadline(by=tutor, team="Red", time="2999-01-01 10:00", **why)
    new = api.rotate_token(by=tutor, student="Ann Lee", **why).team.token
    api.submit(tutor, "red", team="Red", **why)
    api.challenge(by=tutor, bot="red", opponent="random", hands=1, **why)
    api.play("red", "random", hands=1)
    api.rematch(by=tutor, tournament="1", bot="red", **why)
    log = api.list_corrections().corrections
    assert [entry.action for entry in log] == ["extend", "rotate", "hand_in", "practice", "rematch"]
    assert {(entry.by, entry.reason) for entry in log} == {("Tutor", "ill")}
    assert api.list_history(by=new).entries[0].by == "Tutor"
    assert isinstance(refusal_of(api.get_identity, by=ann), Unauthenticated)
    assert isinstance(refusal_of(api.submit, tutor, "nobodys"), BadInput)
    for whose in ("all", "organiser"):
        assert isinstance(refusal_of(api.rotate_token, by=tutor, **{whose: True}), Forbidden)


def test_one_call_replaces_every_token(api):
    old = [*enrol(api, f"{CLASS}\nDi Fox,di@x.org,").entry_tokens, api.team("Bare")]
    old += [api.add_staff(name="Tutor").token, api.rotate_token(organiser=True).team.token]
    before = sorted(str(api.get_identity(by=token)) for token in old)
    session = api.open_session(by=old[0]).token
    new = api.rotate_token(all=True).tokens
    assert sorted(str(api.get_identity(by=issued.token)) for issued in new) == before
    for token in (*old, session):
        assert isinstance(refusal_of(api.get_identity, by=token), Unauthenticated)


@pytest.mark.parametrize("other", ["Red.", "\uff32\uff45\uff44"])
def test_a_name_that_may_be_a_slip_is_a_doubt(api, other):
    text = CLASS.replace("Blue", other)
    assert "{allow_similar}" in refusal_of(enrol, api, text).remedy and not api.list_teams().teams
    assert len(enrol(api, text, allow_similar=True).teams) == 2
    assert "{allow_similar}" in refusal_of(api.team, "R.e.d").remedy


def test_a_deadline_includes_its_whole_minute():
    deadline = parse_time("2030-01-31 23:59+01:00", "deadline")
    caller = Caller(deadline=deadline, called_at=deadline.replace(second=0).timestamp() + 59.9)
    assert not caller.is_late and replace(caller, called_at=caller.called_at + 0.2).is_late
    assert parse_time("2030-01-31T23:59:00", "deadline").second == 0


@pytest.mark.parametrize(
    "header",
    [
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen",
        "Vorname,Name,Matrikelnummer,E-Mail,Gruppe",
        "Prénom,Nom,Numéro d'identification,Adresse de courriel,Groupes",
        "Nombre,Apellido(s),Número de ID,Dirección de correo,Grupos",
    ],
)
def test_translated_headings_are_known(api, header):
    (team,) = enrol(api, f"{header}\nAnn,Lee,007,ann@x.org,Red").teams
    team.members[0].token = ""
    assert (team.name, team.members) == (
        "Red",
        [pb.Member(name="Ann Lee", email="ann@x.org", ids=["007"])],
    )
    assert not enrol(api, "name,id\nAnn Lee,7").members_added


def test_an_unknown_heading_is_a_doubt_that_an_option_settles(api):
    text = "Etunimi,Sukunimi,ID,Ryhmät\nAnn,Lee,1,Red\nAnn,Ito,2,Red"
    assert "{headings}" in refusal_of(enrol, api, text, column="Ryhmät").remedy
    headings = ["etunimi=First name", "Sukunimi=last name"]
    assert "{column}" in refusal_of(enrol, api, text, headings=headings).remedy
    (team,) = enrol(api, text, headings=[*headings, "Ryhmät=team"]).teams
    assert [member.name for member in team.members] == ["Ann Lee", "Ann Ito"]


def test_a_gradebooks_assignments_are_neither_teams_nor_logins(api):
    header = "Student,ID,Group work (51),Login lab (52),Group Work Final Score,Quiz: Teams (Real)"
    done = enrol(api, f"{header}\n    Mögliche Punkte,,9,9,,\nAnn Lee,1,A,B,9,9\nBo Ito,2,A,B,9,9")
    assert [(t.name, t.members[0].login) for t in done.teams] == [("Ann Lee", ""), ("Bo Ito", "")]


def test_a_newcomer_does_not_inherit_a_dropped_namesakes_team(api):
    enrol(api, "name,email\nAnn Lee,a@x.org")
    assert enrol(api, "name,email\nAnn Lee,b@x.org", drop_missing=True).entry_teams == ["Ann Lee 2"]
    assert enrol(api, "name,email\nAnn Lee,c@x.org").entry_teams == ["Ann Lee 3"]
