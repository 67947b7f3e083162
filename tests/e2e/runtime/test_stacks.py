# SPDX-License-Identifier: MIT
"""Times are measured from whole stacks, and add up to the CPU time."""
import functools
import re

import pytest

from suites import slow
from workspace import line_of

BUILDS = {"gcc": "gcc", "static": "gcc -static",
          "clang": "clang -fuse-ld=lld -fno-asynchronous-unwind-tables"}


@pytest.fixture(scope="module")
def built(shared_work):
    """Gives the path of a build, which the first test to ask makes."""
    @functools.cache
    def build(name):
        cc, *flags = BUILDS[name].split()
        shared_work.compile("stacks.c", *flags, cc=cc, output=name)
        return shared_work / name
    return build


@pytest.fixture
def profile(work, built):
    def run(scenario, *options, name="gcc", launcher=(), **env):
        result = work.run(*launcher, built(name), scenario, env=env)
        assert result.stderr == ""
        work.cpu_time = int(result.stdout) / 1e6
        return work.read(*options, built(name))
    return run


@pytest.mark.parametrize("name", BUILDS)
@pytest.mark.portable("clang")
def test_a_caller_has_the_time_that_it_caused(profile, name):
    report = profile("unequal_cost", name=name)
    assert report.callers("crunch") == {"frequent": 9, "costly": 1}
    assert report.has_total("costly", 97) and report.has_total("frequent", 3)
    assert report.warnings == []


def test_each_line_has_the_time_of_its_own_calls(profile):
    report = profile("unequal_cost", "-l", "-q")
    [entry] = [entry for entry in report.entry_list if entry.name.startswith("crunch ")]
    cheap, costly = entry.callers
    assert f"stacks.c:{line_of('stacks.c', 'crunch(291)')} " in costly.name
    assert (cheap.calls, costly.calls) == (9, 1) and costly.self > 5 * cheap.self


@pytest.mark.parametrize("name", ["gcc", "clang"])
def test_time_in_libc_goes_to_its_caller(profile, work, name):
    report = profile("in_libc", name=name)
    assert report.has_total("copy", 50) and report.has_total("format", 50)
    assert report.has_share("memcpy (libc.so.6)", 50)
    assert "snprintf (libc.so.6)" in report.callees("format")
    assert report.has_seconds(work.cpu_time, 0.1 * work.cpu_time)


def test_time_in_the_vdso(profile):
    report = profile("read_clock")
    assert report.has_total("read_clock", 100)
    assert list(report.callers("<vdso> (linux-vdso.so.1)")) == ["clock_gettime (libc.so.6)"]


@pytest.mark.parametrize("clock", ["auto", "timer"])
@pytest.mark.portable("musl", "timer")
def test_system_time_goes_to_the_call_that_took_it(profile, work, clock):
    report = profile("in_kernel", GMON_CLOCK=clock)
    # In newer libcs, read may pass the work on by a tail call.
    [in_libc] = [name for name in report.entries
                 if "(libc.so.6)" in name and "read_zeros" in report.callers(name)
                 and report.has_total(name, 50)]
    assert report.has_total("read_zeros", 50) and re.match("read |<unnamed|.*syscall", in_libc)
    assert report.has_seconds(work.cpu_time, 0.1 * work.cpu_time)


@pytest.mark.portable
def test_recursion_and_cycles_count_once(profile):
    report = profile("recursion")
    assert report.has_total("main", 100) and report.has_total("descend", 50)
    assert report.has_total("<cycle 1 as a whole>", 50)
    assert report.has_total("ping", 50) and report.has_total("pong", 49)
    assert (report.entries["descend"].inner_calls, report.callers("pong")) == (50, {"ping": 10})
    main = report.entries["main"]
    assert sum(line.self + line.children for line in main.callees) == pytest.approx(
        main.children, abs=0.03)


def test_a_stack_that_is_too_deep_is_completed_from_calls(profile):
    report = profile("too_deep")
    assert report.has_total("main", 100) and report.has_total("descend", 100)
    assert "are incomplete" in report.notes


def test_unwinding_does_not_starve_the_program(profile):
    report = profile("costly_to_unwind", GMON_RATE="10000")
    assert report.share("<profiler>") < 40 < report.share("crunch")


@pytest.mark.parametrize("name", ["gcc", "clang"])
def test_a_tail_call_is_charged_to_the_function_that_made_it(profile, name):
    report = profile("tail_calls", name=name)
    assert (report.callers("second"), report.callers("last")) == ({"first": 20}, {"second": 20})
    assert report.has_total("first", 50) and report.has_total("second", 50)
    assert report.has_total("jump_to_libc", 50) and report.has_share("memcpy (libc.so.6)", 50)


def test_waiting_is_stated(profile):
    report = profile("waiting", "--verbose")
    cpu, wall, waiting = map(float, re.search(
        r"([\d.]+) s of CPU time in ([\d.]+) s of wall time, so ([\d.]+) s waiting",
        report.notes).groups())
    ready = re.search(r"([\d.]+) s ready to run", report.notes)
    # Less than a twentieth of the run is not worth a mention.
    assert waiting >= 0.48 and wall == pytest.approx(
        cpu + waiting + float(ready[1] if ready else 0), abs=0.02 if ready else 0.07)
    assert report.has_share("crunch", 100)


def test_the_cost_of_counting_is_a_row_of_its_own(profile, work):
    report = profile("tiny_calls")
    assert report.calls["tiny"] == 50_000_000
    assert report.share("<profiler>") > 20 and not report.callers("<profiler>")
    assert report.has_seconds(work.cpu_time, 0.15 * work.cpu_time)


def test_a_short_run_says_so(profile):
    report = profile("short_run", GMON_RATE="10000")
    assert report.calls["crunch"] == 10 and "too short" in report.notes


def sampling(report):
    return tuple(map(int, re.search(r"(\d+) samples at (\d+) Hz", report.notes).groups()))


@pytest.mark.parametrize("refusal, clock", [
    (None, "auto"), (None, "timer"), ("perf", "perf"), ("perf-kills", "auto")])
@pytest.mark.parametrize("rate", [100, slow(1000), 10000])
def test_the_report_states_the_real_rate(profile, work, refusal, clock, rate):
    work.compile_plain("refusing.c", output="refusing")
    launcher = ["./refusing", refusal] if refusal else []
    probe = ["./refusing", "perf"] if refusal or clock == "timer" else []
    expected = min(rate, int(work.run(*probe, "./refusing", "highest_rate").stdout))
    report = profile("unequal_cost", "--verbose", launcher=launcher, GMON_RATE=str(rate),
                     GMON_CLOCK=clock)
    samples, stated = sampling(report)
    # Ticks also come while a hypervisor withholds the CPU, so 0.3 s can have many more samples.
    assert stated == expected and 0.1 * expected < samples < expected
    assert f"Each sample counts as {1 / expected:g} seconds." in report.text
    assert report.has_seconds(work.cpu_time, 0.04) and report.has_total("costly", 97)


@pytest.mark.portable("musl")
def test_switched_stacks(profile):
    report = profile("switching", GMON_RATE="10000")
    assert report.callers("crunch") == {"costly": 1, "coroutine": 100}
    assert report.has_total("coroutine", 25) and report.has_total("costly", 75)


@pytest.mark.portable
def test_longjmp(profile):
    report = profile("leaping", GMON_RATE="10000")
    assert report.calls["leap"] == 200 and report.has_total("leap", 100)


@pytest.mark.portable
def test_a_realigned_frame(profile):
    report = profile("realigning")
    assert report.has_total("main", 100) and report.warnings == []


def test_wrong_unwind_rules_lose_only_the_callers(profile):
    report = profile("wrong_rules", GMON_RATE="10000")
    assert report.share("mislead") > 50 and "are incomplete" in report.notes


@pytest.mark.portable
def test_signal_and_exit_handlers_have_their_own_time(profile):
    report = profile("handlers")
    for name in ("handler", "farewell"):
        assert report.calls[name] == 1 and report.entries[name].spontaneous
        assert report.has_total(name, 50)


@pytest.mark.parametrize("mode", ["-pie", "-static"])
def test_exceptions(work, mode):
    work.compile("throwing.cpp", mode, cc="g++")
    work.run("./prog", env={"GMON_RATE": "10000"})
    report = work.read()
    assert report.callers("thrower")["catcher"] == 40000
    assert report.has_total("catcher", 100)
