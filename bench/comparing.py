# SPDX-License-Identifier: MIT
"""How often --diff finds a change where there is none, and where there is one."""
import subprocess
from collections.abc import Callable

from harness import BENCH, Harness

TRIALS = 100
# The work of one function's calls, and their number, in percent.
VARIANTS = {"old": ("100", "100"), "same": ("100", "100"), "slower": ("130", "100"),
            "twice": ("100", "200")}


def add_up(harness: Harness, variant: str, trials: range) -> str:
    harness.run(["gprof-lite", "-s", "kernels", *(f"{variant}{trial}.out" for trial in trials)])
    return (harness.directory / "gmon-sum.rec").rename(harness.directory / f"{variant}.rec").name


def count_alarms(harness: Harness, variant: str, runs: int) -> tuple[int, int]:
    """The comparisons that fail, and those that have a mark."""
    failures = marks = 0
    for first in range(0, TRIALS, runs):
        sums = [add_up(harness, side, range(first, first + runs)) for side in ("old", variant)]
        result = subprocess.run(["gprof-lite", "-b", "--diff", "--fail-above=5", "kernels", *sums],
                                cwd=harness.directory, capture_output=True, text=True)
        if result.returncode not in (0, 2):
            raise SystemExit(f"bench: gprof-lite failed:\n{result.stderr}")
        failures += result.returncode == 2
        marks += "*" in result.stdout
    return failures, marks


def alarms(harness: Harness) -> None:
    harness.run(["gmon-cc", "gcc", "-O2", BENCH / "workloads" / "kernels.c", "-o", "kernels"])
    for trial in range(TRIALS):
        for variant, arguments in VARIANTS.items():
            harness.run(["env", f"GMON_OUT={variant}{trial}.out", "./kernels",
                         "50" if trial % 2 else "1", *arguments])
    for runs in (1, 5, 10):
        counts = {variant: count_alarms(harness, variant, runs) for variant in list(VARIANTS)[1:]}
        print(f"  {TRIALS // runs} comparisons of {runs} runs a side:", "; ".join(
            f"{variant} {failures} failed, {marks} marked"
            for variant, (failures, marks) in counts.items()))
        if runs == 1:
            percent = 100 * counts["same"][1] / TRIALS
            harness.judge(f"{percent:.0f}% false alarms", "under 5%", percent < 5)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {"diff": alarms}
