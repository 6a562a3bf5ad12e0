"""gwhist submit"""

import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import limits_of, packed, path_in
from gwhist_server.cli.output.console import (
    print_error,
    print_json,
    print_note,
    print_result,
    print_table,
)
from gwhist_server.cli.output.errors import describe_error
from gwhist_server.cli.target import Target
from gwhist_server.course.assembly import pack_hand_ins
from gwhist_server.course.hand_ins import HandIn
from gwhist_server.course.owners import Owners
from gwhist_server.hosting.bundle import chunks_of
from gwhist_server.model.errors import ArenaError, BadInput, Unauthenticated, Unavailable
from gwhist_server.model.names import check_bot_name
from gwhist_server.model.text import counted, listed, tags
from gwhist_server.model.times import parse_time
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import counts_for_words
from gwhist_server.rpc.documents import Document, document


def submit(
    target: Target,
    why: options.Why,
    bot: Annotated[
        str,
        Argument(
            metavar="BOT", help="A .py file, folder or zip; for the organiser, also a built-in."
        ),
    ],
    name: Annotated[str | None, Option(help="Default: from bot.toml, or the file's name.")] = None,
    team: Annotated[
        str | None, Option(help="For tutors and the organiser: the team that owns it.")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="For the organiser: BOT is a folder or zip of hand-ins.")
    ] = False,
    assignment: Annotated[
        str | None,
        Option("--for", metavar="NAME", help="Default: the earliest assignment still open."),
    ] = None,
    sent_at: Annotated[
        str | None, Option(metavar="TIME", help="For a hand-in with no stamp: when it came.")
    ] = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Enter a bot for the arena to host. It is built and given a short trial first."""
    path, time = path_in(bot), sent_at and parse_time(sent_at, "sent_at").isoformat()
    shared = pb.SubmitBotRequest(assignment=assignment, sent_at=time, reason=why.pack())
    if every and (name or team or not path or path.parameters):
        raise BadInput("--all takes a folder or a zip, and neither --name nor --team")
    if dry_run and not every:
        raise BadInput("--dry-run needs --all: `gwhist check` tries one bot")
    if path is None and (name or team):
        raise BadInput(
            f"there is no file or folder {bot}, and a built-in takes no --name or --team"
        )
    with target.connect(read_only=dry_run) as client:
        if path is None:
            entered = client.EnterBuiltIn(pb.EnterBuiltInRequest(name=bot)).bot
            outcomes = [
                _report(entered.name, pb.SubmitBotResponse(bot=entered, is_new=True), as_json)
            ]
        elif every:
            outcomes = _submit_all(client, path.path, shared, dry_run, as_json)
        else:
            if client.is_private:
                print_note("No server is named or running, so this enters the local data folder.")
            with packed(path, client) as files:
                chosen = files.name if name is None else check_bot_name(name)
                details = pb.SubmitBotRequest(
                    name=chosen,
                    team=team,
                    may_rename=name is None,
                    script_name=files.version().file_name,
                )
                details.MergeFrom(shared)
                outcomes = [_report(chosen, _send(client, details, files.chunks()), as_json)]
        unassigned = [
            o["name"] for o in outcomes if o["accepted"] and o["team"] and not o["assignment"]
        ]
        if unassigned and client.ListAssignments(pb.ListAssignmentsRequest()).assignments:
            print_note(f"Warning: no assignment is open for {listed(unassigned)}.")
    if as_json:
        print_json(outcomes if every else outcomes[0])
    if any(outcome["problem"] for outcome in outcomes):
        raise Exit(1)


def _send(
    client: Client, details: pb.SubmitBotRequest, chunks: Iterable[bytes]
) -> pb.SubmitBotResponse:
    print_note(f"Sending {details.name} to be built and tried...")
    return client.SubmitBot(
        chain([details], (pb.SubmitBotRequest(chunk=chunk) for chunk in chunks))
    )


def _report(name: str, response: pb.SubmitBotResponse, as_json: bool) -> Document:
    if response.problem:
        if response.log:
            print_note(response.log.rstrip())
        print_error(f"{name} was refused, and any earlier version stays. {response.problem}")
    elif response.HasField("bot") and not as_json:
        known = "" if response.is_new else " (the same files as before)"
        team = f" for team {response.bot.team}" if response.bot.team else ""
        entered = f"Entered {response.bot.name}{team}, version {response.bot.version}{known}."
        print_result(f"{entered} {counts_for_words(response)}".rstrip())
    for warning in response.warnings:
        print_note(f"Warning for {name}: {warning}.")
    return _document(name, response)


def _document(name: str, response: pb.SubmitBotResponse) -> Document:
    accepted = response.HasField("bot")
    return {
        "name": name,
        "accepted": accepted,
        **(document(response.bot) if accepted else {}),
        "assignment": response.assignment or None,
        "days_late": response.days_late,
        "is_new": response.is_new,
        "problem": response.problem,
        "log": response.log,
        "warnings": list(response.warnings),
    }


def _submit_all(
    client: Client, source: Path, shared: pb.SubmitBotRequest, dry_run: bool, as_json: bool
) -> list[Document]:
    owners, limits = Owners(client.ListTeams(pb.ListTeamsRequest())), limits_of(client)
    with tempfile.TemporaryDirectory() as scratch:
        hand_ins, skipped = pack_hand_ins(source, owners, limits, Path(scratch))
        for name, why in skipped.items():
            print_note(f"Skipped {name}: {why}.")
        if not hand_ins:
            raise BadInput(f"{source} holds no .py file, folder or zip")
        if dry_run and not as_json:
            print_table(["Hand-in", "Team", "Bot", ">Files", ""], map(_row, hand_ins))
        outcomes = [_submit_one(client, hand_in, shared, dry_run, as_json) for hand_in in hand_ins]
    used, count = sum(len(hand_in.files) for hand_in in hand_ins), len(hand_ins)
    files = counted(used + len(skipped), "file")
    print_note(f"{files}: {used:,} in {counted(count, 'hand-in')}, {len(skipped):,} skipped.")
    refused = [hand_in.who for hand_in, o in zip(hand_ins, outcomes, strict=True) if o["problem"]]
    teamless = [o["name"] for o in outcomes if not (o["problem"] or o["team"])]
    lists = {
        "Not ready" if dry_run else "Refused": refused,
        "With no team, as their names have none": teamless,
        "Late": [hand_in.name for hand_in in hand_ins if hand_in.is_late],
    }
    outcome = "Nothing was sent. Ready:" if dry_run else "Accepted"
    total = f"{outcome} {count - len(refused)} of {count}."
    print_note(
        total + "".join(f" {what}: {listed(who, 200)}." for what, who in lists.items() if who)
    )
    return outcomes


def _row(hand_in: HandIn) -> list[str]:
    problem = describe_error(hand_in.problem) if hand_in.problem else ""
    notes = tags(("late", hand_in.is_late), (problem, problem))
    return [
        hand_in.who,
        hand_in.team,
        "" if problem else hand_in.name,
        str(len(hand_in.files)),
        notes,
    ]


def _submit_one(
    client: Client, hand_in: HandIn, shared: pb.SubmitBotRequest, dry_run: bool, as_json: bool
) -> Document:
    details = pb.SubmitBotRequest(name=hand_in.name, team=hand_in.team, late=hand_in.is_late)
    details.MergeFrom(shared)
    if hand_in.sender and hand_in.sender.is_late is False:
        details.sent_at = ""  # Its platform's word that it was in time stands.
    says_if_late = bool(hand_in.sender and hand_in.sender.is_late is not None)
    details.is_stamped = says_if_late or bool(hand_in.sent_at)
    response = pb.SubmitBotResponse()
    try:
        if hand_in.sent_at:
            details.sent_at = parse_time(hand_in.sent_at, "its stamp").isoformat()
        if hand_in.problem:
            if hand_in.team and not dry_run:  # So that its marks give the reason.
                details.problem = hand_in.problem.plain
                with suppress(BadInput):
                    client.SubmitBot(iter([details]))
            raise hand_in.problem
        if not dry_run:
            with hand_in.archive.open("rb") as archive:
                response = _send(client, details, chunks_of(archive))
    except (Unavailable, Unauthenticated):
        raise  # That is no fault of this hand-in's.
    except ArenaError as error:
        response.problem = describe_error(error)
    outcome = (
        _document(details.name, response) if dry_run else _report(details.name, response, as_json)
    )
    if response.problem and hand_in.team and hand_in.earlier and not dry_run:
        print_note(f"Trying an earlier attempt of {hand_in.who}.")
        before = replace(hand_in.earlier[0], earlier=hand_in.earlier[1:])
        return _submit_one(client, before, shared, dry_run, as_json)
    return outcome | {"team": hand_in.team, "late": hand_in.is_late, "files": hand_in.files}
