# SPDX-License-Identifier: MIT
"""Programs and records of any size.  As a command: large_records.py KIND SIZE DIRECTORY."""
import random
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

import trace_file as trace
from record_file import NODES, PROFILER, TIMES, Record, pin

BIAS, FIRST, SIZE = 0x7f0000000000, 0x100000, 16
BUILD_ID, LIBRARY_ID = "0123456789abcdef", "fedcba9876543210"
MAIN = Path(__file__).resolve().parents[1] / "programs" / "counting" / "main_only.c"


def link(work, names, size, per_source, *flags):
    text = '.section .names, "ax"\n'
    for number, name in enumerate(names):
        if per_source:
            file, line = divmod(number, per_source)
            if not line:
                (work / f"s{file}.c").write_text("line\n" * per_source)
                text += f'.file {file + 1} "s{file}.c"\n'
            text += f".loc {file + 1} {line + 1}\n"
        text += (f'.globl "{name}"\n.type "{name}", @function\n"{name}": nop\n'
                 f'.fill {size - 1}, 1, 0x90\n.size "{name}", {size}\n.balign {SIZE}\n')
    (work / "names.s").write_text(text + '.section .note.GNU-stack, ""\n')
    subprocess.run(["gcc", "names.s", f"-Wl,--section-start=.names={FIRST:x}", *flags],
                   cwd=work / ".", check=True)


def build(work, names, size=SIZE, per_source=0):
    """A program whose functions are known by their positions in the list."""
    link(work, names, size, per_source, MAIN, f"-Wl,--build-id=0x{BUILD_ID}", "-o", "prog")


def plain_names(count):
    return [f"f{number}" for number in range(count)]


def address(function):
    """One of a library is a pair, with its module's number first."""
    module, position = function if isinstance(function, tuple) else (1, function)
    return pin(module, FIRST + SIZE * position + 2)


class Run(Record):
    """Each thread has its stacks: the functions, the outermost first, and the periods."""

    def __init__(self, threads, number=0, has_moments=False, libraries=0):
        super().__init__()
        self.body = bytearray()  # grows in place
        self.process(sum(periods for stacks in threads for _, periods in stacks), run=8 + number)
        self.module("/gone/prog", bytes.fromhex(BUILD_ID), BIAS, 0x1000000, BIAS)
        for library in range(libraries):
            low = BIAS + (library + 1) * 0x1000000
            self.module(f"/gone/lib{library}.so", bytes.fromhex(LIBRARY_ID), low, 0x1000000, low,
                        role=0)
        nodes, moments = [], []
        for thread, stacks in enumerate(threads, 1):
            self.thread(thread, "worker")
            nodes.append((thread, 0, 0, 0))
            root = len(nodes)
            for frames, periods in stacks:
                for depth, frame in enumerate(frames, 1):
                    nodes.append((PROFILER if frame is None else address(frame),
                                  len(nodes) if depth > 1 else root,
                                  periods * (depth == len(frames)), 0))
                moments += [len(nodes)] * periods * has_moments
        self.add(NODES, b"".join(self.words(*node) for node in nodes))
        if moments:
            self.add(TIMES, self.words(*(i << 21 | node for i, node in enumerate(moments))))

    def call(self, pairs, count=1, thread=1):
        self.arcs(thread, [(address(caller), address(callee), count) for caller, callee in pairs])
        return self

    def trace(self, blocks):
        """Each block is its words, and the arguments of trace_file.block."""
        trace.add_trace(self, [address(0), address(1)], [
            trace.block(self, words, **options) for words, options in blocks], end=10**10)
        return self

    def write(self, work, name="made.rec"):
        (work / name).write_bytes(self.finish())
        return name


def call(function, length_ns):
    return trace.entry(1, function + 1) + trace.word(trace.EXIT, length_ns)


def traced(steps):
    """One thread's run, without gaps.  Each step is the words of whole calls or marks."""
    contents = [[]]
    for step in steps:
        if len(contents[-1]) + len(step) > 16_000:
            contents.append([])
        contents[-1] += step
    starts = accumulate(map(trace.ticks_in, contents), initial=0)
    return Run([[]]).trace((words, {"sequence": number, "start": start})
                           for number, (words, start) in enumerate(zip(contents, starts)))


def many_stacks(work, count):
    """With a function for every 5 stacks, and a source file for every 10 functions."""
    rng, functions = random.Random(1), count // 5
    build(work, plain_names(functions), per_source=10)
    stacks = [([0, *sorted(rng.sample(range(1, functions), 4))], 1) for _ in range(count)]
    Run([stacks], has_moments=True).call(
        pair for frames, _ in stacks for pair in zip(frames, frames[1:])).write(work)


def many_threads(work, count):
    """Each runs a function of its own, and is traced."""
    build(work, plain_names(count + 1), per_source=10)
    run = Run([[([0, number + 1], 1), ([0], 1)] for number in range(count)], has_moments=True)
    for number in range(1, count + 1):
        run.call([(0, number)], thread=number)
    run.trace([(call(0, 900) + call(1, 90), {"stream": number + 1, "start": number * 500})
               for number in range(count)]).write(work)


def many_modules(work, count):
    link(work, plain_names(20), SIZE, 10, "-shared", f"-Wl,--build-id=0x{LIBRARY_ID}", "-o", "lib")
    build(work, plain_names(2))
    run = Run([[([0, (number + 2, 1)], 1) for number in range(count)]], libraries=count)
    for number in range(count):
        (work / f"lib{number}.so").symlink_to("lib")
    run.call((0, (number + 2, 1)) for number in range(count)).write(work)


def many_processes(work, count):
    build(work, plain_names(count + 1))
    for number in range(count):
        run = Run([[([0, number + 1], 1)]], number, has_moments=True).call([(0, number + 1)])
        run.trace([(call(0, 900), {})]).write(work, f"{number}.rec")


def many_frames(work, depth):
    """Stacks and traced calls of that depth."""
    rng = random.Random(1)
    build(work, plain_names(100), per_source=10)
    stacks = [([rng.randrange(100) for _ in range(depth)], 1) for _ in range(20)]
    words = [word for level in range(depth) for word in trace.entry(1, level % 2 + 1)]
    Run([stacks], has_moments=True).trace([
        (words + trace.word(trace.EXIT, 9) * depth, {"stream": number + 1})
        for number in range(20)]).write(work)


def many_samples(work, count):
    """A long run of a small program."""
    build(work, plain_names(100), per_source=10)
    Run([[([0, number], count // 100) for number in range(100)]], has_moments=True).write(work)


def many_calls(work, count):
    """One thread's trace, in which nothing repeats."""
    rng = random.Random(1)
    build(work, plain_names(2))
    traced(trace.entry(1, 1) + call(1, rng.randrange(1, 99)) * rng.randrange(3)
           + trace.word(trace.EXIT, 9) for _ in range(count // 2)).write(work)


if __name__ == "__main__":
    kind, size, directory = sys.argv[1:]
    Path(directory).mkdir()
    globals()[f"many_{kind}"](Path(directory), int(size))
