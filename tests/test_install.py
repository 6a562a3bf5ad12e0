"""The package works away from its checkout."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support.processes import ROOT
from support.system import need_extension_tools, need_program

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize(("source", "compiler"), [("wheel", "cc"), ("git", "/absent/cc")])
def test_an_installed_copy_runs_a_tournament(here, source, compiler, monkeypatch):
    monkeypatch.setenv("CC", compiler)
    if source == "wheel":
        need_extension_tools()
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", here.path, ROOT], check=True)
        (package,) = here.path.glob("*.whl")
    else:
        need_program("git")
        # A repository of the files as they are now, committed or not.
        git = ["git", f"--git-dir={here.path}/source/.git", f"--work-tree={ROOT}"]
        subprocess.run(["git", "init", "--quiet", here.path / "source"], check=True)
        subprocess.run([*git, "add", "--all"], check=True)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run([*git, *identity, "commit", "--quiet", "--message", "test"], check=True)
        package = f"git+file://{here.path}/source"
    venv = here.path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (site,) = venv.glob("lib/python*/site-packages")
    target = [*PIP[:3], "--python", venv / "bin" / "python", *PIP[3:]]
    # Borrows the dependencies. The editable install's own .pth file is not read this way.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run(
        [*target, "install", "--ignore-installed", "--no-compile", *OFFLINE, package], check=True
    )

    where = [venv / "bin" / "python", "-c", "import gwhist; print(gwhist.__path__[0])"]
    assert Path(subprocess.check_output(where, text=True).strip()) == site / "gwhist"
    assert (site / "gwhist" / "py.typed").exists()
    checks = json.loads(subprocess.check_output([venv / "bin/gwhist", "doctor", "--json"]))
    assert {one["name"]: one["ok"] for one in checks}["solver"] == (compiler == "cc")
    command = [
        venv / "bin" / "gwhist",
        "tournament",
        here.bot("mine"),
        "exact",
        "--hands=2",
        "--json",
    ]
    (match,) = json.loads(subprocess.check_output(command, cwd=here.path, env=here.env))["matches"]
    assert sum(match["hands_won"]) == 2 and not match["faults"]
