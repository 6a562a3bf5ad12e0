"""gwhist duel"""

import statistics
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from gwhist._pairs import Pairs
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.game_pb2 import FAULT_KIND_ERROR, FAULT_KIND_ILLEGAL
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import choose
from gwhist_server.cli.output.console import print_json, print_note, print_result, shell_word
from gwhist_server.cli.output.errors import describe_fault
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.format import check_range
from gwhist_server.rating.duel import sequential_verdict, without_luck
from gwhist_server.rpc.descriptions import interval_words
from gwhist_server.rpc.documents import Document, documents

_FIRST_ROUND, _MAX_ROUND = 50, 500
_Bot = Annotated[str, Argument(metavar="BOT", help="A .py file, folder, zip, built-in or entrant.")]
_ONE_HAND_FAULTS = FAULT_KIND_ILLEGAL, FAULT_KIND_ERROR


def duel(
    target: Target,
    match: options.Match,
    first: _Bot,
    second: _Bot,
    until_sure: Annotated[
        bool, Option("--until-sure", help="Stop as soon as a sequential test knows.")
    ] = False,
    margin: Annotated[
        float, Option(help="For --until-sure: the least lead over 50% that matters, in points.")
    ] = 3,
    jobs: Annotated[int | None, Option(min=1, max=2, help="Legs at once.")] = None,
    sandbox: Annotated[bool, Option("--sandbox", help="Sandbox bots named by path too.")] = False,
    as_json: options.Json = False,
    hands: Annotated[
        int | None,
        Option(help="Over both legs. Default: 400, or with --until-sure at most 20,000."),
    ] = None,
) -> None:
    """Find out whether the first bot is better, by playing each deal from both sides. Unrated."""
    format = match.with_length(hands, 20_000 if until_sure else 400)
    if format.hands and format.hands % 2:
        raise BadInput("--hands must be even, because each deal is played twice")
    if until_sure and match.first_to:
        raise BadInput("give either --until-sure or --first-to, not both")
    check_range("margin", margin, 0.1, 25)
    verdict = None
    rounds = [
        replace(format, hands=deals) for deals in _rounds((format.hands or 0) // 2, until_sure)
    ]
    played = pb.PlayDuelResponse()
    target = replace(target, prefers_folder=True)
    with target.connect(jobs=jobs) as client:
        bots = [choose(client, first), choose(client, second)]
        if bots[0].bundle and bots[1].bundle and bots[0].name.lower() == bots[1].name.lower():
            bots[1].name = f"{bots[1].name[:30]}-2"
        for number, leg in enumerate(rounds or [format]):
            round_seed = None if match.seed is None else f"{match.seed} {number}"
            request = pb.PlayDuelRequest(
                bots=bots,
                format=leg.pack(),
                seed=round_seed,
                sandbox=sandbox,
                no_luck=match.no_luck,
            )
            played.MergeFrom(checked_legs(client.PlayDuel(request)))
            pairs = Pairs.of([deal.hands_won for deal in played.deals])
            adjusted = adjusted_pairs(played)
            if until_sure and (verdict := sequential_verdict(adjusted or pairs, margin / 100)):
                break
            if number < len(rounds) - 1:
                print_note(f"{2 * pairs.count:,} hands so far: {pairs.win_rate:.1%}")
    outcome = (verdict or "undecided") if until_sure else (adjusted or pairs).verdict
    report = _report(played, pairs, adjusted, outcome)
    for row, counts in ((report, pairs), (report["adjusted"], adjusted)):
        if until_sure and counts:
            row["interval"] = counts.sequential_interval(margin / 100)
    report["sure"] = verdict is not None if until_sure else None
    if as_json:
        print_json(report)
        return
    _print(report, played, margin)
    # With a login, other commands would look for these matches on the server.
    needs_folder = not target.server and (target.data or Target().remote())
    where = f" --data {shell_word(str(target.folder.path))}" if needs_folder else ""
    print_result(f"See the mistakes with `gwhist review {played.legs[0].id}{where}`.", "dim")


def _rounds(deals: int, until_sure: bool) -> Iterator[int]:
    """Each round starts four processes, so rounds grow as an early stop becomes less likely."""
    done = 0
    while done < deals:
        wanted = max(_FIRST_ROUND, done // 4) if until_sure else _MAX_ROUND
        yield (size := min(wanted, _MAX_ROUND, deals - done))
        done += size


def checked_legs(response: pb.PlayDuelResponse) -> pb.PlayDuelResponse:
    for leg in response.legs:
        if leg.outcome != pb.OUTCOME_PLAYED:
            reason = leg.note or "; ".join(map(describe_fault, leg.faults))
            raise ArenaError(f"the duel could not be played: {reason}. See `gwhist logs {leg.id}`")
    return response


def adjusted_pairs(played: pb.PlayDuelResponse) -> Pairs | None:
    if not all(deal.HasField("luck") for deal in played.deals):
        return None
    return without_luck([d.hands_won for d in played.deals], [d.luck for d in played.deals])


def _report(
    played: pb.PlayDuelResponse, pairs: Pairs, adjusted: Pairs | None, verdict: str
) -> Document:
    won = 2 * pairs.won + pairs.split
    margins = [deal.trick_margin / 2 for deal in played.deals if deal.HasField("trick_margin")]
    return {
        "bots": list(played.legs[0].bots),
        "hands_won": [won, 2 * pairs.count - won],
        "win_rate": pairs.win_rate,
        "interval": pairs.interval,
        "adjusted": adjusted and {"win_rate": adjusted.win_rate, "interval": adjusted.interval},
        "verdict": verdict,
        "deals": {"lost": pairs.lost, "split": pairs.split, "won": pairs.won},
        "trick_margin": statistics.fmean(margins) if margins else None,
        "faults": documents(fault for leg in played.legs for fault in leg.faults),
        "matches": [leg.id for leg in played.legs],
    }


def _print(report: Document, played: pb.PlayDuelResponse, margin: float) -> None:
    first, second = report["bots"]
    print_result("{} v {}: {:,}-{:,}".format(first, second, *report["hands_won"]), "bold")
    for label, rate in (("Win rate", report), ("Without luck", report["adjusted"])):
        if rate is (report["adjusted"] or report):  # The verdict rests on this one.
            interval = interval_words(rate["interval"])
            print_result(f"{label:<14}{rate['win_rate']:.1%} (95% interval {interval})")
        elif rate:
            print_result(f"{label:<14}{rate['win_rate']:.1%}")
    print_result(
        "Deals         {won:,} won from both sides, {split:,} split, {lost:,} lost".format(
            **report["deals"]
        )
    )
    if report["trick_margin"] is not None:
        print_result(f"Trick margin  {report['trick_margin']:+.2f} a hand")
    for fault in {(f.bot, f.kind): f for leg in played.legs for f in leg.faults}.values():
        print_result(f"Fault         {describe_fault(fault)}", "red")
    if any(f.kind not in _ONE_HAND_FAULTS for leg in played.legs for f in leg.faults):
        print_result(
            "That forfeited many hands at once, so mend it before you trust these figures.", "red"
        )
    if report["verdict"] != "undecided":
        print_result(f"Verdict       {first} is {report['verdict']} than {second}", "bold")
    elif report["sure"]:
        print_result(f"Verdict       undecided: they are within {margin:g} points of even", "bold")
    else:
        remedy = "more --hands or --until-sure" if report["sure"] is None else "more --hands"
        print_result(f"Verdict       undecided: try {remedy}", "bold")
    if report["sure"] is not None:
        print_result("The interval allows for stopping as soon as it decides.", "dim")
