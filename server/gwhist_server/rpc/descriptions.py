"""Results in words, the same in the terminal and on the site."""

import math
from collections.abc import Iterator, Sequence

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.text import counted, tags
from gwhist_server.rpc.documents import document

CHANCES = "Best is a bot's chance of being the strongest; Range is its place, give or take (95%)."
POINTS_AND_RATING = (
    "Points count matches; rating counts hands, less luck, by opponent. So they can disagree."
)
_LAST_ROUNDS = "Final", "Semi-finals", "Quarter-finals"


def title_of(tournament: pb.Tournament) -> str:
    return ": ".join(filter(None, (f"Tournament {tournament.id}", tournament.name)))


def pairing_words(tournament: pb.Tournament) -> str:
    return str(document(tournament)["pairing"] or "round_robin").replace("_", " ")


def luck_words(match: pb.Match, side: int = 0) -> str:
    if not match.HasField("luck"):
        return ""
    worth = round(-match.luck if side else match.luck)
    return f"{match.bots[side]} won {match.hands_won[side]:,}; the cards were worth {worth:+,}"


def time_words(match: pb.Match) -> str:
    each = [
        f"{name} took {wall:.2f} s" + ("" if math.isnan(cpu) else f" ({cpu:.2f} s of CPU)")
        for name, wall, cpu in zip(match.bots, match.wall_s, match.cpu_s, strict=False)
        if not math.isnan(wall)
    ]
    return "; ".join(each)


def chance_words(chance: float) -> str:
    """It never claims certainty."""
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"


def range_words(places: Sequence[int]) -> str:
    return "-".join(map(str, dict.fromkeys(places)))


def interval_words(interval: Sequence[float]) -> str:
    return "{:.1%} to {:.1%}".format(*interval) if interval else "-"


def walkover_words(table: Sequence[pb.CrosstableRow], row: int, column: int) -> str:
    """For a pair that played no hand. Empty if it had no walkover."""
    won, lost = (sum(table[a].walkovers[b : b + 1]) for a, b in ((row, column), (column, row)))
    return "w/o" if won else "ff" if lost else ""


def verdict_words(versus: pb.Versus) -> str:
    low, high = versus.adjusted.interval or versus.interval or (0, 1)
    return "better" if low > 0.5 else "worse" if high < 0.5 else "undecided"


def round_name(number: int, rounds: int) -> str:
    return _LAST_ROUNDS[rounds - number] if rounds - number < 3 else f"Round {number}"


def notices(results: pb.GetTournamentResponse) -> Iterator[str]:
    """What a reader must know before relying on the standings."""
    tournament = results.tournament
    if tournament.state == pb.TOURNAMENT_STATE_UNFINISHED:
        yield "This tournament is unfinished: these standings are not final."
    elif tournament.state == pb.TOURNAMENT_STATE_CANCELLED:
        yield "This tournament was cancelled: these standings are not complete."
    elif tournament.state == pb.TOURNAMENT_STATE_VOIDED:
        yield "This tournament was voided: these standings count for nothing."
    elif results.bracket and not results.bracket[-1].winner:
        yield "The arena could not play a tie, so there is no winner until its match is voided."
    if not results.standings:
        yield "No bot has a place, because every team in it is disqualified."
    if tournament.hidden:
        yield "It is hidden from teams and spectators, and unrated, until it is revealed."
    if results.matches_struck:
        excluded = counted(results.matches_struck, "match", "matches")
        yield f"Left out, as voided, played again or of a disqualified team: {excluded}."


def podium_words(results: pb.GetTournamentResponse) -> str:
    podium, tournament = results.podium, results.tournament
    if not results.HasField("podium") or not any(row.hands for row in results.standings):
        return ""
    played = counted(tournament.matches_done, "match", "matches")
    if tournament.state != pb.TOURNAMENT_STATE_FINISHED:
        outcome = f"After {played}"
    elif podium.sure:
        outcome = f"It ended sure, after {played}"
    elif tournament.matches_done >= podium.max_matches:
        outcome = f"It ran out of matches at {podium.max_matches:,}, and is not sure"
    else:
        outcome = f"It is not sure, after {played}"
    top = f"the first {podium.places} places are all" if podium.places > 1 else "first place is"
    return f"{outcome}: the chance that {top} right is {chance_words(podium.chance)}."


def outcome_words(entry: pb.HistoryEntry) -> str:
    outcome = f"refused: {entry.problem}" if entry.refused else "accepted"
    return tags(("late", entry.late), ("by the organiser", entry.by_organiser), (outcome, True))
