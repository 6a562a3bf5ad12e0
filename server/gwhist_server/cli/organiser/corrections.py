"""gwhist void, rematch and corrections, and gwhist team disqualify and reinstate"""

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
from gwhist_server.rpc.descriptions import action_words


def void(
    client: Client,
    why: options.Why,
    tournament: options.TournamentId = "",
    match: Annotated[
        str, options.text_option("ID", "Only this match, from `gwhist matches`.")
    ] = "",
) -> None:
    """Take a tournament or one match out of the results, for good. Replays stay."""
    if bool(tournament) == bool(match):
        raise BadInput("give either a tournament's id, or --match with a match's")
    if tournament:
        request = pb.VoidTournamentRequest(id=tournament, reason=why.pack())
        print_result(f"Voided tournament {client.VoidTournament(request).tournament.id}.")
        return
    done = client.VoidMatch(pb.VoidMatchRequest(match=match, reason=why.pack()))
    print_result(f"Voided {done.correction.subject}.")
    if done.HasField("tournament"):
        voided = ", ".join(done.correction.matches)
        print_result(f"Its tie, and any that followed, are played again in place of {voided}.")
        watch_to_the_end(client, done.tournament, options.Output())
    else:
        print_result("It is not played again. In a tournament, `gwhist rematch` does that.", "dim")


def rematch(
    client: Client,
    why: options.Why,
    output: options.Output,
    tournament: options.TournamentId,
    bot: Annotated[str, Option(metavar="NAME", help="It plays in the same version as before.")],
) -> None:
    """Void one bot's matches in a tournament, and play them again."""
    done = client.Rematch(pb.RematchRequest(tournament=tournament, bot=bot, reason=why.pack()))
    voided = counted(len(done.correction.matches), "match", "matches")
    print_note(f"Voided {voided} for {done.correction.subject}.")
    if done.HasField("tournament"):
        watch_to_the_end(client, done.tournament, output)


def team_disqualify(client: Client, name: options.Name, why: options.Why) -> None:
    """Bar a team, and take it and its matches out of all standings and ratings."""
    client.DisqualifyTeam(pb.DisqualifyTeamRequest(name=name, reason=why.pack()))
    print_result(f"Disqualified {name}. `gwhist team reinstate` undoes that.")


def team_reinstate(client: Client, name: options.Name, why: options.Why) -> None:
    """Undo a disqualification, and play the matches that the team missed."""
    done = client.ReinstateTeam(pb.ReinstateTeamRequest(name=name, reason=why.pack()))
    print_result(f"Reinstated {name}.")
    for tournament in done.tournaments:
        watch_to_the_end(client, tournament, options.Output())


def corrections(client: Client, as_json: options.Json = False) -> None:
    """List every correction and every act for a team, with who did it, when and why."""
    found = client.ListCorrections(pb.ListCorrectionsRequest()).corrections
    headings = "When (UTC)", "Who", "What", "Why", "Matches voided"
    print_list(found, as_json, headings, _row, "The log is empty.")


def _row(entry: pb.Correction) -> list[str]:
    what = f"{action_words(entry)} {entry.subject}"
    return [utc(entry.at), entry.by, what, entry.reason or "-", " ".join(entry.matches)]
