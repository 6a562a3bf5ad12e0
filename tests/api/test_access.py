"""Every RPC, with every kind of token."""

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.referee_pb2 import Hello, PlayRequest
from gwhist.v1.referee_pb2_grpc import RefereeServiceStub
from gwhist_server.api import operations
from gwhist_server.arena import quotas
from gwhist_server.arena.access import Caller
from gwhist_server.model.errors import Forbidden
from gwhist_server.rpc.arena_service import use_case_for
from gwhist_server.rpc.client import SERVICE
from support.arena import FIRST_LEGAL, QuickServer, status_of, zipped

pytestmark = pytest.mark.xdist_group("access")

OK, WHO, NO = "OK", "UNAUTHENTICATED", "PERMISSION_DENIED"
# For: no token, a wrong one, another team's, the owner's, the staff's, the organiser's.
PUBLIC, ORGANISER = [OK, WHO, OK, OK, OK, OK], [WHO, WHO, NO, NO, NO, OK]
OWNER, READER, STAFF = (
    [WHO, WHO, NO, OK, NO, OK],
    [WHO, WHO, NO, OK, OK, OK],
    [WHO, WHO, NO, NO, OK, OK],
)
BUNDLE = zipped({"bot.py": FIRST_LEGAL})
CALLS = {
    "GetIdentity": (PUBLIC, {}),
    "GetRatings": (PUBLIC, {}),
    "GetMetrics": (PUBLIC, {}),
    "GetBot": (PUBLIC, {"name": "mine"}),
    "ListBots": (PUBLIC, {}),
    "ListMatches": (PUBLIC, {}),
    "GetRecord": (PUBLIC, {"match": "1"}),
    "GetTournament": (PUBLIC, {"id": "1"}),
    "WatchTournament": (PUBLIC, {"id": "1"}),
    "ListTournaments": (PUBLIC, {}),
    "GetLogs": (READER, {"match": "1"}),
    "SubmitBot": (OWNER, {"name": "mine", "team": "owner", "chunk": BUNDLE}),
    "DownloadBot": (READER, {"name": "mine"}),
    "Challenge": (OWNER, {"bot": "mine", "opponent": "random", "hands": 1}),
    "WithdrawBot": ([*OWNER[:-1], "FAILED_PRECONDITION"], {"name": "mine"}),
    "RollBackBot": (OWNER, {"name": "mine", "version": None}),
    "UploadBundle": (ORGANISER, {"chunk": BUNDLE}),
    "StartTournament": (
        ORGANISER,
        {"bots": [{"name": "random"}, {"name": "greedy"}], "cycles": 999, "hidden": True},
    ),
    "RevealTournament": (ORGANISER, {"id": "2"}),
    "ResumeTournament": (ORGANISER, {"id": "2"}),
    "CancelTournament": (ORGANISER, {"id": "2"}),
    "VoidTournament": (ORGANISER, {"id": "2"}),
    "EnterBuiltIn": (ORGANISER, {"name": "greedy"}),
    "AddTeams": (ORGANISER, {"names": ["spare"]}),
    "ListTeams": (STAFF, {}),
    "DisqualifyTeam": (ORGANISER, {"name": "spare", "reason": {"text": "a test"}}),
    "ReinstateTeam": (ORGANISER, {"name": "spare"}),
    "VoidMatch": (ORGANISER, {"match": "1"}),
    "Rematch": (ORGANISER, {"tournament": "1", "bot": "mine"}),
    "ListCorrections": (STAFF, {}),
    "GetMarks": (STAFF, {"tournament": "1", "unfinished": True}),
    "ListCopies": (STAFF, {}),
    "ListHistory": (READER, {"team": "owner"}),
    "ImportRoster": (ORGANISER, {"entries": [{"team": "spare", "member": {"name": "Ann"}}]}),
    "ExtendDeadline": (ORGANISER, {"team": "spare"}),
    "SaveAssignment": (
        ORGANISER,
        {"name": "one", "due": "2999-01-01 10:00", "against": [{"name": "random"}], "hands": 1},
    ),
    "RemoveAssignment": (ORGANISER, {"name": "spare"}),
    "ListAssignments": ([WHO, WHO, OK, OK, OK, OK], {}),
    "GetGrades": (STAFF, {"assignment": "one"}),
    "GetFeedback": (STAFF, {"assignment": "one", "team": "owner"}),
    "RegradeTeam": (ORGANISER, {"assignment": "one", "team": "owner"}),
    "RunAssignment": (ORGANISER, {"name": "one"}),
    "SetGrade": (
        ORGANISER,
        {"assignment": "one", "team": "owner", "grade": 0, "reason": {"text": "a test"}},
    ),
    "ReleaseAssignment": (ORGANISER, {"name": "one"}),
    "JoinArena": ([NO, WHO, NO, NO, NO, NO], {"team": "new", "code": ""}),
    "GetMyTeam": ([WHO, WHO, OK, OK, NO, OK], {}),
    "OpenSession": ([WHO, WHO, OK, OK, OK, OK], {}),
    "CloseSession": (PUBLIC, {"token": "x"}),
    "AddStaff": (ORGANISER, {"name": "second"}),
    "ListStaff": (ORGANISER, {}),
    "RemoveStaff": (ORGANISER, {"name": "second"}),
    "RotateToken": (ORGANISER, {"team": "spare"}),
    "DropStudent": (ORGANISER, {"student": "Ann"}),
    "RemoveTeam": (ORGANISER, {"name": "spare"}),
    "PlayDuel": (ORGANISER, {"bots": [{"name": "random"}] * 2, "format": {"hands": 1}}),
    "BackUp": (ORGANISER, {}),
}


def statuses(server, name, fields):
    method = SERVICE.methods_by_name[name]
    request = GetMessageClass(method.input_type)(**fields)
    calls = (getattr(server.client(token), name) for token in server.tokens)
    return [
        status_of(lambda c=c: c(iter([request]) if method.client_streaming else request))
        for c in calls
    ]


@pytest.fixture(scope="module")
def server(shared):
    server = QuickServer(shared)
    organiser = server.organiser.RotateToken(pb.RotateTokenRequest(organiser=True)).team.token
    staff = server.organiser.AddStaff(pb.AddStaffRequest(name="first")).token
    server.tokens = ["", "gw_wrong", server.team("other"), server.team("owner"), staff, organiser]
    server.version = server.submit(server.tokens[3], "mine").bot.version
    server.finish(server.begin("mine", "random"))
    server.organiser.SaveAssignment(pb.SaveAssignmentRequest(name="spare", due="2999-01-01 10:00"))
    return server


def test_every_call(server):
    assert set(CALLS) == set(SERVICE.methods_by_name)
    for name, (expected, fields) in CALLS.items():
        filled = {key: server.version if value is None else value for key, value in fields.items()}
        assert statuses(server, name, filled) == expected, name


def test_a_call_that_declares_no_role_is_refused(monkeypatch):
    monkeypatch.setattr(operations, "back_up", operations.back_up.__wrapped__)
    with pytest.raises(Forbidden):
        use_case_for("BackUp")(None, Caller(is_organiser=True), pb.BackUpRequest())


def test_reading_is_limited_by_team_or_address_and_not_for_staff(here, monkeypatch):
    monkeypatch.setattr(quotas, "CALLS_A_MINUTE", limit := 3)
    server = QuickServer(here)
    server.tokens = ["", server.team("a"), server.team("b")]
    server.tokens.append(server.organiser.AddStaff(pb.AddStaffRequest(name="c")).token)
    answers = [statuses(server, "GetRatings", {}) for _ in range(limit + 1)]
    assert answers == [[OK] * 4] * limit + [["RESOURCE_EXHAUSTED"] * 3 + [OK]]


def test_the_bot_stream(server):
    def play(token):
        hello = PlayRequest(hello=Hello(name="far", version="1"))
        stub = RefereeServiceStub(grpc.insecure_channel(server.address))
        return status_of(
            lambda: stub.Play(iter([hello]), metadata=[("authorization", f"Bearer {token}")])
        )

    assert play(server.tokens[3]) == OK
    assert [play(token) for token in server.tokens] == [WHO, WHO, NO, OK, NO, NO]


def test_a_team_reads_only_its_own_log_and_tokens_are_not_stored(server):
    logs = server.client(server.tokens[3]).GetLogs(pb.GetLogsRequest(match="1")).logs
    assert [log.bot for log in logs] == ["mine"]
    stored = (
        b"".join(file.read_bytes() for file in server.data.glob("*.*")) + server.printed().encode()
    )
    assert not any(token.encode() in stored for token in server.tokens[2:])


def test_health_and_reflection(server):
    channel = grpc.insecure_channel(server.address)
    assert health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
    reflection = ProtoReflectionDescriptorDatabase(channel)
    for service in ("gwhist.v1.ArenaService", "gwhist.v1.RefereeService"):
        assert service in reflection.get_services()
        assert reflection.FindFileContainingSymbol(service).service


@pytest.mark.parametrize(("audience", "team"), [("teams", OK), ("ORGANISER", NO)])
def test_closed_results(here, audience, team):
    server = QuickServer(here, settings=f'results = "{audience}"')
    server.finish(server.begin("greedy", "random"))
    server.tokens = ["", server.team("a")]
    for name, (expected, fields) in CALLS.items():
        if expected is PUBLIC and name not in ("GetIdentity", "ListBots", "CloseSession"):
            fields = {"name": "greedy"} if name == "GetBot" else fields
            assert statuses(server, name, fields) == [WHO, team], name
    assert statuses(server, "ListBots", {}) == [WHO, OK]
