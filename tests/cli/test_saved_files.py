"""Settings, as people really save them."""

from datetime import UTC, datetime

import pytest

from gwhist_server.arena.settings import load_settings
from gwhist_server.model.errors import BadInput


def saved(tmp_path, text):
    (tmp_path / "file").write_bytes(text.encode() if isinstance(text, str) else text)
    return tmp_path / "file"


@pytest.mark.parametrize("deadline", ["2030-01-31T23:00:59Z", '"2030-02-01 00:00+01:00"'])
def test_settings(tmp_path, deadline):
    text = f'\ufeffWait-S = 5\r\n\r\nJOBS = 3\r\ntls_key = "k.pem"\r\ndeadline = {deadline}\r\n'
    settings = load_settings(saved(tmp_path, text), jobs=4, wait_s=None)
    assert (settings.wait_s, settings.jobs, settings.tls_key) == (5, 4, tmp_path / "k.pem")
    assert settings.deadline_with("") == datetime(2030, 1, 31, 23, 0, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jobz = 1", "did you mean jobs"),
        ("[server]\njobs = 1", "unknown section"),
        ('jobs = "many"', "jobs: should be a valid integer"),
        ("memory_mb = 1", "memory_mb must be from 128"),
        ("deadline = 2030-01-31", "a date and a time"),
        ('deadline = "01/02/2030 12:00"', "2030-01-02 or 2030-02-01"),
        ("jobs = 1\nJobs = 2", "twice"),
        pytest.param("jobs = " + "9" * 5_000, "not valid TOML", id="digits"),
        pytest.param("jobs = 0x" + "f" * 5_000, "not valid TOML", id="hexadecimal digits"),
        ("wait_s = 1e999", "wait_s must be from 0"),
        ('sandbox_paths = ["a\\u0000"]', "NUL"),
    ],
)
def test_mistakes_in_settings_are_named(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        load_settings(saved(tmp_path, text))
