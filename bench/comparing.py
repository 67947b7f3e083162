# SPDX-License-Identifier: MIT
"""How often --diff finds a change where there is none, and where there is one."""
import json
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from harness import BENCH, Harness

RUNS_IN_SUM = 5
MOST_SUMS = 7  # to end within five minutes
WAYS: dict[str, list[str]] = {
    "functions": [], "-l": ["-l"], "--own-code": ["--own-code"],
    "--own-code -l": ["--own-code", "-l"]}


@dataclass(frozen=True)
class Variant:
    arguments: str
    changed: str = ""  # the function whose total is to be marked
    verdict: str = "slower"


# The first variant of each is the old side.
WORKLOADS = {
    "kernels": {"no change": Variant("100 100"), "30% more work": Variant("130 100", "hash"),
                "twice the calls": Variant("100 200", "hash")},
    "ledger": {"no change": Variant("100 1"),
               "no rereading": Variant("100 0", "print_amount", "faster"),
               "60% more sorting": Variant("160 1", "sort_rows")},
}


def record(harness: Harness, workload: str, trials: int) -> None:
    """Only the kernels have counted calls.  Half their runs have long turns, and half short."""
    source = BENCH / "workloads" / f"{workload}.c"
    is_counted = workload == "kernels"
    variants = list(WORKLOADS[workload].values())
    wrapper = ["gmon-cc"] if is_counted else []
    harness.run([*wrapper, "gcc", "-O2", "-g", source, "-o", workload])
    for trial in range(trials):
        for side, variant in [("old", variants[0]), *enumerate(variants)]:
            out = f"{workload}-{side}-{trial}.out"
            start = (["env", f"GMON_OUT={out}", "./kernels", "50" if trial % 2 else "1"]
                     if is_counted else ["gmon-run", f"--out={out}", f"./{workload}"])
            harness.run([*start, *variant.arguments.split()])


def add_up(harness: Harness, workload: str, side: str, trials: range) -> str:
    harness.run(["gprof-lite", "-s", workload, *(f"{workload}-{side}-{n}.out" for n in trials)])
    return (harness.directory / "gmon-sum.rec").rename(harness.directory / f"{side}.rec").name


def compare(harness: Harness, operands: list[str], variant: Variant) -> Counter[str]:
    """Says, with 0 or 1, what one comparison has marked."""
    result = subprocess.run(["gprof-lite", "--diff", "--format=json", "--fail-above=5", *operands],
                            cwd=harness.directory, capture_output=True, text=True)
    if result.returncode not in (0, 2):
        raise SystemExit(f"bench: gprof-lite failed:\n{result.stderr}")
    found = json.loads(result.stdout)
    marks = {kind: {(change["function"].split(".")[0], change[kind]["verdict"])
                    for change in changes
                    if change[kind] and change[kind]["verdict"] in ("faster", "slower")}
             for kind, changes in (("self", [found["whole"], *found["changes"]]),
                                   ("total", found["changes"]))}
    return Counter({"self": bool(marks["self"]), "total": bool(marks["total"]),
                    "any": any(marks.values()), "failed": result.returncode == 2,
                    "found": (variant.changed, variant.verdict) in marks["total"]})


def count_marks(harness: Harness, workload: str, trials: int, runs: int) -> Counter[str]:
    """Prints a line for each variant, and returns each way's false alarms."""
    alarms: Counter[str] = Counter()
    for side, (name, variant) in enumerate(WORKLOADS[workload].items()):
        counts: dict[str, Counter[str]] = {way: Counter() for way in WAYS}
        for first in range(0, trials, runs):
            sums = [add_up(harness, workload, each, range(first, first + runs))
                    for each in ("old", str(side))]
            for way, options in WAYS.items():
                counts[way] += compare(harness, [*options, workload, *sums], variant)
        kinds = ["found", "failed"] if variant.changed else ["self", "total", "any", "failed"]
        print(f"  {workload}, {name}, {trials // runs} comparisons of {runs} runs a side"
              f" ({'/'.join(kinds)}):",
              "; ".join(f"{way} " + "/".join(str(counts[way][kind]) for kind in kinds)
                        for way in WAYS), flush=True)
        alarms.update({way: counts[way]["any"] for way in WAYS if not variant.changed})
    return alarms


def false_alarms(harness: Harness) -> None:
    sums = min(harness.rounds, MOST_SUMS)
    trials = RUNS_IN_SUM * sums
    alarms: Counter[str] = Counter()
    for workload in WORKLOADS:
        record(harness, workload, trials)
        for runs in 1, RUNS_IN_SUM:
            alarms += count_marks(harness, workload, trials, runs)
    comparisons = len(WORKLOADS) * (trials + sums)
    for way in WAYS:
        harness.judge(f"{way}: {alarms[way]} false alarms in {comparisons} comparisons", "under 3%",
                      alarms[way] < 0.03 * comparisons)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {"diff": false_alarms}
