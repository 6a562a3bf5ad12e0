"""Shows progress: a bar in a terminal, and a line now and then elsewhere."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from rich import progress
from typer import Exit

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.options import Output
from gwhist_server.cli.output.console import console, print_error, print_note
from gwhist_server.cli.output.standings import report
from gwhist_server.model.format import Format
from gwhist_server.model.text import counted
from gwhist_server.model.times import duration
from gwhist_server.rpc.client import Client

_LINE_EVERY_S = 10


def watch_to_the_end(
    client: Client, started: pb.Tournament, output: Output, same: str = ""
) -> None:
    follow(client, started, same)
    if not_played := report(client, started.id, output):
        lost = counted(len(not_played), "match", "matches")
        print_error(f"the arena could not play {lost}: {not_played[0].note}")
        raise Exit(1)


def follow(client: Client, started: pb.Tournament, same: str = "") -> None:
    """`same` has the options that resuming it would need again."""
    size = counted(started.matches_total, "match", "matches")
    is_new = started.state == pb.TOURNAMENT_STATE_UNFINISHED and not started.matches_done
    size = f"at most {size}" if is_new and started.pairing == pb.PAIRING_PODIUM else size
    try:
        format = Format.unpack(started.format).describe()
        print_note(f"Tournament {started.id}: {started.bots} bots, {size} of {format}")
        updates = client.WatchTournament(pb.WatchTournamentRequest(id=started.id))
        show = partial(_draw_bar, started) if console(stderr=True).is_terminal else _print_lines
        show(update.tournament for update in updates)
    except KeyboardInterrupt:
        if client.is_private:
            command = f"`gwhist tournament --resume {started.id}`{same and f' and the same {same}'}"
            print_note(f"Stopped. Finished matches are kept: go on with {command}.")
        else:
            print_note(f"The tournament goes on without you: see `gwhist watch {started.id}`.")
        raise


def with_progress(numbers: Sequence[int], what: str) -> Iterator[int]:
    """`what` is as in "hands reviewed"."""
    if console(stderr=True).is_terminal:
        yield from progress.track(numbers, what, console=console(stderr=True), transient=True)
        return
    printed_at = time.monotonic()
    for done, number in enumerate(numbers):
        if time.monotonic() - printed_at > _LINE_EVERY_S:
            printed_at = time.monotonic()
            print_note(f"{done:,} of {len(numbers):,} {what}")
        yield number


def _outlook(now: pb.Tournament) -> str:
    if now.waiting_for:
        return f"waiting for {now.waiting_for}"
    return f"about {duration(now.seconds_left)} left" if now.HasField("seconds_left") else ""


def _draw_bar(start: pb.Tournament, updates: Iterator[pb.Tournament]) -> None:
    with progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(bar_width=30),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console(stderr=True),
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=start.matches_total, completed=start.matches_done)
        for now in updates:
            bar.update(
                task, total=now.matches_total, completed=now.matches_done, description=_outlook(now)
            )


def _print_lines(updates: Iterator[pb.Tournament]) -> None:
    printed_at, waiting_for = time.monotonic(), ""
    for now in updates:
        is_due = time.monotonic() - printed_at > _LINE_EVERY_S
        is_finished = now.state == pb.TOURNAMENT_STATE_FINISHED
        if is_due or is_finished or now.waiting_for != waiting_for:
            printed_at, waiting_for = time.monotonic(), now.waiting_for
            count = f"{now.matches_done:,} of {now.matches_total:,} played"
            print_note(", ".join(filter(None, (count, _outlook(now)))))
