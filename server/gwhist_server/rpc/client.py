"""The calling end of ArenaService, for the command line and the site."""

from functools import partial
from typing import Any

import grpc

from gwhist._internal.channel import bearer
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.arena_pb2_grpc import ArenaServiceStub

CHUNK_BYTES = 2**19


class Client:
    """ArenaService's methods, with the token attached."""

    def __init__(
        self, channel: grpc.Channel, token: str | None, *, is_private: bool = False
    ) -> None:
        self.is_private = is_private
        """The arena stops when this command does."""
        self._stub = ArenaServiceStub(channel)
        self._metadata = bearer(token)

    def __getattr__(self, method: str) -> Any:
        return partial(getattr(self._stub, method), metadata=self._metadata)

    def matches(self, **request: Any) -> list[pb.Match]:
        pages = self.ListMatches(pb.ListMatchesRequest(**request))
        return [match for page in pages for match in page.matches]

    def record(self, match: str, **request: Any) -> pb.GetRecordResponse:
        whole = pb.GetRecordResponse()
        for page in self.GetRecord(pb.GetRecordRequest(match=match, **request)):
            whole.MergeFrom(page)
        return whole
