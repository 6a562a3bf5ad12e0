"""The sandbox takes another form for an ordinary user. Under root, these tests become one."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import gwhist_server
from gwhist_server.hosting.sandbox import _python_folders
from support.processes import GWHIST
from support.system import need_sandbox

BOT = """
import os, time
from gwhist import Bot
class Pry(Bot):
    def play(self, obs):
        assert not os.path.exists({data!r})
        return [os.fork() or time.sleep(60) for _ in range(100)]
"""


def as_an_ordinary_user():
    """A prefix for a command. Python may lie in root's home, so its folders are opened up."""
    if os.geteuid() != 0:
        return []
    folders = {*_python_folders(), Path(gwhist_server.__path__[0])}
    closed = {p for folder in folders for p in folder.parents if not p.stat().st_mode & 0o001}
    prefix = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL"]
    for parent in sorted(closed):
        prefix += ["--perms", "755", "--tmpfs", parent]
    for folder in sorted(folder for folder in folders if closed & set(folder.parents)):
        prefix += ["--dir", folder.parent, "--ro-bind", folder, folder]
    return [
        *prefix,
        "setpriv",
        "--reuid=4242",
        "--regid=4242",
        "--clear-groups",
        "--inh-caps=-all",
        "--ambient-caps=-all",
    ]


def test_the_sandbox_hides_and_limits_for_an_ordinary_user():
    need_sandbox()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.chmod(folder, 0o777)
        Path(folder, "pry.py").write_text(BOT.format(data=f"{folder}/gwhist-data"))
        command = [
            *as_an_ordinary_user(),
            *GWHIST,
            "tournament",
            "pry.py",
            "random",
            "--sandbox",
            "--hands=1",
            "--json",
        ]
        printed = subprocess.check_output(
            command, cwd=folder, env={"PATH": os.environ["PATH"], "HOME": folder}
        )
    (fault,) = json.loads(printed)["matches"][0]["faults"]
    assert fault["bot"] == "pry" and "BlockingIOError" in fault["detail"]
