"""What each form of the organiser's pages asks of the arena. Each returns what to say."""

from collections.abc import Callable, Iterable, Mapping

from gwhist._internal.wire import RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.game_pb2 import Format
from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import quoted
from gwhist_server.model.times import utc
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import NO_DEADLINE, estimate_words

Typed = Mapping[str, str]


def _number(typed: Typed, key: str) -> int | None:
    if not (text := typed[key].strip()):
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise BadInput(f"must be a whole number, not {quoted(text)}", field=key)
    return int(text)


def _decimal(typed: Typed, key: str) -> float | None:
    try:
        return float(typed[key].replace(",", ".")) if typed[key].strip() else None
    except ValueError:
        raise BadInput(f"must be a number, not {quoted(typed[key])}", field=key) from None


def _time(typed: Typed, key: str) -> str:
    return typed[key] and f"{typed[key]}+00:00"


def _bots(text: str) -> list[pb.BotChoice]:
    return [pb.BotChoice(name=name) for name in text.replace(",", " ").split()]


def _reason(typed: Typed) -> pb.Reason:
    return pb.Reason(text=typed["reason"], by="organiser, on the site")


def _start(client: Client, typed: Typed) -> str:
    pairing, rules = typed["pairing"], "free" if typed["rules"] == "free" else "standard"
    if pairing == "gauntlet" and not typed["against"].strip():
        raise BadInput("a gauntlet needs a benchmark, such as greedy")
    has_cycles = pairing not in ("podium", "knockout")
    request = pb.StartTournamentRequest(
        name=typed["name"],
        bots=_bots(typed["bots"]),
        format=Format(hands=_number(typed, "hands"), rules=RULES.name(rules)),
        cycles=_number(typed, "cycles") if has_cycles else None,
        opponents=_number(typed, "opponents") if pairing == "round robin" else None,
        place_by=pb.PLACED_BY_POINTS if has_cycles and typed["place_by"] == "points" else None,
        against=_bots(typed["against"]) if pairing == "gauntlet" else (),
        podium=_number(typed, "places") or 3 if pairing == "podium" else None,
        knockout=pairing == "knockout",
        from_tournament=typed["earlier"].strip(),
        top=_number(typed, "top"),
        hidden=bool(typed["hidden"]),
    )
    estimate = estimate_words(started := client.StartTournament(request), '"Opponents each" at 10')
    return f"Tournament {started.tournament.id} has started. {estimate}".rstrip()


def _cancel(client: Client, typed: Typed) -> str:
    done = client.CancelTournament(pb.CancelTournamentRequest(id=typed["id"]))
    return f"Tournament {done.tournament.id} is cancelled."


def _reveal(client: Client, typed: Typed) -> str:
    done = client.RevealTournament(pb.RevealTournamentRequest(id=typed["id"]))
    return f"Tournament {done.tournament.id} is revealed."


def _void(client: Client, typed: Typed) -> str:
    done = client.VoidTournament(pb.VoidTournamentRequest(id=typed["id"], reason=_reason(typed)))
    return f"Tournament {done.tournament.id} is voided."


def _void_match(client: Client, typed: Typed) -> str:
    done = client.VoidMatch(pb.VoidMatchRequest(match=typed["match"], reason=_reason(typed)))
    replayed = " Its tie is being played again." if done.HasField("tournament") else ""
    return f"Voided {done.correction.subject}.{replayed}"


def _rematch(client: Client, typed: Typed) -> str:
    request = pb.RematchRequest(
        tournament=typed["id"], bot=typed["bot"].strip(), reason=_reason(typed)
    )
    return f"The matches of {client.Rematch(request).correction.subject} are being played again."


def _add_team(client: Client, typed: Typed) -> str:
    (team,) = client.AddTeams(pb.AddTeamsRequest(names=[typed["new_team"]])).teams
    return f"The token for {team.name}, which is shown only now: {team.token}"


def _rotate(client: Client, typed: Typed) -> str:
    request = pb.RotateTokenRequest(team=typed["team"], reason=_reason(typed))
    if typed["student"]:
        request.student = typed["student"]
    return _token_words(client.RotateToken(request).tokens)


def _drop(client: Client, typed: Typed) -> str:
    done = client.DropStudent(
        pb.DropStudentRequest(student=typed["student"], reason=_reason(typed))
    )
    ended = " Their team's shared token has ended." if done.ended_token else ""
    return f"The student is dropped.{ended} {_token_words(done.tokens)}"


def _token_words(issued: Iterable[pb.IssuedToken]) -> str:
    return " ".join(
        f"The new token for {t.name}, which is shown only now: {t.token}" for t in issued
    )


def _extend(client: Client, typed: Typed) -> str:
    done = client.ExtendDeadline(
        pb.ExtendDeadlineRequest(
            team=typed["team"],
            time=_time(typed, "until"),
            assignment=typed["assignment"],
            reason=_reason(typed),
        )
    )
    return f"Its deadline is {utc(done.deadline)} UTC." if done.deadline else NO_DEADLINE


def _disqualify(client: Client, typed: Typed) -> str:
    client.DisqualifyTeam(pb.DisqualifyTeamRequest(name=typed["team"], reason=_reason(typed)))
    return "The team is disqualified."


def _reinstate(client: Client, typed: Typed) -> str:
    client.ReinstateTeam(pb.ReinstateTeamRequest(name=typed["team"], reason=_reason(typed)))
    return "The team is reinstated."


def _save_assignment(client: Client, typed: Typed) -> str:
    request = pb.SaveAssignmentRequest(
        name=typed["assignment"] or typed["title"],
        is_change=bool(typed["assignment"]),
        due=_time(typed, "due"),
        late_until=_time(typed, "late_until"),
        late_penalty=_decimal(typed, "late_penalty") or 0,
        against=_bots(typed["benchmarks"]),
        scale=typed["scale"] or None,
        reason=_reason(typed),
    )
    return f"{client.SaveAssignment(request).assignment.name} is saved."


def _remove_assignment(client: Client, typed: Typed) -> str:
    client.RemoveAssignment(pb.RemoveAssignmentRequest(name=typed["title"]))
    return f"{typed['title']} is removed."


def _run(client: Client, typed: Typed) -> str:
    runs = client.RunAssignment(pb.RunAssignmentRequest(name=typed["assignment"])).runs
    return " ".join(map(estimate_words, runs)) or "There is nothing to play."


def _release(client: Client, typed: Typed) -> str:
    client.ReleaseAssignment(
        pb.ReleaseAssignmentRequest(name=typed["assignment"], reason=_reason(typed))
    )
    return "It is released."


def _regrade(client: Client, typed: Typed) -> str:
    request = pb.RegradeTeamRequest(
        assignment=typed["assignment"],
        team=typed["team"],
        version=typed["version"].strip(),
        reason=_reason(typed),
    )
    return " ".join(map(estimate_words, client.RegradeTeam(request).runs))


def _set_grade(client: Client, typed: Typed) -> str:
    request = pb.SetGradeRequest(
        assignment=typed["assignment"],
        team=typed["team"],
        grade=_decimal(typed, "grade"),
        reason=_reason(typed),
    )
    if typed["student"].strip():
        request.student = typed["student"]
    client.SetGrade(request)
    return "The grade is set." if request.HasField("grade") else "The grade is as played."


ACTIONS: dict[str, Callable[[Client, Typed], str]] = {
    "save-assignment": _save_assignment,
    "remove-assignment": _remove_assignment,
    "run": _run,
    "release": _release,
    "regrade": _regrade,
    "set-grade": _set_grade,
    "start": _start,
    "cancel": _cancel,
    "reveal": _reveal,
    "void": _void,
    "void-match": _void_match,
    "rematch": _rematch,
    "add-team": _add_team,
    "rotate": _rotate,
    "drop": _drop,
    "extend": _extend,
    "disqualify": _disqualify,
    "reinstate": _reinstate,
}
