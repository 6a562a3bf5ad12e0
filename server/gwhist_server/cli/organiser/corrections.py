"""gwhist void, rematch and corrections, and gwhist team disqualify and reinstate"""

import getpass
from contextlib import suppress
from typing import Annotated

from typer import Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_list, print_note, print_result
from gwhist_server.cli.output.progress import watch_to_the_end
from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import counted
from gwhist_server.model.times import utc
from gwhist_server.rpc.client import Client

_Reason = Annotated[str, options.text_option("TEXT", "Why, for the log.")]
_By = Annotated[str, options.text_option("NAME", "Who, for the log. Default: your login.")]


def _reason(text: str, by: str) -> pb.Reason:
    with suppress(KeyError, OSError):  # A container's user may have no name.
        by = by or getpass.getuser()
    return pb.Reason(text=text, by=by)


def void(
    client: Client,
    tournament: options.TournamentId = "",
    match: Annotated[
        str, options.text_option("ID", "Only this match, from `gwhist matches`.")
    ] = "",
    reason: _Reason = "",
    by: _By = "",
) -> None:
    """Take a tournament or one match out of the results, for good. Replays stay."""
    if bool(tournament) == bool(match):
        raise BadInput("give either a tournament's id, or --match with a match's")
    if tournament:
        request = pb.VoidTournamentRequest(id=tournament, reason=_reason(reason, by))
        print_result(f"Voided tournament {client.VoidTournament(request).tournament.id}.")
        return
    done = client.VoidMatch(pb.VoidMatchRequest(match=match, reason=_reason(reason, by)))
    print_result(f"Voided {done.correction.subject}.")
    if done.HasField("tournament"):
        voided = ", ".join(done.correction.matches)
        print_result(f"Its tie, and any that followed, are played again in place of {voided}.")
        watch_to_the_end(client, done.tournament, options.Output())
    else:
        print_result("It is not played again. In a tournament, `gwhist rematch` does that.", "dim")


def rematch(
    client: Client,
    output: options.Output,
    tournament: options.TournamentId,
    bot: Annotated[str, Option(metavar="NAME", help="It plays in the same version as before.")],
    reason: _Reason = "",
    by: _By = "",
) -> None:
    """Void one bot's matches in a tournament, and play them again."""
    done = client.Rematch(
        pb.RematchRequest(tournament=tournament, bot=bot, reason=_reason(reason, by))
    )
    voided = counted(len(done.correction.matches), "match", "matches")
    print_note(f"Voided {voided} for {done.correction.subject}.")
    if done.HasField("tournament"):
        watch_to_the_end(client, done.tournament, output)


def team_disqualify(client: Client, name: options.Name, reason: _Reason, by: _By = "") -> None:
    """Bar a team, and take it and its matches out of all standings and ratings."""
    client.DisqualifyTeam(pb.DisqualifyTeamRequest(name=name, reason=_reason(reason, by)))
    print_result(f"Disqualified {name}. `gwhist team reinstate` undoes that.")


def team_reinstate(client: Client, name: options.Name, reason: _Reason = "", by: _By = "") -> None:
    """Undo a disqualification, and play the matches that the team missed."""
    done = client.ReinstateTeam(pb.ReinstateTeamRequest(name=name, reason=_reason(reason, by)))
    print_result(f"Reinstated {name}.")
    for tournament in done.tournaments:
        watch_to_the_end(client, tournament, options.Output())


def corrections(client: Client, as_json: options.Json = False) -> None:
    """List every correction, with who made it, when and why."""
    found = client.ListCorrections(pb.ListCorrectionsRequest()).corrections
    headings = "When (UTC)", "Who", "What", "Why", "Matches voided"
    print_list(found, as_json, headings, _row, "No result has been corrected.")


def _row(entry: pb.Correction) -> list[str]:
    what = f"{entry.action.partition('_')[0]} {entry.subject}"
    return [utc(entry.at), entry.by, what, entry.reason or "-", " ".join(entry.matches)]
