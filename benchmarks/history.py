"""Fills an arena with made-up results, far quicker than they could be played."""

import io
import random
from contextlib import closing
from dataclasses import replace
from itertools import islice

from gwhist import Game
from gwhist_server.hosting import bundle
from gwhist_server.model.format import Format
from gwhist_server.model.limits import Limits
from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.record import Hand, Outcome, Record, seat_of
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Source
from gwhist_server.pairing.round_robin import RoundRobin
from gwhist_server.pairing.tally import Tally
from gwhist_server.referee.deals import deal
from gwhist_server.store import bots, bundles, matches, tournaments
from gwhist_server.store.sqlite import SQLite
from support.arena import FIRST_LEGAL, zipped


def real_record(rng):
    """100 hands of random play, which verify and can be reviewed."""
    key, hands = rng.randbytes(32), []
    for number in range(100):
        game = Game(*deal(key, number))
        while not game.is_over:
            game.play(rng.choice(game.legal))
        hands.append(Hand(bytes(game.plays), seat_of(game.winner, number)))
    record = Record(Format(), Outcome.PLAYED, key, hands)
    record.rated_wins = record.hands_won
    return record


def add_tournament(db, entrants, cycles=1):
    """Between submitted bots that can really play."""
    archive = io.BytesIO(zipped({"bot.py": FIRST_LEGAL}))
    digest = bundle.inspect(archive, Limits()).digest
    bundles.save(db, digest, archive)
    source, field = Source.SUBMITTED, []
    for number in range(entrants):
        version = bots.add_version(db, f"bot{number:03}", digest[:12], source, None, digest)
        field.append(replace(bots.enter(db, version), sandboxed=True))
    total = RoundRobin(cycles=cycles).expected_matches(entrants)
    return tournaments.add(
        db, Tournament(Format(), "round_robin", entrants, total, cycles), field
    ), field


def fill(folder, entrants, stored, cycles=1):
    """One tournament, with that many of its matches stored. The last 20 of them are real."""
    rng = random.Random(1)
    skills = {f"bot{n:03}": rng.gauss(0, 0.5) for n in range(entrants)}
    plays = [hand.plays for hand in real_record(rng).hands]
    folder.mkdir(exist_ok=True)
    with closing(SQLite(folder / "gwhist.db")) as database:
        database.upgrade()
        with database.write() as db:
            tournament, field = add_tournament(db, entrants, cycles)
            by_id = {version.id: version for version in field}
            fixtures = RoundRobin(cycles=cycles).fixtures(field, Tally())
            for number, (cycle, *ids) in enumerate(islice(fixtures, stored)):
                pair = tuple(map(by_id.get, ids))
                if number < stored - 20:
                    lead = skills[pair[1].name] - skills[pair[0].name]
                    hands = [Hand(one, int(rng.gauss(lead, 1) > 0)) for one in plays]
                    record = Record(Format(), Outcome.PLAYED, rng.randbytes(32), hands)
                    record.rated_wins = record.hands_won
                else:
                    record = real_record(rng)
                match = Match(pair, Format(), MatchKind.TOURNAMENT, None, tournament.id, cycle)
                matches.add(db, match, record)
                tournaments.count_match(db, tournament.id)
