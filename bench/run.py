# SPDX-License-Identifier: MIT
"""Runs the benchmarks with the gmon-cc and gprof-lite on PATH.  Status 1 is a missed target."""
import argparse
from pathlib import Path

import comparing
import launching
import page
import reader
import runtime
import tracing
import true_times
from harness import Harness

BENCHMARKS = {**runtime.BENCHMARKS, **tracing.BENCHMARKS, **reader.BENCHMARKS,
              **comparing.BENCHMARKS, **page.BENCHMARKS, **launching.BENCHMARKS,
              **true_times.BENCHMARKS}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--directory", type=Path, required=True, help="where to build")
    parser.add_argument("--rounds", type=int, default=9, help="runs of each command")
    options = parser.parse_args()
    for name in set(options.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {name}; there are {', '.join(BENCHMARKS)}")

    harness = Harness(options.directory, options.rounds)
    for name in options.names or BENCHMARKS:
        print(name, flush=True)
        BENCHMARKS[name](harness)
    return 1 if harness.missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
