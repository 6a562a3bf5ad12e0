"""What tests need of the machine. scripts/test installs it; without it they are skipped."""

import shutil
import sysconfig
from pathlib import Path

import pytest

from gwhist.solver import COMPILED
from gwhist_server.hosting.sandbox import sandbox_problem


def need_program(*names):
    """Returns the path of the first of these that is installed."""
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{Path(names[0]).name} is not installed")


def need_sandbox():
    if problem := sandbox_problem():
        pytest.skip(problem)


def need_extension_tools():
    need_program("gcc")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        pytest.skip("Python's headers are not installed")


def need_compiled_solver():
    """A solver that failed to compile, though it could have, is a failure."""
    if not COMPILED:
        need_extension_tools()
    assert COMPILED, "the solver is not compiled: remove .venv to have it built again"
