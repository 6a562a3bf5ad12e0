"""gwhist submit --all"""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import grpc

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.bot_argument import LARGEST, limits_of
from gwhist_server.cli.output.console import print_table, remark
from gwhist_server.cli.team.sending import outcome_document, report, send
from gwhist_server.course.assembly import assemble
from gwhist_server.course.hand_ins import HandIn, files_under, sort_download
from gwhist_server.course.owners import Owners
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.limits import Limits
from gwhist_server.model.names import slug
from gwhist_server.model.text import counted, listed
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.documents import Document

_NOT_THIS_BOTS_FAULT = grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.UNAUTHENTICATED


@dataclass
class _Bot:
    hand_in: HandIn
    name: str
    archive: Path
    files: list[str]
    digest: str = ""


def submit_all(client: Client, source: Path, *, dry_run: bool, as_json: bool) -> list[Document]:
    owners, limits = Owners(client.ListTeams(pb.ListTeamsRequest())), limits_of(client)
    with tempfile.TemporaryDirectory() as scratch:
        folder = _opened(source, Path(scratch, "download"))
        download = sort_download(folder, owners, is_zip=folder != source)

        def names_under(*entries: Path) -> list[str]:
            return [str(one.relative_to(folder)) for entry in entries for one in files_under(entry)]

        skipped = [
            (name, why) for one, why in download.skipped.items() for name in names_under(one)
        ]
        bots = []
        for number, hand_in in enumerate(download.hand_ins):
            name = owners.bot_name(hand_in.team) if hand_in.team else slug(hand_in.who)
            bots.append(
                _Bot(
                    hand_in, name, Path(scratch, f"{number}.packed"), names_under(*hand_in.entries)
                )
            )
            _pack(bots[-1], limits)
        bots = _one_for_each_name(bots, skipped)
        for name, why in skipped:
            remark(f"Skipped {name}: {why}.")
        if not bots:
            raise BadInput(f"{source} holds no .py file, folder or zip")
        if dry_run and not as_json:
            print_table(["Hand-in", "Team", "Bot", ">Files", ""], map(_row, bots))
        outcomes = [_submit(client, bot, dry_run, as_json) for bot in bots]
    _print_summary(bots, len(skipped), outcomes, dry_run)
    return outcomes


def _opened(source: Path, scratch: Path) -> Path:
    if source.is_dir():
        return source
    scratch.mkdir()
    bundle.extract(source, scratch, source.name, LARGEST)
    return scratch


def _pack(bot: _Bot, limits: Limits) -> None:
    if bot.hand_in.problem:
        return
    folder = bot.archive.with_suffix("")
    try:
        with bot.archive.open("wb") as archive:
            root = assemble(bot.hand_in, folder, limits)
            bot.digest = bundle.pack(root, archive, limits, label=bot.hand_in.who).digest
    except (ArenaError, OSError) as error:
        bot.hand_in.problem = str(error)
    shutil.rmtree(folder, ignore_errors=True)


def _one_for_each_name(bots: list[_Bot], skipped: list[tuple[str, str]]) -> list[_Bot]:
    """Teammates may each have handed in the same files. If theirs differ, none is chosen."""
    kept, by_name = [bot for bot in bots if not bot.digest], defaultdict(list)
    for bot in (one for one in bots if one.digest):
        by_name[bot.name.lower()].append(bot)
    for first, *others in (
        sorted(one, key=lambda bot: bot.hand_in.is_late) for one in by_name.values()
    ):
        if all(other.digest == first.digest for other in others):
            kept.append(first)
            why = f"the same as the hand-in of {first.hand_in.who}"
            skipped += [(name, why) for other in others for name in other.files]
            continue
        whose = listed([one.hand_in.who for one in (first, *others)])
        for bot in (first, *others):
            bot.hand_in.problem = (
                f"several hand-ins differ ({whose}): submit one by itself, with --team"
            )
            kept.append(bot)
    return sorted(kept, key=lambda bot: bot.files)


def _row(bot: _Bot) -> list[str]:
    hand_in = bot.hand_in
    notes = ", ".join(filter(None, ("late" * hand_in.is_late, hand_in.problem)))
    return [
        hand_in.who,
        hand_in.team,
        "" if hand_in.problem else bot.name,
        str(len(bot.files)),
        notes,
    ]


def _submit(client: Client, bot: _Bot, dry_run: bool, as_json: bool) -> Document:
    hand_in, response = bot.hand_in, pb.SubmitBotResponse(problem=bot.hand_in.problem)
    if not (dry_run or hand_in.problem):
        details = pb.SubmitBotRequest(name=bot.name, team=hand_in.team, late=hand_in.is_late)
        try:
            with bot.archive.open("rb") as archive:
                response = send(client, details, bundle.chunks_of(archive))
        except grpc.RpcError as error:
            if error.code() in _NOT_THIS_BOTS_FAULT:
                raise
            response = pb.SubmitBotResponse(problem=error.details())
    more = {"team": hand_in.team, "late": hand_in.is_late, "files": bot.files}
    if dry_run:
        return outcome_document(bot.name, response) | more
    return report(bot.name, response, as_json) | more


def _print_summary(bots: list[_Bot], skipped: int, outcomes: list[Document], dry_run: bool) -> None:
    used = sum(len(bot.files) for bot in bots)
    remark(
        f"{counted(used + skipped, 'file')}: {used:,} in {counted(len(bots), 'hand-in')}, "
        f"{skipped:,} skipped."
    )
    refused = [b.hand_in.who for b, one in zip(bots, outcomes, strict=True) if one["problem"]]
    teamless = [one["name"] for one in outcomes if not (one["problem"] or one["team"])]
    late = [one["name"] for one in outcomes if one["late"]]
    remark(
        f"{'Nothing was sent. Ready:' if dry_run else 'Accepted'} {len(bots) - len(refused)} of "
        f"{len(bots)}."
        + f" {'Not ready' if dry_run else 'Refused'}: {listed(refused, 200)}." * bool(refused)
        + f" With no team, as their names have none: {listed(teamless, 200)}." * bool(teamless)
        + f" Late: {listed(late, 200)}." * bool(late)
    )
