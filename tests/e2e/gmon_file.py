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

    def file(self, histogram, arcs):
        return self.header() + self.histogram(histogram) + self.arcs(arcs)


def split(data):
    """The histogram and the arcs of a file from this machine that has one histogram."""
    _, low, high, count, rate = struct.unpack_from("<BQQII", data, 20)
    bins = list(struct.unpack_from(f"<{count}H", data, 61))
    arcs = [Arc(*arc) for _, *arc in struct.iter_unpack("<BQQI", data[61 + 2 * count:])]
    return Histogram(low, high, bins, rate), arcs
