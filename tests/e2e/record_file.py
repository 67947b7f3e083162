# SPDX-License-Identifier: MIT
"""Writes records as gmon.rec(5) describes them, without any of the product's code."""
import struct

LIVE, SEALED, SUM = 1, 2, 3
FILLER, PROCESS, MODULE, THREAD, ARCS, NODES, TIMES, END = range(1, 9)
NAMES = 14
UNKNOWN, PROFILER, CUT, FOLDED = 1, 2, 3, 4
FINISHED = 1
HAS_READY_TIME = 1 << 5
MASK = 2**64 - 1


def check(data):
    value = 0
    for word, in struct.iter_unpack("<Q", data):
        value = (value + word + 1) & MASK
        value = (value ^ value >> 32) * 0x9e3779b97f4a7c15 & MASK
        value ^= value >> 29
    return value


def pin(module, offset):
    return 1 << 63 | module << 40 | offset


def drop_names(path):
    """Makes a sealed record like those of a runtime that kept no names of functions."""
    data, at = bytearray(path.read_bytes()), 64
    while at < len(data):
        size, kind = divmod(struct.unpack_from("<Q", data, at)[0], 1 << 16)
        if kind == NAMES:
            label = struct.pack("<Q", size << 16 | FILLER)
            struct.pack_into("<8sQ", data, at, label, check(label + data[at + 16:at + 16 + size]))
        at += 16 + size
    path.write_bytes(data)


class Record:
    def __init__(self, order="<", form=SEALED, version=1):
        self.order, self.form, self.version, self.body = order, form, version, b""

    def words(self, *values):
        return struct.pack(f"{self.order}{len(values)}Q", *values)

    def add(self, kind, content, checked=True):
        content += bytes(-len(content) % 8)
        label = self.words(len(content) << 16 | kind)
        checked = checked and self.form != LIVE
        self.body += label + self.words(check(label + content * checked)) + content

    def process(self, periods, rate=1000, run=8, cpu_ns=10**9, flags=0, ready_ns=None,
                wall_ns=10**9, samples=None):
        later_fields = b"" if ready_ns is None else self.words(0, ready_ns)
        flags |= HAS_READY_TIME if later_fields else 0
        self.add(PROCESS, self.words(run - 1, run, 9, 9, 4242, FINISHED | flags, rate, 4_000_000,
                                     wall_ns, cpu_ns, samples or periods, periods, 0, 0, 0, 0, 0)
                 + b"host".ljust(72, b"\0") + later_fields)

    def module(self, path, build_id, low, size, bias, role=1):
        self.add(MODULE, self.words(role, 1, low, low + size, bias, 0, 0, len(build_id))
                 + build_id.ljust(64, b"\0") + path.encode() + b"\0")

    def thread(self, tid, name, later_fields=b""):
        self.add(THREAD, self.words(tid, 1) + name.encode().ljust(16, b"\0") + later_fields)

    def arcs(self, thread, arcs):
        self.add(ARCS, self.words(0, 0, 0, 0, 0, thread) + b"".join(
            self.words(callee, caller, count, 0) for caller, callee, count in arcs))

    def stacks(self, thread, stacks):
        """Each is its frames, the outermost first, and its periods.  For the first thread."""
        nodes = [(thread, 0, 0, 0)]
        for frames, periods in stacks:
            parent = 1
            for depth, frame in enumerate(frames, 1):
                nodes.append((frame, parent, periods * (depth == len(frames)), 0))
                parent = len(nodes)
        self.add(NODES, b"".join(self.words(*node) for node in nodes))

    def finish(self):
        if self.form != LIVE:
            self.add(END, b"")
        start = self.words(0x0102030405060708, self.version, 8, self.form, 0)
        return b"\x89gmonrec" + start + self.words(check(start), 64 + len(self.body)) + self.body
