# SPDX-License-Identifier: MIT
"""Writes a C program of many functions, to measure profile readers.

The functions form a forest under main, so every one is called.  Each also calls a few later
ones and a few popular helpers.  About 2% are in cycles of 2 to 5, 1% call themselves, and a
third are static.  The same size gives the same text.
"""
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

VERBS = ("parse emit scan fold hash merge flush visit lookup insert "
         "resolve encode decode check update build").split()
NOUNS = "node token block table entry frame buffer record scope chunk index state".split()
FANOUT = 4
PER_FILE = 200


@dataclass
class Function:
    name: str
    is_static: bool = False
    children: list[int] = field(default_factory=list)
    extra_callees: list[int] = field(default_factory=list)
    next_in_cycle: int | None = None

    @property
    def storage(self) -> str:
        return "static " if self.is_static else ""


class Program:
    def __init__(self, size: int) -> None:
        self.rng = random.Random(1)
        self.functions = [Function(f"{self.rng.choice(VERBS)}_{self.rng.choice(NOUNS)}_{i}")
                          for i in range(size)]
        self.helpers = range(size - max(1, size // 100), size)
        self.plant_forest()
        self.add_extra_calls()
        self.add_cycles()

    def plant_forest(self) -> None:
        for i in range(self.helpers.start):
            first = i - i % PER_FILE
            if i > first:
                self.functions[first + (i - first - 1) // FANOUT].children.append(i)
                self.functions[i].is_static = self.rng.random() < 1 / 3

    def add_extra_calls(self) -> None:
        rng, body = self.rng, self.helpers.start
        popularity = [1 / (rank + 1) for rank in range(len(self.helpers))]
        for i in range(body):
            callees = self.functions[i].extra_callees
            end = min(body, i - i % PER_FILE + PER_FILE)
            if i + 1 < end:
                callees += [rng.randrange(i + 1, end) for _ in range(rng.randint(0, 2))]
            if end < body:
                far = [rng.randrange(end, body) for _ in range(rng.randint(0, 2))]
                callees += [j for j in far if not self.functions[j].is_static]
            callees += rng.choices(self.helpers, popularity, k=rng.randint(0, 3))

    def add_cycles(self) -> None:
        i, body = 0, self.helpers.start
        while i < body:
            roll = self.rng.random()
            size = self.rng.randint(2, 5) if roll < 0.006 else 1 if roll < 0.016 else 0
            if size and i + size <= body and i // PER_FILE == (i + size - 1) // PER_FILE:
                for k in range(size):
                    self.functions[i + k].next_in_cycle = i + (k + 1) % size
            i += max(size, 1)

    def declare(self, ids: Iterable[int]) -> list[str]:
        return ["#define WALK 100", *(
            f"{function.storage}__attribute__((noinline)) unsigned {function.name}(unsigned, int);"
            for function in (self.functions[i] for i in sorted(ids))), ""]

    def define(self, function: Function) -> list[str]:
        rng = self.rng
        lines = [f"{function.storage}unsigned {function.name}(unsigned x, int mode)", "{",
                 f"    for (int k = 0; k < {int(min(4000, 6 * rng.paretovariate(1.1)))}; k++) {{",
                 f"        x = x * {rng.randrange(1 << 20) | 1}u + k;",
                 f"        if (x & {1 << rng.randrange(4, 20)}u)",
                 f"            x ^= x >> {rng.randint(3, 13)};", "    }"]
        # Filler keeps the arcs under glibc's limit of 3 for 100 bytes of code.
        for _ in range(rng.randint(1, 3)):
            lines += [f"    x = (x ^ x >> {rng.randint(7, 19)}) * {rng.randrange(1 << 30) | 1}u"
                      f" + {rng.randrange(1 << 30)}u;", f"    x ^= x << {rng.randint(3, 13)};"]
        if function.next_in_cycle is not None:
            lines += ["    if (mode > 0)",
                      f"        x += {self.functions[function.next_in_cycle].name}"
                      "(x, mode == WALK ? 6 : mode - 1);"]
        if function.children or function.extra_callees:
            lines += ["    if (mode != WALK)", "        return x;"]
            lines += [f"    x += {self.functions[i].name}(x, WALK);" for i in function.children]
            lines += [f"    x ^= {self.functions[i].name}(x, 0);" for i in function.extra_callees]
        return [*lines, "    return x + 1;", "}", ""]

    def part(self, first: int) -> list[str]:
        own = range(first, min(len(self.functions), first + PER_FILE))
        lines = self.declare({*own, *(j for i in own for j in self.functions[i].extra_callees)})
        for i in own:
            lines += self.define(self.functions[i])
        return lines

    def main(self) -> list[str]:
        roots = [*range(0, self.helpers.start, PER_FILE), *self.helpers]
        return ["#include <stdio.h>", "#include <stdlib.h>", *self.declare(roots),
                "int main(int argc, char **argv)", "{", "    unsigned x = 1;",
                "    for (int r = argc > 1 ? atoi(argv[1]) : 20; r > 0; r--) {",
                *(f"        x += {self.functions[i].name}(x, WALK);" for i in roots),
                "    }", '    printf("%u\\n", x);', "    return 0;", "}"]


def write_program(directory: Path, size: int) -> list[Path]:
    program = Program(size)
    texts = {directory / f"part{first // PER_FILE:03}.c": program.part(first)
             for first in range(0, size, PER_FILE)}
    texts[directory / "main.c"] = program.main()
    directory.mkdir(parents=True, exist_ok=True)
    for path, lines in texts.items():
        path.write_text("\n".join(lines) + "\n")
    return sorted(texts)
