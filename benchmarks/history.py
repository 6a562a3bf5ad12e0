"""Fills an arena with made-up results, far quicker than they could be played."""

import io
import random
from contextlib import closing
from itertools import islice

from gwhist import Game
from gwhist_server.hosting import bundle
from gwhist_server.model.format import Format
from gwhist_server.model.limits import Limits
from gwhist_server.model.record import Hand, MatchKind, Outcome, Record, seat_of
from gwhist_server.referee.deals import deal
from gwhist_server.store import bots, bundles, matches, tournaments
from gwhist_server.store.sqlite import SQLite
from gwhist_server.store.tournaments import Contestant
from gwhist_server.tournament.pairings import round_robin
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
    archive.seek(0)
    bundles.save(db, digest, archive)
    source, field = bots.Source.SUBMITTED, []
    for number in range(entrants):
        version = bots.add_version(db, f"bot{number:03}", digest[:12], source, digest, None)
        field.append(Contestant(bots.enter(db, version, source, None), sandboxed=True))
    return tournaments.add(db, field, Format(), cycles=cycles, jobs=None, seed=None), field


def fill(folder, entrants, stored, cycles=1):
    """One tournament, with that many of its matches stored. The last 20 of them are real."""
    rng = random.Random(1)
    skills = [rng.gauss(0, 0.5) for _ in range(entrants)]
    plays = [hand.plays for hand in real_record(rng).hands]
    folder.mkdir(exist_ok=True)
    with closing(SQLite(folder / "gwhist.db")) as database:
        database.upgrade()
        with database.write() as db:
            tournament, field = add_tournament(db, entrants, cycles)
            for number, (cycle, *pair) in enumerate(islice(round_robin(entrants, cycles), stored)):
                if number < stored - 20:
                    lead = skills[pair[1]] - skills[pair[0]]
                    hands = [Hand(one, int(rng.gauss(lead, 1) > 0)) for one in plays]
                    record = Record(Format(), Outcome.PLAYED, rng.randbytes(32), hands)
                    record.rated_wins = record.hands_won
                else:
                    record = real_record(rng)
                ids = tuple(field[n].version.id for n in pair)
                matches.add(db, record, ids, MatchKind.TOURNAMENT, tournament.id, cycle)
                tournaments.count_match(db, tournament)
