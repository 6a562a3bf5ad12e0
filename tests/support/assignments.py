"""A small class, and the steps of an assignment."""

import time

from gwhist_server.model.times import stored_time
from support.arena import FIRST_LEGAL

CLASS = "name,email,team\nAnn Lee,ann@x.org,Red\nBo Ito,bo@x.org,Blue\nCy Ray,cy@x.org,Green"
LAST_LEGAL = FIRST_LEGAL.replace("[0]", "[-1]")


def hours(count):
    return stored_time(time.time() + 3600 * count)


def enrol(api, text=CLASS):
    return api.import_roster(file_name="roster.csv", file=[text.encode()]).entry_tokens


def add(api, name="one", due=1, against=("random",), **terms):
    terms = {"hands": 6, "against": [{"name": bot} for bot in against]} | terms
    api.save_assignment(name=name, due=hours(due), **terms)


def finish(api, started):
    return [api.finish(run.tournament.id).tournament for run in started.runs]


def run(api, name="one"):
    return finish(api, api.run_assignment(name=name))


def grades(api, name="one", **options):
    return {row.name: row for row in api.get_grades(assignment=name, **options).grades}


def hand_in(api, team, name="one"):
    rows = api.list_assignments(name=name).assignments[0].hand_ins
    return next((row.version, row.days_late) for row in rows if row.team == team)
