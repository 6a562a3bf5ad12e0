"""The calling end of ArenaService, for the command line and the site."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import grpc
from tenacity import Retrying, retry_if_exception_type, wait_fixed

from gwhist._internal.channel import Access, bearer
from gwhist._internal.diagnosis import explain
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.arena_pb2_grpc import ArenaServiceStub
from gwhist_server.model.errors import ArenaError, OverLimit
from gwhist_server.model.limits import CHUNK_BYTES

SERVICE = pb.DESCRIPTOR.services_by_name["ArenaService"]
ERROR_KEY = "gwhist-error-bin"
SITE_KEY = "gwhist-site"
_ERRORS = {kind.status: kind for kind in ArenaError.__subclasses__()}


class Client(ArenaServiceStub):
    """ArenaService's methods, with the token attached. They raise ArenaError."""

    def __init__(self, channel: grpc.Channel, access: Access, from_site: str = "") -> None:
        """`from_site` is the site's key, and the time at which its request arrived."""
        super().__init__(channel)
        self.is_private = False
        """The arena stops when this command does."""
        self._access, self._metadata = access, (*bearer(access.token), (SITE_KEY, from_site))
        for method in SERVICE.methods:
            call = self._stream if method.server_streaming else self._call
            setattr(self, method.name, partial(call, getattr(self, method.name)))

    def _call(self, method: Any, request: Any, timeout: float | None = None) -> Any:
        with self._explaining():
            return method(request, timeout, self._metadata)

    def _stream(self, method: Any, request: Any) -> Iterator[Any]:
        call = method(request, metadata=self._metadata)
        try:
            with self._explaining():
                yield from call
        finally:
            call.cancel()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            kind = _ERRORS.get(error.code().name, ArenaError)
            for item in error.trailing_metadata() or ():
                if item.key == ERROR_KEY and isinstance(item.value, bytes):
                    sent = pb.Error.FromString(item.value)
                    raise kind(sent.message, sent.remedy, sent.field) from None
            raise kind(explain(error, self._access)) from None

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

    def record_when_allowed(self, match: str) -> pb.GetRecordResponse:
        """For reading many, which may meet the arena's limit on calls."""
        return Retrying(retry=retry_if_exception_type(OverLimit), wait=wait_fixed(1))(
            self.record, match
        )


def with_file(
    first: pb.ImportRosterRequest | pb.GetMarksRequest | pb.GetGradesRequest, data: bytes
) -> Iterator[Any]:
    """The requests of a call that takes a roster."""
    yield first
    for start in range(0, len(data), CHUNK_BYTES):
        yield type(first)(file=[data[start : start + CHUNK_BYTES]])
