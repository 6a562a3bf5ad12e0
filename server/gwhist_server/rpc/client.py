"""The calling end of ArenaService, for the command line and the site."""

from typing import Any

import grpc

from gwhist._internal.channel import bearer
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.arena_pb2_grpc import ArenaServiceStub


class Client(ArenaServiceStub):
    """ArenaService's methods, with the token attached."""

    def __init__(
        self, channel: grpc.Channel, token: str | None, *, is_private: bool = False
    ) -> None:
        super().__init__(grpc.intercept_channel(channel, _AddToken(token)))
        self.is_private = is_private
        """The arena stops when this command does."""

    def matches(self, **request: Any) -> list[pb.Match]:
        pages = self.ListMatches(pb.ListMatchesRequest(**request))
        return [match for page in pages for match in page.matches]

    def history(self, team: str = "") -> list[pb.HistoryEntry]:
        pages = self.ListHistory(pb.ListHistoryRequest(team=team))
        return [entry for page in pages for entry in page.entries]

    def record(
        self, match: str, first_hand: int = 0, limit: int | None = None
    ) -> pb.GetRecordResponse:
        request = pb.GetRecordRequest(match=match, first_hand=first_hand, limit=limit)
        whole = pb.GetRecordResponse()
        for page in self.GetRecord(request):
            whole.MergeFrom(page)
        return whole


class _AddToken(
    grpc.UnaryUnaryClientInterceptor,
    grpc.UnaryStreamClientInterceptor,
    grpc.StreamUnaryClientInterceptor,
):
    def __init__(self, token: str | None) -> None:
        self._metadata = bearer(token)

    def intercept_unary_unary(self, continuation: Any, details: Any, request: Any) -> Any:
        return continuation(details._replace(metadata=self._metadata), request)

    intercept_unary_stream = intercept_stream_unary = intercept_unary_unary  # type: ignore[assignment]
