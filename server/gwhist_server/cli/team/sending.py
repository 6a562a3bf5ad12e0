"""Sends one submission, and says how it fared."""

from collections.abc import Iterable
from itertools import chain

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.output.console import complain, remark, say
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.documents import Document, document


def send(
    client: Client, details: pb.SubmitBotRequest, chunks: Iterable[bytes]
) -> pb.SubmitBotResponse:
    remark(f"Sending {details.name} to be built and tried...")
    return client.SubmitBot(chain([details], (pb.SubmitBotRequest(chunk=one) for one in chunks)))


def report(name: str, response: pb.SubmitBotResponse, as_json: bool) -> Document:
    if response.problem:
        if response.log:
            remark(response.log.rstrip())
        complain(f"{name} was refused, and any earlier version stays. {response.problem}")
    elif response.HasField("bot") and not as_json:
        known = "" if response.is_new else " (the same files as before)"
        team = f" for team {response.bot.team}" if response.bot.team else ""
        say(f"Entered {response.bot.name}{team}, version {response.bot.version}{known}.")
    for warning in response.warnings:
        remark(f"Warning for {name}: {warning}.")
    return outcome_document(name, response)


def outcome_document(name: str, response: pb.SubmitBotResponse) -> Document:
    accepted = response.HasField("bot")
    return {
        "name": name,
        "accepted": accepted,
        **(document(response.bot) if accepted else {}),
        "is_new": response.is_new,
        "problem": response.problem,
        "log": response.log,
        "warnings": list(response.warnings),
    }
