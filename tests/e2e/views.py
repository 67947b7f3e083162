# SPDX-License-Identifier: MIT
"""Parses the views of a trace."""
import re
from collections import namedtuple

UNITS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
ENDINGS = {"": "exit", "did not return": "left", "still open": "open", "end not known": "unknown",
           "suspended": "suspended"}
LINE = re.compile(r"( *\d+\.\d{9}(?: +[\d.]+ (?:[num]?s))*)? *(?:\[\d+\] )?(?:(\d+) times )?(.*)")
STATS_COLUMNS = {"calls": 12, "self": 10, "self_percent": 6, "on_stack": 10, "percent": 6,
                 "self_wait": 10, "wait": 10, "shortest": 10, "mean": 10, "median": 10, "p99": 10,
                 "longest": 10, "longest_at": 14}
Stats = namedtuple("Stats", [*STATS_COLUMNS, "recursive"])


def number(text):
    """Of nanoseconds, if it has a unit."""
    value, *unit = text.split() or ["0"]
    return float(value) * UNITS[unit[0]] if unit else float(value)


def line_events(text):
    if text.startswith("<"):
        return [text.replace("<mark>", "mark").strip("<>")]
    name, *remarks = re.split(r"  \[", text)
    ending = next((ENDINGS[remark[:-1]] for remark in remarks if remark[:-1] in ENDINGS), "exit")
    if name.endswith(" {"):
        return [f"enter {name[:-2]}"]
    return [f"{ending} {name[2:]}"] if name[0] == "}" else [f"enter {name}", f"{ending} {name}"]


def nesting(text):
    """Each thread's events, with the repeats written out, in the order of the threads."""
    threads = {}
    for line in text.split("\n\n", 1)[1].splitlines():
        if line.startswith("Thread "):
            repeats = threads.setdefault(line, [(1, [])])
        elif threads:
            _, times, rest = LINE.fullmatch(line).groups()
            if rest == "{":
                repeats.append((int(times), []))
            elif rest == "}":
                times, events = repeats.pop()
                repeats[-1][1].extend(events * times)
            else:
                repeats[-1][1].extend(line_events(rest) * int(times or 1))
    assert all(len(repeats) == 1 for repeats in threads.values())
    return [repeats[0][1] for repeats in threads.values()]


def sketch(events):
    """As in outer(inner() !left()), where ! did not return, ? is still open and ~ suspended."""
    marks = {"exit": ")", "left": "!)", "open": "?)", "unknown": "?)", "suspended": "~)"}
    words = [f" {name}(" if kind == "enter" else marks.get(kind, f" <{name}>")
             for kind, name in (event.split(" ", 1) for event in events)]
    return "".join(words).replace("( ", "(").strip()


def stats(text):
    rows = {}
    for line in text.split("  name\n")[1].split("\n\n")[0].splitlines():
        values, at = [], 0
        for width in STATS_COLUMNS.values():
            values.append(number(line[at:at + width]))
            at += width
        rows[line[at + 2:].removesuffix(" *")] = Stats(*values, line.endswith(" *"))
    return rows


def tree(text):
    """Each context, as its names with slashes, and the figures before it."""
    lines = text.split("\n\n")[1].splitlines()
    column, path, contexts = lines[0].index("function"), [], {}
    for line in lines[1:]:
        name = line[column:].lstrip()
        path[(len(line) - column - len(name)) // 2:] = [name]
        contexts["/".join(path)] = [number(found) for found in re.findall(
            r"[\d.]+(?: [num]?s\b)?", line[:column])]
    return contexts


def open_calls(text):
    """Each thread's, the innermost first."""
    return [[line[26:] for line in table.splitlines()]
            for table in re.findall(r"the innermost first\n((?:.+\n)+)", text)]
