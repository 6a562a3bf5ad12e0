"""Data and programs from each release keep working. record.py made the files that this reads."""

import gzip
import json
import zipfile
from pathlib import Path

import psycopg
import pytest

from gwhist_server.hosting.built_ins import built_in_digest
from gwhist_server.model.limits import Limits
from gwhist_server.web.app import build_app
from gwhist_server.web.config import SiteConfig
from released import surface
from released.record import write_inputs

RELEASE = Path(__file__).with_name("805fd02")
SURFACE = json.loads((RELEASE / "surface.json").read_text())

pytestmark = pytest.mark.xdist_group("postgres")


def unzipped(name):
    return gzip.decompress((RELEASE / name).read_bytes())


def restore_sqlite(here):
    (here.path / "gwhist-data").mkdir()
    (here.path / "gwhist-data/gwhist.db").write_bytes(unzipped("gwhist.db.gz"))


def as_released(now, then):
    """Today's value, without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return pytest.approx(now) if isinstance(now, float) else now


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_released_data_opens_whole_and_goes_on(here, request, kind):
    if kind == "sqlite":
        restore_sqlite(here)
    else:
        here.env["GWHIST_DB"] = request.getfixturevalue("postgres").new_database()
        with psycopg.connect(here.env["GWHIST_DB"]) as connection:
            connection.execute(unzipped("postgres.sql.gz"))
    recorded = json.loads(unzipped(f"{kind}.json.gz"))
    for command, then in recorded["looks"].items():
        assert as_released(here.json(*command.split()), then) == then, command
    states = [one["state"] for one in recorded["looks"]["tournaments"]]
    assert states == ["unfinished", "finished", "voided", "finished"]

    first = recorded["looks"]["ratings ace"]["versions"][0]["version"]
    here.run("download", "ace", first, "--token", recorded["tokens"]["Blue"])
    assert b"print('first')" in zipfile.ZipFile(here.path / "ace.zip").read("bot.py")
    here.refused("bots", "--token", recorded["tokens"]["gone"], status=1)

    before, resumed = recorded["looks"]["standings 4"], here.json("tournament", "--resume")
    assert (resumed["state"], resumed["matches_done"]) == ("finished", 6)
    assert len({tuple(match["bots"]) for match in resumed["matches"]}) == 6
    kept = resumed["matches"][-before["matches_done"] :]
    assert as_released(kept, before["matches"]) == before["matches"]


def test_commands_print_the_released_keys(here):
    restore_sqlite(here)
    write_inputs(here)
    for command, keys in SURFACE["keys"].items():
        assert set(keys) <= surface.keys_in(here.json(*command.split())), command


def test_the_released_flags_remain(here):
    flags = surface.flags(lambda *words: here.run(*words, env={"COLUMNS": "300"}).stdout)
    assert set(SURFACE["flags"]) <= set(flags)


def test_the_released_routes_remain():
    app = build_app(SiteConfig("", 0, "", "", "", None, None, Limits(), 0))
    assert set(SURFACE["routes"]) <= set(surface.routes(app))


def test_the_sdk_takes_the_released_calls():
    today = surface.sdk()
    for name, parameters in SURFACE["sdk"].items():
        assert today[name][: len(parameters)] == parameters, name
        added = today[name][len(parameters) :]
        assert name.endswith("BUILT_INS") or all("=" in one for one in added), name


def test_the_built_ins_keep_their_versions():
    assert {name: built_in_digest(name) for name in SURFACE["built_ins"]} == SURFACE["built_ins"]
