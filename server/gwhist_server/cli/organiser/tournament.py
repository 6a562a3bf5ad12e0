"""gwhist tournament, cancel and reveal"""

from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import choose, split_bots
from gwhist_server.cli.output.console import print_json, print_note, print_result
from gwhist_server.cli.output.progress import watch_to_the_end
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import BadInput
from gwhist_server.model.format import check_range
from gwhist_server.model.limits import MAX_JOBS, MAX_MATCHES
from gwhist_server.model.text import tags
from gwhist_server.model.times import parse_time
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import estimate_words
from gwhist_server.rpc.documents import document

_pairing = partial(Option, rich_help_panel="Who meets whom")
_field = partial(Option, rich_help_panel="Who takes part")


class PlaceBy(StrEnum):
    SCORE = "score"
    POINTS = "points"


def tournament(
    target: Target,
    output: options.Output,
    match: options.Match,
    workers: options.Cluster,
    bots: Annotated[
        list[str] | None,
        Argument(
            metavar="BOT",
            help="A .py file, folder or zip, a built-in, or an entrant. "
            "Default: all entrants, or the built-ins if there are none.",
        ),
    ] = None,
    cycles: Annotated[int | None, Option(help="How often each pair meets. Default: 1.")] = None,
    opponents: Annotated[
        int | None, _pairing(metavar="N", help="Each bot meets only N others. 10 places a class.")
    ] = None,
    place_by: Annotated[
        PlaceBy | None,
        Option(case_sensitive=False, help="For a round robin or a gauntlet. Default: score."),
    ] = None,
    against: Annotated[
        list[str] | None,
        _pairing(metavar="BOT,BOT", help="A gauntlet: each bot meets these, and no other."),
    ] = None,
    podium: Annotated[
        int | None, _pairing(metavar="N", help="Play until the first N places are 95% sure.")
    ] = None,
    max_matches: Annotated[
        int | None, _pairing(help="For --podium. Default: one round robin's, and at least 200.")
    ] = None,
    knockout: Annotated[
        bool, _pairing("--knockout", help="Losers go out. Seeded by rating.")
    ] = False,
    earlier: Annotated[
        str | None, _field("--from", metavar="ID", help="Take an earlier tournament's bots.")
    ] = None,
    top: Annotated[int | None, _field(metavar="N", help="For --from: only its first N.")] = None,
    as_of: Annotated[
        str | None, _field(metavar="TIME", help="The versions of then, as '2030-01-31 23:59'.")
    ] = None,
    name: Annotated[str | None, Option(metavar="TEXT", help="What to call it.")] = None,
    hidden: Annotated[
        bool, Option("--hidden", help="Teams cannot see it, until `gwhist reveal`.")
    ] = False,
    jobs: Annotated[int | None, Option(help="Matches at once. Default: half the cores.")] = None,
    sandbox: Annotated[bool, Option("--sandbox", help="Sandbox bots named by path too.")] = False,
    resume: Annotated[
        bool, Option("--resume", help="Finish the latest unfinished tournament.")
    ] = False,
    detach: Annotated[bool, Option("--detach", help="Start it on the server, and return.")] = False,
    hands: options.Hands = None,
) -> None:
    """Play a rated tournament, by default a round robin, and show its results."""
    counts = {"cycles": cycles, "podium": podium, "max_matches": max_matches, "top": top}
    for field, count in (counts | {"jobs": jobs, "opponents": opponents}).items():
        if count is not None:
            check_range(field, count, 1, MAX_JOBS if field == "jobs" else MAX_MATCHES)
    if earlier == "":
        raise BadInput("--from needs a tournament's id: `gwhist tournaments` lists them")
    bots, benchmarks = bots or [], [bot for text in against or () for bot in split_bots(text)]
    request = pb.StartTournamentRequest(
        cycles=cycles,
        opponents=opponents,
        place_by=place_by and f"PLACED_BY_{place_by.name}",
        seed=match.seed,
        sandbox=sandbox,
        podium=podium,
        max_matches=max_matches,
        knockout=knockout,
        name=name,
        from_tournament=earlier,
        top=top,
        as_of=None if as_of is None else parse_time(as_of, "as_of").isoformat(),
        hidden=hidden,
        no_luck=match.no_luck,
    )
    names_bots = benchmarks or len(bots) > 1 or not all(map(str.isdigit, bots))
    if resume and (names_bots or request.ListFields() or hands or match != options.Match()):
        raise BadInput(
            "--resume keeps the bots and options that the tournament began with",
            "give it alone, or with --jobs or a tournament's id",
        )
    request.MergeFrom(pb.StartTournamentRequest(format=match.with_length(hands).pack(), jobs=jobs))
    with target.connect(read_only=resume, jobs=jobs, **vars(workers)) as client:
        if workers.cluster and not client.is_private:
            remedy = "give --cluster to `gwhist serve`, and leave it out here"
            raise BadInput("a running arena plays on its own cluster", remedy)
        if detach and client.is_private:
            raise BadInput("--detach needs an arena that stays up: start `gwhist serve` first")
        if resume:
            again = pb.ResumeTournamentRequest(id="".join(bots), jobs=jobs)
            started = client.ResumeTournament(again).tournament
        else:
            request.bots.extend(choose(client, bot) for bot in bots)
            request.against.extend(choose(client, bot) for bot in benchmarks)
            started = (answer := client.StartTournament(request)).tournament
            if estimate := estimate_words(answer, "--opponents 10"):
                print_note(estimate)
        if not detach:
            same = tags(
                ("--data", target.data), ("--db", target.db), ("--cluster", workers.cluster)
            )
            watch_to_the_end(client, started, output, same)
        elif output.as_json:
            print_json(document(started))
        else:
            print_result(f"Started tournament {started.id}: see `gwhist watch {started.id}`.")


def cancel(client: Client, tournament: options.TournamentId) -> None:
    """Stop a tournament for good. Its finished matches still count."""
    done = client.CancelTournament(pb.CancelTournamentRequest(id=tournament)).tournament
    print_result(f"Cancelled tournament {done.id}. `gwhist void` would also unrate its matches.")


def reveal(client: Client, tournament: options.TournamentId) -> None:
    """Show a hidden tournament to everyone, and rate its matches."""
    done = client.RevealTournament(pb.RevealTournamentRequest(id=tournament)).tournament
    print_result(f"Revealed tournament {done.id}: see `gwhist standings {done.id}`.")
