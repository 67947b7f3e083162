# SPDX-License-Identifier: MIT
"""Shares of time agree with what a program measures itself, or else the report says so."""
import os
import random
import re
import subprocess

import pytest

from record_file import NODES, TIMES, Record, pin
from targets import SOURCE

IN_STEP = "unreliable: the program keeps in step"
TICKS_ONLY, TICK_MS, BIAS = 4, 4, 0x7f0000000000


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile(SOURCE / "bench" / "workloads" / "self_timed.c", "-fno-ipa-icf",
                        "-pthread", "-Wl,--build-id=0x0123456789abcdef")
    return shared_work / "prog"


def measure(work, program, arguments, launcher=(), **env):
    """The report, and by how many points its worst share is off."""
    true = work.run(*launcher, program, *arguments.split(), env=env).stdout.splitlines()
    report = work.read("--verbose", program)
    found = {name: entry.percent for name, entry in report.entries.items()}
    return report, max(abs(found.get(name, 0) - float(percent))
                       for name, percent in map(str.split, true))


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["auto", "timer"])
@pytest.mark.parametrize("phases", [
    "read=600 compute=400", "read=10000 compute=10000", "read=10000 read=500",
    "fault=500 compute=500"])
def test_system_time_goes_to_its_cause(work, program, phases, clock):
    report, error = measure(work, program, f"3 steady {phases}", GMON_CLOCK=clock)
    assert error < report.slack and IN_STEP not in report.notes
    assert "unreliable" not in report.notes or "ready to run" in report.notes


def test_the_signals_own_system_time_counts_once(work, program):
    report, _ = measure(work, program, "0.5 steady compute=5000 compute=5000", GMON_RATE="10000")
    cpu = float(re.search(r"([\d.]+) s of CPU time", report.notes)[1])
    assert report.total == pytest.approx(cpu, rel=0.08)


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["auto", "timer"])
@pytest.mark.parametrize("loop", [
    "1 sleep=20000 compute=2500 compute=2500", "2 spin=20000 compute=2500 compute=2500",
    "0.8 sleep=20000 read=2000 read=2000", "0.8 threads=20000 compute=2000 compute=2000"])
def test_a_frame_loop_is_right_or_called_unreliable(work, program, loop, clock):
    report, error = measure(work, program, loop, GMON_CLOCK=clock)
    assert error < report.slack or "unreliable" in report.notes


def test_a_run_without_samples_says_so(work, program):
    report, _ = measure(work, program, "0.1 steady compute=500 compute=500", GMON_CLOCK="none")
    assert "sampling was off" in report.notes and "unreliable" not in report.notes


@pytest.fixture
def crowded():
    """The words that run a command on a core that a busy loop has too."""
    launcher = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with subprocess.Popen([*launcher, "sh", "-c", "while :; do :; done"]) as rival:
        yield launcher
        rival.kill()


@pytest.mark.slow
def test_ticks_on_a_crowded_core_are_right_or_have_a_note(work, program, crowded):
    report, error = measure(work, program, "2 steady compute=1000 compute=3000", crowded,
                            GMON_CLOCK="timer")
    assert re.search("was crowded|unreliable", report.notes) or error < report.slack / 2


def test_a_shared_core_is_not_waiting(work, program, crowded):
    if not os.path.exists("/proc/self/schedstat"):
        pytest.skip("the kernel keeps no statistics of its scheduler")
    report, _ = measure(work, program, "0.5 steady compute=5000 compute=5000", crowded)
    wall, ready = map(float, re.search(
        r"([\d.]+) s of wall time.* ([\d.]+) s ready to run", report.notes).groups())
    blocked = re.search(r"([\d.]+) s waiting", report.notes)
    # Saving the record, and a hypervisor's other guests, do block it a little.
    assert ready > 0.2 * wall and (not blocked or float(blocked[1]) < ready / 2)


def notes_on_ticks(work, program, cycle_ms, phase_at, sleeps=False, jitter_ms=0):
    """Of a made-up run.  The function gives the phase at a place in the cycle, or None."""
    starts = work.functions(program)
    rng, nodes, periods, times = random.Random(1), {"first": 3, "second": 4}, {3: 0, 4: 0}, []
    start_ms = 0.7
    for tick in range(1, 3000):
        while tick * TICK_MS >= start_ms + cycle_ms:
            start_ms += cycle_ms + rng.uniform(0, jitter_ms)
        if node := nodes.get(phase_at(tick * TICK_MS - start_ms)):
            periods[node] += TICK_MS
            times += [tick * TICK_MS * 100 << 21 | node] * TICK_MS
    record = Record()
    record.process(len(times), cpu_ns=len(times) * 10**6, flags=TICKS_ONLY)
    record.module("/gone/prog", bytes.fromhex("0123456789abcdef"), BIAS, 0x10000, BIAS)
    record.thread(4243, "only", record.words(1, sleeps * int(3000 * TICK_MS / cycle_ms), 0))
    record.add(NODES, record.words(
        1, 0, 0, 0, pin(1, starts["main"] + 1), 1, 0, 0,
        *(word for name, node in nodes.items()
          for word in (pin(1, starts[name] + 1), 2, periods[node], 0))))
    record.add(TIMES, record.words(*times))
    (work / "made.rec").write_bytes(record.finish())
    return work.read(program, "made.rec").notes


def two_phases(place_ms):
    return "first" if 0 <= place_ms < 5 else "second" if 5 <= place_ms < 10 else None


def without_pause(place_ms):
    return two_phases(place_ms) or "second"


@pytest.mark.parametrize("cycle_ms, is_in_step", [
    (20, True), (16, True), (50, True), (20.37, False), (17.3, False)])
@pytest.mark.parametrize("phase_at", [two_phases, without_pause])
def test_a_cycle_in_step_with_the_tick_is_found(work, program, phase_at, cycle_ms, is_in_step):
    notes = notes_on_ticks(work, program, cycle_ms, phase_at, sleeps=phase_at is two_phases)
    assert (IN_STEP in notes) == is_in_step


@pytest.mark.parametrize("phase_at", [two_phases, without_pause])
def test_a_cycle_that_wanders_is_sampled_fairly(work, program, phase_at):
    assert "unreliable" not in notes_on_ticks(work, program, 20, phase_at,
                                              sleeps=phase_at is two_phases, jitter_ms=3)


def test_brief_work_that_only_sometimes_reaches_a_tick(work, program):
    rng = random.Random(2)

    def phase_at(place_ms):
        return "second" if 0 <= place_ms < rng.uniform(1, 2) else None
    assert IN_STEP in notes_on_ticks(work, program, 5, phase_at, sleeps=True)
