# SPDX-License-Identifier: MIT
"""Profiles with chosen figures, for a real executable of any machine."""
import struct

from gmon_file import Arc, Histogram, Tagged

EM_ARM = 40

# For call_shapes.c.  No two times are equal, so that rounding decides no order.
SAMPLES = {"burn": 113, "term": 29, "is_odd": 7, "op_light": 3, "op_heavy": 17, "main": 2,
           "dispatch": 5, "expr": 11, "factor": 13, "is_even": 19, "fib": 23, "op_idle": 1}
CALLS = [("main", "fib", 1), ("fib", "fib", 176), ("main", "is_even", 1), ("is_even", "burn", 301),
         ("is_even", "is_odd", 300), ("is_odd", "is_even", 300), ("main", "expr", 1),
         ("expr", "term", 138), ("term", "factor", 138), ("factor", "burn", 138),
         ("factor", "expr", 68), ("main", "dispatch", 1), ("dispatch", "op_light", 200),
         ("dispatch", "op_heavy", 200), ("dispatch", "op_idle", 400), ("op_light", "burn", 200),
         ("op_heavy", "burn", 200), ("main", "burn", 1)]
COUNTS = {"burn": 840, "fib": 1, "is_even": 301, "is_odd": 300, "expr": 69, "term": 138,
          "factor": 138, "dispatch": 1, "op_light": 200, "op_heavy": 200, "op_idle": 400}


def format_of(image):
    if image[:2] == b"MZ":
        header = struct.unpack_from("<I", image, 0x3c)[0]
        return Tagged("<", "Q" if image[header + 25] == 2 else "I")
    return Tagged(" <>"[image[5]], " IQ"[image[4]])


class Executable:
    def __init__(self, work, name="prog"):
        image = (work / name).read_bytes()
        self.work, self.format = work, format_of(image)
        prefix = "_" * (image[:2] == b"MZ" and self.format.address == "I")
        is_arm = image[:2] != b"MZ" and image[18] == EM_ARM
        self.address = {symbol.removeprefix(prefix): address & ~int(is_arm)
                        for symbol, address in work.functions(name).items()}
        for row in map(str.split, work.run("objdump", "-h", name).stdout.splitlines()):
            if row[1:2] == [".text"]:
                self.low = int(row[3], 16) // 4 * 4
                self.high = -(-(int(row[3], 16) + int(row[2], 16)) // 4) * 4

    def histogram(self, samples, rate=100, width=4, bias=0):
        """The samples are by function, or by address."""
        bins = [0] * ((self.high - self.low) // width)
        for place, count in samples.items():
            address = self.address[place] + 7 if place in self.address else place
            bins[(address - self.low) // width] += count
        return Histogram(self.low + bias, self.low + len(bins) * width + bias, bins, rate)

    def arcs(self, calls, bias=0):
        return [Arc(self.address[caller] + 5 + bias, self.address[callee] + bias, count)
                for caller, callee, count in calls]

    def write(self, samples=SAMPLES, calls=CALLS, name="gmon.out", bias=0, **options):
        (self.work / name).write_bytes(self.format.file(
            self.histogram(samples, bias=bias, **options), self.arcs(calls, bias)))


def call_shapes(work, *flags):
    work.compile_plain("call_shapes.c", "-O0", "-pg", *flags)
    executable = Executable(work)
    executable.write()
    return executable


def cross_built(work, target, *flags):
    (work / "start.c").write_text("void __main(void) {}\n")
    work.compile_plain("call_shapes.c", "start.c", f"--target={target}", "-O0", "-gdwarf-4",
                       "-nostdlib", "-static", "-fuse-ld=lld", "-Wl,-e,main", *flags, cc="clang",
                       output="prog.exe" if "mingw" in target else "prog")
    if "mingw" in target:
        (work / "prog.exe").rename(work / "prog")
    return Executable(work)


def assert_has_the_figures(report, scale=1):
    assert report.calls == {name: scale * count for name, count in COUNTS.items()}
    assert {row.name: round(100 * row.self) for row in report.rows} == {
        name: scale * count for name, count in SAMPLES.items()}
