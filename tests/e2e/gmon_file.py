# SPDX-License-Identifier: MIT
"""Takes profiles apart and makes them up."""
import struct
from collections import namedtuple

Histogram = namedtuple("Histogram", "low high bins rate unit", defaults=[100, b"seconds"])
Arc = namedtuple("Arc", "caller callee count")


class Tagged:
    """The tagged format, for one byte order and address size."""

    def __init__(self, order="<", address="Q"):
        self.order, self.address = order, address

    def pack(self, layout, *values):
        return struct.pack(self.order + layout.replace("P", self.address), *values)

    def header(self, version=1):
        return self.pack("4sI12x", b"gmon", version)

    def bins(self, bins):
        return self.pack(f"{len(bins)}H", *bins)

    def histogram(self, record, claimed_bins=None):
        count = len(record.bins) if claimed_bins is None else claimed_bins
        return self.pack("BPPII15sc", 0, record.low, record.high, count, record.rate,
                         record.unit, record.unit[:1]) + self.bins(record.bins)

    def arcs(self, arcs):
        return b"".join(self.pack("BPPI", 1, *arc) for arc in arcs)

    def blocks(self, blocks, count_layout="I"):
        return self.pack("B" + count_layout, 2, len(blocks)) + b"".join(
            self.pack("PP", *block) for block in blocks)

    def file(self, histogram, arcs):
        return self.header() + self.histogram(histogram) + self.arcs(arcs)

    def bsd_file(self, histogram, arcs, header_end=None, bin_layout="H", arc_end=("P",)):
        """That of 4.4BSD, unless header_end gives what follows the size instead."""
        if header_end is None:
            header_end = self.pack("II12x", 0x51879, histogram.rate)
        rest = header_end + self.pack(f"{len(histogram.bins)}{bin_layout}", *histogram.bins)
        size = len(self.pack("PPI", 0, 0, 0) + rest)
        return self.pack("PPI", histogram.low, histogram.high, size) + rest + b"".join(
            self.pack("PP" + arc_end[0], *arc, *arc_end[1:]) for arc in arcs)

    def mon_file(self, histogram, counts, unused_slots=5):
        slots = [*counts, *[(0, 0)] * unused_slots]
        return self.pack("PPP", histogram.low, histogram.high, len(slots)) + b"".join(
            self.pack("PP", *slot) for slot in slots) + self.bins(histogram.bins)


def split(data):
    """The histogram and the arcs of a file from this machine that has one histogram."""
    _, low, high, count, rate = struct.unpack_from("<BQQII", data, 20)
    bins = list(struct.unpack_from(f"<{count}H", data, 61))
    arcs = [Arc(*arc) for _, *arc in struct.iter_unpack("<BQQI", data[61 + 2 * count:])]
    return Histogram(low, high, bins, rate), arcs
