# SPDX-License-Identifier: MIT
"""Measures commands side by side, and prints results against their targets."""
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


class Harness:
    def __init__(self, directory: Path, rounds: int) -> None:
        self.directory = directory
        self.rounds = rounds
        self.missed = 0
        directory.mkdir(parents=True, exist_ok=True)
        self.run(["gcc", "-O2", BENCH / "measure.c", "-o", "measure"])

    def run(self, command: Command) -> str:
        result = subprocess.run(command, cwd=self.directory, capture_output=True, text=True)
        if result.returncode:
            raise SystemExit(f"bench: {command[0]} failed:\n{result.stderr}")
        return result.stdout

    def measure(self, command: Command) -> Cost:
        seconds, kilobytes = self.run(["./measure", *command]).split()
        return Cost(float(seconds), int(kilobytes) / 1024)

    def compare(self, commands: Mapping[str, Command], rounds: int | None = None,
                prepare: Callable[["Harness"], None] | None = None) -> dict[str, Cost]:
        """The least cost of each: noise only adds.  They take turns, to share any drift."""
        samples: dict[str, list[Cost]] = {name: [] for name in commands}
        for _ in range(rounds or self.rounds):
            for name, command in commands.items():
                if prepare:
                    prepare(self)
                samples[name].append(self.measure(command))
        return {name: Cost(min(cost.seconds for cost in costs),
                           min(cost.megabytes for cost in costs))
                for name, costs in samples.items()}

    def judge(self, result: str, target: str, met: bool) -> None:
        self.missed += not met
        print(f"  {result} (target: {target}): {'met' if met else 'MISSED'}", flush=True)
