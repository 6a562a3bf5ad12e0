"""Rosters and settings, as people really save them."""

from datetime import UTC, datetime

import pytest

from gwhist_server.arena.settings import load_settings
from gwhist_server.cli.organiser.roster import read_roster
from gwhist_server.errors import BadInput


def saved(tmp_path, text):
    (tmp_path / "file").write_bytes(text.encode() if isinstance(text, str) else text)
    return tmp_path / "file"


@pytest.mark.parametrize(
    "text",
    [
        'team\nZoë\n"A, B"\n',
        "\ufeffTEAM NAME;Mail\r\nZoë;z\r\n;\r\n\r\nA, B;a\r\n",
        "Card games, autumn\n\nName\tGroup\nx\t Zoe\u0308 \ny\tA,  B",
        'sep=,\r,name,\r,Zoë,\r,name,\r, "A, B",\r',
    ],
)
def test_rosters(tmp_path, text):
    assert read_roster(saved(tmp_path, text)).teams == ["Zoë", "A, B"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("red\nblue", "no column headed"),
        ("team\n", "no team below"),
        ("team\nA, B", "line 2 has more cells"),
        ("team,mail\nred,r\n,x", "line 3 has no team"),
        ('team\n"red\nblue\ngreen', "quote unclosed"),
        ("team\nZoë".encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_an_unclear_roster_is_explained(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        read_roster(saved(tmp_path, text))


@pytest.mark.parametrize("deadline", ["2030-01-31T23:00:00Z", '"2030-02-01 00:00+01:00"'])
def test_settings(tmp_path, deadline):
    text = f'\ufeffWait-S = 5\r\n\r\nJOBS = 3\r\ntls_key = "k.pem"\r\ndeadline = {deadline}\r\n'
    settings = load_settings(saved(tmp_path, text), jobs=4, wait_s=None)
    assert (settings.wait_s, settings.jobs, settings.tls_key) == (5, 4, tmp_path / "k.pem")
    assert settings.closes_at == datetime(2030, 1, 31, 23, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jobz = 1", "did you mean jobs"),
        ("[server]\njobs = 1", "unknown section"),
        ('jobs = "many"', "jobs: should be a valid integer"),
        ("memory_mb = 1", "memory_mb must be from 128"),
        ("deadline = 2030-01-31", "a date and a time"),
        ('deadline = "01/02/2030 12:00"', "a date and a time"),
        ("jobs = 1\nJobs = 2", "twice"),
    ],
)
def test_mistakes_in_settings_are_named(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        load_settings(saved(tmp_path, text))
