# SPDX-License-Identifier: MIT
"""Calls keep their nesting and their time across switches, wherever the stacks lie."""
import pytest

import views
from suites import slow

ROUNDS = 5


@pytest.fixture(scope="module", params=["gcc -O2", slow("gcc -O0"), "clang -O2", "gmon-run"])
def command(shared_work, request):
    output = request.param.replace(" ", "")
    if request.param == "gmon-run":
        shared_work.compile_plain("fibers.c", output="plain")
        return ["gmon-run", "--quiet", "--trace",
                "--include-function=main,turn,resume,between,task,heavy,light,yield,leaf",
                shared_work / "plain"]
    cc, level = request.param.split()
    shared_work.compile_traced("fibers.c", level, cc=cc, output=output)
    return [shared_work / output]


def calls_by_context(work, program):
    """Without the calls of the scheduler, under which the coroutines appear, or inlined ones."""
    calls = {}
    for path, figures in views.tree(work.view("tree", program).stdout).items():
        path = path.removeprefix("main/").removeprefix("turn/resume/")
        calls[path] = calls.get(path, 0) + int(figures[-1])
    return {path: number for path, number in calls.items()
            if path != "main" and not path.endswith("/cpu_us")}


def expected_calls(count, schedule):
    resumes = (ROUNDS + 1) * (1 if schedule == "ring" else count)
    calls = {"turn": ROUNDS + 1, "turn/resume": resumes, "turn/between": resumes,
             "task": count, "task/yield": count}
    for name in ("heavy", "light"):
        each = ROUNDS * count // 2
        calls |= {f"task/{name}": each, f"task/{name}/yield": each, f"task/{name}/leaf": 2 * each}
    return calls


@pytest.mark.parametrize("scenario", [
    "context rising plain", "context carved plain", "context heap ring", "context rising threads",
    "hand falling plain", "hand carved ring", "hand rising ring", "hand heap threads",
    "jump carved plain", "jump falling ring"])
@pytest.mark.portable("hand", "gmon-run", "musl", "-O0", "heap", "falling", "i386 threads")
def test_a_function_that_yields_keeps_its_calls_and_time(work, command, scenario):
    share, call_us = map(int, work.run(*command, *scenario.split(), 4).stdout.split())
    assert calls_by_context(work, command[-1]) == expected_calls(4, scenario.split()[-1])
    result = work.view("stats", command[-1])
    rows = views.stats(result.stdout)
    heavy, light = rows["heavy"], rows["light"]
    assert "could not be followed" not in result.stderr and not heavy.recursive
    assert abs(100 * heavy.on_stack / (heavy.on_stack + light.on_stack) - share) < 5
    assert heavy.mean == pytest.approx((heavy.on_stack + heavy.wait) / heavy.calls, rel=0.02)
    assert heavy.on_stack / heavy.calls == pytest.approx(1000 * call_us, rel=0.15)


@pytest.mark.parametrize("scenario", ["context rising threads", "hand falling ring"])
def test_thousands_of_coroutines(work, command, scenario):
    work.run(*command, *scenario.split(), 4000)
    assert calls_by_context(work, command[-1]) == expected_calls(4000, scenario.split()[-1])


@pytest.mark.parametrize("place", ["carved", "rising"])
def test_filters_follow_coroutines(work, place):
    work.compile_traced("fibers.c")
    work.run("./prog", "context", place, "plain", 4,
             env={"GMON_TRACE_FUNCTIONS": "main,heavy,leaf,between"})
    assert {path: figures[-1] for path, figures in views.tree(work.view("tree").stdout).items()
            } == {"main": 1, "main/heavy": 10, "main/heavy/leaf": 20, "main/leaf": 20,
                  "main/between": 24}
    work.run("./prog", "context", place, "plain", 4, env={"GMON_TRACE_TRIGGERS": "heavy"})
    assert {name: row.calls for name, row in work.stats().items()} == {
        "heavy": 10, "leaf": 20, "yield": 10}


@pytest.fixture(scope="module", params=["gcc", "clang"])
def places(shared_work, request):
    shared_work.compile_traced("stack_places.c", cc=request.param, output=request.param)
    return shared_work / request.param


@pytest.mark.parametrize("scenario, expected", [
    ("callback_after_tail_call", [" ".join(["sort(measure() compare())"] * 256)]),
    ("calls_after_jumps", ["land(with_large_frame(jump(!)!) leaf() jump(!) leaf())"]),
    ("stack_used_again",
     ["resume(twice(yield(~)~)) resume(once(yield(~)~)) resume(once(yield() leaf()))"]),
    ("stack_freed_unseen", ["once(yield(!)!) leaf()"]),
    ("resumed_in_child", ["resume(once(yield(~)~))", "resume(once(yield() leaf()))"])],
    ids=lambda value: value if isinstance(value, str) else "")
def test_nesting_does_not_depend_on_addresses(work, places, scenario, expected):
    work.run(places, scenario)
    assert work.sketches(places) == expected
    assert "coroutine" not in work.view("nesting", places).stderr


@pytest.mark.parametrize("scenario, note", [
    ("shared_stack", "could not be followed"), ("moved_unseen", "could not be followed"),
    ("switches_without_hooks", "next to switches between coroutines")])
def test_what_cannot_be_followed_is_said(work, places, scenario, note):
    work.run(places, scenario)
    for view in ("stats", "tree"):
        assert note in work.view(view, places).stderr


def test_code_without_unwind_tables_nests(work):
    work.compile_plain("nested_calls.c", "-fno-asynchronous-unwind-tables")
    work.run("gmon-run", "--trace", "--include-function=main,outer,inner", "./prog")
    assert work.sketches() == ["main(" + " ".join(["outer(inner() inner())"] * 3) + ")"]
