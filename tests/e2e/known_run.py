# SPDX-License-Identifier: MIT
"""A made-up run of two threads, whose samples, counts and trace all tell the same story."""
import re
from collections import namedtuple

import trace_file as trace
from record_file import NODES, TIMES, Record, pin

MS, TIME_UNIT = 10**6, 10**4  # in nanoseconds
BIAS, SIZE = 0x7f0000000000, 0x100000
LIBRARY, IN_LIBRARY, INLINED = "libfar.so", "far", "tiny"
THREADS = {"first": 4243, "worker": 4244}

# A call is its function, and then in order its calls and the milliseconds of its own code.  A
# negative number is time in the code that is inlined from tiny.
CALLS = {
    "first": ["main", 10, ["left", 20, ["leaf", 70, -80]],
              ["right", 30, ["far", 130, ["leaf", 160]], ["leaf", 50], ["leaf", 50]]],
    "worker": ["work", 40, ["left", 90, ["leaf", 210, -60]]],
}

# One millisecond of one thread.  The stack has the outermost function first.
Sample = namedtuple("Sample", "thread ms stack is_inlined")
Call = namedtuple("Call", "thread caller callee")


def source(names):
    """The code never runs.  Its comments name the lines that samples and calls are put on."""
    text = "static volatile int x;\n"
    if "leaf" in names:
        text += ("static inline __attribute__((always_inline)) void tiny(void)\n"
                 "{\n\tx++; /* own tiny */\n}\n")
    for name in names:
        text += (f"int {name}(void)\n{{\n\tx++; /* own {name} */\n\tx++; /* calls {name} */\n"
                 + "\ttiny();\n" * (name == "leaf") + "\treturn x;\n}\n")
    return text


SOURCES = {"prog.c": source(["main", "work", "left", "right", "leaf", "unused"]),
           "far.c": source([IN_LIBRARY])}
# By role and function: the file and the line.
LINES = {found.groups(): (file, number) for file, text in SOURCES.items()
         for number, line in enumerate(text.splitlines(), 1)
         if (found := re.search(r"/\* (\w+) (\w+)", line))}
FUNCTIONS = sorted({name for _, name in LINES} - {INLINED, "unused"})


def walk(call, stack=()):
    """Yields the stack and what happens there: "enter", "exit", or a number as in CALLS."""
    stack = (*stack, call[0])
    yield stack, "enter"
    for item in call[1:]:
        yield from walk(item, stack) if isinstance(item, list) else [(stack, item)]
    yield stack, "exit"


def samples_of(thread):
    places = [(stack, what < 0) for stack, what in walk(CALLS[thread])
              if isinstance(what, int) for _ in range(abs(what))]
    return [Sample(thread, ms + 0.5, *place) for ms, place in enumerate(places)]


SAMPLES = [sample for thread in THREADS for sample in samples_of(thread)]
COUNTED = [Call(thread, *stack[-2:]) for thread in THREADS for stack, what in walk(CALLS[thread])
           if what == "enter" and len(stack) > 1]


def build(work):
    """Returns an address in each of LINES, as a record holds it."""
    for name, text in SOURCES.items():
        (work / name).write_text(text)
    work.run("gcc", "-g", "-shared", "-fPIC", "-Wl,--build-id=0x02020202", "far.c", "-o", LIBRARY)
    work.run("gcc", "-g", "-fPIE", "-pie", "-Wl,--build-id=0x01010101", "prog.c", "-o", "prog")
    (work / "map").write_text(work.run("nm", "-A", "prog").stdout)
    addresses = {}
    for module, binary in enumerate(["prog", LIBRARY], 1):
        table = work.run("objdump", "--dwarf=decodedline", binary).stdout
        for file, line, address in re.findall(r"^(\S+\.c) +(\d+) +(0x\w+)", table, re.M):
            addresses.setdefault((file, int(line)), pin(module, int(address, 16) + 2))
    return {key: addresses[place] for key, place in LINES.items()}


def add_samples(record, addresses):
    nodes, numbers, moments = [], {}, []
    for sample in SAMPLES:
        path, parent = (sample.thread,), 0
        for address in [list(THREADS).index(sample.thread) + 1,
                        *(addresses["calls", name] for name in sample.stack[:-1]),
                        addresses["own", INLINED if sample.is_inlined else sample.stack[-1]]]:
            path += (address,)
            if path not in numbers:
                nodes.append([address, parent, 0, 0])
                numbers[path] = len(nodes)
            parent = numbers[path]
        nodes[parent - 1][2] += 1
        moments.append(int(sample.ms * MS) // TIME_UNIT << 21 | parent)
    record.add(NODES, b"".join(record.words(*node) for node in nodes))
    record.add(TIMES, record.words(*sorted(moments)))


def trace_words(thread):
    words, ticks = [], 0
    for stack, what in walk(CALLS[thread]):
        if what == "enter":
            words += trace.entry(ticks, FUNCTIONS.index(stack[-1]) + 1)
        elif what == "exit":
            words += trace.word(trace.EXIT, ticks)
        ticks = ticks + abs(what) * MS if isinstance(what, int) else 0
    return words


def write(work):
    """Writes prog, its library, their sources, the output of nm as map, and run.rec."""
    addresses, record = build(work), Record()
    record.process(len(SAMPLES))
    record.module("/gone/prog", b"\1" * 4, BIAS, SIZE, BIAS)
    record.module(f"/gone/{LIBRARY}", b"\2" * 4, BIAS + SIZE, SIZE, BIAS + SIZE, role=0)
    for number, (thread, tid) in enumerate(THREADS.items(), 1):
        record.thread(tid, thread)
        record.arcs(number, [(addresses["calls", call.caller], addresses["own", call.callee], 1)
                             for call in COUNTED if call.thread == thread])
    add_samples(record, addresses)
    trace.add_trace(record, [addresses["own", name] for name in FUNCTIONS], [
        trace.block(record, trace_words(thread), stream=number, thread=number)
        for number, thread in enumerate(THREADS, 1)], end=len(SAMPLES) * MS)
    (work / "run.rec").write_bytes(record.finish())
