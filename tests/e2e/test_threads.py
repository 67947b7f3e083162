# SPDX-License-Identifier: MIT
import pytest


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


def test_counts_are_exact(profile, work, program):
    report = profile("same_function")
    assert report.callers("tick") == {"worker": 8_000_000}
    assert report.calls["worker"] == 4
    assert work.read_gnu(program).calls["tick"] == 8_000_000


def test_time_is_that_of_all_threads(profile):
    report = profile("all_busy")
    assert report.total == pytest.approx(0.3, abs=0.05)
    assert report.has_share("burner", 100)


def test_ended_threads_keep_their_counts_but_not_their_memory(profile):
    assert profile("many_brief").callers("tick") == {"brief": 4400, "key_destructor": 4400}


def test_c11_threads_are_sampled(profile):
    assert profile("c11_thread").has_share("c11_worker", 100)


def test_a_thread_that_blocks_signals_is_sampled_and_an_idle_one_is_left_alone(profile):
    assert profile("worker_blocks_signals").has_share("blocked_burner", 100)


def test_exit_while_others_count(profile):
    report = profile("exit_while_running")
    assert report.calls["endless"] == 3
    assert list(report.callers("tick")) == ["endless"]


def test_counts_are_exact_under_signal_handlers(profile, work):
    assert profile("handler_interrupts_hook").calls["tick"] == int(work.output)
