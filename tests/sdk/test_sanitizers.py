"""The compiled solver's tests again, under the address and undefined-behaviour sanitizers."""

import os
import subprocess
import sys
import sysconfig

from support.processes import ROOT
from support.system import need_extension_tools

RUN = """
import importlib.util, sys, gwhist, pytest
spec = importlib.util.spec_from_file_location("gwhist._solver_c", sys.argv[1])
gwhist._solver_c = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
sys.exit(pytest.main(["--noconftest", "-qs", "-k", "compiled", "tests/sdk/test_solver.py"]))
"""


def test_the_solver_is_clean_under_the_sanitizers(tmp_path):
    need_extension_tools()
    strict = "-std=c99", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"
    checks = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    library, source = tmp_path / "solver.so", ROOT / "client_sdk/gwhist/_solver_c.c"
    headers = "-isystem", sysconfig.get_path("include")
    subprocess.run(["gcc", *strict, *checks, *headers, "-shared", "-fPIC", "-o", library, source])
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    env = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"}
    env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run([sys.executable, "-c", RUN, library], cwd=ROOT, env=os.environ | env, check=True)
