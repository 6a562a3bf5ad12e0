"""An assignment: when it is due, and how a score becomes a grade."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import pairwise

from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import quoted
from gwhist_server.model.times import stored_time

_MAX_GRADE = 1_000_000
MAX_MARGIN = 0.05
"""Of the top grade, unless the number of hands is given."""
_MAX_POINTS = 101


class Scale:
    """Straight lines between points, and level beyond them."""

    def __init__(self, text: str) -> None:
        try:
            pairs = (part.replace("%", "").split("=") for part in text.split(",", _MAX_POINTS - 1))
            self._points = sorted((float(score) / 100, float(grade)) for score, grade in pairs)
        except ValueError:
            self._points = []
        lines = list(pairwise(self._points))
        is_in_range = all(0 <= x <= 1 and 0 <= y <= _MAX_GRADE for x, y in self._points)
        is_rising = all(a[0] < b[0] and a[1] <= b[1] for a, b in lines)
        if not (lines and is_in_range and is_rising and self.top > self._points[0][1]):
            raise BadInput(
                f"must be like 30=0,50=16,60=20, not {quoted(text)}",
                f"give 2 to {_MAX_POINTS} scores from 0 to 100, with grades that never fall",
                field="scale",
            )
        self.steepest = max((b[1] - a[1]) / (b[0] - a[0]) for a, b in lines)

    def __str__(self) -> str:
        return ",".join(f"{100 * score:.10g}={grade:.10g}" for score, grade in self._points)

    @property
    def top(self) -> float:
        return self._points[-1][1]

    @property
    def shape(self) -> list[tuple[float, float]]:
        """Its points, with each grade as a share of the top one."""
        return [(score, round(grade / self.top, 9)) for score, grade in self._points]

    def grade(self, score: float) -> float:
        for (x0, y0), (x1, y1) in pairwise(self._points):
            if score < x1:
                return y0 + (y1 - y0) * max(0, score - x0) / (x1 - x0)
        return self.top

    def margin(self, score: float, low: float, high: float) -> float:
        return max(abs(self.grade(end) - self.grade(score)) for end in (low, high))


@dataclass(frozen=True)
class Assignment:
    name: str
    due: str = ""
    late_until: str = ""
    late_penalty: float = 0
    benchmark_ids: tuple[int, ...] = ()
    hands: int = 0
    """0 for as many as the scale needs."""
    scale: str = "0=0,100=100"
    seed: str = field(default="", repr=False)
    last_unseen_version_id: int | None = None
    """Set by the release, which shows the deals. Later versions could know them."""
    teams_kept_at: str = ""
    """When the teams first changed after its due time, and so were remembered."""
    id: int = 0

    @property
    def is_released(self) -> bool:
        return self.last_unseen_version_id is not None

    def extended(self, extension: str) -> "Assignment":
        """As it is for a team with that due time. The late period keeps its length."""
        if extension <= self.due:
            return self
        shift = _between(self.due, extension)
        until = self.late_until and stored_time(datetime.fromisoformat(self.late_until) + shift)
        return replace(self, due=extension, late_until=until)

    def days_late(self, time: str) -> int:
        return math.ceil(_between(self.due, max(time, self.due)) / timedelta(days=1))


def _between(earlier: str, later: str) -> timedelta:
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)
