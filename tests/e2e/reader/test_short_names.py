# SPDX-License-Identifier: MIT
"""--names=short in every report, short names as symspecs, and very long names."""
import gzip
import json
import re

import pytest

from html_page import data_of

SOURCE = """
#define INLINE static inline __attribute__((always_inline))
struct Row {};
template <class T, class Spare = int> struct Box { void put(T) {} };
template <class T> INLINE void tiny(T) { for (volatile int i = 0; i < 100000000; i = i + 1); }
namespace {
void parse(const char *) {}
void parse(const char *, int) {}
}
template <class T> T only(T value) { tiny(value); return value; }
int main()
{
    auto twice = [](auto) { parse(""); parse(""); };
    twice(1);
    for (int i = 0; i < 3; i++) parse("", i);
    for (int i = 0; i < 4; i++) Box<int>().put(i);
    for (int i = 0; i < 5; i++) Box<Row>().put({});
    return only(0);
}
"""
CALLS = {"main::{lambda#1}": 1, "parse(char const*)": 2, "parse(char const*, int)": 3,
         "Box<int>::put": 4, "Box<Row>::put": 5, "only": 1}
DROPPED = r"anonymous|Box.{1,6}int, int|only(<|\\u003c|&lt;)|operator\(\)"


@pytest.fixture(scope="module")
def run(shared_work):
    (shared_work / "a.cpp").write_text(SOURCE)
    shared_work.run("gmon-cc", "--trace", "g++", "-g", "a.cpp", "-o", "prog")
    shared_work.run("./prog")
    return shared_work


def calls_in(report):
    return {name: count for name, count in report.calls.items() if count and name != "main"}


def test_the_tables_have_short_names(run):
    assert calls_in(run.read("--names=short", "prog")) == CALLS
    assert run.text("--names=full", "prog") == run.text("prog")
    assert "Box<Row>::put" in run.text("-T", "--names=short", "prog")
    assert "short or full" in run.refusal("--names=brief", "prog")


@pytest.mark.parametrize("options", [
    "-q", "-p -l", "-p --inlines", "--per-thread", "--format=tree --inlines",
    "--format=json --inlines -l", "--format=stats --per-thread",
    *(f"--format={name}" for name in
      "prof stats nesting tree html chrome folded pprof json csv callgrind dot".split())])
def test_every_report_has_them(run, options):
    def report(names):
        run.run("gprof-lite", f"--names={names}", "-b", *options.split(), "-o", "out", "prog")
        data = (run / "out").read_bytes()
        return (gzip.decompress(data) if "pprof" in options else data).decode(errors="replace")

    assert re.search(DROPPED, report("full"))
    assert "only" in report("short") and not re.search(DROPPED, report("short"))


def test_json_keeps_the_symbols(run):
    functions = json.loads(run.text("--names=short", "--format=json", "prog"))["functions"]
    assert {each["name"]: each["symbol"] for each in functions}["only"] == "_Z4onlyIiET_S0_"


def test_the_page_has_both_forms(run):
    run.run("gprof-lite", "-o", "page.html", "prog")
    functions = data_of(run / "page.html")["functions"]
    assert set(functions["shortName"]) >= set(CALLS)
    assert dict(zip(functions["shortName"], functions["name"]))["only"] == "int only<int>(int)"


@pytest.mark.parametrize("name", CALLS)
def test_a_short_name_selects_its_function_alone(run, name):
    assert len(run.text("-b", f"-C{name}", "prog").splitlines()) == 1
    assert run.text("-b", f"-C{name}", "prog").endswith(f" {CALLS[name]} executions\n")
    for names in ("short", "full"):
        stats = run.stats(f"--names={names}", f"--function={name}", "--depth=1", "prog")
        assert [row.calls for row in stats.values()] == [CALLS[name]]


def test_a_name_with_marks_selects_too(run):
    for around, is_found in ("only", True), ("main", False):
        notes = run.run("gprof-lite", "--inlines", f"-ptiny (inlined in {around})", "prog").stderr
        assert ("matches nothing" not in notes) == is_found
    for mark in "(inlined)", "(inlined at a.cpp:10)":
        report = run.read("--names=short", "-p", "--inlines", f"--function=tiny {mark}", "prog")
        assert [row.name for row in report.rows] == ["tiny (inlined)"]
    assert run.text("-b", "-CBox<Row>::put (a.cpp)", "prog").endswith(" 5 executions\n")


def test_functions_that_only_the_trace_has_stay_apart(run):
    """In a range of time the graph has no counts, and so lacks what has no sample."""
    stats = run.stats("--names=short", "--since=0.000000001", "prog")
    assert {name: row.calls for name, row in stats.items() if name in CALLS} == CALLS


@pytest.fixture(scope="module")
def long_name(shared_work):
    (shared_work / "long.cpp").write_text("""
        template <int> struct AColumnWithALongName {};
        template <class...> struct Row { static void heavy() {} };
        template <int... I> void go() { Row<AColumnWithALongName<I>...>::heavy(); }
        int main() { go<%s>(); }""" % ", ".join(map(str, range(700))))
    shared_work.run("gmon-cc", "g++", "long.cpp", "-o", "long")
    shared_work.run("./long", env={"GMON_OUT": "long.out"})
    return "Row<%s >::heavy()" % ", ".join(f"AColumnWithALongName<{i}>" for i in range(700))


def test_a_very_long_name_is_demangled(shared_work, long_name):
    assert shared_work.read("long", "long.out").calls[long_name] == 1
    assert shared_work.read("--names=short", "long", "long.out").calls["Row::heavy"] == 1
    assert 'label="Row::heavy\\n' in shared_work.text("--format=dot", "long", "long.out")


@pytest.mark.needs("dot")
def test_dot_takes_a_very_long_name(shared_work, long_name):
    assert ">Row::heavy</text>" in shared_work.text("--format=svg", "long", "long.out")
