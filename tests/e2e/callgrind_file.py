# SPDX-License-Identifier: MIT
"""The calls that Valgrind has seen."""
import re
from collections import Counter

OPTIONS = ["--tool=callgrind", "--compress-strings=no", "--separate-recs=1", "--demangle=no",
           "--callgrind-out-file=callgrind.out"]


def calls_in(path):
    calls = Counter()
    for name, count in re.findall(r"^cfn=(.*)\ncalls=(\d+)", path.read_text(), re.M):
        calls[name] += int(count)
    return calls
