# SPDX-License-Identifier: MIT
"""What is traced: the settings, the calls that start and stop, libc and plugins."""
import os
import re
import shlex

import pytest

import views
from workspace import SOURCE, STAGE

OUTER = "outer(inner(leaf()) leaf())"
PAUSE = "<is paused here>"
OTHER = "other(inner(leaf()))"


@pytest.fixture(scope="module", params=["gcc", "clang"])
def program(shared_work, request):
    shared_work.compile_traced("traced.c", cc=request.param, output=request.param)
    return shared_work / request.param


@pytest.fixture
def trace(work, program):
    def run(scenario, settings=""):
        assert work.run("env", *shlex.split(settings), program, scenario).stderr == ""
        return work.sketches(program)
    return run


@pytest.mark.parametrize("settings, expected", [
    ("", f"{OUTER} {OTHER}"),
    ("GMON_TRACE_CLOCK=none", f"{OUTER} {OTHER}"),
    ("GMON_TRACE_DEPTH=2", "outer(inner() leaf()) other(inner())"),
    ("GMON_TRACE_FUNCTIONS='o*, leaf'", "outer(leaf() leaf()) other(leaf())"),
    ("GMON_TRACE_FUNCTIONS=-inner,-ot?er", "outer(leaf() leaf()) leaf()"),
    ("GMON_TRACE_TRIGGERS=inner", "inner(leaf()) inner(leaf())"),
    ("GMON_TRACE_TRIGGERS=inner,other", f"inner(leaf()) {OTHER}"),
    ("GMON_TRACE_TRIGGERS=other GMON_TRACE_DEPTH=2", "other(inner())"),
    ("GMON_TRACE_TRIGGERS=other GMON_TRACE_FUNCTIONS=leaf", "other(leaf())")])
@pytest.mark.portable("clang", "TRIGGERS", "DEPTH", "CLOCK")
def test_filters_change_the_trace_but_not_the_counts(trace, work, program, settings, expected):
    assert trace("small", settings) == [expected]
    assert work.read(program).calls == {"outer": 1, "other": 1, "inner": 2, "leaf": 3}


def test_the_flat_profile_of_a_traced_run_is_true(trace, work, program):
    trace("timed")
    assert work.read(program).has_share("burn", 100)
    work.run(program, "many")
    report = work.read(program)
    assert report.calls["leaf"] == 200_001 and not any("gmon" in row.name for row in report.rows)


def test_waiting_is_apart_from_cpu_time(trace, work, program):
    trace("timed")
    rows = work.stats(program)
    assert rows["burn"].self == pytest.approx(1e8, rel=0.2)
    assert rows["nap"].wait > 9e7 and rows["nap"].on_stack < 2e7
    assert rows["slow"].wait >= rows["nap"].wait and rows["slow"].self < 2e7


def test_brief_waits_do_not_go_to_the_next_long_call(work, program):
    work.run(program, "brief_waits")
    assert work.stats(program)["compute"].self == pytest.approx(1.05e8, rel=0.3)


def test_a_host_that_closes_or_uses_up_its_descriptors(work, program):
    assert work.run("prlimit", "--nofile=64", program, "no_descriptors").stderr == ""
    assert work.stats(program)["outer"].calls == 300_000


def test_a_minimum_duration(trace, work, program):
    assert trace("timed", "GMON_TRACE_MIN=90ms") == ["slow(burn() nap())"]
    assert work.stats(program)["nap"].wait > 9e7
    assert trace("pause_and_resume", "GMON_TRACE_MIN=60s") == [
        f"stopper(<before> {PAUSE}) <line?break> {PAUSE}"]


def test_threads_take_turns(trace, work, program):
    assert trace("threads") == ["leaf() inner(leaf())", f"named({OUTER})", f"named({OUTER})"]
    assert re.findall(r"^Thread \d+ \((\w+)\)", work.view("nesting", program).stdout, re.M) == [
        program.name, "reader", program.name, "writer"]
    assert work.sketches("--thread=main", program) == ["leaf() inner(leaf())"]
    assert work.sketches("--thread=writer", program) == [f"named({OUTER})"]
    assert trace("threads", "GMON_TRACE_THREADS=main,wr*") == ["leaf() inner(leaf())", OUTER]


def test_many_threads_lose_nothing(work, program):
    work.run(program, "many_threads")
    assert "3000 threads, 30000 events" in work.view("stats", program).stdout
    assert (work / "gmon-out.rec").stat().st_size < 3_000_000
    work.run(program, "threads_at_once")
    assert {name: row.calls for name, row in work.stats(program).items()} == {
        "busy": 4, "outer": 800_000, "inner": 800_000, "leaf": 1_600_000}


def test_a_call_takes_at_most_16_bytes(work, program):
    work.run(program, "many")
    assert sorted(os.listdir(work.directory)) == ["gmon-out.rec", "gmon.out"]
    assert (work / "gmon-out.rec").stat().st_size < 16 * 400_000
    assert len(work.view("nesting", program).stdout.splitlines()) < 20


@pytest.mark.parametrize("variable, words, has_start", [
    ("GMON_TRACE_SIZE", "reached its limit of 256 KB", True),
    ("GMON_TRACE_RING", "a ring of 256 KB", False)])
@pytest.mark.portable("clang")
def test_a_limit_on_the_size(work, program, variable, words, has_start):
    few_samples = {variable: "256k", "GMON_RATE": "100"}
    assert (words in work.run(program, "many", env=few_samples).stderr) == has_start
    assert 256 * 1024 < (work / "gmon-out.rec").stat().st_size < 360 * 1024
    result = work.view("nesting", program)
    [events] = views.nesting(result.stdout)
    assert words in result.stderr and views.sketch(events).endswith(f"{OUTER} {OTHER}")
    assert ("mark first" in events) == ("events are missing here" in events) == has_start
    assert "of the 400003 calls that were counted" in work.view("stats", program).stderr


def test_a_full_disk_costs_only_the_trace(work, program):
    result = work.run("prlimit", "--fsize=1000000", program, "many")
    assert "the trace keeps only each thread's last events" in result.stderr
    assert work.read(program).calls["outer"] == 100_000
    assert "could not all be written" in work.view("stacks", program).stderr
    assert work.sketches(program)[0].endswith(OTHER)


def test_a_live_directory_on_another_file_system(work, program):
    other = f"/dev/shm/gmon-test-{os.getpid()}"
    os.mkdir(other)
    try:
        assert work.run(program, "many", env={"GMON_LIVE_DIR": other}).stderr == ""
    finally:
        os.rmdir(other)
    assert work.stats(program)["leaf"].calls == 200_001


def test_tracing_off(work, program):
    work.run(program, "pause_and_resume", env={"GMON_TRACE": "off"})
    for view in ("stats", "nesting", "stacks"):
        assert "gmon-cc --trace" in work.refusal(f"--format={view}", program)
    assert "from samples" in work.view("tree", program).stdout


@pytest.mark.parametrize("settings", ["", "GMON_TRACE=paused"])
@pytest.mark.portable("clang")
def test_stop_start_and_marks(trace, work, program, settings):
    assert trace("pause_and_resume", settings) == [
        f"stopper(<before> {PAUSE}) <line?break> leaf() {PAUSE} inner(leaf())"]
    assert work.read(program).calls["outer"] == 2


def test_a_profile_that_is_opened_again_has_a_new_trace(trace):
    assert trace("reopened") == ["inner(leaf())"]


def test_pause_and_resume_from_outside(work, program):
    with work.start(program, "on_demand", env={"GMON_TRACE": "paused"}) as process:
        for option in (f"--trace-{verb}" for verb in "pause resume resume pause pause".split()):
            assert process.stdout.read(1) == b"."
            work.run("gmon-run", option, process.pid)
            process.stdin.write(b".")
        process.communicate()
    assert work.sketches(program) == [f"{PAUSE} {OUTER} leaf() {OUTER} leaf() {PAUSE}"]
    assert work.read(program).calls["outer"] == 5


def test_gmon_run_says_why_it_cannot(work, program):
    with work.start(program, "on_demand", env={"GMON_TRACE": "off"}) as process:
        process.stdout.read(1)
        for pid, words in [(process.pid, "has no trace"), (os.getpid(), "no live record"),
                           (2**31 - 1, "no process"), ("me", "no process id")]:
            assert words in work.run("gmon-run", "--trace-pause", pid, status=125).stderr


def test_a_child_starts_with_the_open_calls(trace):
    assert trace("forks") == [f"{OUTER} forker(leaf())", "forker(inner(leaf()))"]


@pytest.mark.portable("clang", "i386")
def test_calls_of_libc(trace, work):
    files = "open(data.csv)() write(data.csv)() read(data.csv)() close(data.csv)() open()()"
    [events] = trace("use_libc", "GMON_TRACE_LIBC=on")
    assert re.sub("0x[0-9a-f]+", "M", events) == (
        f"use_libc({files} pthread_mutex_lock(M)() pthread_mutex_unlock(M)() usleep()()"
        " system(exit 3)())")
    assert (work / "data.csv").stat().st_mode & 0o707 == 0o600
    assert trace("use_libc", "GMON_TRACE_LIBC=File,sleep") == [f"use_libc({files} usleep()())"]
    assert trace("use_libc") == ["use_libc()"]


def test_a_static_program_says_what_it_lacks(work):
    work.compile_traced("traced.c", "-static")
    messages = work.run("./prog", "use_libc",
                        env={"GMON_TRACE_LIBC": "on", "GMON_TRACE_PLUGIN": "x.so"}).stderr
    assert "needs a dynamic executable" in messages and "cannot load one" in messages


@pytest.mark.parametrize("plugin_wrapper, host_wrapper, expected", [
    ("gmon-cc --trace", "gmon-cc --trace", "main(use_plugin({a}) use_plugin({b}))"),
    ("gmon-cc --trace", "gmon-cc", "{a} {b}"), ("gmon-cc --trace", "", "{a} {b}"),
    ("gmon-cc", "gmon-cc --trace", "main(use_plugin() use_plugin())")])
def test_traced_counted_and_plain_modules_mix(work, plugin_wrapper, host_wrapper, expected):
    for name in "ab":
        work.compile("plugin.c", "-shared", "-fPIC", f"-DINNER={name}", output=f"{name}.so",
                     wrapper=plugin_wrapper.split())
    work.compile("plugin_host.c", wrapper=host_wrapper.split())
    work.run("./prog", 1, "./a.so", "./b.so")
    parts = {name: f"plugin_run@({name}@()) at_unload@(unloading@())".replace("@", f" ({name}.so)")
             for name in "ab"}
    assert work.sketches() == [expected.format(**parts)]
    assert work.read().calls["a (a.so)"] == 1
    if "trace" in plugin_wrapper:
        work.run("./prog", 1, "./a.so", "./b.so", env={"GMON_TRACE_MODULES": "b"})
        assert work.sketches() == [parts["b"]]


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_traced_and_counted_objects_mix_with_the_bare_flag(work, cc):
    flag = shlex.split(work.run("gmon-cc", "--trace", "--flag", cc).stdout)
    work.compile_plain("plugin.c", *flag, "-c", "-Werror", cc=cc, output="plugin.o")
    (work / "main.c").write_text("void plugin_run(int); int main(void) { plugin_run(2); }")
    work.run("gmon-cc", cc, "main.c", "plugin.o", "-o", "prog")
    work.run("./prog")
    assert work.sketches() == ["plugin_run(inner() inner()) at_unload(unloading())"]
    assert work.read().calls["main"] == 1


@pytest.mark.needs("gfortran")
def test_fortran_functions_go_by_their_source_names(work):
    work.compile_traced("grid.f90", "-O0", cc="gfortran")
    assert work.run("./prog", env={"GMON_TRACE_FUNCTIONS": "grid::relax"}).stderr == ""
    assert list(work.stats("--function=relax", "prog")) == ["__grid_MOD_relax"]


@pytest.mark.parametrize("variable", ["FUNCTIONS", "TRIGGERS", "MODULES", "THREADS"])
def test_a_name_that_matches_nothing_is_reported(work, program, variable):
    warning = work.run(program, "small", env={f"GMON_TRACE_{variable}": "lief"}).stderr
    assert f"GMON_TRACE_{variable}: no " in warning and "'lief'" in warning
    assert "no events" in work.view("stats", program).stderr


@pytest.mark.parametrize("setting", [
    "GMON_TRACE=maybe", "GMON_TRACE_DEPTH=0", "GMON_TRACE_MIN=10", "GMON_TRACE_SIZE=1k",
    "GMON_TRACE_SIZE=99999999999G", "GMON_TRACE_RING=on", "GMON_TRACE_CLOCK=sun",
    "GMON_TRACE_LIBC=file,net", "GMON_TRACE_FUNCTIONS=leaf(int)", "GMON_TRACE_TRIGGERS=leaf\r",
    "GMON_TRACE_TRIGGERS=-leaf", "GMON_TRACE_PLUGIN=./absent.so"])
def test_a_bad_value_gets_one_warning_and_the_default(work, program, setting):
    warning = work.run("env", setting, program, "small").stderr
    assert warning.startswith(f"libgmon: ignoring {setting.split('=')[0]}")
    assert warning.count("\n") == 1 and work.sketches(program) == [f"{OUTER} {OTHER}"]


def build_plugin(work, source, *flags):
    work.compile_plain(source, "-shared", "-fPIC", f"-I{STAGE}/include", *flags, output="p.so")
    return {"GMON_TRACE_PLUGIN": "./p.so"}


def test_a_plugin_gets_the_events(work, program):
    env = build_plugin(work, "printing_plugin.c")
    *lines, last = work.run(program, "small", env=env).stderr.splitlines()
    events, depths, times = zip(*(line.rsplit(" ", 2) for line in lines))
    assert [views.sketch(events)] == work.sketches(program) == [f"{OUTER} {OTHER}"]
    assert "".join(depths) == "01221110012210" and last == "finished"
    assert list(map(int, times)) == sorted(map(int, times))
    assert "mark before 1 " in work.run(program, "pause_and_resume", env=env).stderr


@pytest.mark.portable("i386")
def test_a_plugin_cannot_disturb_the_program(work):
    work.compile_traced("argument_registers.c", *work.target.vector_flags)
    assert "enter vector" in work.run("./prog", env=build_plugin(work, "printing_plugin.c")).stderr
    env = build_plugin(work, "printing_plugin.c", "-DVERSION=99")
    assert "another version" in work.run("./prog", env=env).stderr


def test_the_example_plugin(work, program):
    env = build_plugin(work, SOURCE / "examples" / "slow_calls.c")
    printed = work.run(program, "timed", env={**env, "GMON_TRACE_SIZE": "0"}).stderr
    assert {"burn", "nap", "slow"} <= set(re.findall(r": (\w+) took", printed))
