# SPDX-License-Identifier: MIT
"""Reads the same figures out of every report of the run in known_run.py.

Each reader takes a report's bytes, and yields rows of a name, its own milliseconds and its calls.
None stands for a figure that this kind of report does not have.
"""
import csv
import gzip
import io
import json
import re

import views
from known_run import FUNCTIONS, LINES, MS
from report import Report

OWNERS = {place: name for (_, name), place in LINES.items()}


def function_of(name):
    """Without its module.  A name with a position stands for the function that owns that line."""
    position = re.search(r"\((\w+\.c):(\d+)", name)
    return OWNERS.get(position and (position[1], int(position[2]))) or name.split()[0]


def matches(pattern, output):
    return re.findall(pattern, output.decode(), re.M)


def flat(output):
    for row in Report(output.decode()).rows:
        yield row.name, 1000 * row.self, row.calls


def graph(output):
    for entry in Report(output.decode()).entry_list:
        yield entry.name, 1000 * entry.self, entry.calls


def prof(output):
    for seconds, calls, name in matches(
            r"^ +[\d.]+ +([\d.]+) +[\d.]+ +(?:(\d+) +[\d.]+ +)?([a-z].*)", output):
        yield name, 1000 * float(seconds), int(calls or 0)


def source(output):
    for seconds, name in matches(r"^([\d.]+)s .*/\* \w+ (\w+)", output):
        yield name, 1000 * float(seconds), 0
    for name, calls in matches(r"int (\w+)\(void\)\n +(\d+) -> ", output):
        yield name, 0, int(calls)


def counts(output):
    for name, calls in matches(r"\((\w+):0x\w+\) (\d+) executions", output):
        yield name, None, int(calls)


def modules(output):
    for seconds, calls, name in matches(r"^ *[\d.]+ +([\d.]+) +[\d.]+ +(\d*)  (\S+)", output):
        yield name, 1000 * float(seconds), int(calls or 0)


def threads(output):
    for seconds, calls, name in matches(r"^ *[\d.]+ +(\d+\.\d\d)(.{13}).* (\w+)$", output):
        yield name, 1000 * float(seconds), int(calls.strip() or 0)


def comparison(output):
    """Of the run with itself."""
    for old, new, calls, name in matches(
            r"^ +([\d.]+) +([\d.]+) +\+0\.000 +(?:\+0\.0 +)?(?:(\d+) +\3 +0 +)?([a-z].*)", output):
        assert old == new
        yield name, 1000 * float(new), int(calls or 0)


def summary(output):
    for seconds, calls, name in matches(r"^ +([\d.]+) s .*±.*% +(\d*)(?:inlined)? +([a-z]+)",
                                        output):
        yield name, 1000 * float(seconds), int(calls or 0)


def stats(output):
    for name, row in views.stats(output.decode()).items():
        yield name, row.self / MS, None


def tree(output):
    for path, (_, _, own, *_) in views.tree(output.decode().rstrip("\f\n")).items():
        yield path.split("/")[-1], own / MS, None


def nesting(output):
    """A call's duration is its own time, less that of the calls inside it."""
    open_calls = {}
    for line in output.decode().splitlines():
        if line.startswith("Thread "):
            stack = open_calls.setdefault(line, [])
        elif found := re.match(r" +\d\.\d{9} +(?:([\d.]+ [mn]s) +)?(?:\d times |(\}) )?(.*)", line):
            duration, closes, name = found.groups()
            if not duration:
                stack.append(name)
                continue
            if closes:
                stack.pop()
            yield name, views.number(duration) / MS, None
            if stack:
                yield stack[-1], -views.number(duration) / MS, None


def last_states(output):
    """These have no sums, so only the names count."""
    for name in FUNCTIONS:
        if re.search(rf"  {name}\b", output.decode()):
            yield name, None, None


def chrome(output):
    stack, last = [], 0
    for event in json.loads(output)["traceEvents"]:
        if event["ph"] in "BE":
            if stack:
                yield stack[-1], (event["ts"] - last) / 1000, None
            stack = [*stack, event["name"]] if event["ph"] == "B" else stack[:-1]
            last = event["ts"]


def folded(output):
    for stack, microseconds in matches(r"^(.*) (\d+)$", output):
        yield stack.split(";")[-1], int(microseconds) / 1000, None


def varints(data):
    number = shift = 0
    for byte in data:
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield number
            number = shift = 0


def message(data):
    """A protocol buffer's values, by the number of their field."""
    fields, rest = {}, iter(data)
    for tag in varints(rest):
        value = next(varints(rest))
        fields.setdefault(tag >> 3, []).append(
            bytes(next(rest) for _ in range(value)) if tag & 7 else value)
    return fields


def pprof_stacks(output):
    """Yields each sample's values, and its locations: lists of function, file and line."""
    profile = message(gzip.decompress(output))
    functions = {function[1][0]: [profile[6][function[field][0]].decode() for field in (2, 4)]
                 for function in map(message, profile[5])}
    locations = {location[1][0]: [(*functions[line[1][0]], line[2][0])
                                  for line in map(message, location[4])]
                 for location in map(message, profile[4])}
    for sample in map(message, profile[2]):
        yield list(varints(sample[2][0])), [locations[each] for each in varints(sample[1][0])]


def pprof(output):
    for (*calls, nanoseconds), locations in pprof_stacks(output):
        yield locations[0][0][0], nanoseconds / MS, sum(calls)


def json_export(output):
    """With -l, the times are those of the lines."""
    export = json.loads(output)
    for function in export["functions"]:
        yield function["name"], 0 if "lines" in export else function["self_ns"] / MS, \
            function["calls"] or 0
    for line in export.get("lines", ()):
        yield f"({line['file'].split('/')[-1]}:{line['line']})", line["self_ns"] / MS, 0


def csv_export(output):
    for row in csv.DictReader(io.StringIO(output.decode())):
        yield row["name"], 1000 * float(row["self_seconds"]), int(row["calls"] or 0)


def callgrind(output):
    names = dict(matches(r"^c?fn=(\(\d+\)) (.*)", output))
    for number, nanoseconds in matches(r"^fn=(\(\d+\)).*\n(?:fi=.*\n)?\d+ (\d+)", output):
        yield names[number], int(nanoseconds) / MS, None


def picture(output):
    """All times of the run are multiples of 10 ms, which undoes the rounding of the shares."""
    [seconds] = matches(r"prog: ([\d.]+) s of", output)
    for name, percent in matches(r'(?:label="|>)(\w[^<\\\n]*)(?:\\n|</text>\n.*>)self ([\d.]+)%',
                                 output):
        yield name, round(float(percent) * float(seconds) * 10, -1), None


def page(output):
    """From the samples, since the page's views are drawn from those."""
    data = json.loads(matches(r'(?s)type="application/json">(.*?)</script>', output)[0])
    for stack, nanoseconds in zip(data["cpu"]["stack"], data["cpu"]["time"]):
        name = data["functions"]["name"][data["stacks"]["function"][stack]]
        if name != "<hidden modules>":
            yield name, nanoseconds / MS, None
