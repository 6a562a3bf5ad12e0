"""What a bot may use, and other limits that several layers share."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from gwhist_server.model.errors import OverLimit

MB = 2**20
CHUNK_BYTES = MB // 2
"""Files are stored and sent in pieces of this size, so that none is ever in memory whole."""
MAX_SUBMISSIONS_AT_ONCE = 5
"""A team's, from the first byte of the upload to the end of the trial."""
MAX_UPLOAD_S = 3600
UPLOAD_IS_KEPT = "an upload that has arrived is kept, and will be tried when it starts again"
MAX_ROSTER_MB = 5
MAX_ROSTER_ROWS = 20_000
MAX_JOBS = 1_000
MAX_MATCHES = 500_000


@dataclass(frozen=True)
class Limits:
    upload_mb: Annotated[int, Interval(ge=1, le=4_096)] = 200
    unpacked_mb: Annotated[int, Interval(ge=1, le=4_096)] = 500
    files: Annotated[int, Interval(ge=1, le=100_000)] = 10_000
    startup_s: Annotated[float, Interval(ge=1, le=3_600)] = 60
    build_s: Annotated[float, Interval(ge=1, le=86_400)] = 300
    # The rest hold inside the sandbox.
    memory_mb: Annotated[int, Interval(ge=128, le=1_048_576)] = 1024
    disk_mb: Annotated[int, Interval(ge=1, le=1_048_576)] = 128
    processes: Annotated[int, Interval(ge=24, le=4_096)] = 64


LARGEST = Limits(unpacked_mb=4_096, files=100_000)
"""Without an arena, these only stop a slip, such as naming a home folder."""


def check_submissions_at_once(waiting: int) -> None:
    if waiting >= MAX_SUBMISSIONS_AT_ONCE:
        raise OverLimit(f"your team has {waiting} submissions waiting", "let one end first")
