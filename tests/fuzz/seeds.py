# SPDX-License-Identifier: MIT
"""Writes inputs for each target to start from, under the directory that is named."""
import gzip
import struct
import sys
from pathlib import Path

import record_file
import trace_file as trace
from gmon_file import Arc, Histogram, Tagged

HISTOGRAM = Histogram(0x1000, 0x1400, [i % 3 for i in range(32)])
ARCS = [Arc(0x1010 + 64 * i, 0x1005 + 64 * (i * 5 % 7), i + 1) for i in range(7)]

# The target runs in its build directory, so the first source is found and listed.
GCOV = (b'{"current_working_directory": ".", "files": [{"file": "config.h", "lines": ['
        b'{"line_number": 1, "count": 9223372036854775807}, {"line_number": 1, "count": 3},'
        b'{"line_number": 2, "count": 0}, {"line_number": 4294967295, "count": 1}]},'
        b'{"file": "/gone/\\u00e9.c", "lines": [{"line_number": 7, "count": 1}]}]}')


def profiles():
    for machine, layout in enumerate([Tagged("<", "Q"), Tagged("<", "I"), Tagged(">", "Q")]):
        tagged = layout.file(HISTOGRAM, ARCS)
        for reports in (0, 16, 32, 64):
            start = bytes([machine | reports])
            yield start + tagged + layout.blocks([(0x1044, 3), (0x1088, 0)])
            yield start + tagged + layout.histogram(Histogram(0x2000, 0x2010, [9, 9], 1000))
            yield start + layout.bsd_file(HISTOGRAM, ARCS)
            yield start + layout.bsd_file(HISTOGRAM, ARCS, header_end=b"")
        yield bytes([machine | 8]) + layout.mon_file(HISTOGRAM, [(0x1005, 4)])
        yield (bytes([machine]) + layout.header(0x1ffff) + bytes(3) + layout.histogram(HISTOGRAM)
               + layout.pack("IIPPI", 1, 1, 0, 64, 5))


def add_trace(record):
    word, entry = trace.word, trace.entry
    turn = entry(5, 2) + word(trace.EXIT, 9) + trace.text(b"a") + word(trace.MARK, 2**30)
    first = entry(1, 1) + turn * 4 + word(trace.OWN, 3) + trace.text(b"file") + entry(2**20, 3)
    later = word(trace.OPEN, 9) + [1] + word(trace.WAIT, 4) + word(trace.LEFT, 7) + turn
    blocks = [trace.block(record, first, cost=2), trace.block(record, later, sequence=2, depth=3),
              trace.block(record, turn + word(trace.YOUNG, 1) + [2], stream=2, ended=0)]
    trace.add_trace(record, [record_file.pin(1, 0x1005), record_file.pin(1, 0x1045), "read"],
                    blocks[:1] if record.form == record_file.LIVE else blocks, cost=2, end=2**33)


def records():
    pin = record_file.pin
    for reports in (0, 1, 2, 4, 8, 128, 129, 130, 131, 133, 137,
                    *range(160, 164), *range(192, 196), 203):
        for order, form in zip("<<<>", (1, 2, 3, 2)):
            record = record_file.Record(order, form)
            record.process(9)
            record.module("prog", b"", 0x50000, 0x1400, 0x50000)
            record.module("libw.so", b"id", 0x60000, 0x100, 0x60000, role=0)
            record.thread(7, "main")
            record.arcs(1, [(0x51005, 0x51045, 2), (pin(1, 0x1045), pin(2, 9), 3)])
            record.stacks(1, [([pin(1, 0x1005), pin(1, 0x1045), pin(2, 9)], 4),
                              ([record_file.CUT, pin(1, 0x1085), pin(1, 0x1045)], 5)])
            record.add(record_file.TIMES, record.words(5 << 21 | 4, 6 << 21 | 7))
            if reports & 128:
                add_trace(record)
            yield bytes([reports | 16 * (order == ">")]) + record.finish()


SEEDS = {
    "record": records(),
    "profile": profiles(),
    "gcov": [GCOV, gzip.compress(GCOV, mtime=0), b"\xef\xbb\xbf" + GCOV + b"\r\n" + GCOV],
    "names": [b"void (*f<int>(int))(char) [clone .isra.0]\nf<a<(1)>=(2)>, long>() const & (x.c)",
              b"main::{lambda(auto:1)#2}::operator()<int>(int) const (inlined in g<b>(c) (l.so))",
              b"virtual thunk to (anonymous namespace)::A::operator char*[abi:x]()@plt\nf.part.1",
              b"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
              b"::operator< <\xc3\xa9>()\n<a::B<T> as c::D>::e::<fn() -> u8> {x.rs:1}"],
    "nm": [b"\xef\xbb\xbf1000 T main\r\n1040 0020 t f\n     U puts\n1080 t f.cold\n",
           b"a.o:\na.o:0000 T main\nlib.a:b.o:0040 t f\nb.o:  U main\n"],
    "arguments": [b"-putil.c:f\n-qns::*::walk\n-k\nmain/A::operator/\n-l", b"-T\n-E\nf\n-Ftwin\n-z",
                  b"--top=3\n--format=prof\n-Pf.isra.0", b"-C\n-A\n-r\n-d\n-c\n-a\n-n\n*.c:12"],
    "code": [bytes([cpu << 4]) + struct.pack("<4B6i", 1, 0x1b, 3, 0x3b, 0, 2, 0xf20, 0, 0xf80, 0)
             + b"\xe8\x10\0\0\0\xff\x15\0\0\0\0\x94" * 50 for cpu in range(7)],
}

for target, seeds in SEEDS.items():
    directory = Path(sys.argv[1]) / target
    directory.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (directory / f"seed-{number}").write_bytes(seed)
