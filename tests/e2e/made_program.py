# SPDX-License-Identifier: MIT
"""Programs that never run, and records that put chosen samples on their labelled lines."""
import hashlib
import json
import re

from record_file import CUT, PROFILER, Record, pin

BIAS = 0x7f0000000000


class MadeProgram:
    """A line that ends with a comment of one word has that as its label."""

    def __init__(self, work, name, sources, *flags):
        self.path = work / name
        self.build_id = hashlib.sha256(repr((sources, flags)).encode()).digest()[:8]
        for file, text in sources.items():
            (work / file).parent.mkdir(exist_ok=True)
            (work / file).write_text(text)
        work.run("gcc", "-g", "-fPIE", "-pie", f"-Wl,--build-id=0x{self.build_id.hex()}", *flags,
                 *sources, "-o", name)
        self.labels = {(file.split("/")[-1], number): found[1] for file, text in sources.items()
                       for number, line in enumerate(text.splitlines(), 1)
                       if (found := re.search(r"/\* (\w+) \*/$", line))}
        self.lines = {label: number for (_, number), label in self.labels.items()}
        self.addresses = {"profiler": PROFILER, "cut": CUT}
        table = work.run("objdump", "--dwarf=decodedline", name).stdout
        for file, line, address in re.findall(r"^(\S+\.cc?) +(\d+) +(0x\w+)", table, re.M):
            self.addresses.setdefault(self.labels.get((file, int(line))),
                                      pin(1, int(address, 16) + 2))

    def write(self, path, stacks, run=8):
        """The stacks give the milliseconds for labels with blanks between them, outermost first."""
        record, total = Record(), sum(stacks.values())
        record.process(total, run=run, cpu_ns=total * 10**6)
        record.module("/gone/prog", self.build_id, BIAS, 0x100000, BIAS)
        record.thread(4243, "only")
        record.stacks(1, [([self.addresses[label] for label in stack.split()], periods)
                          for stack, periods in stacks.items() if periods])
        path.write_bytes(record.finish())
        return path


def compare(work, old, old_record, new, new_record, *options):
    """Returns the JSON."""
    return json.loads(work.text("--diff", "--format=json", *options, old.path, old_record,
                                new.path, new_record))


def verdicts(comparison, kind):
    """By name, for "self" or "total": those that are not noise."""
    return {change["name"]: change[kind]["verdict"]
            for change in [comparison["whole"], *comparison["changes"]]
            if change[kind] and change[kind]["verdict"] in ("faster", "slower")}
