# SPDX-License-Identifier: MIT
"""Threads, forks, plugins, signals, jumps and control calls at once, sampled at 10 kHz.

GMON_TEST_SEEDS is the number of seeds for each build.
"""
import os
import signal
import struct
import subprocess
from collections import defaultdict

import pytest

from suites import seeds
from workspace import Workspace

SEEDS = int(os.environ.get("GMON_TEST_SEEDS", 6))
BUILDS = {"counted": ("gcc", "g++", ("gmon-cc",)),
          "traced": ("gcc", "g++", ("gmon-cc", "--trace")),
          "clang-traced": ("clang", "clang++", ("gmon-cc", "--trace"))}
HANG_SECONDS = 60
PID_OFFSET = 112


@pytest.fixture(scope="module", params=BUILDS)
def built(request, tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("torture"))
    cc, cxx, wrapper = BUILDS[request.param]
    work.compile("torture.cpp", "-pthread", cc=cxx, wrapper=wrapper)
    for name in ("first", "second"):
        work.compile("torture_plugin.c", "-shared", "-fPIC", f"-DNAME={name}", cc=cc,
                     wrapper=wrapper, output=f"{name}.so")
    return work.directory, "--trace" in wrapper


def run_to_end(work, *command):
    """A hang ends the children too."""
    with subprocess.Popen(command, cwd=work.directory, text=True, start_new_session=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          env={**work.environment, "GMON_RATE": "10000"}) as process:
        try:
            output, errors = process.communicate(timeout=HANG_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert (process.returncode, errors) == (0, "")
    return output


def records_by_process(work):
    """A live record that is left is later than its process's sealed one."""
    return {struct.unpack_from("Q", (work / name).read_bytes(), PID_OFFSET)[0]: name
            for name in work.names("gmon-out*.rec") + work.names("gmon-live-*.rec")}


def assert_within(calls, bounds, record):
    by_function = {name.split(" (")[0]: count for name, count in calls.items()}
    for name, (least, most) in bounds.items():
        assert least <= by_function.get(name, 0) <= most, (name, record)


@pytest.mark.parametrize("seed", seeds(SEEDS))
def test_torture(work, built, seed):
    directory, is_traced = built
    for name in ("prog", "first.so", "second.so"):
        os.link(directory / name, work / name)
    counted, traced = defaultdict(dict), defaultdict(dict)
    for line in run_to_end(work, "./prog", str(seed)).splitlines():
        pid, name, *bounds = (int(word) if word.isdigit() else word for word in line.split())
        counted[pid][name], traced[pid][name] = bounds[:2], bounds[2:]
    records = records_by_process(work)
    assert counted and set(records) <= set(counted)
    for pid in counted:
        record = records.get(pid)
        entries = work.read("-q", "prog", record).entry_list if record else []
        assert_within({entry.name: entry.calls + entry.inner_calls for entry in entries},
                      counted[pid], record)
        if is_traced and any(least for least, _ in traced[pid].values()):
            rows = work.stats("prog", record)
            assert_within({name: row.calls for name, row in rows.items()}, traced[pid], record)
    # A thousand traces would fill a small disk.
    for name in work.names("gmon*"):
        (work / name).unlink()
