"""The cores and memory that this process may use.

Containers, Slurm and systemd set their limits on any level of the process's cgroup. Dask and loky each read
one level only, and psutil none, so the files are read here. psutil is slow to import, and is asked
only where there is no /proc.
"""

import math
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

SHARE_OF_MACHINE = 0.5
PROCESS = Path("/proc/self")
# For cgroups v2 and v1: the files of the limits, that of what is in use, and how memory.stat's keys begin.
MEMORY_FILES = (
    (("memory.max", "memory.high"), "memory.current", ""),
    (("memory.limit_in_bytes",), "memory.usage_in_bytes", "total_"),
)


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *(math.ceil(quota) for quota in _cpu_quotas())])


def memory_in_use() -> int:
    if pages := _numbers(PROCESS, "statm"):
        return pages[1] * os.sysconf("SC_PAGE_SIZE")
    import psutil

    return int(psutil.Process().memory_info().rss)


@cache
def default_memory() -> int:
    """What the process holds now, plus half of what the machine and its cgroups have free."""
    return memory_in_use() + int(SHARE_OF_MACHINE * min([_available(), *_memory_left()]))


def _available() -> int:
    if found := re.search(r"MemAvailable: +([1-9]\d*) kB", _text(PROCESS.parent / "meminfo")):
        return int(found[1]) << 10
    import psutil

    return int(psutil.virtual_memory().available)


def _cpu_quotas() -> Iterator[float]:
    for group in _groups("cpu"):
        numbers = _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(numbers) == 2 and all(numbers):
            yield numbers[0] / numbers[1]


def _memory_left() -> Iterator[int]:
    for group in _groups("memory"):
        for limit_files, usage_file, prefix in MEMORY_FILES:
            if limits := _numbers(group, *limit_files):
                # Cached files count as in use, but the kernel gives them up on demand.
                keys = (f"{prefix}active_file ", f"{prefix}inactive_file ")
                lines = _text(group / "memory.stat").splitlines()
                cached = sum(int(line.split()[1]) for line in lines if line.startswith(keys))
                yield max(0, min(limits) - max(0, sum(_numbers(group, usage_file)) - cached))


def _groups(controller: str) -> Iterator[Path]:
    """The folder of the process's own cgroup, and of each above it that can be seen."""
    own = {}
    for line in _text(PROCESS / "cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    for line in _text(PROCESS / "mountinfo").splitlines():
        mount, _, system = (part.split(" ") for part in line.partition(" - "))
        group = own.get(system[0])
        if group and (system[0] == "cgroup2" or controller in system[-1].split(",")):
            root, folder = (field.replace(r"\040", " ").replace(r"\134", "\\") for field in mount[3:5])
            levels = (level for level in (group, *group.parents) if level.is_relative_to(root))
            yield from (folder / Path(level.relative_to(root)) for level in levels)


def _numbers(group: Path, *files: str) -> list[int]:
    """`max` and `-1`, which mean no limit, are left out."""
    return [int(word) for file in files for word in _text(group / file).split() if word.isdecimal()]


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
