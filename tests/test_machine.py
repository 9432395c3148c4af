"""Cores and memory, on mock cgroup trees."""

import os
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from conftest import write

from synth.search import machine

V2 = ("0::/jobs/7/step", "/", "cgroup2 cgroup2 rw")
V1 = ("3:cpu,cpuacct,memory:/jobs/7/step\n2:cpuset:/other\n0::/", "/", "cgroup cgroup rw,cpu,cpuacct,memory")
DOCKER_V1 = ("3:cpu,memory:/docker/abc", "/docker/abc", "cgroup cgroup rw,cpu,memory")


@pytest.fixture
def mount(monkeypatch):
    """On a machine of 64 cores with 10,000 bytes free, where the process holds 7."""
    monkeypatch.setattr(machine, "PROCESS", Path("proc"))
    monkeypatch.setattr(machine, "memory_in_use", lambda: 7)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10_000))

    def mount(layout, files):
        if layout:
            write("proc/cgroup", layout[0])
            ours = rf"2 1 0:2 {layout[1]} c\040g rw shared:4 - {layout[2]}"
            write("proc/mountinfo", f"1 0 8:1 / / rw - ext4 /dev/sda rw\n{ours}\n")
        for name, text in files.items():
            write(f"c g/{name}", f"{text}\n")

    return mount


@pytest.mark.parametrize(
    ("layout", "files", "cores"),
    [
        (None, {}, 64),
        (V2, {"jobs/7/step/cpu.max": "max 100000", "jobs/8/cpu.max": "100000 100000"}, 64),
        (V2, {"jobs/7/step/cpu.max": "800000 100000", "jobs/cpu.max": "250000 100000"}, 3),
        (V2, {"cpu.max": "10000 100000"}, 1),
        (V2, {"cpu.max": "9900000 100000"}, 64),
        (V1, {"jobs/7/cpu.cfs_quota_us": 200000, "jobs/7/cpu.cfs_period_us": 50000}, 4),
        (V1, {"cpu.cfs_quota_us": -1, "cpu.cfs_period_us": 100000}, 64),
        (DOCKER_V1, {"cpu.cfs_quota_us": 200000, "cpu.cfs_period_us": 100000}, 2),
    ],
)
def test_the_tightest_quota_sets_the_cores(mount, layout, files, cores):
    mount(layout, files)
    assert machine.cores() == cores


@pytest.mark.parametrize(
    ("layout", "files", "free"),
    [
        (None, {}, 10_000),
        (V2, {"jobs/7/step/memory.max": "max", "jobs/7/step/memory.current": 500}, 10_000),
        (V2, {"jobs/7/memory.max": 1000, "jobs/memory.max": 4000, "jobs/memory.current": 3800}, 200),
        (V2, {"jobs/memory.max": 4000, "jobs/memory.high": 2000, "jobs/memory.current": 400}, 1600),
        (V2, {"memory.max": 900, "memory.current": 900, "memory.stat": "anon 3\ninactive_file 600"}, 600),
        (V2, {"memory.high": 100, "memory.current": 300}, 0),
        (V1, {"jobs/7/memory.limit_in_bytes": 1000, "jobs/7/memory.usage_in_bytes": 400}, 600),
        (V1, {"memory.limit_in_bytes": 2**63 - 4096}, 10_000),
        (
            DOCKER_V1,
            {
                "memory.limit_in_bytes": 1000,
                "memory.usage_in_bytes": 900,
                "memory.stat": "active_file 50\ntotal_active_file 100\ntotal_inactive_file 200",
            },
            400,
        ),
    ],
)
def test_the_default_memory_is_half_of_the_least_that_is_free(mount, layout, files, free):
    mount(layout, files)
    assert machine.default_memory.__wrapped__() == 7 + free // 2


def test_memory_is_as_psutil_reports_it():
    assert machine.memory_in_use() == pytest.approx(psutil.Process().memory_info().rss, rel=0.05)


def test_free_memory_is_read_from_proc(mount):
    write("meminfo", "MemTotal:  9 kB\nMemFree:  1 kB\nMemAvailable:     4 kB\n")
    assert machine.default_memory.__wrapped__() == 7 + 2048
