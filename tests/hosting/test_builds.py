"""A build starts from source, and requirements are read as tools write them."""

import pytest

from gwhist_server.hosting.build import BuildFailed, build
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.requirements import parse_requirements
from gwhist_server.model.version import Source, Version


async def built(folder, command, files):
    for name, text in {"bot.toml": f'command = ["x"]\nbuild = {command}', **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    await build(folder, Version("mine", Source.PATH), Host())


async def test_what_an_old_build_left_decides_nothing(tmp_path):
    source = {"Makefile": "player: source\n\tcp source player", "source": "new", "player": "old"}
    left = "CMakeCache.txt", "target/CACHEDIR.TAG", "Bot$1.class", "bot.d"
    source["main.d"] = "import std.stdio : writeln;"
    source["long.d"] = ".o" * 10**6
    java = {"Bot.java": "\ufeffclass Bot {}", "Library.class": ""}
    await built(tmp_path, ["make"], source | java | dict.fromkeys(left, "bot.o: /old/bot.c"))
    assert (tmp_path / "player").read_text() == "new"
    assert not any((tmp_path / name).exists() for name in left)
    assert (tmp_path / "Library.class").exists() and (tmp_path / "main.d").exists()
    assert (tmp_path / "long.d").exists()
    assert (tmp_path / "Bot.java").read_bytes() == b"class Bot {}"


async def test_a_star_that_no_shell_expands_is_pointed_out(tmp_path):
    with pytest.raises(BuildFailed, match="No shell expands"):
        await built(tmp_path, ["cat", "*.toml"], {})


@pytest.mark.parametrize(
    "supplied",
    [
        "gwhist @ file:///src/gwhist",
        "# Editable install with no version control (gwhist==0.1.0)\n-e /home/ann/arena",
        "-e git+https://example.org/arena.git@1234#egg=gwhist",
        "./wheels/gwhist-0.1.0-py3-none-any.whl",
        "NumPy==2.1.3 ; python_version > '3' \\\n    --hash=sha256:00",
        "SQLAlchemy==2.0.1\ntyping_extensions==4.0",
    ],
)
def test_lines_for_what_the_arena_supplies_are_ignored(supplied):
    assert parse_requirements(f"{supplied}\nscipy==1.14.1".encode("utf-16")) == ["scipy==1.14.1"]
