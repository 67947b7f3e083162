# SPDX-License-Identifier: MIT
"""The record of a run that is written down instead of measured, so that no load can change it.

A thread's script is a Call.  The steps of a Call are further calls, Work, Sleep and Mark.
"""
from collections import Counter, namedtuple

import trace_file as trace
from record_file import NODES, TIMES, Record, pin

BIAS, BUILD_ID = 0x7f0000000000, "0123456789abcdef"
MS = 10**6

# The function is given by its link-time address.
Call = namedtuple("Call", "function steps")
# It has a sample for each millisecond, or only one at its end, as a system call does.  Without an
# address, the samples are at the start of the function.
Work = namedtuple("Work", "ms address is_one_sample", defaults=[None, False])
Sleep = namedtuple("Sleep", "ms")
Mark = namedtuple("Mark", "text")


class ScriptedRun(Record):
    """The scripts are given by the names of their threads, which all start together."""

    def __init__(self, scripts, is_traced=False):
        super().__init__()
        self.nodes = {}  # the number of each, by its address and its parent
        self.moments = []  # the time in ns and the node of each period
        self.functions = []  # those in the trace
        threads = [Player(self, number, script)
                   for number, script in enumerate(scripts.values(), 1)]
        end_ns = max(thread.now_ns for thread in threads)
        self.process(len(self.moments), cpu_ns=len(self.moments) * MS, wall_ns=end_ns,
                     samples=len(set(self.moments)))
        self.module("/gone/prog", bytes.fromhex(BUILD_ID), BIAS, 0x1000000, BIAS)
        for number, name in enumerate(scripts, 1):
            self.thread(4242 + number, name)
        for number, thread in enumerate(threads, 1):
            self.arcs(number, [(*pair, count) for pair, count in thread.calls.items()])
        periods = Counter(node for _, node in self.moments)
        self.add(NODES, b"".join(self.words(address, parent, periods[number], 0)
                                 for (address, parent), number in self.nodes.items()))
        self.add(TIMES, self.words(*(ns // 10_000 << 21 | node
                                     for ns, node in sorted(self.moments))))
        if is_traced:
            trace.add_trace(self, self.functions, [
                trace.block(self, thread.words, stream=number, thread=number)
                for number, thread in enumerate(threads, 1)], end=end_ns)

    def node(self, address, parent):
        return self.nodes.setdefault((address, parent), len(self.nodes) + 1)

    def function_number(self, address):
        if address not in self.functions:
            self.functions.append(address)
        return self.functions.index(address) + 1

    def write(self, work, name="made.rec"):
        (work / name).write_bytes(self.finish())
        return name


class Player:
    """Plays one thread's script.  Its samples go to the run, and it keeps its calls and trace."""

    def __init__(self, run, number, script):
        self.run, self.now_ns, self.last_event_ns = run, 0, 0
        self.calls, self.words = Counter(), []
        self.play(script, run.node(number, 0))

    def ticks_since_event(self):
        ticks, self.last_event_ns = self.now_ns - self.last_event_ns, self.now_ns
        return ticks

    def play(self, call, parent):
        here = pin(1, call.function + 1)
        self.words += trace.entry(self.ticks_since_event(), self.run.function_number(here))
        for step in call.steps:
            if isinstance(step, Call):
                self.calls[here, pin(1, step.function + 2)] += 1
                self.play(step, self.run.node(here, parent))
            elif isinstance(step, Work):
                self.work(step, self.run.node(pin(1, (step.address or call.function) + 1), parent))
            elif isinstance(step, Sleep):
                self.now_ns += step.ms * MS
                self.words += trace.word(trace.WAIT, step.ms * MS)
            else:
                self.words += trace.text(step.text.encode())
                self.words += trace.word(trace.MARK, self.ticks_since_event())
        self.words += trace.word(trace.EXIT, self.ticks_since_event())

    def work(self, step, node):
        for period in range(step.ms):
            ms = step.ms - 1 if step.is_one_sample else period
            self.run.moments.append((self.now_ns + ms * MS + MS // 2, node))
        self.now_ns += step.ms * MS
