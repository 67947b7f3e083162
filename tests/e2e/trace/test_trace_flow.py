# SPDX-License-Identifier: MIT
"""The trace is well nested and whole, however calls end."""
import re
import time

import pytest

import views
from suites import slow
from targets import LINKS


@pytest.fixture(scope="module", params=["gcc", "clang"])
def program(shared_work, request):
    shared_work.compile_traced("unusual_flow.c", cc=request.param, output=request.param)
    return shared_work / request.param


@pytest.mark.parametrize("cc, flags", [
    slow("g++", "-O0"), ("g++", "-O2"), slow("g++", "-O2 -static -fcf-protection"),
    ("clang++", "-O0"), ("clang++", "-O2")])
@pytest.mark.portable("-static", "clang -O0")
def test_random_calls_come_back_exactly(work, cc, flags):
    # Clang marks no landing pad for exceptions, which a newer libgcc needs for branch targets.
    if work.target.name == "aarch64" and cc == "clang++":
        flags += " -mbranch-protection=pac-ret"
    work.compile_traced("random_calls.cpp", *flags.split(), cc=cc)
    for seed in range(8):
        clock = ["auto", "auto", "monotonic", "none"][seed // 2]
        expected = work.run("./prog", seed, env={"GMON_TRACE_CLOCK": clock}).stdout.splitlines()
        assert {"enter", "exit", "left", "mark"} == {event.split()[0] for event in expected}
        for folding in ([], ["--no-fold"]):
            assert views.nesting(work.view("nesting", *folding, "prog").stdout) == [expected], seed


@pytest.mark.parametrize("cc, linker, mode", LINKS)
def test_link_modes(work, cc, linker, mode):
    work.compile_traced("nested_calls.c", f"-fuse-ld={linker}", mode, cc=cc)
    assert work.run("./prog").stderr == ""
    assert work.sketches() == ["main(" + " ".join(["outer(inner() inner())"] * 3) + ")"]
    assert work.read_both().calls == {"main": 1, "outer": 3, "inner": 6}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("setting", ["GMON_TRACE=on", "GMON_TRACE_MIN=1ns"])
@pytest.mark.portable("MIN")
def test_every_register_survives(work, cc, setting):
    work.compile_traced("argument_registers.c", *work.target.vector_flags, cc=cc)
    work.run("./prog", env=dict([setting.split("=")], **work.target.safe_clock))
    traced = {name: row.calls for name, row in work.stats().items()}
    assert traced == work.read().calls and len(traced) >= 6


@pytest.mark.parametrize("wrapper", [["gmon-cc"], ["gmon-cc", "--trace"]])
def test_gcc_with_instrument_functions(work, wrapper):
    work.compile("nested_calls.c", "-finstrument-functions", wrapper=wrapper)
    work.run("./prog")
    assert work.sketches() == ["main(" + " ".join(["outer(inner() inner())"] * 3) + ")"]
    assert work.read().calls == {"main": 1, "outer": 3, "inner": 6}


@pytest.mark.parametrize("scenario, expected", [
    ("deep_exit", "descend(descend(leaf()?)?)"),
    ("thread_exit", "descend(descend(!)!)"),
    ("alternate_stack_in_a_frame",
     "descend(descend(slow_handler(returning_handler(in_handler()))))"),
    ("tail_calls_of_libc", " ".join(["clear_often(clear() clear() leaf() clear())"] * 3)),
    ("coroutines",
     "resume(generate(leaf() yield(~)~)) resume(generate(yield() leaf() yield(~)~)) leaf()")])
@pytest.mark.portable("clang", "musl coroutines", "i386 thread")
def test_calls_that_do_not_return(work, program, scenario, expected):
    work.run(program, scenario)
    assert work.sketches(program) == [expected]


def test_time_after_a_jump_is_where_it_landed(work, program):
    work.run(program, "work_after_jump")
    row = work.stats(program)["work_after_jump"]
    assert row.self_percent > 80 and row.self_wait > 9e7


@pytest.mark.parametrize("functions", ["*", "leaf,descend"])
def test_a_handler_that_switches_stacks_does_no_harm(work, program, functions):
    work.run(program, "green_threads",
             env={"GMON_TRACE_RING": "1M", "GMON_TRACE_FUNCTIONS": functions})
    assert work.read(program).calls["preempt"] >= 3000


def test_a_malloc_that_takes_a_lock(work):
    work.compile_traced("locking_malloc.c")
    for libc in ("off", "on"):
        assert work.run("./prog", env={"GMON_TRACE_LIBC": libc}).stderr == ""
        assert work.stats()["main"].calls == 1


@pytest.mark.parametrize("cc, flag", [("gcc", "-fplt"), ("gcc", "-fno-plt"), ("clang", "-fplt")])
def test_a_patched_function_keeps_the_time_of_its_tail_call(work, cc, flag):
    work.compile_plain("tail_calls_out.c", flag, "-DLIBRARY", "-shared", "-fPIC", cc=cc,
                       output="libnap.so")
    work.compile_plain("tail_calls_out.c", flag, "./libnap.so", cc=cc)
    clear_us = int(work.run("gmon-run", "--quiet", "--trace", "./prog").stdout)
    result = work.view("stats")
    rows = views.stats(result.stdout)
    for name in ("direct", "indirect", "outer", "inner", "in_library (libnap.so)"):
        assert rows[name].calls == 4 and rows[name].shortest > 4.9e6, name
    assert rows["brief"].shortest < 1e6 and rows["sleeps"].self_wait > 4 * 4.5e6
    # The program's own clock has the profiler's work in it too, which the report subtracts.
    subtracted = views.number(re.search(r"other work, (.*) in all", result.stdout)[1])
    assert 750 * clear_us - subtracted < rows["clear"].on_stack < 1250 * clear_us
    assert rows["clear"].on_stack > rows["main"].self
    assert "were not seen" not in result.stderr


@pytest.mark.parametrize("cc, flags", [
    ("g++", "-fplt"), ("g++", "-fno-plt"), ("g++", "-fcf-protection -Wl,-z,ibtplt"),
    ("clang++", "-Os -no-pie")])
def test_a_callback_keeps_the_time_of_its_tail_call(work, cc, flags):
    work.compile_plain("callbacks_out.cpp", *flags.split(), cc=cc)
    work.run("gmon-run", "--quiet", "--trace", "./prog", "known")
    rows = work.stats()
    body, = (name for name in rows if "_M_run" in name)
    for name in (body, "once", "at_exit"):
        assert rows[name].calls == 1 and rows[name].self_wait > 29e6, name
    assert "brief() at_exit()" in work.sketches()[0]
    assert "still open" not in work.view("nesting").stdout


def test_samples_do_not_show_how_a_tail_call_is_timed(work):
    work.compile_plain("callbacks_out.cpp", cc="g++")
    work.run("gmon-run", "--quiet", "--trace", "./prog", "busy")
    # On a crowded CPU the ticks can miss half of the reads, and that time has no stack.
    stacks = [line for line in work.text("--format=folded", "prog").splitlines()
              if not line.startswith("<unsampled>")]
    heaviest = max(stacks, key=lambda line: float(line.split()[-1]))
    assert re.search(r"main;.*read", heaviest) and "gmon" not in heaviest


@pytest.mark.parametrize("view", ["stats", "tree", "nesting", "chrome"])
def test_an_end_that_is_guessed_is_told(work, view):
    work.compile_plain("callbacks_out.cpp", cc="g++")
    # A sample inside the call would show where it ends.
    work.run("gmon-run", "--quiet", "--trace", "./prog", "unknown", env={"GMON_CLOCK": "none"})
    assert "ends were not seen" in work.view(view).stderr


@pytest.mark.parametrize("cc", ["g++", "clang++"])
def test_a_patched_function_ends_where_its_jump_lands(work, cc):
    work.compile_plain("callbacks_out.cpp", cc=cc)
    work.run("gmon-run", "--quiet", "--trace", "./prog", "jumps")
    rows = work.stats()
    assert rows["jump"].calls == rows["throws"].calls == 1
    assert rows["lands"].self_wait > 29e6 and rows["catches"].self_wait > 29e6


def test_tail_recursion_takes_no_stack(work):
    work.compile_traced("unusual_flow.c")
    work.run("./prog", "tail_recursion")
    rows = work.stats()
    assert (rows["is_even"].calls, rows["is_odd"].calls) == (500_001, 500_000)
    assert max(path.count("/") for path in views.tree(work.view("tree").stdout)) == 15


@pytest.mark.parametrize("scenario", ["signals", "signals_on_alternate_stack"])
@pytest.mark.portable("clang", "riscv64")
def test_handlers_that_interrupt_hooks(work, program, scenario):
    calls, signals = map(int, work.run(program, scenario).stdout.split())
    assert {name: row.calls for name, row in work.stats(program).items()} == {
        "descend": calls, "leaf": calls, "returning_handler": signals, "in_handler": signals}
    assert "did not return" not in work.view("nesting", program).stdout
    assert all(re.fullmatch(r"(descend/)?(leaf/)?(returning_handler/)?(in_handler/)?", f"{path}/")
               for path in views.tree(work.view("tree", program).stdout))


@pytest.mark.portable("clang", "riscv64")
def test_handlers_that_jump_out_of_hooks(work, program):
    calls, signals = map(int, work.run(program, "signals_that_jump").stdout.split())
    rows = work.stats(program)
    assert rows["jumping_handler"].calls == rows["in_handler"].calls == signals
    assert calls <= rows["leaf"].calls <= calls + signals and not rows["descend"].recursive


@pytest.mark.parametrize("setting", ["GMON_TRACE=on", "GMON_TRACE_RING=64K"])
def test_a_trace_survives_sigkill_up_to_its_last_event(work, program, setting):
    work.run("env", setting, program, "killed", status=-9)
    result = work.view("stacks", program)
    assert "did not finish" in result.stderr
    assert views.open_calls(result.stdout) == [["descend  [5001 deep]"]]
    assert work.stats(program)["descend"].calls == 5001
    assert (work.stats(program)["leaf"].calls == 50_000) == ("RING" not in setting)


def test_young_calls_show_despite_a_minimum(work, program):
    work.run(program, "killed", status=-9, env={"GMON_TRACE_MIN": "100s"})
    assert views.open_calls(work.view("stacks", program).stdout) == [["descend  [5001 deep]"]]


def watch(work, program, is_stuck):
    """The stacks of a running program, once they show that it is stuck."""
    for _ in range(600):
        result = work.run("gprof-lite", "-b", "--format=stacks", program, status=None)
        if is_stuck(result.stdout):
            assert "is still running" in result.stderr and "damaged" not in result.stderr
            return result.stdout
        time.sleep(0.05)
    raise AssertionError(result)


def activities(text):
    return [(views.number(cpu), views.number(wait)) for cpu, wait in re.findall(
        r"last event, (.*) computing and (?:at least )?(.*) waiting", text)]


def test_a_deadlock_is_found(work, program):
    with work.start(program, "deadlock", env={"GMON_TRACE_LIBC": "lock"}) as process:
        try:
            text = watch(work, program, lambda text: text.count("enter  take_second") == 2
                         and all(wait > 2e8 > 4 * cpu for cpu, wait in activities(text)))
        finally:
            process.kill()
    for output in (text, work.view("stacks", program).stdout):
        first, second = views.open_calls(output)
        assert first[1:] == second[1:] == ["take_second", "transfer"]
        # Each waits for the lock that the other has taken.
        for waiter, holder in zip((first, second), reversed(output.split("\nThread ")[1:])):
            assert waiter[0].startswith("pthread_mutex_lock(0x") and f"exit   {waiter[0]}" in holder


def test_an_endless_loop_without_calls_is_found(work, program):
    with work.start(program, "silent_loop") as process:
        try:
            text = watch(work, program, lambda text: any(cpu > 1e8 for cpu, _ in activities(text)))
        finally:
            process.kill()
    assert views.open_calls(text) == [["spin", "descend"]]


@pytest.mark.parametrize("limit", ["GMON_TRACE_SIZE", "GMON_TRACE_RING"])
def test_an_endless_loop_of_calls_is_found(work, program, limit):
    with work.start(program, "calling_loop", env={limit: "128K"}) as process:
        try:
            for _ in range(10):
                text = watch(work, program, lambda text: text.count("  leaf\n") >= 10)
                assert views.open_calls(text)[0][-2:] == ["retry", "descend"]
        finally:
            process.kill()
    assert sum(path.stat().st_size for path in work.directory.glob("*.events")) <= 132 * 1024
