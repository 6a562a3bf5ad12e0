"""gwhist void, rematch and corrections, and gwhist team disqualify and reinstate"""

import getpass
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_table, remark, say
from gwhist_server.cli.output.progress import watch_to_the_end
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.model.errors import BadInput
from gwhist_server.model.names import check_team_name
from gwhist_server.model.text import counted
from gwhist_server.model.times import utc
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.documents import documents

_Team = Annotated[str, Argument(metavar="NAME")]
_Reason = Annotated[str, Option(metavar="TEXT", help="Why, for the log.", show_default=False)]
_By = Annotated[
    str, Option(metavar="NAME", help="Who, for the log. Default: your login.", show_default=False)
]


def _reason(text: str, by: str) -> pb.Reason:
    with suppress(KeyError, OSError):  # A container's user may have no name.
        by = by or getpass.getuser()
    return pb.Reason(text=text, by=by)


def _play_out(
    client: Client,
    tournaments: Iterable[pb.Tournament],
    as_json: bool = False,
    as_csv: bool = False,
) -> None:
    for one in tournaments:
        resuming = f"`gwhist tournament --resume {one.id}`" if client.is_private else None
        watch_to_the_end(client, one, as_json, as_csv, resuming)


@on_an_arena
def void(
    tournament: options.TournamentId = "",
    match: Annotated[
        str,
        Option(metavar="ID", help="Only this match, from `gwhist matches`.", show_default=False),
    ] = "",
    reason: _Reason = "",
    by: _By = "",
    *,
    target: Target,
) -> None:
    """Take a tournament or one match out of the results, for good. Replays stay."""
    if bool(tournament) == bool(match):
        raise BadInput("give either a tournament's id, or --match with a match's")
    with target.connect(only_looking=True) as client:
        if tournament:
            request = pb.VoidTournamentRequest(id=tournament, reason=_reason(reason, by))
            say(f"Voided tournament {client.VoidTournament(request).tournament.id}.")
            return
        done = client.VoidMatch(pb.VoidMatchRequest(match=match, reason=_reason(reason, by)))
        say(f"Voided {done.correction.subject}.")
        if done.HasField("tournament"):
            voided = ", ".join(done.correction.matches)
            say(f"Its tie, and any that followed from it, are played again in place of {voided}.")
            _play_out(client, [done.tournament])
        else:
            say("It is not played again. In a tournament, `gwhist rematch` does that.", "dim")


@on_an_arena
def rematch(
    tournament: options.TournamentId,
    bot: Annotated[str, Option(metavar="NAME", help="It plays in the same version as before.")],
    reason: _Reason = "",
    by: _By = "",
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    *,
    target: Target,
) -> None:
    """Void one bot's matches in a tournament, and play them again."""
    options.check_one_form(as_json, as_csv)
    request = pb.RematchRequest(tournament=tournament, bot=bot, reason=_reason(reason, by))
    with target.connect(only_looking=True) as client:
        done = client.Rematch(request)
        voided = counted(len(done.correction.matches), "match", "matches")
        remark(f"Voided {voided} for {done.correction.subject}.")
        _play_out(client, [done.tournament] * done.HasField("tournament"), as_json, as_csv)


@on_an_arena
def disqualify(name: _Team, reason: _Reason, by: _By = "", *, target: Target) -> None:
    """Bar a team, and take it and its matches out of all standings and ratings."""
    request = pb.DisqualifyTeamRequest(name=check_team_name(name), reason=_reason(reason, by))
    with target.connect(only_looking=True) as client:
        client.DisqualifyTeam(request)
    say(f"Disqualified {name}. `gwhist team reinstate` undoes that.")


@on_an_arena
def reinstate(name: _Team, reason: _Reason = "", by: _By = "", *, target: Target) -> None:
    """Undo a disqualification, and play the matches that the team missed."""
    request = pb.ReinstateTeamRequest(name=check_team_name(name), reason=_reason(reason, by))
    with target.connect(only_looking=True) as client:
        reopened = client.ReinstateTeam(request).tournaments
        say(f"Reinstated {name}.")
        _play_out(client, reopened)


@on_an_arena
def corrections(as_json: options.Json = False, *, target: Target) -> None:
    """List every correction, with who made it, when and why."""
    with target.connect(only_looking=True) as client:
        found = client.ListCorrections(pb.ListCorrectionsRequest()).corrections
    if as_json:
        print_json(documents(found))
    elif found:
        print_table(["When (UTC)", "Who", "What", "Why", "Matches voided"], map(_row, found))
    else:
        say("No result has been corrected.")


def _row(one: pb.Correction) -> list[str]:
    what = f"{one.action.partition('_')[0]} {one.subject}"
    return [utc(one.at), one.by, what, one.reason or "-", " ".join(one.matches)]
