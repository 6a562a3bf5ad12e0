"""gwhist tune"""

import hashlib
import math
import re
import secrets
from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from gwhist._pairs import Pairs
from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.cli import options
from gwhist_server.cli.author.duel import adjusted_pairs, checked_legs
from gwhist_server.cli.bot_argument import choose, path_in
from gwhist_server.cli.output.console import print_json, print_note, print_result, shell_word
from gwhist_server.cli.output.errors import describe_fault
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.text import counted, quoted
from gwhist_server.rpc.descriptions import interval_words

if TYPE_CHECKING:
    import optuna

_MAX_TRY_HANDS, _MIN_TRIES, _MAX_LEG_HANDS = 200, 20, 500
_FINAL_SHARE = 0.2
Values = tuple[tuple[str, Any], ...]


class Try(NamedTuple):
    win_rate: float
    forfeits: int


class _DoesNotStart(ArenaError):
    """The bot, with the values that were tried."""


def tune(
    target: Target,
    play: options.Play,
    bot: Annotated[str, Argument(metavar="BOT", help="A Python bot whose __init__ takes them.")],
    ranges: Annotated[
        list[str],
        Option(
            "--param", metavar="KEY=RANGE", help="depth=1..6, greed=0.0..1.0 or style=bold,shy."
        ),
    ],
    against: Annotated[str, Option(metavar="BOT", help="The opponent.")] = "greedy",
    hands: Annotated[
        int, Option(min=10, max=10**7, help="The budget. A fifth measures the best again.")
    ] = 10_000,
    as_json: options.Json = False,
) -> None:
    """Search for a bot's best parameters. Run it again to go on, or with more --hands."""
    try:
        import optuna
    except ImportError:
        remedy = "install the extra `tune`, or run `pip install optuna`"
        raise ArenaError("this needs Optuna", remedy) from None
    if (path := path_in(bot)) is None:
        raise BadInput(f"there is no file or folder {bot}: tune takes a bot of your own")
    space = dict(map(_distribution, ranges))
    final_deals = math.ceil(hands * _FINAL_SHARE / 2)
    searching = hands // 2 - final_deals
    optuna.logging.set_verbosity(optuna.logging.WARNING)

    def spelled(values: dict[str, Any]) -> str:
        every = path.parameters | _rounded(values)
        return f"{path.path}@{','.join(f'{key}={every[key]}' for key in every)}"

    with (target := replace(target, prefers_folder=True)).connect() as client:
        opponent = choose(client, against)

        def duel(values: dict[str, Any], deals: int, seed: str | None) -> tuple[Pairs, int]:
            bots, played = [choose(client, spelled(values)), opponent], pb.PlayDuelResponse()
            for first in range(0, deals, _MAX_LEG_HANDS):
                format = play.format(min(_MAX_LEG_HANDS, deals - first)).pack()
                request = pb.PlayDuelRequest(bots=bots, format=format, seed=seed)
                played.MergeFrom(_checked(client.PlayDuel(request)))
            faults = [fault for leg in played.legs for fault in leg.faults]
            if faults:
                print_note(f"Fault: {describe_fault(faults[0])}")
            pairs = adjusted_pairs(played) or Pairs.of([deal.hands_won for deal in played.deals])
            return pairs, sum(f.hands for f in faults if f.bot == played.legs[0].bots[0])

        subject = choose(client, bot).bundle, opponent.bundle or against, sorted(ranges), play
        target.folder.create()
        study = optuna.create_study(
            storage=f"sqlite:///{target.folder.path / 'tune.db'}",
            study_name=hashlib.sha256(repr(subject).encode()).hexdigest(),
            direction="maximize",
            load_if_exists=True,
        )
        study.set_user_attr("seed", study.user_attrs.get("seed") or secrets.token_hex(16))
        tries: defaultdict[Values, list[Try]] = defaultdict(list)
        done = study.get_trials(states=[optuna.trial.TrialState.COMPLETE])
        for earlier in done:
            result = Try(earlier.values[0], earlier.user_attrs["forfeits"])
            tries[tuple(sorted(earlier.params.items()))].append(result)
        spent = sum(earlier.user_attrs["deals"] for earlier in done)
        if done:
            print_note(f"Going on after {counted(len(done), 'try', 'tries')}.")
        size = max(1, min(_MAX_TRY_HANDS // 2, searching // _MIN_TRIES))
        while spent + size <= searching:
            own = tries[tuple(sorted((trial := study.ask(space)).params.items()))]
            # Each set's first try has the same deals, as has each one's second. An entrant could
            # search for a seed, so it gets none.
            may_share = opponent.bundle or against.lower() in BUILT_INS
            seed = f"{study.user_attrs['seed']} {len(own)}" if may_share else None
            try:
                pairs, forfeits = duel(trial.params, size, seed)
            except _DoesNotStart as error:
                print_note(f"Fault: {error}")
                pairs, forfeits = Pairs(lost=size, split=0, won=0), 2 * size
            own.append(Try(rate := pairs.win_rate, forfeits))
            trial.set_user_attr("deals", size)
            trial.set_user_attr("forfeits", forfeits)
            study.tell(trial, rate)
            spent += size
            print_note(f"{2 * spent:,} of {hands:,} hands: {rate:.1%} for {spelled(trial.params)}")
        best = dict(best_values(tries))
        print_note(f"Measuring the best again, on {counted(2 * final_deals, 'fresh hand')}...")
        final, _ = duel(best, final_deals, None)
    if as_json:
        print_json(
            {
                "best": _rounded(best),
                "win_rate": final.win_rate,
                "interval": final.interval,
                "tries": sum(map(len, tries.values())),
            }
        )
    else:
        print_result(f"Best: {shell_word(spelled(best))}", "bold")
        interval = interval_words(final.interval)
        print_result(f"On fresh deals it wins {final.win_rate:.1%} against {against} ({interval}).")


def _checked(played: pb.PlayDuelResponse) -> pb.PlayDuelResponse:
    leg = played.legs[0]
    own = [fault for fault in leg.faults if fault.bot == leg.bots[0]]
    if own and leg.outcome != pb.OUTCOME_PLAYED:
        raise _DoesNotStart(f"{describe_fault(own[0])}. See `gwhist logs {leg.id}`")
    return checked_legs(played)


def best_values(tries: dict[Values, list[Try]]) -> Values:
    """The highest win rate, and among equals the fewest forfeited hands."""
    usual = fmean(result.win_rate for own in tries.values() for result in own)

    def merit(values: Values) -> tuple[float, float]:
        rates, forfeits = zip(*tries[values], strict=True)
        # With one try at the overall mean, so that a single lucky one does not win.
        return fmean([*rates, usual]), -fmean(forfeits)

    return max(tries, key=merit)


def _rounded(values: dict[str, Any]) -> dict[str, Any]:
    return {k: float(f"{v:.4g}") if isinstance(v, float) else v for k, v in values.items()}


def _distribution(text: str) -> "tuple[str, optuna.distributions.BaseDistribution]":
    from optuna import distributions

    key, _, values = map(str.strip, text.partition("="))
    low, is_range, high = values.partition("..")
    try:
        if not (key.isidentifier() and values):
            raise ValueError
        if not is_range:
            return key, distributions.CategoricalDistribution([*map(str.strip, values.split(","))])
        if re.fullmatch(r"[-+\d ]+", low + high):
            return key, distributions.IntDistribution(int(low), int(high))
        if not math.isfinite(float(high) - float(low)):
            raise ValueError
        return key, distributions.FloatDistribution(float(low), float(high))
    except ValueError:
        problem = f"must be like depth=1..6, greed=0.0..1.0 or style=bold,shy, not {quoted(text)}"
        raise BadInput(problem, field="param") from None
