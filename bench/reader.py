# SPDX-License-Identifier: MIT
"""What a report costs, against GNU gprof's, and how that grows with the input."""
import os
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generate import write_program
from harness import BENCH, Harness

FUNCTIONS = 20_000
RUNS = 100
LEAST_MEMORY_TARGET = 40

USUAL = ["--format=text", "--format=html"]
TRACED = [f"--format={name}" for name in ("stats", "nesting", "chrome")]
# What records have many of: the smaller number, and the reports to try.
RECORDS = {
    "samples": (100_000, USUAL),
    "stacks": (2_000, [*USUAL, "-l", "-A", "--sum", "--diff", "--format=pprof"]),
    "frames": (400, [*USUAL, "--format=tree", "--format=folded", "--format=nesting"]),
    "threads": (1_000, [*USUAL, *TRACED, "--threads", "--per-thread"]),
    "modules": (100, [*USUAL, "--modules"]),
    "processes": (100, [*USUAL, *TRACED, "--sum"]),
    "calls": (50_000, [*USUAL, *TRACED]),
}


def build(harness: Harness, size: int) -> Path:
    """The program's directory, with its runs.  It takes a minute, so it is kept."""
    directory = (harness.directory / f"functions-{size}").resolve()
    if (directory / f"run.{RUNS - 1}").exists():
        return directory
    sources = write_program(directory, size)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda source: harness.run(
            ["gcc", "-O1", "-g", "-pg", "-c", source, "-o", source.with_suffix(".o")]), sources))
    harness.run(["gcc", "-pg", *(source.with_suffix(".o") for source in sources),
                 "-o", directory / "prog"])
    harness.run(["objcopy", "--strip-debug", directory / "prog", directory / "nodebug"])
    for run in range(RUNS):
        harness.run([directory / "prog"])
        shutil.move(harness.directory / "gmon.out", directory / f"run.{run}")
    return directory


def files(directory: Path, runs: int = 1, program: str = "prog") -> list[Path]:
    return [directory / program, *(directory / f"run.{run}" for run in range(runs))]


def against_gnu(target: int, *options: str, runs: int = 1,
                program: str = "prog") -> Callable[[Harness], None]:
    def benchmark(harness: Harness) -> None:
        paths = files(build(harness, FUNCTIONS), runs, program)
        gnu, ours = harness.compare(
            {reader: [reader, *options, *paths] for reader in ("gprof", "gprof-lite")}).values()
        ratio = gnu.seconds / ours.seconds
        most = max(gnu.megabytes / 2, LEAST_MEMORY_TARGET)
        print(f"  GNU {gnu.seconds:.3f} s, ours {ours.seconds:.3f} s")
        harness.judge(f"{ratio:.1f}x faster", f"{target}x", ratio >= target)
        harness.judge(f"{ours.megabytes:.0f} MB, GNU {gnu.megabytes:.0f} MB", f"{most:.0f} MB",
                      ours.megabytes <= most)
    return benchmark


def growth(harness: Harness) -> None:
    small, large = build(harness, FUNCTIONS // 10), build(harness, FUNCTIONS)
    pairs: dict[str, tuple[list[str | Path], list[str | Path]]] = {
        "functions": ([*files(small)], [*files(large)]),
        "functions, with -l": (["-l", *files(small)], ["-l", *files(large)]),
        "files": ([*files(large, RUNS // 10)], [*files(large, RUNS)]),
    }
    for name, (fewer, more) in pairs.items():
        costs = harness.compare({"fewer": ["gprof-lite", *fewer], "more": ["gprof-lite", *more]})
        ratio = costs["more"].seconds / costs["fewer"].seconds
        harness.judge(f"10x the {name}: {ratio:.1f}x the time", "12x", ratio <= 12)


def records(harness: Harness, kind: str, count: int) -> list[Path]:
    """The program, and then its records."""
    directory = (harness.directory / f"{kind}-{count}").resolve()
    shutil.rmtree(directory, ignore_errors=True)
    harness.run([sys.executable, "-B", BENCH.parent / "tests/e2e/large_records.py", kind,
                 str(count), directory])
    return [directory / "prog", *sorted(directory.glob("*.rec"))]


def instructions(harness: Harness, option: str, paths: list[Path]) -> int:
    harness.run(["./measure", "valgrind", "--tool=cachegrind", "--cache-sim=no",
                 "--cachegrind-out-file=instructions", "gprof-lite", "-b", option, *paths,
                 *(paths[1:] if option == "--diff" else [])])
    return int((harness.directory / "instructions").read_text().split()[-1])


def record_growth(harness: Harness) -> None:
    """In instructions, as time also grows when the tables outgrow the caches."""
    for kind, (count, options) in RECORDS.items():
        fewer, more = records(harness, kind, count), records(harness, kind, 10 * count)
        for option in options:
            ratio = instructions(harness, option, more) / instructions(harness, option, fewer)
            harness.judge(f"10x the {kind}, with {option}: {ratio:.1f}x the instructions", "12x",
                          ratio <= 12)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {
    "report": against_gnu(4),
    "report-no-debug": against_gnu(20, program="nodebug"),
    "report-lines": against_gnu(8, "-l"),
    "report-100-files": against_gnu(12, runs=RUNS),
    "report-growth": growth,
    "record-growth": record_growth,
}
