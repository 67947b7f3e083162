# SPDX-License-Identifier: MIT
"""Records with chosen figures for stacks.c, so that a test of the reader needs no sampled run."""
from record_file import CUT, PROFILER, Record, pin

BIAS, BUILD_ID = 0x7f0000000000, "0123456789abcdef"


def build_program(work):
    work.compile("stacks.c", "-O0", f"-Wl,--build-id=0x{BUILD_ID}")
    return work / "prog"


class Made(Record):
    """The record of one thread of the program.  Functions are given by name."""

    def __init__(self, work, program, arcs, stacks, process=None, **options):
        super().__init__(**options)
        self.starts = work.functions(program)
        self.process(sum(periods for _, periods in stacks), **(process or {}))
        self.module("/gone/prog", bytes.fromhex(BUILD_ID), BIAS, 0x10000, BIAS)
        self.thread(4243, "only")
        self.add(999, b"a chunk of a later release")
        self.arcs(1, [(BIAS + self.starts[caller] + 1, BIAS + self.starts[callee] + 2, count)
                      for caller, callee, count in arcs])
        self.stacks(1, [([pin(1, self.starts[frame] + 1) if isinstance(frame, str) else frame
                          for frame in frames], periods) for frames, periods in stacks])
        (work / "made.rec").write_bytes(self.finish())


ARCS = [("main", "frequent", 1), ("main", "costly", 1), ("frequent", "crunch", 2**40),
        ("costly", "crunch", 2**40)]
STACKS = [(["main", "frequent", "crunch"], 100), (["main", "costly", "crunch"], 700),
          (["main", "costly"], 50), ([PROFILER], 50), ([CUT, "crunch"], 100)]
