"""Quotas and stolen time, from made-up kernel counters."""

import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from gwhist_server.concurrency import cgroup
from gwhist_server.concurrency.cpu_meter import CpuMeter
from gwhist_server.execution import cores

VERSIONS = [
    ("0::/a/b", "a", {"cpu.max": "400000 100000"}, "throttled_usec 2000000"),
    (
        "3:cpu,cpuacct:/docker/x",
        "cpu,cpuacct",
        {"cpu.cfs_quota_us": "200000", "cpu.cfs_period_us": "50000"},
        "throttled_time 2000000000",
    ),
]


@pytest.fixture
def sleeper():
    with subprocess.Popen(
        [sys.executable, "-c", "print(); input()"], stdin=-1, stdout=-1
    ) as process:
        process.stdout.readline()
        yield process.pid
        process.kill()


@pytest.mark.parametrize(("membership", "folder", "quota", "stat"), VERSIONS)
async def test_a_quota_sizes_the_jobs_and_its_pauses_are_refunded(
    tmp_path, monkeypatch, sleeper, membership, folder, quota, stat
):
    monkeypatch.setattr(cgroup, "ROOT", tmp_path)
    monkeypatch.setattr(cgroup, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cores, "usable_cores", lambda: list(range(64)))
    assert cores.default_jobs() == 32
    cgroup.MEMBERSHIP.write_text(membership)
    (tmp_path / folder).mkdir()
    for name, text in quota.items():
        (tmp_path / folder / name).write_text(text)
    assert cores.default_jobs() == 2
    await (meter := CpuMeter(sleeper, None)).restart()
    (tmp_path / folder / "cpu.stat").write_text(stat)
    refunded = await meter.refund(3, is_answered=False, is_last_chance=True)
    assert refunded == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize(("core", "expected"), [(0, 0), (1, 2), (None, 2)])
async def test_what_a_host_takes_from_its_core_is_refunded(monkeypatch, sleeper, core, expected):
    times = [SimpleNamespace(steal=5), SimpleNamespace(steal=5)]
    monkeypatch.setattr(psutil, "cpu_times", lambda percpu: times)
    await (meter := CpuMeter(sleeper, core)).restart()
    times[1].steal += 2
    refunded = await meter.refund(3, is_answered=False, is_last_chance=True)
    assert refunded == pytest.approx(expected, abs=0.2)
