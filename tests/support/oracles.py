"""Results from programs written elsewhere. They are optional, and not part of the project."""

import json

import pytest

from support.processes import ROOT


def oracle(name):
    file = ROOT.parent / "shared" / "oracles" / name
    if not file.exists():
        pytest.skip(f"the outside test data {file} is absent")
    return [json.loads(line) for line in file.read_text().splitlines()]
