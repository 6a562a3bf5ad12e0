"""Data and programs from each release keep working. record.py made the files that this reads."""

import gzip
import json
import re
import tarfile
import zipfile
from pathlib import Path

import psycopg
import pytest

from gwhist_server.hosting.built_ins import built_in_digest
from gwhist_server.web.app import build_app
from released import surface
from released.record import ANY_SITE, write_inputs
from support.processes import wait_for
from support.use_cases import UseCases

RELEASES = {name: Path(__file__).with_name(name) for name in ("805fd02", "9c88f5f")}
SURFACES = [json.loads((folder / "surface.json").read_text()) for folder in RELEASES.values()]
DROPPED = re.compile(r".* --(tls-ca|view)|GET /docs")
"""No user doc showed these. The changelog has what takes their place."""
NAMESAKE = re.compile(r"(?<=greedy)\.\d+|(?<=base)\.\d+")
"""The organiser's files of those names were taken for the built-in, and for Blue's bot."""

pytestmark = pytest.mark.xdist_group("postgres")


def unzipped(release, name):
    return gzip.decompress((RELEASES[release] / name).read_bytes())


def restore_sqlite(here, release):
    (here.path / "gwhist-data").mkdir()
    (here.path / "gwhist-data/gwhist.db").write_bytes(unzipped(release, "gwhist.db.gz"))


def as_released(now, then):
    """Today's value, without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return pytest.approx(now) if isinstance(now, float) else now


def mended(command, recorded):
    """What 9c88f5f should have printed."""
    then = recorded[command]
    if command == "ratings":  # Blue's `base` has never played. The organiser's file had.
        return [row for row in then if row["name"] != "base"]
    if command == "marks 1":  # The purged team's two bots were counted as two teams.
        standings = recorded["standings 1"]["standings"]
        second = [row["place"] for row in standings if row["name"].startswith("removed.")][1]
        below = [row for row in then if (row["place"] or 0) > second]
        return [
            row | {"team_place": row["team_place"] - 1} if row in below else row for row in then
        ]
    if command == "corrections":  # Names are no longer stored in the log.
        return [then[0], then[1] | {"subject": "match 1, jack.3 v removed.v4"}, *then[2:]]
    return then


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
@pytest.mark.parametrize("release", RELEASES)
def test_released_data_opens_whole_and_goes_on(here, request, release, kind):
    if kind == "sqlite":
        restore_sqlite(here, release)
    else:
        here.env["GWHIST_DB"] = request.getfixturevalue("postgres").new_database()
        with psycopg.connect(here.env["GWHIST_DB"]) as connection:
            connection.execute(unzipped(release, "postgres.sql.gz"))
    recorded = json.loads(unzipped(release, f"{kind}.json.gz"))
    for command, then in recorded["looks"].items():
        now = json.loads(NAMESAKE.sub("", here.run(*command.split(), "--json").stdout))
        then = mended(command, recorded["looks"]) if release == "9c88f5f" else then
        assert as_released(now, then) == then, command

    first = recorded["looks"]["ratings ace"]["versions"][0]["version"]
    here.run("download", "ace", first, "--token", recorded["tokens"]["Blue"])
    assert b"print('first')" in zipfile.ZipFile(here.path / "ace.zip").read("bot.py")
    here.refused("bots", "--token", recorded["tokens"]["gone"], status=1)
    for cookie in recorded.get("sessions", {}).values():
        assert here.json("history", "--token", cookie.partition("-")[2])

    last = recorded["looks"]["tournaments"][0]
    before, resumed = (
        recorded["looks"][f"standings {last['id']}"],
        here.json("tournament", "--resume"),
    )
    assert (last["state"], resumed["state"], resumed["matches_done"]) == (
        "unfinished",
        "finished",
        6,
    )
    assert len({tuple(match["bots"]) for match in resumed["matches"]}) == 6
    kept = resumed["matches"][-before["matches_done"] :]
    assert as_released(kept, before["matches"]) == before["matches"]


def test_an_upload_that_was_waiting_is_tried(here):
    restore_sqlite(here, "9c88f5f")
    with tarfile.open(RELEASES["9c88f5f"] / "inbox.tar.gz") as inbox:
        for member in filter(tarfile.TarInfo.isfile, inbox):
            here.write(f"gwhist-data/{member.name}", "").write_bytes(
                inbox.extractfile(member).read()
            )
    api = UseCases(here)
    wait_for(lambda: not list(api.data.glob("inbox/*")))
    assert ("queen", "Zoë's team") in {(bot.name, bot.team) for bot in api.list_bots().bots}


def test_commands_print_the_released_keys(here):
    restore_sqlite(here, "9c88f5f")
    write_inputs(here)
    for command in SURFACES[-1]["keys"]:
        released = {key for found in SURFACES for key in found["keys"].get(command, ())}
        assert released <= surface.keys_in(here.json(*command.split())), command


def test_the_released_flags_and_routes_remain(here):
    flags = surface.flags(lambda *words: here.run(*words, env={"COLUMNS": "300"}).stdout)
    released = {name for found in SURFACES for name in (*found["flags"], *found["routes"])}
    missing = released - {*flags, *surface.routes(build_app(ANY_SITE))}
    assert [name for name in missing if not DROPPED.fullmatch(name)] == []


@pytest.mark.parametrize("released", SURFACES, ids=RELEASES)
def test_the_sdk_takes_the_released_calls_and_the_built_ins_keep_their_versions(released):
    today = surface.sdk()
    for name, parameters in released["sdk"].items():
        now, then = (
            re.sub(" at 0x\\w+", "", str(p[: len(parameters)])) for p in (today[name], parameters)
        )
        assert now == then.replace("time_left=inf", "time_left=10.0"), name  # In the changelog.
        added = today[name][len(parameters) :]
        assert name.endswith("BUILT_INS") or all("=" in parameter for parameter in added), name
    assert {name: built_in_digest(name) for name in released["built_ins"]} == released["built_ins"]
