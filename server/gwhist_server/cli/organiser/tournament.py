"""gwhist tournament"""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.settings import MAX_JOBS, MAX_MATCHES
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import choose, split_bots
from gwhist_server.cli.output.console import print_json, say
from gwhist_server.cli.output.progress import watch_to_the_end
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.model.errors import BadInput
from gwhist_server.model.format import check_range
from gwhist_server.model.times import parse_time
from gwhist_server.rpc.documents import document

_pairing = partial(Option, rich_help_panel="Who meets whom")
_field = partial(Option, rich_help_panel="Who takes part")


@on_an_arena
def tournament(
    bots: Annotated[
        list[str] | None,
        Argument(
            metavar="BOT",
            help="A .py file, folder or zip, a built-in, or an entrant. "
            "Default: all entrants, or the built-ins if there are none.",
        ),
    ] = None,
    cycles: Annotated[int | None, Option(help="How often each pair meets. Default: 1.")] = None,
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
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    hands: options.Hands = None,
    first_to: options.FirstTo = None,
    tables: options.Tables = None,
    rules: options.Rules = None,
    move_ms: options.MoveMs = None,
    bank_s: options.BankS = None,
    seed: options.Seed = None,
    no_luck: options.NoLuck = False,
    cluster: options.Cluster = None,
    cluster_ca: options.ClusterCa = None,
    cluster_cert: options.ClusterCert = None,
    cluster_key: options.ClusterKey = None,
    *,
    target: Target,
) -> None:
    """Play a rated tournament, by default a round robin, and show its results."""
    options.check_one_form(as_json, as_csv)
    format = options.match_format(hands, first_to, tables, rules, move_ms, bank_s)
    counts = {"--cycles": cycles, "--podium": podium, "--max-matches": max_matches, "--top": top}
    for option, count in counts.items():
        if count is not None:
            check_range(option, count, 1, MAX_MATCHES)
    if jobs is not None:
        check_range("--jobs", jobs, 1, MAX_JOBS)
    if earlier == "":
        raise BadInput("--from needs a tournament's id: `gwhist tournaments` lists them")
    bots, benchmarks = bots or [], [bot for text in against or () for bot in split_bots(text)]
    moment = None if as_of is None else parse_time(as_of, "--as-of").isoformat()
    settled = [hands, first_to, tables, rules, move_ms, bank_s, seed, earlier, as_of, name]
    switched = sandbox or knockout or hidden or no_luck or benchmarks or any(counts.values())
    names_bots = len(bots) > 1 or not all(map(str.isdigit, bots))
    if resume and (names_bots or switched or any(value is not None for value in settled)):
        raise BadInput(
            "--resume keeps the bots and options that the tournament began with: "
            "give it alone, or with --jobs or a tournament's id"
        )
    with target.connect(
        only_looking=resume,
        jobs=jobs,
        cluster=cluster,
        cluster_ca=cluster_ca,
        cluster_cert=cluster_cert,
        cluster_key=cluster_key,
    ) as client:
        if cluster and not client.is_private:
            raise BadInput(
                "a running arena plays on its own cluster: give --cluster to `gwhist serve`, "
                "and leave it out here"
            )
        if detach and client.is_private:
            raise BadInput("--detach needs an arena that stays up: start `gwhist serve` first")
        if resume:
            again = pb.ResumeTournamentRequest(id="".join(bots), jobs=jobs)
            started = client.ResumeTournament(again).tournament
        else:
            request = pb.StartTournamentRequest(
                bots=[choose(client, bot) for bot in bots],
                format=format.pack(),
                cycles=cycles,
                jobs=jobs,
                seed=seed,
                sandbox=sandbox,
                against=[choose(client, bot) for bot in benchmarks],
                podium=podium,
                max_matches=max_matches,
                knockout=knockout,
                name=name,
                from_tournament=earlier,
                top=top,
                as_of=moment,
                hidden=hidden,
                no_luck=no_luck,
            )
            started = client.StartTournament(request).tournament
        if not detach:
            given = {"--data": target.data, "--db": target.db, "--cluster": cluster}
            same = " and ".join(option for option, value in given.items() if value)
            resuming = "`gwhist tournament --resume`" + f", with the same {same}" * bool(same)
            watch_to_the_end(
                client, started, as_json, as_csv, resuming if client.is_private else None
            )
        elif as_json:
            print_json(document(started))
        else:
            say(f"Started tournament {started.id}: follow it with `gwhist watch {started.id}`.")
