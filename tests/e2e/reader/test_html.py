# SPDX-License-Identifier: MIT
"""The HTML report, in Chromium."""
import json
import random
import re

import pytest

import trace_file as trace
from browser import NEEDS_BROWSER, open_browser
from html_page import FIRST_BAR, FIRST_ROW, ROW, Page, data_of, milliseconds
from large_records import Run, build, call, plain_names
from made_record import ARCS, STACKS, Made, build_program
from made_up import call_shapes
from scripted_run import BUILD_ID, MS, Call, Mark, ScriptedRun, Sleep, Work
from snippets import COVERED, SHOWN, rename_awkwardly
from workspace import PROGRAMS, Workspace, line_of

pytestmark = [NEEDS_BROWSER, pytest.mark.needs("dot")]

PARSE, RENDER, COMPRESS = "job::parse()", "job::render()", "job::compress()"
MIX = "void job::mix<long>(long)"
TABLE, LANES = "#statistics-view table", "#timeline-view canvas"
SELF_CHANGES = "#comparison-view table[aria-label=Changes]"
VIEWS = ["statistics", "flame", "graph", "timeline", "nesting", "density", "source"]
ENTER, ESCAPE, TAB, UP, DOWN, RIGHT = "\ue007", "\ue00c", "\ue004", "\ue013", "\ue015", "\ue014"


@pytest.fixture(scope="module")
def driver():
    driver = open_browser()
    yield driver
    driver.quit()


@pytest.fixture
def page(driver):
    page = Page(driver)
    page.complaints()
    yield page
    assert page.complaints() == []


@pytest.fixture(scope="module")
def program(shared_work):
    return build_program(shared_work)


def report(work, *arguments, name="report.html", **options):
    assert work.text("-o", name, *(arguments or ["prog"]), **options) == ""
    return work / name


def run_text(work, text, *flags):
    """Makes the report of a C program that can use work.h."""
    (work / "prog.c").write_text(f'#include <unistd.h>\n#include "work.h"\n{text}')
    work.run("gmon-cc", *flags, "gcc", "-O1", "-g", "-pthread", f"-I{PROGRAMS}", "prog.c",
             "-o", "prog")
    work.run("./prog")
    return report(work)


def script_phases(directory, is_traced):
    """The run that two_phases.cpp describes, as it would be on a perfect machine."""
    work = Workspace(directory)
    compile = work.compile_traced if is_traced else work.compile
    compile("two_phases.cpp", "-O0", "-pthread", f"-Wl,--build-id=0x{BUILD_ID}", cc="g++")

    symbols = work.run("nm", "--demangle", "prog").stdout

    def function(name, *steps):
        return Call(int(re.search(rf"^(\w+) . {re.escape(name)}$", symbols, re.M)[1], 16), steps)

    lines = work.run("objdump", "--dwarf=decodedline", "prog").stdout
    hot = re.search(rf"two_phases.cpp +{line_of('two_phases.cpp', 'quoted')} +(0x\w+)", lines)[1]
    mix = function(MIX, Work(5))
    main = function("main", *[function(PARSE, Work(15, int(hot, 16)), mix)] * 8,
                    Mark("<b>resting</b>"), Sleep(100),
                    # Its own work in between keeps one call's exit apart from the next one's entry.
                    *[function(RENDER, Work(35), mix), Work(1)] * 4)
    helper = function("job::help()", *[function(COMPRESS, Work(5), mix)] * 5)
    ScriptedRun({"prog": main, "helper": helper}, is_traced).write(work)
    report(work, "prog", "made.rec")
    return work


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    return script_phases(tmp_path_factory.mktemp("traced"), is_traced=True)


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    return script_phases(tmp_path_factory.mktemp("sampled"), is_traced=False)


def script_main(work, *steps):
    """Makes the report of a run that never leaves main."""
    build_program(work)
    run = ScriptedRun({"prog": Call(work.functions()["main"], steps)})
    return report(work, "prog", run.write(work))


@pytest.fixture(scope="module")
def recursive(tmp_path_factory):
    return run_text(Workspace(tmp_path_factory.mktemp("recursive")), """
        FN void bottom(void) { BURN_MS(50); }
        FN void down(int n);
        FN void across(int n) { down(n); KEEP(); }
        FN void down(int n) { if (n) across(n - 1); else bottom(); KEEP(); }
        int main(void) { down(1200); }""", "--trace")


def drag_over_rendering(page):
    """It takes the last 164 ms of 424, after a sleep."""
    page.drag("#overview", 0.6, 0.999, 40)


def test_statistics_of_a_real_run_are_those_of_the_reader(page, work):
    work.compile_traced("two_phases.cpp", "-pthread", cc="g++")
    work.run("./prog")
    functions = json.loads(work.text("--format=json", "prog"))["functions"]
    rows = page.open(report(work)).rows(TABLE)
    assert {name: rows[name]["Calls"] for name in (PARSE, RENDER, COMPRESS, MIX)} == {
        PARSE: "8", RENDER: "4", COMPRESS: "5", MIX: "17"}
    for function in functions:
        for column, member in (("Self", "self_ns"), ("Total", "total_ns")):
            assert not function[member] or milliseconds(
                rows[function["name"]][column]) == pytest.approx(function[member] / 1e6, rel=0.005)


@pytest.mark.parametrize("clock_ms, ending", [(2360, "reports total 2.33 s."), (2331, "1000 Hz.")])
def test_a_total_unlike_the_clock_s_is_explained(page, work, program, clock_ms, ending):
    Made(work, program, ARCS, [(["main"], 2330)], process={"cpu_ns": clock_ms * 10**6})
    page.open(report(work, program, "made.rec"))
    assert page.text(".summary dd") == "2.33 s"
    note = page.text(".banner li")
    assert note.startswith(f"{clock_ms / 1000:.2f} s of CPU time") and note.endswith(ending)


def test_the_table_sorts_and_searches(page, traced):
    page.open(traced / "report.html").press("Function")
    assert list(page.rows(TABLE)) == sorted(page.rows(TABLE))
    page.press("Calls")
    assert list(page.rows(TABLE))[0] == MIX
    page.keys("/", "RENDER")
    assert list(page.rows(TABLE)) == [RENDER]
    page.keys(ESCAPE)
    assert MIX in page.rows(TABLE)


def test_long_template_arguments_do_not_hide_a_name(page, work):
    (work / "a.cpp").write_text("""#include <map>
        #include <string>
        template <class T> struct Box { bool operator<(const Box &) { return false; } };
        int main() { Box<std::map<std::string, int>> box; return box < box; }""")
    work.run("gmon-cc", "g++", "a.cpp", "-o", "prog")
    work.run("./prog")
    page.open(report(work)).choose_row(TABLE, "Box::operator<")
    assert page.text("aside .full-name").startswith("Box<std::map<std::")


def test_a_function_has_its_callers_and_callees(page, traced):
    page.open(traced / "report.html").choose_row(TABLE, MIX)
    callers = page.rows('aside [aria-label="Callers"]')
    assert {name: row["Calls"] for name, row in callers.items()} == {
        "job::parse": "8", "job::render": "4", "job::compress": "5"}
    page.choose_row('aside [aria-label="Callers"]', "job::parse")
    assert page.text("aside .full-name") == PARSE
    assert page.rows('aside [aria-label="Callees"]')["job::mix"]["Calls"] == "8"


def test_recursion_does_not_thin_the_time_per_call(page, work, program):
    Made(work, program,
         [("main", "descend", 2), ("descend", "descend", 98), ("main", "crunch", 4),
          ("main", "ping", 1), ("ping", "pong", 10), ("pong", "ping", 9)],
         [(["main", "descend", "descend"], 600), (["main", "crunch"], 100),
          (["main", "ping", "pong", "ping"], 200), (["main", "ping", "pong"], 100)])
    page.open(report(work, program, "made.rec"))
    for name, fact in (("crunch", "Total per call\n25.0 ms"), ("ping", "Self per call\n20.0 ms"),
                       ("descend", "Total per outermost call\n300 ms")):
        page.choose_row(TABLE, name)
        assert re.findall(".* per .*\n.*", page.text("aside dl")) == [fact]


def test_callees_add_up_where_stacks_were_cut(page, work, program):
    Made(work, program, ARCS, STACKS)
    page.open(report(work, program, "made.rec")).choose_row(TABLE, "main")
    callees = page.rows('aside [aria-label="Callees"]')
    assert page.rows(TABLE)["main"]["Total"] == "950 ms"
    assert [callees[name]["Time"] for name in ("costly", "frequent")] == ["800 ms", "150 ms"]


def test_cut_stacks_have_a_root_of_their_own(page, work, program):
    Made(work, program, ARCS, STACKS)
    page.open(report(work, program, "made.rec")).choose_row(TABLE, "crunch")
    assert page.rows(TABLE)["<stack cut>"]["Total"] == "100 ms"
    assert set(page.rows('aside [aria-label="Callers"]')) == {"costly", "frequent"}
    page.press("Flame graph")
    page.one('.flames [aria-label="<stack cut>"]').click()
    assert [box.get_attribute("aria-label") for box in page.all(".flames [aria-label]")] == [
        "all", "<stack cut>", "crunch"]


def test_one_selection_drives_all_views_and_is_in_the_address(page, sampled):
    drag_over_rendering(page.open(sampled / "report.html"))
    rows = page.rows(TABLE)
    assert RENDER in rows and PARSE not in rows and rows[RENDER]["Calls (whole run)"] == "4"
    page.press("Flame graph")
    assert page.all(f'.flames [aria-label="{RENDER}"]')
    assert not page.all(f'.flames [aria-label="{PARSE}"]')
    page.press("Call graph")
    assert [node.get_attribute("aria-label") for node in page.all(".node.faded")].count(PARSE) == 1
    page.press("Execution density")
    shown, fragment = page.text(".names"), page.driver.current_url.partition("#")[2]
    assert "job::render" in shown and "job::parse" not in shown
    assert page.open(sampled / "report.html", fragment).text(".names") == shown


def test_a_range_agrees_with_since_and_until(page, sampled):
    folded = sampled.text("--format=folded", "--since=50ms", "--until=150ms", "prog", "made.rec")
    expected = sum(int(line.split()[-1]) for line in folded.splitlines()) / 1000
    page.open(sampled / "report.html", "from=50000000&to=150000000")
    assert milliseconds(page.text("#selection strong")) == expected == 100


def test_a_range_has_as_many_samples_as_the_reader_says(page, work):
    path = script_main(work, *[Work(12, is_one_sample=True), Work(10)] * 5)
    page.open(path, "from=0&to=1e12")
    ours, noted = (int(re.search(r"(\d+) samples", page.text(place).replace(",", "")).group(1))
                   for place in ("#selection", ".banner"))
    assert ours == noted == 55


def test_threads_have_their_own_calls_and_back_undoes(page, traced):
    page.open(traced / "report.html").press("2 threads")
    page.one('[aria-label^="Only helper"]').click()
    rows = page.rows(TABLE)
    assert rows[MIX]["Calls"] == "5" and PARSE not in rows and page.fragment == {"threads": "1"}
    page.driver.back()
    page.wait_for(lambda: page.rows(TABLE)[MIX]["Calls"] == "17")


def test_focus_keeps_the_stacks_through_a_function(page, traced):
    page.open(traced / "report.html").choose_row(TABLE, PARSE)
    total = page.rows(TABLE)[PARSE]["Total"]
    page.one("#focus").click()
    assert RENDER not in page.rows(TABLE) and page.text("#selection strong") == total
    page.one(".chip").click()
    page.choose_row(TABLE, RENDER)
    assert PARSE in page.rows(TABLE)


def test_flame_graph(page, traced):
    def widths(name):
        return [box.rect["width"] for box in page.all(f'.flames [aria-label="{name}"]')]

    page.open(traced / "report.html", "view=flame")
    assert len(widths(MIX)) >= 3 and widths(PARSE)[0] < 0.6 * widths("all")[0]
    page.keys("/", "mix")
    assert page.text("#flame-view .status").startswith("1 function found")
    page.one(f'.flames [aria-label="{PARSE}"]').click()
    assert widths(PARSE) == widths("all") and not widths(RENDER) and len(widths(MIX)) == 1
    page.press("Bottom-up")
    assert widths(MIX)[0] > 0.1 * widths("all")[0] and len(widths(PARSE)) >= 2


def test_the_flame_graph_folds_recursion(page, recursive):
    page.open(recursive, "view=flame&clock=elapsed")
    assert len(page.all('.flames [aria-label="down"]')) > 100
    page.press("Fold recursion")
    [down], [bottom] = (page.all(f'.flames [aria-label="{name}"]') for name in ("down", "bottom"))
    assert 0 < bottom.rect["y"] - down.rect["y"] < 30
    page.press("Bottom-up")
    assert len(page.all(".flames div")) < 20


def test_call_graph(page, traced):
    def box(name):
        return page.one(f'.node[aria-label="{name}"] rect').rect

    page.open(traced / "report.html", "view=graph").press("Fit")
    assert box(RENDER)["height"] > box("main")["height"]
    assert box("main")["width"] > box(RENDER)["width"] > box(COMPRESS)["width"]
    assert re.search("Self time.*Calls", page.text("#graph-view .footer"), re.DOTALL)
    page.one(f'.node[aria-label="{COMPRESS}"]').click()
    assert page.text("aside h2") == "job::compress" and "Calls\n5" in page.text("aside dl")
    page.driver.execute_script(
        "const path = arguments[0], at = path.getPointAtLength(path.getTotalLength() / 2)"
        ".matrixTransform(path.getScreenCTM()); window.middle = [at.x, at.y]",
        page.one(f'.edge[aria-label="{RENDER} calls {MIX}"] .line'))
    x, y = page.driver.execute_script("return middle")
    page.point("body", x / page.one("body").rect["width"], y).click().perform()
    assert page.text("aside h2") == f"{RENDER} → {MIX}" and "Calls\n4" in page.text("aside dl")


def test_the_profiler_is_no_function_of_the_program(page, work, program):
    Made(work, program, ARCS, STACKS)
    page.open(report(work, program, "made.rec"))
    assert page.all(f'{TABLE} [title^="The cost of counting"]')
    page.press("Call graph")
    assert page.text("#graph-view .status") == "4 of 4 functions."


def test_without_dot_the_graph_has_lists(page, traced):
    path = report(traced, "prog", "made.rec", name="plain.html",
                  env={"PATH": traced.environment["PATH"].partition(":")[0]})
    page.open(path, "view=graph")
    assert "Install graphviz" in page.text("#graph-view")
    assert page.rows('#graph-view [aria-label="Callees"]')["job::parse"]["Calls"] == "8"


def test_the_time_line_finds_and_measures_calls(page, traced):
    page.open(traced / "report.html", "view=timeline").keys("/", "render")
    assert page.text("#timeline-view .status") == "4 calls found"
    page.keys(ENTER, ENTER)
    duration = re.fullmatch(r"Call 2 of 4: (.*), job::render\(\)",
                            page.text("#timeline-view .status")).group(1)
    # The call fills the middle half of the width.
    assert f"Duration\n{duration}" in page.tip(LANES, 0.5, FIRST_ROW + ROW)
    page.drag(LANES, 0.252, 0.748, FIRST_ROW + ROW)
    assert page.text("#measured") == duration == "40.0 ms"
    assert f"from entry of {RENDER} to exit of {RENDER}" in page.text("#timeline-view .footer")
    page.press("Choose this range")
    length = int(page.fragment["to"]) - int(page.fragment["from"])
    assert length / 1e6 == pytest.approx(milliseconds(duration), rel=0.005)


def test_keys_measure_in_the_time_line(page, work):
    def measure(keys):
        page.keys(keys)
        return page.text("#measured"), page.text("#timeline-view .footer .status")

    build(work, plain_names(2))
    words = (trace.entry(0, 1) + call(1, 2 * MS) + trace.text(b"half") + trace.word(trace.MARK, MS)
             + trace.entry(4 * MS, 2) + trace.word(trace.EXIT, 8 * MS) + trace.word(trace.EXIT, MS))
    page.open(report(work, "prog", Run([[]]).trace([(words, {})]).write(work)), "search=f1")
    assert measure("4enex") == ("2.00 ms", "from entry of f1 to exit of f1")
    assert measure("m") == ("1.00 ms", "from exit of f1 to mark half")
    assert measure("nx") == ("12.0 ms", "from mark half to exit of f1")
    assert measure("eM") == ("4.00 ms", "from mark half to entry of f1")
    page.keys(TAB, ENTER)
    assert int(page.fragment["to"]) - int(page.fragment["from"]) == 4 * MS
    assert page.focused == page.one("#timeline-view .lanes")


def test_the_time_line_reaches_the_deepest_call(page, recursive):
    page.open(recursive, "view=timeline").keys("/", "bottom", ENTER)
    height = int(page.one(LANES).rect["height"])
    assert any(page.tip(LANES, 0.5, y).startswith("bottom") for y in range(height - 5, 0, -ROW))


def test_the_time_line_has_marks_and_switches(page, traced):
    [mark] = data_of(traced / "report.html")["trace"]["lanes"][0]["markTime"]
    page.open(traced / "report.html", f"view=timeline&from={mark - 10**8}&to={mark + 10**8}")
    assert page.tip(LANES, 0.5, FIRST_BAR).startswith("<b>resting</b>")
    assert milliseconds(page.tip(LANES, 0.75, FIRST_BAR).partition("out for")[2]) == 100


def test_the_profiler_s_work_is_not_drawn_as_the_program_s(page, work):
    build(work, plain_names(2))
    words = (trace.entry(0, 1) + call(1, 10 * MS) + trace.word(trace.OWN, 9 * MS)
             + trace.word(trace.EXIT, 10 * MS))
    page.open(report(work, "prog", Run([[]]).trace([(words, {})]).write(work)),
              "view=timeline&theme=light")
    assert [page.colour(LANES, share, FIRST_BAR) for share in (0.25, 0.75)] == ["44546b", "e58fd0"]
    for y in FIRST_BAR, FIRST_ROW:
        assert "Profiler, beyond hooks\n9.00 ms" in page.tip(LANES, 0.75, y)
    for y in FIRST_BAR, FIRST_ROW + ROW:
        assert "Profiler" not in page.tip(LANES, 0.25, y)


def test_many_idle_threads_make_room_for_the_busy_one(page, work):
    path = run_text(work, """#include <pthread.h>
        FN void *early(void *none) { return none; }
        FN void *late(void *none) { usleep(20000); return none; }
        int main(void) {
            REPEAT (40) {
                pthread_t thread;
                pthread_create(&thread, 0, round_ < 39 ? early : late, 0);
                pthread_join(thread, 0);
            }
        }""", "--trace")
    start = max(lane["start"][0] for lane in data_of(path)["trace"]["lanes"])
    page.open(path, f"view=timeline&from={start + 10**6}&to={start + 10**7}")
    assert any(page.tip(LANES, 0.5, FIRST_ROW + row * ROW).startswith("late") for row in range(8))


def test_a_forked_child_s_lane_starts_at_the_fork(page, work):
    run_text(work, """#include <sys/wait.h>
        FN void child(void) { BURN_MS(50); }
        int main(void) { usleep(100000); if (fork()) wait(0); else child(); }""", "--trace")
    path = report(work, "prog", *work.names("gmon.out*"))
    lanes = data_of(path)["trace"]["lanes"]
    start, child = lanes[0]["start"][0], lanes[1]
    page.open(path, f"view=timeline&threads={child['thread']}&from={start}"
                    f"&to={child['start'][0] + child['length'][0]}")
    assert page.tip(LANES, 0.99, FIRST_ROW).startswith("main")
    assert page.tip(LANES, 0.01, FIRST_ROW) == ""


def test_without_a_trace_samples_make_the_time_line(page, sampled):
    page.open(sampled / "report.html", "view=timeline").keys("/", "render")
    assert page.text("#timeline-view .status") == "4 spans found in the samples"
    page.press("Longest")
    assert page.tip(LANES, 0.6, FIRST_ROW + ROW).startswith(f"{RENDER}\nIn samples for")
    page.press("Call nesting")
    assert "gmon-cc --trace" in page.text("#nesting-view")


@pytest.mark.parametrize("depth", [98, 102])
def test_a_sampled_time_line_says_where_it_ends(page, work, depth):
    build(work, plain_names(2))
    run = Run([[([0, 1] * (depth // 2), 6000)]], has_moments=True)
    page.open(report(work, "prog", run.write(work)), "view=timeline")
    assert ("only the outer 100 levels" in page.text("#timeline-view .footer")) == (depth > 100)


def test_brief_switches_do_not_cut_a_sampled_call(page, work):
    path = script_main(work, *[Work(5), Sleep(12)] * 40)
    page.open(path, "view=timeline&search=main")
    assert page.text("#timeline-view .status").startswith("1 span found")


@pytest.mark.parametrize("clock", ["auto", "none"])
def test_nesting_spaces_calls_evenly(page, work, clock):
    work.compile_traced("light_heavy.c")
    work.run("./prog", env={"GMON_TRACE_CLOCK": clock} if clock == "none" else {})
    page.open(report(work, "--view=nesting", "prog")).one("#nesting-view .lanes").send_keys("-")
    assert [page.tip("#nesting-view canvas", (step + 0.5) / 20, FIRST_ROW + ROW).split()[0]
            for step in range(20)] == ["light"] * 10 + ["heavy"] * 10


def test_elapsed_time_includes_waiting(page, traced):
    cpu = milliseconds(page.open(traced / "report.html").rows(TABLE)["main"]["Total"])
    page.press("Elapsed")
    assert milliseconds(page.rows(TABLE)["main"]["Total"]) == cpu + 100


def test_density(page, sampled):
    page.open(sampled / "report.html", "view=density&search=render")
    assert page.text(".names") == "job::render"
    assert "Share of the slice\n0.0%" in page.tip(".map", 0.05, 10)
    assert float(re.search(r"([\d.]+)%", page.tip(".map", 0.93, 10))[1]) > 40
    before = page.pixels(".map canvas")
    page.point("#scale", 0.05, 8).click().perform()
    assert page.pixels(".map canvas") != before
    page.drag(".map", 0.5, 0.9, 10)
    assert int(page.fragment["to"]) > int(page.fragment["from"]) > 0


def source_lines(page):
    return {int(row[3]): row for row in page.driver.execute_script(
        "return [...document.querySelectorAll('.block .line')]"
        ".map((row) => [...row.children].map((cell) => cell.textContent))")}


def test_source_has_times_and_calls(page, traced):
    page.open(traced / "report.html").choose_row(TABLE, PARSE)
    page.press("Show source")
    lines, hot = source_lines(page), line_of("two_phases.cpp", "quoted")
    assert lines[hot][4] == '        BURN_MS(15); /* </script><!-- "quoted" */'
    assert milliseconds(lines[hot][0]) == 120
    assert page.text(".source .current").split()[0] == "8"
    drag_over_rendering(page)
    assert source_lines(page)[hot][0] == ""
    private = report(traced, "-J", "prog", "made.rec", name="private.html")
    assert "quoted" not in private.read_text()


def test_source_leads_to_a_function_s_inlined_lines(page, work):
    (work / "inner.h").write_text(
        "static inline __attribute__((always_inline)) void inner(void)\n{\n\tBURN_MS(150);\n}\n")
    path = run_text(work, '#include "inner.h"\nint main(void) { inner(); }')
    page.open(path).choose_row(TABLE, "main")
    page.press("Show source")
    assert page.text(".hot-lines button").startswith("inner.h:3 (")
    page.one(".hot-lines button").click()
    assert page.text(".source .current code").strip() == "BURN_MS(150);"


def test_source_has_line_counts(page, work):
    (work / "a é.c").write_bytes(b"\xef\xbb\xbf" + COVERED.replace("\n", "\r\n").encode()
                                 + b"/* \xff */")
    work.run("gmon-cc", "gcc", "-g", "--coverage", "-c", "a é.c", "-o", "a.o")
    work.run("gmon-cc", "gcc", "--coverage", "a.o", "-o", "prog")
    work.run("./prog")
    work.run("gcov", "--json-format", "a.o")
    page.open(report(work, "--view=source", "--gcov", *work.names("*.json.gz"), "prog"))
    lines = source_lines(page)
    assert [lines[number][2] for number in (2, 4, 14, 16)] == ["", "never ran", "11", "5"]
    assert lines[19][4] == "/* \ufffd */" and "75.0% of 12 lines ran" in page.text(".footer")
    (work / "raced.json").write_text(json.dumps({"files": [
        {"file": str(work / "a é.c"), "lines": [{"line_number": 14, "count": -1}]}]}))
    page.open(report(work, "--view=source", "--gcov=raced.json", "prog"))
    assert source_lines(page)[14][2] == "?????"


def test_a_classic_profile_has_estimates(page, work):
    call_shapes(work)
    rows = page.open(report(work)).rows(TABLE)
    assert rows["burn"]["Calls"] == "840" and "Total (estimated)" in rows["main"]
    assert [tab.text for tab in page.all(".lacking")] == [
        "Flame graph", "Time line", "Call nesting", "Execution density"]
    for number in range(1, len(VIEWS) + 1):
        page.keys(str(number))
    assert "≈" in page.one('.node[aria-label="main"]').get_attribute("textContent")


def test_awkward_names_stay_text(page, work):
    work.compile_traced("light_heavy.c", output="<i>&é")
    rename_awkwardly(work, "<i>&é")
    work.run("./<i>&é")
    page.open(report(work, "<i>&é")).choose_row(TABLE, SHOWN["light"])
    for number in range(1, len(VIEWS) + 1):
        page.keys(str(number))
    assert SHOWN["light"] in page.text("aside") and page.text("h1") == "<i>&é"
    assert not page.all("x, int") and len(page.all("script")) == 2


def test_comparison(page, work, program):
    for name, periods, calls in (("old.rec", (1000, 500), 10), ("new.rec", (1010, 900), 7)):
        Made(work, program, [("main", "crunch", calls)],
             [(["main", "frequent"], periods[0]), (["main", "costly"], periods[1])])
        (work / "made.rec").rename(work / name)
    page.open(report(work, "--diff", "--fail-above=5", program, "old.rec", "new.rec", status=2))
    rows = page.rows(SELF_CHANGES)
    assert (rows["costly"]["Verdict"], rows["frequent"]["Verdict"].strip()) == (
        "▲ slower +80.0%", "within noise")
    assert (rows["crunch"]["Old calls"], rows["crunch"]["New calls"]) == ("10", "7")
    totals = page.rows("#comparison-view table[aria-label='Changed totals']")
    assert {name: (row["New total"], row["Verdict"]) for name, row in totals.items()} == {
        "costly": ("900 ms", "▲ slower +80.0%"), "main": ("1.91 s", "▲ slower +27.3%")}
    page.choose_row(SELF_CHANGES, "costly")
    assert "Self\n900 ms" in page.text("aside dl")


def test_a_function_of_one_run_is_not_faster_or_slower(page, work, program):
    for name, function in (("old.rec", "frequent"), ("new.rec", "costly")):
        Made(work, program, [("main", function, 3)], [(["main", function], 500), (["main"], 500)])
        (work / "made.rec").rename(work / name)
    page.open(report(work, "--diff", program, "old.rec", "new.rec"))
    rows = page.rows(SELF_CHANGES)
    assert [(rows[name]["Verdict"], rows[name]["Change"], rows[name]["Change in calls"])
            for name in ("frequent", "costly")] == [
        ("▼ only in old", "−500 ms", "−3"), ("▲ only in new", "+500 ms", "+3")]


def test_a_comparison_leaves_uncounted_calls_blank(page, work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--count", "--exclude-function=inner", "--out=a.out", "./prog")
    work.run("gmon-run", "--count", "--out=b.out", "./prog")
    page.open(report(work, "--diff", "prog", "a.out", "b.out"))
    rows = page.rows(SELF_CHANGES)
    assert [[rows[name][title].strip() for title in ("Old calls", "New calls", "Change in calls")]
            for name in ("inner", "outer")] == [["", "6", ""], ["3", "3", "0"]]
    assert "only in" not in rows["inner"]["Verdict"]
    assert "Calls\n0" in page.text("#comparison-view .summary")


def test_keys_alone_work_the_page(page, traced):
    page.open(traced / "report.html").one("#statistics-tab").send_keys(RIGHT)
    assert page.fragment == {"view": "flame"}
    page.wait_for(lambda: page.keys(TAB) or page.focused.get_attribute("aria-label") == "all")
    page.keys(DOWN, ENTER)
    assert page.text("aside h2") == "main"
    page.keys(ESCAPE)
    assert page.fragment == {"view": "flame"}


def test_arrows_walk_the_graph_and_the_density(page, traced):
    page.open(traced / "report.html", "view=graph")
    assert len(page.all('main [tabindex="0"]')) == 1
    page.driver.execute_script("arguments[0].focus()", page.one(f'.node[aria-label="{PARSE}"]'))
    page.keys(UP, " ")
    assert page.text("aside h2") == f"main → {PARSE}"
    page.keys(UP, ENTER)
    assert page.text("aside h2") == "main"
    page.press("Execution density")
    [first] = page.all('.names [tabindex="0"]')
    first.send_keys(DOWN)
    assert page.focused == page.all(".names button")[1]


def test_the_keys_are_never_lost(page, traced):
    page.open(traced / "report.html").keys("4", "+")
    page.wait_for(lambda: "from" in page.fragment)
    page.one("#threads summary").send_keys(ENTER, ESCAPE)
    assert "from" in page.fragment and not page.all("details[open]")
    page.keys(ESCAPE)
    assert page.fragment == {"view": "timeline"}
    page.keys(ENTER, TAB * 6)
    assert not page.all("details[open]")
    page.all("aside tbody tr")[-1].send_keys(ENTER)
    assert page.all("aside h2") and page.all("aside:focus-within")


def test_themes(page, traced):
    def brightness():
        return int(re.findall(r"\d+", page.one("body").value_of_css_property(
            "background-color"))[0])

    page.open(traced / "report.html", "theme=light")
    assert brightness() > 200
    page.press("Dark")
    assert brightness() < 50


def test_a_narrow_window_hides_no_control(page, traced):
    def outside(selector):
        return page.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter((each) => {"
            "const {left, right} = each.getBoundingClientRect();"
            "return left < 0 || right > innerWidth}).map((each) => each.textContent)", selector)

    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": 420, "height": 800, "deviceScaleFactor": 1, "mobile": False})
    try:
        for view in VIEWS:
            page.open(traced / "report.html", f"view={view}").press("Keys")
            assert outside("nav button, .controls > *, #keys > div") == [], view
            assert page.driver.execute_script("return scrollY") == 0, view
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_any_address_is_harmless(page, traced):
    draw = random.Random(6)
    names = """from to threads functions arc focus clock search zoom direction fold scale share file
        lanes"""
    values = "0 1 1.0 3.3 -5 99999 1e308 NaN 200000000 up total samples elapsed %3C( __proto__"
    page.open(traced / "report.html")
    for view in VIEWS * 6:
        settings = "&".join(f"{name}={draw.choice(values.split())}"
                            for name in draw.sample(names.split(), 8))
        page.driver.execute_async_script(
            "addEventListener('hashchange', () => arguments[1](), {once: true});"
            "location.hash = arguments[0]", f"view={view}&{settings}")
        assert page.one(f"#{view}-view").is_displayed()
        assert not re.search("NaN|undefined|Infinity", page.text("#columns")), settings


def test_a_long_trace_says_what_is_left_out(page, traced):
    page.open(report(traced, "--top=14", "--view=timeline", "prog", "made.rec", name="short.html"))
    kept = sum(len(lane["start"]) for lane in data_of(traced / "short.html")["trace"]["lanes"])
    assert 0 < kept <= 14 and f"This has {kept} of" in page.text("#timeline-view .footer")
    page.keys("/", "mix")
    assert page.text("#timeline-view .status").endswith(" found among those kept")
    assert "--since" in page.one("#notes li:last-child").get_attribute("textContent")


def test_hidden_modules_are_no_caller_s_own_time(page, work):
    work.compile("library_time.c", "-lm")
    work.run("./prog")
    path = report(work, "--exclude-module=*.so*", "prog")
    whole = page.open(path).rows(TABLE)
    ranged = page.open(path, "from=0&to=1e12").rows(TABLE)
    assert "<hidden modules>" in ranged and not any(".so" in name for name in [*whole, *ranged])
    assert all(ranged[name]["Self"] == whole[name]["Self"] for name in set(whole) & set(ranged))
