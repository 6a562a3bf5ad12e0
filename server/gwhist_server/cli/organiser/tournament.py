"""gwhist tournament"""

from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.settings import MAX_JOBS, MAX_MATCHES
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import choose
from gwhist_server.cli.output.console import print_json, say
from gwhist_server.cli.output.progress import watch_to_the_end
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.errors import BadInput
from gwhist_server.model.format import check_range
from gwhist_server.rpc.documents import document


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
    cluster: options.Cluster = None,
    cluster_ca: options.ClusterCa = None,
    cluster_cert: options.ClusterCert = None,
    cluster_key: options.ClusterKey = None,
    *,
    target: Target,
) -> None:
    """Play a rated round robin, and show standings, a crosstable and ratings."""
    options.check_one_form(as_json, as_csv)
    format = options.match_format(hands, first_to, tables, rules, move_ms, bank_s)
    if cycles is not None:
        check_range("--cycles", cycles, 1, MAX_MATCHES)
    if jobs is not None:
        check_range("--jobs", jobs, 1, MAX_JOBS)
    bots = bots or []
    settled = (hands, first_to, tables, rules, move_ms, bank_s, seed, cycles)
    names_bots = len(bots) > 1 or not all(map(str.isdigit, bots))
    if resume and (names_bots or sandbox or any(value is not None for value in settled)):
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
            )
            started = client.StartTournament(request).tournament
        if not detach:
            given = {"--data": target.data, "--db": target.db, "--cluster": cluster}
            same = " and ".join(name for name, value in given.items() if value)
            resuming = "`gwhist tournament --resume`" + f", with the same {same}" * bool(same)
            watch_to_the_end(
                client, started, as_json, as_csv, resuming if client.is_private else None
            )
        elif as_json:
            print_json(document(started))
        else:
            say(f"Started tournament {started.id}: follow it with `gwhist watch {started.id}`.")
