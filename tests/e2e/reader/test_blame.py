# SPDX-License-Identifier: MIT
"""The right function gets the time, under a name of its own."""
import re

import pytest

from made_up import Executable, call_shapes


def run(work, scenario, *flags, **options):
    work.compile("blame.c", *flags, **options)
    work.run("./prog", scenario)


def test_a_cold_part_counts_toward_its_function(work):
    run(work, "cold_split")
    assert "parse.cold" in Executable(work).address
    report = work.read("-z", "prog")
    assert report.calls["parse"] == 10 and report.has_share("parse", 100)
    assert report.callers("complain") == {"parse": 10}
    assert "parse.cold" not in report.text


@pytest.mark.parametrize("flag", ["-fuse-ld=bfd", "-fuse-ld=lld", "-fuse-ld=gold", "-Wl,-z,ibtplt"])
def test_stubs_are_named(work, flag):
    work.compile_plain("blame.c", "-pg", "-fno-builtin", flag)
    stub = re.search(r"call +(\w+) <labs@plt>", work.run("objdump", "-d", "prog").stdout)[1]
    executable = Executable(work)
    executable.low = int(stub, 16) if int(stub, 16) < executable.low else executable.low
    executable.high = max(executable.high, int(stub, 16) + 16)
    executable.write({int(stub, 16): 30, "scan": 10}, [("main", "scan", 1)])
    assert [(row.name, row.self) for row in work.read("--force", "prog").rows] == [
        ("labs@plt", 0.3), ("scan", 0.1)]


def test_time_in_stubs_goes_to_no_neighbour(work):
    run(work, "scan", "-fno-builtin")
    report = work.read()
    assert report.calls["scan"] == 1
    assert {row.name for row in report.rows if row.self} & set(work.functions()) <= {"scan"}
    assert sum(map(report.share, ["scan", "labs@plt", "labs (libc.so.6)"])) > 100 - report.slack


@pytest.fixture(scope="module")
def stripped_once(shared_work):
    run(shared_work, "locals")
    shared_work.run("objcopy", "--only-keep-debug", "prog", "prog.debug")
    shared_work.run("strip", "-x", "prog")
    return shared_work


@pytest.fixture
def stripped(work, stripped_once):
    work.copy_files_of(stripped_once)
    return work


def assert_names_hidden(report):
    assert (report.calls["hidden"], report.calls["visible"]) == (20, 1)
    assert report.has_share("hidden", 100) and report.warnings == []


def test_code_without_a_symbol_is_unnamed(stripped):
    report = stripped.read()
    first = report.rows[0]
    assert re.fullmatch(r"<unnamed \.text\+0x\w+>", first.name) and first.calls == 20
    assert report.has_share(first.name, 100) and "shown as unnamed" in report.notes


def test_a_debug_link_is_followed(stripped):
    stripped.run("objcopy", "--add-gnu-debuglink=prog.debug", "prog")
    assert_names_hidden(stripped.read())
    (stripped / ".debug").mkdir()
    (stripped / "prog.debug").rename(stripped / ".debug/prog.debug")
    stripped.run("strip", "prog")
    assert_names_hidden(stripped.read())
    assert "hidden (blame.c:" in stripped.text("-l", "prog")


def test_a_debug_file_of_another_build_is_not_used(stripped):
    stripped.run("objcopy", "--add-gnu-debuglink=prog.debug", "prog")
    stripped.compile("blame.c", "-O1", output="prog.debug")
    report = stripped.read()
    assert "hidden" not in report.calls and "from another build" in report.notes


def test_a_build_id_is_followed(stripped):
    build_id = re.search(r"Build ID: (\w+)", stripped.run("readelf", "-n", "prog").stdout)[1]
    place = stripped / "store/.build-id" / build_id[:2]
    place.mkdir(parents=True)
    (stripped / "prog.debug").rename(place / f"{build_id[2:]}.debug")
    assert_names_hidden(stripped.read("--debug-dir=store", "prog"))


@pytest.mark.parametrize("cc, flags", [("gcc", []), ("gcc", ["-flto"]), ("clang", [])])
def test_inlined_functions_get_rows_on_request(work, cc, flags):
    run(work, "inlining", *flags, cc=cc)
    assert work.read().has_share("driver", 100)
    report = work.read("--inlines", "prog")
    assert report.calls["driver"] == 2 and "kernel (inlined in driver)" not in report.calls
    assert report.has_share("kernel (inlined in driver)", 75) and report.has_share("driver", 25)


def test_an_openmp_region_keeps_its_own_row(work):
    # Otherwise the thread that is done first spins in libgomp, for longer on a busy machine.
    work.environment["OMP_WAIT_POLICY"] = "passive"
    run(work, "solve", "-fopenmp")
    report = work.read()
    assert report.calls["solve._omp_fn.0"] == 2 and report.has_share("solve._omp_fn.0", 100)


def twins(work, directories, *flags):
    """Two static functions named helper, with 3 calls and with 5."""
    paths = [work / path for path in directories]
    for path, user, calls in zip(paths, ("first", "second"), (3, 5)):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'#include "work.h"\nstatic FN void helper(void) {{ BURN_MS({calls}); }}\n'
                        f"FN void {user}(void) {{ REPEAT ({calls}) helper(); KEEP(); }}\n")
    (work / "main.c").write_text("void first(void), second(void);\n"
                                 "int main(void) { first(); second(); return 0; }\n")
    work.compile(work / "main.c", *paths, *flags)
    work.run("./prog")


@pytest.mark.parametrize("flags", [[], ["-g0"]])
def test_two_static_functions_of_one_name_have_their_files(work, flags):
    twins(work, ["a.c", "b.c"], *flags)
    report = work.read()
    assert report.callees("first") == {"helper (a.c)": 3}
    assert report.callees("second") == {"helper (b.c)": 5}
    assert list(work.read("-pb.c:helper", "prog").calls.values()) == [5]


def test_they_differ_even_when_their_files_have_one_name(work):
    twins(work, ["a/util.c", "b/util.c"])
    assert sorted(n for name, n in work.read().calls.items() if "helper" in name) == [3, 5]
    assert list(work.read("-pa/util.c:helper", "prog").calls.values()) == [3]


def test_lto_clones_keep_their_own_rows(work):
    twins(work, ["a.c", "b.c"], "-flto")
    assert {name: n for name, n in work.read().calls.items() if "helper" in name} == {
        "helper.lto_priv.0": 3, "helper.lto_priv.1": 5}


@pytest.mark.parametrize("option", ["-q", "-Q"])
def test_a_path_is_not_taken_for_a_call(work, option):
    twins(work, ["a/util.c", "b/util.c"])
    report = work.read(f"{option}*/a/util.c", "prog")
    assert ("first" in report.entries, "second" in report.entries) == (
        option == "-q", option == "-Q")
    report = work.read("-k", "first/a/util.c:helper", "prog")
    assert sorted(n for name, n in report.calls.items() if "helper" in name) == [5]


def test_an_inlined_function_does_not_select_its_host(work):
    run(work, "inlining")
    report = work.read("--inlines", "-N", "kernel", "prog")
    assert report.has_total("driver", 100) and "no whole function" in report.notes


def test_the_variants_of_a_destructor_differ(work):
    (work / "d.cpp").write_text(
        "struct A { virtual ~A(); };\nA::~A() {}\nint main() { A a; delete new A; }\n")
    work.compile(work / "d.cpp", "-O0", cc="g++")
    work.run("./prog")
    assert sorted(n for name, n in work.read().calls.items() if "~A" in name) == [1, 2]


def test_a_cut_reaches_into_a_cycle(work):
    call_shapes(work)
    entries = work.read("-e", "term", "prog").entries
    assert "expr" in entries and "term" not in entries and "factor" not in entries


def test_a_debug_link_is_followed_from_the_real_file(stripped):
    (stripped / "links").mkdir()
    (stripped / "links/other").symlink_to("../linked")
    stripped.run("objcopy", "--strip-all", "--add-gnu-debuglink=prog.debug", "prog", "linked")
    assert_names_hidden(stripped.read("links/other"))


@pytest.fixture(params=["g++", "clang++"])
def namesakes(work, request):
    work.compile("namesakes.cpp", cc=request.param)
    work.run("./prog")
    return work


def test_inlined_functions_of_one_name_keep_their_own_rows(namesakes):
    report = namesakes.read("--inlines", "prog")
    rows = [row for row in report.rows if report.share(row.name) > 12]
    assert len({row.name for row in rows}) == 4
    assert all("(inlined in main)" in row.name for row in rows)


def test_a_name_that_matches_as_it_stands_is_no_glob(namesakes):
    assert namesakes.read("-ptake(char*)", "prog").calls == {"take(char*)": 1}
    assert len(namesakes.read("-ptak*", "prog").calls) == 2
