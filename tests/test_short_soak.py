import sys

import pytest

from support.processes import ROOT
from support.system import need_sandbox


@pytest.mark.long
def test_the_short_soak(here):
    need_sandbox()
    options = "--bots", 8, "--matches", 56, "--failures", 7, "--hands", 12
    soak = here.start(
        *options, command=[sys.executable, "-m", "soak"], env={"PYTHONPATH": str(ROOT / "tests")}
    )
    assert soak.wait() == 0, soak.printed()
    assert (soak.printed().count("after match"), soak.printed().count("\nok: ")) == (10, 8)
