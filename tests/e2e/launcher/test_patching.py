# SPDX-License-Identifier: MIT
"""gmon-run --count and --trace: what is patched is exact, and the rest is left alone."""
import json
import re
import shutil

import pytest

import callgrind_file
import views
from patched import NESTED, SKIPPED, build_arrivals, own
from suites import slow
from workspace import Workspace, source_of

COUNTED = {"tiny_with_padding": 100, "with_landing_pad": 100, "reads_by_rip": 100,
           "branches_at_once": 200, "calls_at_once": 100, "calls_through_pointer": 100,
           "return_address": 300, "jumps_away_if": 200, "loops_near_start": 100,
           "case_near_start": 100, "returns_after_call": 100, "points_into_table": 100,
           "switches_when_cold": 100, "holds_constants": 100, "reads_constants": 100,
           "follows_pointer": 100,
           "takes_second_way": 100, "leaves_all_alone": 100, "keeps_state": 100, "main": 1}


def all_calls(work, program="prog"):
    """With recursive ones."""
    return own({each["name"]: each["calls"] + each["recursive_calls"]
                for each in json.loads(work.text("--format=json", program))["functions"]
                if each["calls"] is not None})


def log(work, verdict="skipped"):
    rows = [line.split("\t") for line in (work / "gmon-run.log").read_text().splitlines()]
    return {name: reason for _, name, said, reason in rows if said == verdict}


@pytest.mark.parametrize("cc, flags", [
    ("gcc", "-O0"), ("gcc", "-O3"), ("gcc", "-no-pie -fno-pie"), ("gcc", "-fcf-protection"),
    # Without more alignment, outer is like returns_after_call in patch_shapes.S.
    ("gcc", "-fpatchable-function-entry=5 -falign-functions=32"),
    ("gcc", "-fpatchable-function-entry=7,2"),
    ("gcc", "-fcf-protection -fpatchable-function-entry=2"), ("gcc", "-fuse-ld=gold"),
    ("gcc", "-fno-asynchronous-unwind-tables"), ("gcc", "-Wl,-z,pack-relative-relocs"),
    ("clang", "-O0"), ("clang", "-fuse-ld=lld"), ("clang", "-fpatchable-function-entry=5")])
def test_builds_of_all_kinds(work, cc, flags):
    work.compile_plain("nested_calls.c", *flags.split(), cc=cc)
    before = (work / "prog").read_bytes()
    summary = work.run("gmon-run", "--trace", "./prog").stderr
    assert re.fullmatch(r"gmon-run: counted \d+ and traced \d+ of \d+ functions in 1 module;"
                        r" skipped \d; see gmon-run.log\n", summary)
    report = work.read_both()
    assert own(report.calls) == NESTED and report.callers("inner") == {"outer": 6}
    assert "main(" + " ".join(["outer(inner() inner())"] * 3) + ")" in work.sketches()[0]
    assert (work / "prog").read_bytes() == before


@pytest.mark.parametrize("mode", ["--count", "--trace"])
@pytest.mark.parametrize("link", ["-pie", "-no-pie"])
def test_awkward_functions(work, mode, link):
    work.compile_plain("patch_shapes.c", source_of("patch_shapes.S"), link)
    summary = work.run("gmon-run", mode, "./prog").stderr
    assert own(work.read().calls) == COUNTED
    reasons = log(work)
    assert all(words in reasons[name] for name, words in SKIPPED.items())
    assert f"skipped {len(reasons)};" in summary
    if mode == "--trace":
        untraced = log(work, "not traced")
        assert own({name: row.calls for name, row in work.stats().items()}) == {
            name: count for name, count in COUNTED.items() if name not in untraced}
        assert not {"jumps_away_if", "branches_at_once", "leaves_all_alone"} & set(untraced)
        assert "no room" in untraced["returns_after_call"]


@pytest.mark.parametrize("mode", ["--count", "--trace"])
def test_instructions_whose_lengths_capstone_does_not_know(work, mode):
    work.compile_plain("patch_rounding.c", source_of("patch_rounding.S"))
    expected = work.run("./prog").stdout
    assert work.run("gmon-run", mode, "./prog").stdout == expected
    assert own(log(work)) == {"starts_with_unknown": "its first instructions cannot be moved"}
    # Without AVX-512 the plan is made and applied, but only main runs.
    called = ["rounds_and_returns", "rounds_and_adds", "rounds_in_a_loop", "reads_by_rip"]
    calls = work.read().calls
    assert calls["main"] == 1
    assert [calls.get(name) for name in called] == [1 if expected else None] * len(called)


@pytest.mark.parametrize("mode", ["--count", "--trace"])
@pytest.mark.parametrize("link", ["-pie", "-no-pie"])
def test_code_in_several_segments(work, mode, link):
    (work / "far.ld").write_text("SECTIONS { .far 0x1000000 : { *(.far) }"
                                 " .farther 0x2000000 : { *(.farther) } } INSERT AFTER .bss;")
    work.compile_plain("far_code.c", link, "-Wl,-T,far.ld")
    assert work.run("readelf", "-lW", "prog").stdout.count(" R E ") == 3
    work.run("gmon-run", mode, "./prog")
    report = work.read()
    assert own(report.calls) == {"main": 1, "farther_top": 5, "far_middle": 15, "near_leaf": 30}
    assert report.callers("near_leaf") == {"far_middle": 30}
    assert mode == "--count" or work.stats()["farther_top"].calls == 5


def test_a_signal_handler_can_unwind_from_any_instruction(work):
    work.compile_plain("patch_steps.c", source_of("patch_shapes.S"), "-fno-omit-frame-pointer")
    work.run("gmon-run", "--count", "./prog")
    assert work.read().calls["calls_at_once"] == 2


def test_handlers_that_cannot_be_found_keep_a_module_unpatched(work):
    work.compile_plain("throwing.cpp", "-pthread", cc="g++")
    work.run("objcopy", "--dump-section", ".eh_frame_hdr=index", "prog")
    index = (work / "index").read_bytes()
    (work / "index").write_bytes(index[:2] + b"\xff\xff" + index[4:])
    work.run("objcopy", "--update-section", ".eh_frame_hdr=index", "prog")
    work.run("gmon-run", "--count", "./prog")
    assert "no index" in log(work)["*"]


def test_a_skipped_function_has_time_and_no_false_zero(work):
    work.compile_plain("light_heavy.c")
    work.run("gmon-run", "--count", "--exclude-function=heavy", "./prog")
    report = work.read("-z", "prog")
    assert report.calls["light"] == 10 and "heavy" not in report.calls
    assert report.has_share("heavy", 75) and "may have run uncounted" in report.notes
    assert "#####" not in work.text("-A", "prog") and "(heavy" not in work.text("-zC", "prog")


def test_a_stripped_program_has_the_same_counts(work):
    work.compile_plain("throwing.cpp", "-pthread", cc="g++", output="whole")
    work.run("strip", "whole", "-o", "prog")
    work.run("gmon-run", "--count", "./prog")
    assert all_calls(work, "whole")["thrower"] == 240000 and 240000 in all_calls(work).values()


@pytest.mark.parametrize("cc, level", [slow("g++", "-O0"), ("g++", "-O2"), slow("g++", "-Os"),
                                       slow("g++", "-O2 -fno-pie -no-pie"),
                                       ("clang++", "-O2")])
def test_random_calls_with_exceptions_jumps_and_signals(work, cc, level):
    work.compile_plain("random_calls.cpp", *level.split(), *work.link_flags(), cc=cc)
    for seed in range(4):
        expected = work.run("./prog", seed).stdout
        names = {line.split()[1] for line in expected.splitlines() if line.startswith("enter")}
        assert work.run("gmon-run", "--trace", f"--include-function={','.join(names)}", "./prog",
                        seed).stdout == expected
        assert all_calls(work) == {name: expected.count(f"enter {name}\n") for name in names}
        traced = names - set(log(work, "not traced"))
        assert len(traced) > len(names) / 2
        assert views.nesting(work.view("nesting", "prog").stdout) == [[
            line for line in expected.splitlines()
            if line.startswith("mark") or line.split()[1] in traced]], seed


@pytest.mark.parametrize("mode", ["--count", "--trace"])
def test_every_argument_survives(work, mode):
    work.compile_plain("argument_registers.c", "-mavx2")
    work.run("gmon-run", mode, "./prog")
    assert len(own(work.read().calls)) >= 6


def test_threads_count_exactly(work):
    work.compile("threads.c", "-pthread", output="built")
    work.run("./built", "same_function")
    expected = work.read("built").calls
    work.compile_plain("threads.c", "-pthread", *work.link_flags())
    work.run("gmon-run", "--count", "./prog", "same_function")
    assert own(work.read().calls) == expected and max(expected.values()) >= 10 ** 6


@pytest.mark.needs("valgrind")
def test_counts_are_those_of_callgrind(work):
    work.compile_plain("call_shapes.c")
    work.run("valgrind", *callgrind_file.OPTIONS, "./prog")
    theirs = callgrind_file.calls_in(work / "callgrind.out")
    work.run("gmon-run", "--count", "./prog")
    ours = all_calls(work)
    assert ours == {name: theirs[name] for name in ours} and len(ours) > 5


def test_libraries_are_patched_as_they_arrive(work):
    work.compile_plain("plugin.c", "-O0", "-shared", "-fPIC", output="liba.so")
    work.compile_plain("plugin.c", "-O0", "-shared", "-fPIC", "-DINNER=other", output="libb.so")
    work.compile_plain("plugin_host.c", "-Wl,-rpath,$ORIGIN")
    work.run("gmon-run", "--count", "./prog", 3, "liba.so", "libb.so", "liba.so")
    assert own(work.read().calls) == {
        "main": 1, "use_plugin": 3, "inner (liba.so)": 6, "other (libb.so)": 3,
        **{f"{name} (lib{letter}.so)": count for letter, count in (("a", 2), ("b", 1))
           for name in ("plugin_run", "unloading", "at_unload")}}


def test_libraries_that_arrive_together_are_patched_before_any_constructor(work):
    build_arrivals(work)
    work.compile_plain("patch_arrivals.c", "-shared", "-fPIC", "-DOUTER", output="libfirst.so")
    # It fails once it is mapped, as nothing defines what it calls.
    work.compile_plain("patch_arrivals.c", "-shared", "-fPIC", "-DINNER", output="libbroken.so")
    result = work.run("gmon-run", "--count", "./prog", "./libfirst.so", "./libbroken.so",
                      "./libbroken.so", "./libouter.so")
    assert result.stdout.split() == ["loaded", "failed", "failed", "loaded"]
    assert work.read().calls["called_early (libouter.so)"] == 2 and "*" not in log(work)


@pytest.mark.parametrize("flag", ["-nostartfiles", "-Wl,-init,construct"])
def test_code_that_a_thread_may_be_running_is_left_alone(work, flag):
    build_arrivals(work, flag)
    work.run("gmon-run", "--count", "./prog", "./libouter.so", env={"THREAD": "1"})
    assert own(work.read().calls) == {"main": 1} and "may be running" in log(work)["*"]


def test_nor_are_threads_overtaken_that_start_before_a_pg_program(work):
    build_arrivals(work)
    work.compile_plain("patch_arrivals.c", "-pg", "-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN",
                       "-louter")
    work.run("gmon-run", "--count", "./prog", env={"THREAD": "1"})
    assert own(work.read().calls) == {"main": 1} and "may be running" in log(work)["*"]


def test_a_library_that_is_replaced_on_disk_is_left_alone(work):
    build_arrivals(work, "-nostartfiles")
    result = work.run("gmon-run", "--count", "./prog", "./libouter.so", env={"REPLACE": "1"})
    assert result.stdout == "loaded\n" and "not that of the file" in log(work)["*"]


@pytest.mark.parametrize("options, expected", [
    ("", {"main", "callback", "call_back (libown.so)"}),
    ("--exclude-module=libown", {"main", "callback"}),
    ("--exclude-module=* --include-module=libo?n.so", {"call_back (libown.so)"}),
    ("--include-module=* --include-function=call*,main,printf --exclude-function=callback",
     {"main", "call_back (libown.so)"})])
def test_patterns(work, options, expected):
    work.compile_plain("library.c", "-DLIBRARY", "-shared", "-fPIC", output="libown.so")
    work.compile_plain("library.c", "-O0", "-L.", "-lown", "-Wl,-rpath,$ORIGIN")
    work.run("gmon-run", "--count", *options.split(), "./prog")
    assert set(own(work.read().calls)) == expected


def test_system_libraries_only_when_asked_and_libc_never(work):
    work.compile_plain("throwing.cpp", "-pthread", cc="g++")
    for options, has_runtime in (([], False), (["--include-module=*"], True)):
        work.run("gmon-run", "--count", *options, "./prog")
        calls = work.read().calls
        assert calls.get("__cxa_throw (libstdc++.so.6)") == (40000 if has_runtime else None)
        assert not any(re.search("libc.so|ld-linux|libgmon", name) for name in calls)


def test_no_memory_stays_both_writable_and_executable(work):
    maps = work.run("gmon-run", "--count", "--include-module=*", "cat", "/proc/self/maps").stdout
    assert " r-xp " in maps and " rwxp " not in maps


def test_a_damaged_unwind_table_harms_nothing(work):
    work.compile_plain("nested_calls.c")
    (work / "junk").write_bytes(b"\x01\x1b\x03\x3b" + b"\xff\xff\xff\x7f" * 6)
    work.run("objcopy", "--update-section", ".eh_frame_hdr=junk", "prog")
    work.run("gmon-run", "--count", "./prog")
    assert own(work.read().calls) == NESTED


TEXT = "".join(f"line {number * 7919 % 10007} of text\n" for number in range(60000))
REAL = {
    "gzip": ["gzip", "-9nc", "text"],
    "xz": ["xz", "-T2", "-1", "--block-size=200k", "-c", "text"],
    "sqlite3": ["sqlite3", ":memory:", "create table t(a); with recursive n(i) as (select 1 union"
                " all select i+1 from n limit 20000) insert into t select i*i%977 from n;"
                " select a, count(*) from t group by a; select nothing;"],
    "perl": ["perl", "-ne", "use POSIX; $n{$_}++ for split; eval { die };"
             " END { print qq($_ $n{$_}\\n) for sort keys %n; exit 3 }", "text"],
    "python3": ["/usr/bin/python3", "-c", "import json, re, threading, decimal\n"
                "t = threading.Thread(target=lambda: print(json.dumps(re.findall(r'\\d+7 ',"
                " open('text').read())), decimal.Decimal(2).sqrt())); t.start(); t.join(); 1/0"],
    "git": ["git", "diff", "--no-index", "--stat", "-p", "text", "other"],
    "bash": ["bash", "-c", "f() { sort | uniq -c; }; for i in 1 2; do cut -d' ' -f2 text | f |"
             " tail -n $i; done; x=$(ls | wc -l); trap 'echo bye $x' EXIT; (exit 4)"],
    "g++": ["g++", "-O2", "-S", "-o", "-", source_of("namesakes.cpp")]}


def real_case(name, mode):
    if name in ("xz", "sqlite3", "git"):
        return pytest.param(name, mode, marks=pytest.mark.needs(name))
    return slow(name, mode) if name in ("perl", "python3", "g++") else (name, mode)


@pytest.mark.parametrize("name, mode", [*(real_case(name, "--count") for name in REAL),
                                        *(real_case(name, "--trace") for name in REAL
                                          if name != "g++")])
def test_real_programs_do_the_same(tmp_path, name, mode):
    command, work = REAL[name], Workspace(tmp_path)
    (work / "text").write_text(TEXT)
    (work / "other").write_text(TEXT.replace("77 ", "78 "))
    plain = work.run(*command, status=None)
    patched = work.run("gmon-run", "--quiet", mode, "--include-module=*",
                       *(["--trace-ring=4M"] if mode == "--trace" else []), *command,
                       status=plain.returncode)
    assert patched.stdout == plain.stdout and plain.stdout
    if name == "xz" and "Permission denied" in patched.stderr:
        pytest.skip("this xz forbids itself to open files; see docs/limits.md")
    assert patched.stderr == plain.stderr
    assert sum(work.read("-p", shutil.which(command[0])).calls.values()) > 1000
