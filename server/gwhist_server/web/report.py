"""Writes a tournament as files that need no server."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.full_review import full_review
from gwhist_server.rpc.documents import record_document
from gwhist_server.web.charts import CROSSTABLE_ROWS
from gwhist_server.web.links import HANDS_ON_A_PAGE, ReportLinks
from gwhist_server.web.render import STATIC, render
from gwhist_server.web.replay import replay_values, verdict_on

_LINKS = ReportLinks()
_LATEST_MATCHES = 12


def write_overview(
    folder: Path, results: pb.GetTournamentResponse, matches: list[pb.Match], reviewed: int
) -> None:
    """Everything but the replays, which have so many hands reviewed."""
    matches = [as_reported(match, results) for match in matches]
    is_partial = any(sum(match.hands_won) > reviewed for match in matches)
    shutil.copytree(STATIC, folder / "static")
    for name, page in _overview_pages(results, matches, reviewed if is_partial else None):
        (folder / name).write_text(page, encoding="utf-8")


def as_reported(match: pb.Match, results: pb.GetTournamentResponse) -> pb.Match:
    """Under its tournament's names, and without what a bot raised, which is for its team."""
    names = {row.name for row in results.standings}
    names.update(versus.opponent for row in results.standings[:1] for versus in row.versus)
    full = {name: f"{name}@{label}" for name, label in zip(match.bots, match.versions, strict=True)}
    shown = {name: full[name] if full[name] in names else name for name in match.bots}
    match.bots[:] = [shown[name] for name in match.bots]
    for fault in match.faults:
        fault.bot, fault.detail = shown[fault.bot], ""
    return match


def _overview_pages(
    results: pb.GetTournamentResponse, matches: list[pb.Match], reviewed: int | None
) -> Iterator[tuple[str, str]]:
    def page(template: str, **values: Any) -> str:
        return render(template, _LINKS, results=results, reviewed=reviewed, **values)

    id = results.tournament.id
    for row in range(1, max(1, len(results.standings)) + 1, CROSSTABLE_ROWS):
        latest = matches[:_LATEST_MATCHES]
        yield _LINKS.tournament(id, row), page("tournament.html", first_row=row, latest=latest)
    yield _LINKS.tournament_ratings(id), page("tournament_ratings.html")
    meetings: defaultdict[str, defaultdict[str, list[pb.Match]]]
    meetings = defaultdict(lambda: defaultdict(list))
    for match in reversed(matches):
        first, second = match.bots
        meetings[first][second].append(match)
        meetings[second][first].append(match)
    standings = {row.name: row for row in results.standings}
    names = list(dict.fromkeys([*standings, *meetings]))
    for name in names:
        met = [_meeting(name, n, meetings[name][n]) for n in names if n in meetings[name]]
        values = {"name": name, "standing": standings.get(name), "meetings": met}
        yield _LINKS.bot(name), page("report_bot.html", **values)


def _meeting(
    name: str, opponent: str, matches: list[pb.Match]
) -> tuple[str, int, int, list[pb.Match]]:
    counted = [match for match in matches if not (match.voided or match.disqualified)]
    won = sum(match.hands_won[match.bots[1] == name] for match in counted)
    return opponent, won, sum(sum(match.hands_won) for match in counted) - won, matches


def write_replay(folder: Path, packed_record: bytes, reviewed_hands: int) -> None:
    """Takes bytes, to be sent to another process."""
    record = pb.GetRecordResponse.FromString(packed_record)
    match, verdict = record.match, verdict_on(record)
    for hand in record.hands:
        hand.reason = ""
    document = json.dumps(record_document(record), separators=(",", ":"))
    (folder / _LINKS.record(match.id)).write_text(document, encoding="utf-8")
    for first in range(0, max(1, len(record.hands)), HANDS_ON_A_PAGE):
        hands = record.hands[first : first + HANDS_ON_A_PAGE]
        reviews = {
            number: full_review(match, hand, number)
            for number, hand in enumerate(hands, first)
            if number < reviewed_hands
        }
        values = replay_values(record, hands, first, reviews)
        page = render("match.html", _LINKS, verdict=verdict, reviewed=reviewed_hands, **values)
        (folder / _LINKS.match(match.id, first)).write_text(page, encoding="utf-8")
