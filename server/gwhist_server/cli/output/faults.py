"""A fault as one line."""

from gwhist._internal.wire import FAULT_KINDS
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.text import counted


def describe_fault(fault: pb.Fault) -> str:
    cost = f", {counted(fault.hands, 'hand')} lost" if fault.hands else ""
    return f"{fault.bot} ({FAULT_KINDS.word(fault.kind)}{cost}): {fault.detail}"
