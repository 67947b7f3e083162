# SPDX-License-Identifier: MIT
"""Counts and times of programs with several threads."""
import re

import pytest

from report import Report
from suites import slow


@pytest.fixture(scope="module", params=["-pie", "-static"])
def program(shared_work, request):
    shared_work.compile("threads.c", request.param, output=request.param[1:])
    return shared_work / request.param[1:]


@pytest.fixture
def profile(work, program):
    def run(scenario):
        work.output = work.run(program, scenario).stdout
        return work.read(program)
    return run


@pytest.mark.portable("i386")
def test_counts_are_exact(profile, work, program):
    report = profile("same_function")
    assert report.callers("tick") == {"worker": 8_000_000}
    assert report.calls["worker"] == 4
    assert work.read_gnu(program).calls["tick"] == 8_000_000


def test_time_is_that_of_all_threads(profile):
    report = profile("all_busy")
    assert report.has_seconds(0.3, 0.05)
    assert report.has_share("burner", 100)


@pytest.mark.parametrize("scenario, count", [("some_brief", 4000), slow("many_brief", 100_000)])
def test_ended_threads_keep_their_counts_but_not_their_memory(profile, work, program, scenario,
                                                              count):
    assert profile(scenario).callers("tick") == {"brief": count, "key_destructor": count}
    assert work.read("--thread=brief", program).calls["brief"] == count


def test_a_thousand_live_threads(profile):
    report = profile("many_alive")
    assert report.callers("tick") == {"patient": 1_000_000} and report.calls["patient"] == 1000


def test_the_smallest_stack(profile):
    assert profile("smallest_stack").has_share("burner", 100)


@pytest.mark.portable("i386", "static")
def test_threads_are_merged_listed_and_chosen(profile, work, program):
    merged = profile("of_three_kinds")
    assert merged.has_share("burner", 50) and merged.has_share("uncounted", 50)
    rows = {name: (calls, tid) for calls, tid, name in re.findall(
        r"^ *[\d.]+ +[\d.]+ +(\d+) .* (\d+)  (parser|writer)$",
        work.text("--threads", program), re.M)}
    assert (rows["parser"][0], rows["writer"][0]) == ("4", "3")
    for choice in ("parser", "p?r*", rows["parser"][1]):
        report = work.read("--thread", choice, program)
        assert report.calls == {"named": 1, "tick": 2, "burner": 1}
        assert report.has_share("burner", 100)
    assert work.read("--thread=parser", "--thread=writer", program).calls["tick"] == 4
    assert "no thread has the id or name 'reader'" in work.refusal("--thread=reader", program)


def test_a_report_for_each_thread(profile, work, program):
    profile("of_three_kinds")
    parts = re.split(r"(?:\f\n)?Thread \d+ \((.*)\) of .*\n\f\n",
                     work.text("-b", "--per-thread", program))
    reports = dict(zip(parts[1::2], parts[2::2]))
    assert Report(reports["writer"]).calls == {"named": 1, "tick": 2}
    assert reports["parser"] == work.text("-b", "--thread=parser", program)


def test_c11_threads_are_sampled(profile):
    assert profile("c11_thread").has_share("c11_worker", 100)


@pytest.mark.portable("i386", "static")
def test_a_thread_that_blocks_signals_is_sampled_and_an_idle_one_is_left_alone(profile):
    assert profile("worker_blocks_signals").has_share("blocked_burner", 100)


def test_exit_while_others_count(profile):
    report = profile("exit_while_running")
    assert report.calls["endless"] == 3
    assert list(report.callers("tick")) == ["endless"]


@pytest.mark.portable("i386", "static")
def test_counts_are_exact_under_signal_handlers(profile, work):
    assert profile("handler_interrupts_hook").calls["tick"] == int(work.output)
