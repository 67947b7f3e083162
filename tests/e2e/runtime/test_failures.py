# SPDX-License-Identifier: MIT
"""Each system call and allocation of the runtime fails in turn: once, or from then on.

Unless GMON_TEST_ALL_FAILURES is set, each ending of the host gets only one of those, and lasting
failures start only at every third call.
"""
import errno
import os
import platform
import re
from collections import Counter
from itertools import product

import pytest

from report import Report
from workspace import Workspace

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the driver is for x86-64")

CALLS = {"in_main": 20000, "in_thread": 10000, "in_child": 9000, "in_handler": 1, "callback": 310,
         "from_many_places": 256, "first (first.so)": 110, "second (second.so)": 200}
PARENT_CALLS = {**CALLS, "in_child": 0, "callback": 300, "first (first.so)": 100}

ALLOCATORS = ("gmon_arena_new", "gmon_chunks_add")
# With good arguments, these always succeed.
INFALLIBLE = {"getpid", "gettid", "rt_sigprocmask", "futex"}
ERRORS = {"mmap": errno.ENOMEM, "mremap": errno.ENOMEM, "mprotect": errno.ENOMEM,
          "munmap": errno.ENOMEM, "sigaltstack": errno.ENOMEM, "newfstatat": errno.ENOMEM,
          "fstat": errno.ENOMEM, "openat": errno.EMFILE, "write": errno.ENOSPC,
          "close": errno.EIO, "read": errno.EIO, "timer_create": errno.EAGAIN}
# Each sample makes these.
MOST_TURNS = {"clock_gettime": 12, "getrusage": 4, "prctl": 8, "rt_sigpending": 2}
FOR_GOOD = 1 << 30

CASES = [("counted", "once", "exit"), ("counted", "for_good", "_exit"),
         ("traced", "once", "_exit"), ("traced", "for_good", "exit")]
IS_LONG = bool(os.environ.get("GMON_TEST_ALL_FAILURES"))
if IS_LONG:
    CASES = list(product(["counted", "traced"], ["once", "for_good"], ["exit", "_exit"]))

LOSS = re.compile("too low|could not be counted|has no record beside it|only forked children"
                  "|events are missing|calls are missing|calls that were counted|unnamed")
# A process that leaves no file can tell only standard error.
WHOLE_LOSS = re.compile("the profile is lost|has no profile|out of memory")


def flat_calls(text):
    return Report(text).calls


def traced_calls(text):
    """Not by columns, which the times of a failing clock overflow."""
    rows = text.split("  name\n")[1].split("Inlining")[0]
    return {name: int(calls) for calls, name in re.findall(r"^ *(\d+) .*  (\S.*)$", rows, re.M)}


class Trial:
    def __init__(self, work, is_traced, arguments):
        self.work, self.is_traced, self.arguments = work, is_traced, arguments
        macros = work.run("gcc", "-E", "-dM", "-include", "sys/syscall.h", "-xc", "/dev/null")
        self.numbers = dict(re.findall(r"#define __NR_(\w+) (\d+)", macros.stdout))
        symbols = work.run("nm", "--radix=d", work.runtime).stdout
        for name in ALLOCATORS:
            self.numbers[name] = str(int(re.search(rf"(\d+) t {name}\n", symbols)[1]))

    def run(self, name, first, last):
        """Returns the runtime's messages."""
        for path in self.work.directory.glob("*gmon*"):
            path.unlink()
        result = self.work.run(
            "./failing_calls", "calls.log", self.numbers[name], first, last,
            0 if name in ALLOCATORS else ERRORS.get(name, errno.EPERM), "./prog",
            *self.arguments, status=7, env={"GMON_RATE": "2000", "GMON_CLOCK": "perf"})
        assert result.stdout == "finished\n"
        assert all(line.startswith("libgmon: ") for line in result.stderr.splitlines())
        # The real one says that before it fails.
        return result.stderr + ("out of memory" if name == "gmon_chunks_add" else "")

    def census(self):
        made = Counter()
        for name in ("mmap", *ALLOCATORS):
            assert "libgmon" not in self.run(name, 0, 0)
            made |= Counter((self.work / "calls.log").read_text().split())
        assert all(made[self.numbers[name]] for name in ("mmap", "write", *ALLOCATORS))
        return {name: min(made[number], MOST_TURNS.get(name, FOR_GOOD))
                for name, number in self.numbers.items()
                if made[number] and name not in INFALLIBLE}

    def check_view(self, option, parse, messages):
        result = self.work.run("gprof-lite", "-b", option, "prog", status=None)
        if result.returncode:
            assert (result.returncode, result.stdout) == (1, "") and result.stderr
            return
        found = parse(result.stdout)
        calls = {name: found.get(name, 0) for name in CALLS}
        assert all(calls[name] <= CALLS[name] for name in CALLS), calls
        is_explained = LOSS.search(result.stderr) or (
            calls == PARENT_CALLS and WHOLE_LOSS.search(messages))
        assert calls == CALLS or is_explained, f"{option} {calls} {messages!r} {result.stderr!r}"

    def check(self, name, first, last):
        messages = self.run(name, first, last)
        self.check_view("-p", flat_calls, messages)
        if self.is_traced:
            self.check_view("--format=stats", traced_calls, messages)

    def check_all(self, failures):
        faults = []
        for name, first, last in failures:
            try:
                self.check(name, first, last)
            except AssertionError as fault:
                faults.append(f"{name} {first}: {str(fault).splitlines()[0]}")
        if faults:
            pytest.fail("\n".join(faults))


@pytest.fixture(scope="module")
def built(request, tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("failures"))
    build = work.compile_traced if request.param == "traced" else work.compile
    build("failing_host.c", "-pthread", "-fno-ipa-icf")
    for name in ("first", "second"):
        build("torture_plugin.c", "-shared", "-fPIC", f"-DNAME={name}", output=f"{name}.so")
    work.compile_plain("failing_calls.c", output="failing_calls")
    return work, request.param == "traced"


@pytest.mark.parametrize("built", ["traced"], indirect=True)
def test_the_first_call_of_each_kind_fails(built):
    trial = Trial(*built, [])
    trial.check_all((name, 1, 1) for name in trial.census())


@pytest.mark.slow
@pytest.mark.parametrize("built, how, ending", CASES, indirect=["built"])
def test_each_call_fails_in_turn(built, how, ending):
    trial = Trial(*built, ["abruptly"] if ending == "_exit" else [])
    lasts = how == "for_good"
    trial.check_all((name, turn, FOR_GOOD if lasts else turn)
                    for name, count in trial.census().items()
                    for turn in range(1, count + 1, 3 if lasts and not IS_LONG else 1))
