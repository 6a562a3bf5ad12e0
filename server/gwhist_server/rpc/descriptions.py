"""Results in words, the same in the terminal and on the site."""

import math
from collections.abc import Iterator, Sequence

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.text import counted, tags
from gwhist_server.model.times import duration, utc
from gwhist_server.rpc.documents import document

CHANCES = "Best is a bot's chance of being the strongest; Range is its place, give or take (95%)."
_PLACED_BY = {
    "score": "Placed by score: the share of hands against the whole field, less luck.",
    "points": "Placed by points, which leave luck in, and then by hands won.",
    "rating": "Placed by rating: μ − 3σ, from this tournament's hands, less luck.",
    "round": "Placed by the round reached.",
}
SURPRISES = "Results too far from the prediction to be chance: a match-up, or a thrown match"
NO_DEADLINE = "The arena has no deadline, so an extension does nothing until one is set."
_LONG_S = 60
_LAST_ROUNDS = "Final", "Semi-finals", "Quarter-finals"


def title_of(tournament: pb.Tournament) -> str:
    return ": ".join(filter(None, (f"Tournament {tournament.id}", tournament.name)))


def summary_of(tournament: pb.Tournament) -> str:
    """Enough to tell it from the others in a list or a question."""
    name, day = tournament.name or pairing_words(tournament), tournament.created_at[:10]
    return f"tournament {tournament.id} ({name}, {tournament.bots} bots, {day})"


def placing(results: pb.GetTournamentResponse, row: pb.Standing) -> tuple[str, str]:
    """The heading and the value of the figure that places that row."""
    match results.tournament.placed_by:
        case pb.PLACED_BY_SCORE:
            return "Score", f"{row.score:.1%}"
        case pb.PLACED_BY_RATING:
            return "Rating", f"{row.rating:.2f}" if row.HasField("rating") else "-"
        case pb.PLACED_BY_ROUND:
            final = results.bracket[-1]
            last = max((tie.round for tie in results.bracket if row.name in tie.bots), default=1)
            return "Reached", "Winner" if row.name == final.winner else round_name(
                last, final.round
            )
    return "Points", f"{row.points:g}"


def pairing_words(tournament: pb.Tournament) -> str:
    name = str(document(tournament)["pairing"] or "round_robin").replace("_", " ")
    return f"{name} ({tournament.opponents} opponents each)" if tournament.opponents else name


def placing_words(tournament: pb.Tournament) -> str:
    return _PLACED_BY.get(document(tournament)["placed_by"], "")


def estimate_words(started: pb.StartTournamentResponse, option: str = "") -> str:
    """With `option`, this front's way to ask for 10 opponents, it is empty for a short one."""
    tournament = started.tournament
    if option and started.expected_s < _LONG_S:
        return ""
    text = (
        f"It will take about {duration(started.expected_s)}, or up to "
        f"{duration(started.longest_s)} if every bot uses all of its time."
    )
    is_whole = tournament.pairing == pb.PAIRING_ROUND_ROBIN and not tournament.opponents
    if not (option and is_whole and tournament.bots > 11):
        return text
    fewer = 5 * tournament.bots * tournament.cycles
    shorter = duration(started.expected_s * fewer / tournament.matches_total)
    return f"{text} With {option} it would be {fewer:,} matches, and about {shorter}."


def bot_tags(row: pb.Standing, standings: Sequence[pb.Standing]) -> list[str]:
    """A team's only bot is not said to be marked."""
    has_others = row.marked and any(r.team == row.team and not r.marked for r in standings)
    return [tag for tag, holds in (("remote", row.remote), ("marked", has_others)) if holds]


def surprise_words(found: pb.Surprise) -> str:
    return (
        f"{found.bot} took {found.share:.0%} of {counted(found.hands, 'hand')} from "
        f"{found.opponent}, where {found.predicted:.0%} was predicted."
    )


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
    by = entry.by or ("the organiser" if entry.by_organiser else "")
    return tags(
        ("late", entry.late),
        (f"by {by}", by),
        (f"for {entry.assignment}", entry.assignment),
        (outcome, True),
    )


def terms_words(assignment: pb.Assignment) -> str:
    late = "No late period"
    if assignment.late_until:
        late = f"Late until {utc(assignment.late_until)} UTC, at {assignment.late_penalty:g}% a day"
    play = (
        f"against {', '.join(assignment.against)}"
        if assignment.against
        else "against the other teams"
    )
    return f"{late}. Played {play}, on the scale {assignment.scale}."


def counts_for_words(answer: pb.SubmitBotResponse | pb.RollBackBotResponse) -> str:
    late = f", {counted(answer.days_late, 'day')} late" if answer.days_late else ""
    return f"It counts for {answer.assignment}{late}." if answer.assignment else ""


def grade_words(grade: pb.Grade) -> str:
    margin = f" ± {grade.margin:g}" if grade.margin else ""
    return f"{grade.grade:g}{margin}" if grade.HasField("grade") else "-"


def action_words(entry: pb.Correction) -> str:
    words = {"void_match": "void", "rotate": "new token:", "hand_in": "hand in for"}
    return words.get(entry.action, entry.action.replace("_", " "))
