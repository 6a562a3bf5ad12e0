"""gwhist check"""

import asyncio
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gwhist_server.cli import options
from gwhist_server.cli.author.local_bot import built_in_named
from gwhist_server.cli.bot_argument import Packed, packed, path_in
from gwhist_server.cli.output.console import print_json, print_result
from gwhist_server.cli.output.errors import describe_error
from gwhist_server.cli.target import Data, Target
from gwhist_server.execution.match_runner import run_match
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.cleanup import scratch_folder
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.python_source import imports
from gwhist_server.hosting.requirements import parse_requirements
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.format import Format
from gwhist_server.model.match import Match
from gwhist_server.model.record import Record
from gwhist_server.model.text import counted
from gwhist_server.model.version import Source, Version
from gwhist_server.referee.clock import pace_warning
from gwhist_server.rpc.documents import Document

_LOG_LINES = 40


def check(
    play: options.Play,
    bot: Annotated[
        str, Argument(metavar="BOT", help="A .py file, folder or zip, in any language.")
    ],
    no_sandbox: Annotated[bool, Option("--no-sandbox", help="Even if there is one.")] = False,
    sandbox_path: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A folder of tools, added to the settings' sandbox_paths."),
    ] = None,
    as_json: options.Json = False,
    hands: Annotated[int, Option(help="How many to play.")] = 10,
    data: Data = None,
) -> None:
    """Play a short match as an arena would, and report faults and timing. Nothing is stored."""
    format = play.format(hands)
    unavailable = "you gave --no-sandbox" if no_sandbox else sandbox_problem()
    host = _host(Target(data), sandbox_path or [])
    name, record, warnings = _play(bot, format, host, sandboxed=not unavailable)
    faults, timing = [fault for fault in record.faults if fault.side == 0], record.timings[0]
    if record.faults and not faults:
        raise ArenaError(f"the opponent failed, so try again: {record.faults[0].detail}")
    if not faults and (warning := pace_warning(format, timing)):
        warnings.append(warning)
    report: Document = {
        "name": name,
        "ok": not faults,
        "sandboxed": not unavailable,
        "faults": [{"bot": name, "kind": f.kind, "detail": f.detail} for f in faults],
        "hands_won": record.hands_won,
        "startup_s": timing.startup_s,
        "turns": timing.turns,
        "cpu_s": timing.cpu_s,
        "wall_s": timing.wall_s,
        "mean_turn_ms": 1000 * timing.thinking_s / max(1, timing.turns),
        "slowest_batch_turn_ms": 1000 * timing.slowest_turn_s,
        "lowest_bank_s": min(timing.lowest_bank_s, format.bank_s),
        "log": record.logs[0],
        "warnings": warnings,
    }
    if as_json:
        print_json(report)
    else:
        _print(report, format, unavailable)
    if faults:
        raise Exit(1)


def _host(target: Target, more_paths: list[Path]) -> Host:
    """With the limits and tools of the data folder's settings, if it has any."""
    for path in more_paths:
        if not path.is_dir():
            raise BadInput(f"--sandbox-path {path} is not a folder")
    settings = target.settings()
    shared = *settings.sandbox_paths, *(path.resolve() for path in more_paths)
    return Host(settings.limits, True, (target.folder.path.absolute(),), shared, pin_cores=True)


def _play(
    argument: str, format: Format, host: Host, *, sandboxed: bool
) -> tuple[str, Record, list[str]]:
    with scratch_folder() as folder, ExitStack() as stack:
        warnings = []
        if path := path_in(argument):
            files = stack.enter_context(packed(path))
            bot = files.version(sandboxed=sandboxed)
            warnings = [*_requirements_warnings(files), *_built_ins_warnings(path.path)]
        else:
            bot = Version(built_in_named(argument), Source.BUILT_IN, sandboxed=sandboxed)
        host = replace(host, hidden=(*host.hidden, folder))
        cache = BundleCache(folder, lambda _: files.chunks())
        match = Match((bot, Version("random", Source.BUILT_IN)), format)

        async def play() -> Record:
            async with cache.acquire(bot, host) if bot.bundle else nullcontext() as lease:
                return await run_match(match, {0: lease.build} if lease else {}, host)

        return bot.name, asyncio.run(play()), warnings


def _requirements_warnings(files: Packed) -> list[str]:
    try:
        wanted = parse_requirements(files.read("requirements.txt"))
    except BadInput as error:
        return [f"an arena will refuse this bot: {describe_error(error)}"]
    warning = (
        f"requirements.txt asks for {', '.join(wanted[:5])}. An arena refuses that unless its "
        "organiser allows requirements, so ask before the deadline"
    )
    return [warning] if wanted else []


def _built_ins_warnings(path: Path) -> list[str]:
    scripts = path.rglob("*.py") if path.is_dir() else [path] if path.suffix == ".py" else []
    own = (script for script in scripts if not script.name.startswith("test_"))
    warning = "imports gwhist_bots, which an arena hides from teams unless its organiser allows it"
    return [f"{script.name} {warning}" for script in own if imports(script, "gwhist_bots")][:1]


def _print(report: Document, format: Format, no_sandbox_because: str | None) -> None:
    if lines := report["log"].splitlines():
        print_result(
            f"Its log (the last {_LOG_LINES} lines)" if lines[_LOG_LINES:] else "Its log", "bold"
        )
        print_result("\n".join(lines[-_LOG_LINES:]) + "\n")
    print_result(
        f"Sandbox     {f'no, because {no_sandbox_because}' if no_sandbox_because else 'yes'}"
    )
    if report["turns"]:
        mean_ms = report["mean_turn_ms"]
        print_result("Result      {}-{} against random".format(*report["hands_won"]))
        print_result(f"Start-up    {report['startup_s']:.2f} s")
        print_result(
            f"Each turn   {mean_ms:.2f} ms on average over {counted(report['turns'], 'turn')}, of "
            f"{format.move_ms:g} ms allowed; {report['slowest_batch_turn_ms']:.2f} ms in the "
            "slowest batch"
        )
        print_result(
            f"Bank        never below {report['lowest_bank_s']:.1f} s of {format.bank_s:g} s"
        )
    for warning in report["warnings"]:
        print_result(f"Warning     {warning}", "yellow")
    for fault in report["faults"]:
        print_result(f"Fault       {fault['kind']}: {fault['detail']}", "red")
    print_result(
        f"{report['name']} {'played with no faults' if report['ok'] else 'has faults'}.", "bold"
    )
