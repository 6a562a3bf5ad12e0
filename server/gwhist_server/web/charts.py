"""The arithmetic behind the pages' drawings."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape

from markupsafe import Markup

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.rpc.descriptions import walkover_words
from gwhist_server.web.links import Links

CROSSTABLE_ROWS = 25
"""On one page. Every column is always there."""

_Z_95 = 1.96
_MAX_TICKS = 6
_SHADES_EACH_WAY = 5


def interval(rating: pb.Rating) -> tuple[float, float]:
    return rating.mu - _Z_95 * rating.sigma, rating.mu + _Z_95 * rating.sigma


class Scale:
    """An axis that holds every rating's interval."""

    def __init__(self, ratings: Iterable[pb.Rating]) -> None:
        ends = [end for rating in ratings for end in interval(rating)]
        margin = 0.04 * (max(ends) - min(ends))
        self._low, self._high = min(ends) - margin, max(ends) + margin

    def at(self, skill: float) -> float:
        """From 0 to 100."""
        return round(100 * (skill - self._low) / (self._high - self._low), 2)

    @property
    def ticks(self) -> list[float]:
        least = (self._high - self._low) / _MAX_TICKS
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= least)
        first, last = math.ceil(self._low / step), math.floor(self._high / step)
        return [round(n * step, 6) for n in range(first, last + 1) if 2 < self.at(n * step) < 98]


def crosstable(
    results: pb.GetTournamentResponse, first_row: int, links: Links
) -> Iterator[tuple[pb.Standing, Markup]]:
    """One page's rows with their cells, of which a template would be slow to fill thousands."""
    names = [escape(standing.name) for standing in results.standings]
    table = results.crosstable
    tournament, won_by = results.tournament.id, [list(row.hands_won) for row in table]

    def cell(row: int, column: int) -> str:
        if row == column:
            return '<td class="self"></td>'
        won, lost, name, other = won_by[row][column], won_by[column][row], names[row], names[column]
        link = f'<a href="{links.meetings(tournament, name, other).replace("&", "&amp;")}"'
        if not (won or lost) and (mark := walkover_words(table, row, column)):
            winner = name if mark == "w/o" else other
            return f'<td>{link} title="A walkover for {winner}">{mark}</a></td>'
        if not (won or lost):
            return f'<td>{link} title="{name} and {other}: no hand played">·</a></td>'
        return (
            f'<td class="shade-{shade(won, lost)}">{link} title="{name} {won}–{lost} {other}">'
            f"{100 * won / (won + lost):.0f}</a></td>"
        )

    for row in range(len(names))[first_row - 1 :][:CROSSTABLE_ROWS]:
        yield results.standings[row], Markup("".join(cell(row, n) for n in range(len(names))))


@lru_cache(4096)
def shade(won: float, lost: float) -> int:
    """From 0, all lost, through 5, even. The steps are finest near even, where most pairs lie."""
    lead = (won - lost) / (won + lost or 1)
    return round(_SHADES_EACH_WAY * (1 + math.copysign(abs(lead) ** 0.7, lead)))
