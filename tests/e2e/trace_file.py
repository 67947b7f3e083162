# SPDX-License-Identifier: MIT
"""Adds a trace to a record as gmon.rec(5) describes it, without any of the product's code."""
import struct

from record_file import LIVE, MASK, check

TRACE, FUNCTIONS, BUFFER, BLOCKS = range(9, 13)
ENTRY, EXIT, LEFT, MARK, TIME, PAUSE, OPEN, YOUNG = range(1, 9)
HIGH, OWN, WAIT, GUESS, TEXT, BRIEF = range(9, 15)


def word(kind, value=0):
    return [HIGH | value >> 28 << 4] * (value >> 28 > 0) + [kind | value % 2**28 << 4]


def entry(ticks, function):
    if ticks < 2**16:
        return [BRIEF | ticks << 4 | function << 20]
    return word(ENTRY, ticks) + [function]


def text(content):
    padded = content + bytes(-len(content) % 4)
    return word(TEXT, len(content)) + [value for value, in struct.iter_unpack("<I", padded)]


def ticks_in(words):
    """Without HIGH, and without entries that are not BRIEF."""
    total, rest = 0, iter(words)
    for each in rest:
        kind, value = each & 15, each >> 4
        total += value & 0xffff if kind == BRIEF else value * (kind in (EXIT, LEFT, MARK))
        for _ in range(-(-value // 4) * (kind == TEXT)):
            next(rest)
    return total


def block_sum(words):
    low, high = words[-1] if len(words) % 2 else 0, 0
    for first, second in zip(words[::2], words[1::2]):
        low = (low + (first | second << 32)) & MASK
        high = (high + low) & MASK
    return check(struct.pack("<Q", (low - 1) & MASK)) ^ high


def block(record, words, stream=1, sequence=0, start=0, depth=0, cost=0, ended=1, thread=1):
    content = struct.pack(f"{record.order}{len(words)}I", *words) + bytes(len(words) % 2 * 4)
    header = record.words(128 + len(content), 1, stream, sequence, thread, 4242 + stream, start,
                          depth, len(words), 0, 0, 0, ended, cost << 8, block_sum(words))
    return header + record.words(check(header)) + content


def add_trace(record, functions, blocks, cost=0, end=0):
    """A tick is a nanosecond, half the cost is inner, and a function is an address or a name."""
    record.add(TRACE, record.words(0, 1, 0, 1, 9, 0, end, 1 << 32, cost << 7, cost << 8, 2 << 8,
                                   0, 0, 0, 0))
    record.add(FUNCTIONS, b"".join(
        record.words(1) + item.encode().ljust(24, b"\0") if isinstance(item, str)
        else record.words(item) + bytes(24) for item in functions))
    if record.form == LIVE:
        for each in blocks:
            record.add(BUFFER, each.ljust(65536, b"\0"))
    else:
        record.add(BLOCKS, b"".join(blocks), checked=False)
