import io
import stat
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gwhist_server.hosting import bundle
from gwhist_server.hosting.requirements import parse_requirements
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import Limits
from support.arena import FIRST_LEGAL, zipped

CLEAN = {"bot.py": FIRST_LEGAL, "data/table.txt": "1"}


def inspect(files):
    data = files if isinstance(files, bytes) else zipped(files)
    return bundle.inspect(io.BytesIO(data), Limits(files=5, unpacked_mb=1))


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = stat.S_IFLNK << 16
    return info


@pytest.mark.parametrize(
    "files",
    [
        {"my bot/": "", "__MACOSX/my bot/._bot.py": "x", "my bot/.DS_Store": "x"}
        | {f"my bot/{k}": v for k, v in CLEAN.items()},
        {f"a\\b\\{k}".replace("/", "\\"): v for k, v in reversed(CLEAN.items())},
        CLEAN
        | {
            ".git/HEAD": "x",
            "env/pyvenv.cfg": "",
            link("env/python"): "/usr",
            "arena/gwhist.db": "",
            "arena/x": "",
        },
    ],
)
def test_the_same_files_are_the_same_version(files):
    assert inspect(files) == inspect(CLEAN) != inspect(CLEAN | {"data/table.txt": "2"})


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"../x": ""}, "leaves the bundle"),
        ({"a\\..\\..\\x": ""}, "leaves the bundle"),
        ({"/etc/x": ""}, "leaves the bundle"),
        ({"C:/x": ""}, "leaves the bundle"),
        ({link("x"): "/etc/passwd"}, "is a link"),
        ({"data": ""}, "in place of a folder"),
        ({"./bot.py": ""}, "twice"),
        ({"a/" * 40 + "x": ""}, "too long"),
        ({"bomb": bytes(2**20)}, "more than 1 MB"),
        (dict.fromkeys("abcd", ""), "more than 5 files"),
        ({"bot.toml": 'comand = ["x"]'}, "did you mean command"),
        ({"bot.toml": 'command = "node bot.js"'}, "each word on its own"),
        ({"bot.toml": "name = “x”"}, "straight quotes"),
        ({"bot.toml": 'name = "<b>"'}, "cannot be a bot's name"),
        ({"bot.toml": "x = " + "[" * 5000}, "not valid TOML"),
    ],
)
def test_refusals_name_the_cause(extra, cause):
    with pytest.raises(BadInput, match=cause):
        inspect(CLEAN | extra)


def test_files_as_windows_saves_them(tmp_path):
    files = {
        "Bot.toml": '\ufeffName = "x"\r\n\r\nCOMMAND = ["run.sh"]\r\n',
        "run.sh": "\ufeff#!/bin/sh\r\ntrue\r\n",
    }
    assert (inspect(files).manifest.name, inspect(files).manifest.command) == ("x", ("run.sh",))
    bundle.unpack(io.BytesIO(zipped(files)), tmp_path)
    assert (tmp_path / "run.sh").read_bytes() == b"#!/bin/sh\ntrue\n"
    assert (tmp_path / "run.sh").stat().st_mode & stat.S_IXOTH


@pytest.mark.parametrize(
    ("name", "saved", "unpacked"),
    [
        ("run", "#!/usr/bin/env bash\r\na\r\n", "#!/usr/bin/env bash\na\n"),
        ("run", "\ufeff#!/usr/bin/env node\r\n`a\r\n`", "#!/usr/bin/env node\n`a\r\n`"),
        ("build.sh", "a\r\nb\r\n", "a\nb\n"),
        ("installer.sh", "#!/bin/sh\n\0\r\n", None),
        ("table.txt", "#!version 2\r\n1\r\n", None),
        ("bot.py", "\ufeffa = 1\r\n", None),
    ],
)
def test_only_what_would_stop_a_script_is_changed(tmp_path, name, saved, unpacked):
    bundle.unpack(io.BytesIO(zipped({name: saved})), tmp_path)
    assert (tmp_path / name).read_bytes() == (unpacked or saved).encode()


def test_a_file_too_large_for_a_plain_zip_is_packed(here, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1000)  # In place of 2 GB.
    for name, text in (CLEAN | {"weights": "0" * 3000}).items():
        here.write(f"mine/{name}", text)
    archive = io.BytesIO()
    assert bundle.pack(here.path / "mine", archive, Limits()) == inspect(archive.getvalue())


def test_a_bundle_over_the_arenas_limit_is_refused_before_it_is_packed(here):
    with here.write("mine/weights", "").open("wb") as file:
        file.truncate(3000 * 2**20)
    here.bot("mine/bot.py")
    for command in (("submit", "mine"), ("tournament", "mine", "random")):
        assert "mine unpacks to more than 500 MB" in here.run(*command, status=2).stderr


def test_a_script_brings_the_modules_that_it_imports(here):
    here.write("a.py", "from b.c import d")
    here.write("b/__init__.py", "import a")
    here.write("unused.py", "")
    archive = io.BytesIO()
    bundle.pack(here.write("mine.py", "import a, random\n" + FIRST_LEGAL), archive, Limits())
    assert zipfile.ZipFile(archive).namelist() == ["a.py", "b/__init__.py", "bot.py"]


@settings(max_examples=1500)
@given(st.dictionaries(st.integers(0, 300), st.integers(0, 255), max_size=6), st.integers(0, 9))
def test_a_damaged_zip_is_refused_or_read(changes, cut):
    data = bytearray(zipped({zipfile.ZipInfo(name): text for name, text in CLEAN.items()}))
    for place, value in changes.items():
        data[place % len(data)] = value
    with suppress(BadInput):
        assert len(inspect(bytes(data[: len(data) - cut // 9])).digest) == 64


@pytest.mark.parametrize(
    "line",
    [
        "-e .",
        "--index-url x",
        "a @ file:///x",
        "./a",
        "a.whl",
        "git+ssh://x",
        "a b",
        "a; os_name > ''",
        "a===/x",
        "a[b]==1+x.zip",
    ],
)
def test_requirements_are_plain_names_and_versions(line):
    assert parse_requirements(b"A_b[c] >= 1, <2\n") == ["A_b[c]<2,>=1"]
    with pytest.raises(BadInput, match="line 2"):
        parse_requirements(f"scipy\n{line}".encode())
