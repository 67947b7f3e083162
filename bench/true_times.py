# SPDX-License-Identifier: MIT
"""Our shares of time, and perf's, against those that a program measures itself."""
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness import BENCH, Command, Harness

PROGRAM = "./self-timed"
MOST_POINTS = 3
# The tick takes 250 samples a second, and chance alone moves 2,000 samples by a point.
STEADY_SECONDS, PACED_SECONDS = 8, 2

Shares = dict[str, float]


def own_shares(output: str) -> Shares:
    return {name: float(percent) for name, percent in map(str.split, output.splitlines())}


def worst_error(true: Shares, report: str, row: str) -> float:
    found = {name: float(percent) for percent, name in re.findall(row, report, re.M)}
    return max(abs(found.get(name, 0) - percent) for name, percent in true.items())


def our_error(harness: Harness, command: Command, clock: str) -> tuple[float, bool]:
    """The worst error in points, and whether the report warns of it."""
    true = own_shares(harness.run(["env", f"GMON_CLOCK={clock}", *command]))
    report = harness.run(["sh", "-c", f"gprof-lite -b -q {PROGRAM} 2>&1"])
    return (worst_error(true, report, r"^\[\d+\] +([\d.]+) .* (\w+) \[\d+\]$"),
            "unreliable" in report or "was crowded" in report)


def perf_error(harness: Harness, command: Command) -> float:
    """With samples in the kernel, for which perf needs privilege."""
    true = own_shares(harness.run([
        "perf", "record", "-q", "-o", "perf.data", "-F", "1000", "-e", "cpu-clock",
        "--no-buildid", "--call-graph=fp", "env", "GMON_CLOCK=none", *command]))
    report = harness.run(["perf", "report", "-i", "perf.data", "--stdio", "--children",
                          "--no-inline", "--sort=symbol", "-g", "none"])
    return worst_error(true, report, r"^ +([\d.]+)% +[\d.]+% +\[\.\] (\w+)")


def compare(harness: Harness, cases: list[str], launcher: Command = ()) -> None:
    harness.run(["gmon-cc", "gcc", "-O2", "-g", "-fno-ipa-icf", "-fno-omit-frame-pointer",
                 BENCH / "workloads" / "self_timed.c", "-o", PROGRAM])
    for case in cases:
        seconds = PACED_SECONDS if re.match("sleep|threads=", case) else STEADY_SECONDS
        command = [*launcher, PROGRAM, str(seconds), *case.split()]
        ours = {clock: our_error(harness, command, clock) for clock in ("auto", "timer")}
        errors = ", ".join(f"{clock} {error:.1f}{' with the note' * has_note}"
                           for clock, (error, has_note) in ours.items())
        is_steady = case.startswith("steady") and not launcher
        harness.judge(f"{case}: {errors}, perf {perf_error(harness, command):.1f}",
                      f"{MOST_POINTS} points, {'and no' if is_steady else 'or the'} note",
                      all(error <= MOST_POINTS and not has_note or has_note and not is_steady
                          for error, has_note in ours.values()))


def system_time(harness: Harness) -> None:
    compare(harness, [*(f"steady read={us} compute={us}" for us in (10, 100, 1000, 10000)),
                      "steady read=10000 read=500", "steady fault=500 compute=500"])


def frame_loops(harness: Harness) -> None:
    compare(harness, ["sleep=20000 compute=2500 compute=2500",
                      "sleep=20000 compute=3000 compute=5000",
                      "sleep=16666.667 compute=1500 compute=4500",
                      "sleep=5000 compute=500 compute=500",
                      "sleep=20000 read=2500 compute=2500",
                      "sleep=20000 read=2000 read=2000",
                      "threads=20000 compute=2000 compute=2000",
                      "spin=20000 compute=2500 compute=2500"])


def short_threads(harness: Harness) -> None:
    compare(harness, [f"threads compute={us} compute={3 * us}" for us in (250, 2500)])


@contextmanager
def crowd(launcher: Command) -> Iterator[None]:
    rivals = [subprocess.Popen([*launcher, "sh", "-c", "while :; do :; done"]) for _ in range(2)]
    try:
        yield
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def crowded_cpu(harness: Harness) -> None:
    launcher = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with crowd(launcher):
        compare(harness, ["steady compute=5000 compute=15000", "steady read=500 compute=500"],
                launcher)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {
    "true-system-time": system_time, "true-frame-loops": frame_loops,
    "true-short-threads": short_threads, "true-crowded-cpu": crowded_cpu}
