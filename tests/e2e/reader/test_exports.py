# SPDX-License-Identifier: MIT
"""The formats of other tools, read back by those tools."""
import csv
import gzip
import io
import json
import re
from xml.etree import ElementTree

import pytest

from browser import NEEDS_BROWSER, open_browser
from made_record import ARCS, STACKS, Made, build_program
from made_up import call_shapes
from snippets import SHOWN, rename_awkwardly

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"

# Gives each thread's name and events, as the engine of the Performance panel has them.
DEVTOOLS_IMPORT = """
const [text, done] = arguments;
import("./models/trace/trace.js").then(async trace => {
    const model = trace.TraceModel.Model.createWithAllHandlers();
    await model.parse(JSON.parse(text).traceEvents);
    const parsed = model.parsedTrace();
    done(trace.Handlers.Threads.threadsInTrace(parsed.data ?? parsed).map(thread => [
        thread.name, thread.entries.map(
            event => [event.name, thread.entryToNode.get(event).depth, event.dur ?? null])]));
}).catch(error => done(error.stack));
"""


@pytest.fixture(scope="module")
def run(shared_work):
    """A traced run of main, light and heavy, in which the last two have awkward names."""
    shared_work.compile_traced("light_heavy.c")
    rename_awkwardly(shared_work, "prog")
    shared_work.run("./prog")
    return shared_work


@pytest.fixture
def program(work):
    """The executable of made-up records."""
    return build_program(work)


def export(work, name, *arguments):
    work.text(f"--format={name}", "-o", "export", *(arguments or ["prog"]))
    return (work / "export").read_bytes().decode()


@pytest.fixture(scope="module")
def functions(run):
    return {each["name"]: each for each in json.loads(export(run, "json"))["functions"]}


def test_json(run, functions):
    text = export(run, "json")
    profile, report = json.loads(text), run.read()
    assert (profile["version"], profile["estimated_ns"]) == (1, 0) and "</script>" not in text
    assert profile["total_ns"] == sum(each["self_ns"] for each in functions.values())
    assert profile["total_ns"] / 1e9 == pytest.approx(report.total, abs=0.006)
    main, light = functions["main"], functions[SHOWN["light"]]
    assert (main["calls"], light["calls"], light["module"]) == (1, 10, "prog")
    assert main["file"].endswith("light_heavy.c") and main["line"] > 1
    [arc] = [call for call in profile["calls"] if call["callee"] == light["id"]]
    assert (arc["caller"], arc["calls"], arc["total_ns"]) == (main["id"], 10, light["total_ns"])


def test_csv(run, functions):
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(export(run, "csv")))}
    assert not any(name[0] in "=+-@" for name in rows)
    light = rows["'" + SHOWN["light"]]
    assert light["calls"] == "10" and rows[SHOWN["heavy"]]["module"] == "prog"
    assert float(light["self_seconds"]) == functions[SHOWN["light"]]["self_ns"] / 1e9
    assert len(export(run, "csv", "--top=1", "-l", "prog").splitlines()) == 2


def test_folded(run, functions):
    weights = dict(line.rsplit(" ", 1) for line in export(run, "folded").splitlines())
    for name in SHOWN.values():
        assert int(weights[f"main;{name.replace(';', ':')}"]) * 1000 == functions[name]["self_ns"]
    assert sum(map(int, weights.values())) * 1000 == sum(
        each["self_ns"] for each in functions.values())


@pytest.mark.needs(FLAMEGRAPH)
def test_folded_in_flamegraph(run, functions):
    export(run, "folded")
    result = run.run("perl", FLAMEGRAPH, "--minwidth=0", "export")
    titles = [re.fullmatch(r"(.*) \(([\d,]+) samples, .*%\)", each.text)
              for each in ElementTree.fromstring(result.stdout).iterfind(".//{*}title")]
    widths = {title[1]: int(title[2].replace(",", "")) * 1000 for title in titles}
    assert result.stderr == ""
    assert widths["all"] == sum(each["self_ns"] for each in functions.values())
    # It draws angle brackets as round ones.
    for name in ["main", *SHOWN.values()]:
        assert widths[name.translate(str.maketrans(";<>", ":()"))] == functions[name]["total_ns"]


@pytest.mark.needs("callgrind_annotate")
@pytest.mark.parametrize("inclusive, column", [("no", "self_ns"), ("yes", "total_ns")])
def test_callgrind(run, functions, inclusive, column):
    assert "calls=0" not in export(run, "callgrind")
    result = run.run("callgrind_annotate", f"--inclusive={inclusive}", "--threshold=100",
                     "--auto=no", "--show-percs=no", "export")
    costs = re.findall(r"^ *([\d,]+) +(?:PROGRAM (TOTALS)|[^:\n]*:(.*) \[)", result.stdout, re.M)
    # A function has a row for each file that its lines are in.
    rows = {}
    for cost, total, name in costs:
        rows.setdefault(total or name, []).append(int(cost.replace(",", "")))
    assert result.stderr == "" and rows["TOTALS"] == [
        sum(each["self_ns"] for each in functions.values())]
    for name in SHOWN.values():
        assert (max if inclusive == "yes" else sum)(rows[name]) == functions[name][column]


def pprof_top(work, *options):
    result = work.run("go", "tool", "pprof", "-top", "-nodefraction=0", *options, "out.pb.gz",
                      env={"HOME": str(work.directory), "GOFLAGS": "", "GOPROXY": "off"})
    assert result.stderr == ""
    return {name: (int(flat), int(total)) for flat, total, name in re.findall(
        r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*)", result.stdout, re.M)}


@pytest.mark.needs("go")
def test_pprof(run, functions):
    run.text("-o", "out.pb.gz", "prog")
    times, calls = pprof_top(run, "-unit=ns"), pprof_top(run, "-sample_index=calls")
    for name in ["main", *SHOWN.values()]:
        function = functions[name]
        assert times[name] == (function["self_ns"], function["total_ns"])
        assert calls[name][0] == function["calls"]


def test_cut_stacks_have_a_root_of_their_own(work, program):
    Made(work, program, ARCS, STACKS)
    operands = program, "made.rec"
    assert "<stack cut>;crunch 100000" in export(work, "folded", *operands).splitlines()
    assert re.search(r"<stack cut>\S*\n.* crunch", work.text("--format=tree", *operands))
    assert export(work, "folded", "--function=crunch", *operands) == "crunch 900000\n"
    assert "<stack cut> 100000" in export(work, "folded", "--depth=1", *operands).splitlines()


@pytest.mark.needs("go")
def test_so_they_have_in_pprof(work, program):
    Made(work, program, ARCS, STACKS)
    work.text("-o", "out.pb.gz", program, "made.rec")
    assert pprof_top(work, "-unit=ms")["<stack cut>"] == (0, 100)


def test_pprof_has_calls_only_if_some_were_counted(work, program):
    for arcs in (ARCS, []):
        Made(work, program, arcs, STACKS)
        work.text("-o", "out.pb.gz", program, "made.rec")
        content = gzip.decompress((work / "out.pb.gz").read_bytes())
        assert (b"\x05calls" in content) == (b"was not counted" in content) == bool(arcs)


def test_callgrind_tells_of_the_counts_that_it_makes_up(work, program):
    for arcs in ([("main", "crunch", 5)], []):
        Made(work, program, arcs, [(["main", "crunch"], 100)])
        notes = work.run("gprof-lite", "--format=callgrind", program, "made.rec").stderr
        assert ("has a count of 1" in notes) == (not arcs)


def test_uncounted_calls_into_recursion_are_not_0(work, program):
    Made(work, program, [("descend", "descend", 7), ("ping", "pong", 5)],
         [(["main", "descend"], 100), (["main", "ping", "pong", "ping"], 100)])
    found = {each["name"]: (each["calls"], each["recursive_calls"])
             for each in json.loads(export(work, "json", program, "made.rec"))["functions"]}
    assert (found["descend"], found["ping"]) == ((None, 7), (None, None))
    report = work.read("-q", program, "made.rec")
    assert not re.search(r" 0[+/ ]", report.text)
    assert report.entries["descend"].inner_calls == 7
    assert report.entries["<cycle 1 as a whole>"].inner_calls == 5


def chrome_calls(text):
    """Checks the nesting, and returns each call's name and depth, and the marks."""
    calls, marks, stacks = [], [], {}
    for event in json.loads(text)["traceEvents"]:
        stack = stacks.setdefault((event["pid"], event["tid"]), [0])
        if event["ph"] == "I":
            marks.append(event["name"])
        elif event["ph"] != "M":
            assert event["ts"] >= stack[-1]
            if event["ph"] == "B":
                calls.append((event["name"], len(stack) - 1))
                stack.append(0)
            else:
                stack.pop()
            stack[-1] = event["ts"]
    assert all(len(stack) == 1 for stack in stacks.values())
    return calls, marks


def test_chrome(run):
    text = export(run, "chrome")
    calls, _ = chrome_calls(text)
    assert calls[0] == ("main", 0) and sorted(calls[1:]) == sorted(
        [(name, 1) for name in SHOWN.values()] * 10)
    assert json.loads(text)["traceEvents"][2]["ts"] < 1e6


@pytest.fixture(scope="module")
def devtools():
    with open_browser() as browser:
        browser.get("devtools://devtools/bundled/trace_app.html")
        browser.set_script_timeout(300)

        def load(text):
            threads = browser.execute_async_script(DEVTOOLS_IMPORT, text)
            assert isinstance(threads, list), threads
            return dict(threads)
        yield load


@NEEDS_BROWSER
def test_chrome_in_devtools(run, devtools):
    events = devtools(export(run, "chrome"))["prog"]
    assert [event[:2] for event in events] == (
        [["main", 0]] + [[SHOWN["light"], 1]] * 10 + [[SHOWN["heavy"], 1]] * 10)
    main, *others = [length_us for _, _, length_us in events]
    # Each burns CPU time by the clock, so it can only take longer.
    assert min(others[:10]) > 4500 and min(others[10:]) > 13500 and main >= sum(others)


@NEEDS_BROWSER
def test_chrome_threads_and_marks_in_devtools(work, devtools):
    work.compile_traced("traced.c")
    work.run("./prog", "threads")
    threads = devtools(export(work, "chrome"))
    assert set(threads) == {"prog", "reader", "writer"}
    assert [event[:2] for event in threads["writer"]] == [
        ["named", 0], ["outer", 1], ["inner", 2], ["leaf", 3], ["leaf", 2]]
    work.run("./prog", "many")
    text = export(work, "chrome", "--top=5000", "prog")
    mark, *calls = devtools(text)["prog"]
    assert mark == ["first", 0, None]
    assert [(name, depth) for name, depth, _ in calls] == chrome_calls(text)[0]


def test_chrome_keeps_the_longest_calls_within_its_budget(work):
    work.compile_traced("traced.c")
    work.run("./prog", "many")
    result = work.run("gprof-lite", "--format=chrome", "--top=5000", "prog")
    calls, marks = chrome_calls(result.stdout)
    assert 0 < len(calls) <= 5000 and marks == ["first"]
    assert re.search(rf"the {len(calls)} calls of .* of 400003", result.stderr)
    work.run("./prog", "threads")
    assert chrome_calls(export(work, "chrome", "--thread=writer", "--depth=2", "prog"))[0] == [
        ("named", 0), ("outer", 1)]


@pytest.mark.needs("dot")
def test_dot_and_svg(run):
    export(run, "dot")
    drawn = run.run("dot", "-Tsvg", "export")
    assert drawn.stderr == "" and drawn.stdout == export(run, "svg")
    texts = [each.text for each in ElementTree.fromstring(drawn.stdout).iterfind(".//{*}text")]
    assert {"main", *SHOWN.values()} <= set(texts) and texts.count(" 10") == 2
    assert export(run, "dot", "--top=1", "prog").count("height=") == 1


def test_svg_without_graphviz_leaves_no_file(run):
    path = run.environment["PATH"].split(":")[0]
    assert "Install graphviz" in run.refusal("-o", "none.svg", "prog", env={"PATH": path})
    assert not run.names("*none*") and not run.names(".gprof-lite*")


@pytest.mark.needs("dot")
@pytest.mark.parametrize("has_dot", [True, False])
def test_a_layout_leaves_no_temporary_file(run, tmp_path, has_dot):
    path = run.environment["PATH"]
    env = {"TMPDIR": str(tmp_path), "PATH": path if has_dot else path.split(":")[0]}
    run.run("gprof-lite", "--format=svg", "prog", env=env, status=0 if has_dot else 1)
    run.run("gprof-lite", "--format=html", "prog", env=env)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("file, name", [
    ("a.JSON", "json"), ("a.trace.json", "chrome"), ("a.csv", "csv"), ("a.folded", "folded"),
    ("callgrind.out", "callgrind"), ("a.gv", "dot"), ("a.txt", "text")])
def test_the_name_of_the_output_implies_its_format(run, file, name):
    run.text("-o", file, "prog")
    assert (run / file).read_bytes().decode(errors="replace") == run.run(
        "gprof-lite", f"--format={name}", "prog", encoding="utf-8").stdout.replace(
            "\n", "\r\n" if name == "csv" else "\n")


def test_a_classic_profile_is_labelled_as_estimated(work):
    call_shapes(work)
    profile = json.loads(export(work, "json"))
    assert profile["estimated_ns"] == profile["total_ns"] > 0
    assert "estimated from calls" in export(work, "dot")
    result = work.run("gprof-lite", "--format=folded", "prog")
    assert re.search(r"^burn \d+$", result.stdout, re.M) and "no stacks" in result.stderr
    assert "needs a trace" in work.refusal("--format=chrome", "prog")
