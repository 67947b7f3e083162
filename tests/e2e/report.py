# SPDX-License-Identifier: MIT
"""Parses the text reports, ours and GNU gprof's alike."""
import re
from collections import namedtuple
from dataclasses import dataclass, field

Row = namedtuple("Row", "name percent self calls")
Line = namedtuple("Line", "name self children calls of")

TIME = r" +(\d+\.\d\d)"
FLAT_ROW = re.compile(rf" *(\d+\.\d+){TIME}{TIME}(?: +(\d+){TIME}{TIME}| {{27}})  (.*)")
NAME = r" +(\S.*?)(?: <cycle \d+>)? [\[(]\d+[\])]"
PRIMARY = re.compile(rf"\[\d+\]? +(\d+\.\d){TIME}{TIME}(?: +(\d+)?(?:\+(\d+))?(?= ))?{NAME}")
RELATIVE = re.compile(rf"(?:{TIME}{TIME})?(?: +(\d+)?(?:[/+](\d+))?(?= ))?{NAME}")
BUSY_OR_USUAL = re.compile(
    "s of CPU time in|no sample saw|child processes|samples missed|samples add up|was crowded")


@dataclass
class Entry:
    name: str = ""
    percent: float = 0
    self: float = 0
    children: float = 0
    calls: int = 0
    inner_calls: int = 0
    spontaneous: bool = False
    callers: list = field(default_factory=list)
    callees: list = field(default_factory=list)


def parse_entry(block):
    entry = Entry()
    for line in block.splitlines():
        if line.strip() == "<spontaneous>":
            entry.spontaneous = True
        elif found := PRIMARY.fullmatch(line):
            entry.percent, entry.self, entry.children = map(float, found.group(1, 2, 3))
            entry.calls, entry.inner_calls = int(found[4] or 0), int(found[5] or 0)
            entry.name = found[6]
        else:
            found = RELATIVE.fullmatch(line)
            assert found, line
            (entry.callees if entry.name else entry.callers).append(Line(
                found[5], float(found[1] or 0), float(found[2] or 0),
                int(found[3] or 0), int(found[4] or 0)))
    return entry


class Report:
    slack = 12  # in percentage points

    def __init__(self, text, notes=""):
        self.text, self.notes = text, notes
        # All but the summary of a record, and what a busy machine adds to it.
        self.warnings = [line for line in notes.splitlines()
                         if not BUSY_OR_USUAL.search(line)]
        self.rows, self.entry_list = [], []
        for page in text.split("\f\n"):
            if page.startswith("Flat profile:"):
                self.parse_flat(page.split("  name    \n")[1])
            elif "Call graph" in page:
                blocks = page.split("     name\n")[1].split("-" * 47 + "\n")
                self.entry_list = [parse_entry(block) for block in blocks[:-1]]
        self.entries = {entry.name: entry for entry in self.entry_list}
        self.calls = {row.name: row.calls for row in self.rows if row.calls}

    def parse_flat(self, table):
        for line in table.splitlines():
            found = FLAT_ROW.fullmatch(line)
            assert found, line
            self.rows.append(Row(found[7], float(found[1]), float(found[3]), int(found[4] or 0)))
            self.total = float(found[2])

    def percent(self, name):
        return sum(row.percent for row in self.rows if row.name == name)

    def percent_of_row_or_entry(self, name):
        """A report with only the call graph has no rows."""
        return self.percent(name) if self.rows else self.entries.get(name, Entry()).percent

    def share(self, name):
        """The percentage of the time that samples saw, which on a busy machine is not all of it."""
        return 100 * self.percent(name) / (100 - self.percent("<unsampled>"))

    def has_share(self, name, percent):
        return abs(self.share(name) - percent) <= self.slack

    def has_total(self, name, percent):
        """The same with its descendants, and without the profiler's time."""
        whole = 100 - sum(map(self.percent_of_row_or_entry, ["<unsampled>", "<profiler>"]))
        return abs(100 * self.entries[name].percent / whole - percent) <= self.slack

    def has_seconds(self, seconds, error):
        """With only the ticks of a crowded CPU to go by, the reader promises a note instead."""
        is_noted = "ready to run" in self.notes and "run it with perf events" in self.notes
        return abs(self.total - seconds) <= error or is_noted

    def callers(self, name):
        return {line.name: line.calls for line in self.entries[name].callers}

    def callees(self, name):
        return {line.name: line.calls for line in self.entries[name].callees}
