# SPDX-License-Identifier: MIT
"""Every way of selecting with every report, on a made-up run whose figures are known."""
import re
from collections import Counter

import pytest

import figures
import known_run
from known_run import COUNTED, IN_LIBRARY, INLINED, LIBRARY, SAMPLES, THREADS
from record_file import Record
from targets import SOURCE

# The columns of the matrix: a value of enum selector, and options that select in that way.
SELECTIONS = {
    "thread": ("BY_THREAD", "--thread=worker"),
    "each": ("BY_EACH_THREAD", "--per-thread"),
    "module": ("BY_MODULE", "--module=prog"),
    "hide": ("BY_MODULE", f"--exclude-module={LIBRARY}"),
    "time": ("BY_TIME", "--since=50ms --until=300ms"),
    "root": ("BY_STACK", "--function=right"),
    "depth": ("BY_STACK", "--depth=2"),
    "line": ("BY_LINE", "-l"),
    "inline": ("BY_INLINING", "--inlines"),
    "own": ("BY_OWN_CODE", "--own-code=prog.c"),
    "spec": ("BY_SAMPLES", "-pleaf -P"),
    "call": ("BY_CALLS", "-kleft/leaf"),
    "entry": ("BY_ENTRIES", "-eright"),
    "weight": ("BY_WEIGHTS", "-Nright"),
    "idle": ("WITH_UNUSED", "-z"),
    "repeat": ("WITH_REPEATS", "--no-fold"),
}

# Y: the figures are the selection's, and the report has changed.
# y: the same, but nothing in this run or this report makes it change.
# 0: it has no meaning, but was always accepted; a note says so, and nothing changes.
# -: it is refused, with the reason.
MATRIX = """
          thread each module hide time root depth line inline own spec call entry weight idle repeat
-p          Y     Y     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     0     Y     Y     -
-q          Y     Y     Y     Y    Y    Y     Y    Y     0     Y   Y    Y     Y     Y     Y     -
-A          Y     Y     Y     Y    Y    Y     Y    y     0     Y   Y    Y     0     0     y     -
-y          Y     -     Y     Y    Y    Y     Y    y     0     Y   Y    Y     0     0     y     -
-C          Y     Y     Y     Y    -    -     -    y     0     Y   0    Y     0     0     y     -
-r          Y     Y     0     0    -    -     -    0     0     -   y    Y     0     0     y     -
-R          y     Y     0     0    -    -     -    0     0     -   y    y     0     0     y     -
-s          -     -     0     0    -    -     -    y     0     -   0    Y     0     0     0     -
-i          0     0     0     0    -    -     -    0     0     -   0    0     0     0     0     -
-d          0     0     0     0    0    0     0    0     0     0   0    0     0     0     0     0
--modules   Y     Y     Y     Y    Y    Y     Y    0     0     Y   Y    Y     0     0     0     -
--threads   Y     0     0     0    Y    Y     Y    0     0     0   0    0     0     0     0     -
--diff      Y     -     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     0     0     Y     -
prof        Y     Y     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     0     0     Y     -
stats       Y     Y     Y     Y    Y    Y     Y    -     0     Y   -    -     -     -     -     0
nesting     Y     Y     Y     Y    Y    Y     Y    -     0     Y   -    -     -     -     -     Y
tree        Y     Y     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     -     -     -     0
stacks      Y     Y     Y     Y    Y    Y     Y    -     0     Y   -    -     -     -     -     0
html        Y     -     Y     Y    Y    Y     Y    y     Y     Y   Y    Y     -     -     -     -
chrome      Y     -     Y     Y    Y    Y     Y    -     0     Y   -    -     -     -     -     0
folded      Y     -     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     -     -     -     0
summary     Y     -     Y     Y    Y    Y     Y    y     y     Y   Y    Y     -     -     -     -
pprof       Y     -     Y     Y    Y    Y     Y    y     y     Y   Y    Y     -     -     -     0
json        Y     -     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     0     Y     Y     -
csv         Y     -     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     0     Y     Y     -
callgrind   Y     -     Y     Y    Y    Y     Y    y     y     Y   Y    Y     0     Y     Y     -
dot         Y     -     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     Y     Y     Y     -
svg         Y     -     Y     Y    Y    Y     Y    Y     Y     Y   Y    Y     Y     Y     Y     -
"""
COLUMNS, *ROWS = map(str.split, MATRIX.strip().splitlines())
CELLS = {report: dict(zip(COLUMNS, cells, strict=True)) for report, *cells in ROWS}

# Link orders, -i and -d have none of these figures, and are only compared with themselves.
READERS = {
    "-p": figures.flat, "-q": figures.graph, "-A": figures.source, "-y": figures.source,
    "-C": figures.counts, "-r": None, "-R": None, "-s": figures.counts, "-i": None, "-d": None,
    "--modules": figures.modules, "--threads": figures.threads, "--diff": figures.comparison,
    "prof": figures.prof, "stats": figures.stats, "nesting": figures.nesting, "tree": figures.tree,
    "stacks": figures.last_states, "html": figures.page, "chrome": figures.chrome,
    "folded": figures.folded, "pprof": figures.pprof, "json": figures.json_export,
    "csv": figures.csv_export, "callgrind": figures.callgrind, "dot": figures.picture,
    "svg": figures.picture, "summary": figures.summary,
}
# Options that make the report and no other.  Ended threads have stacks only if they are chosen.
OPTIONS = {"-y": "-A -y", "-R": "-Rmap", "-d": "-d -P -Q", "stacks": "--format=stacks --top=99"}
# These give the time of a hidden function to its caller.  The others leave it out.
OF_STACKS = {"stats", "nesting", "tree", "stacks", "chrome", "folded", "pprof"}


def expected_stack(report, column, sample):
    stack = sample.stack
    if column in ("module", "hide", "own"):
        if stack[-1] == IN_LIBRARY and report not in OF_STACKS and column != "own":
            return ()
        return tuple(name for name in stack if name != IN_LIBRARY)
    if column == "root":
        return stack[stack.index("right"):] if "right" in stack else ()
    is_left_out = {"time": not 50 < sample.ms < 300, "spec": stack[-1] != "leaf",
                   "entry": stack[-1] in ("right", IN_LIBRARY),
                   "weight": report == "-q" and stack[-1] == "right"}
    return () if is_left_out.get(column) else stack[:2 if column == "depth" else None]


def row_name(report, thread, function):
    if report == "--modules":
        return LIBRARY if function == IN_LIBRARY else "prog"
    return thread if report == "--threads" else function


def expected_times(report, column, threads):
    keep_functions = {"line": ("-q", "html", "dot", "svg"), "inline": ("-q",),
                      "own": ("stats", "nesting", "chrome")}
    shows_inlined = (report in ("-A", "-y", "pprof", "callgrind", "summary")
                     or report not in keep_functions.get(column, [report]))
    times = Counter()
    for sample in SAMPLES:
        if sample.thread in threads and (stack := expected_stack(report, column, sample)):
            is_inlined = shows_inlined and sample.is_inlined and stack[-1] == "leaf"
            times[row_name(report, sample.thread, INLINED if is_inlined else stack[-1])] += 1
    return times


def expected_calls(report, column, threads):
    """Calls have neither times nor stacks, so a selection by those leaves their number unknown."""
    hidden = {"module": [IN_LIBRARY], "hide": [IN_LIBRARY], "own": [IN_LIBRARY],
              "entry": ["right", IN_LIBRARY]}
    if report == "-s":
        hidden[column] = [IN_LIBRARY]
    elif column == "spec" and report in ("-p", "prof", "csv", "--diff", "summary"):
        hidden[column] = ["left", "right", IN_LIBRARY]
    return Counter(
        row_name(report, call.thread, call.callee) for call in COUNTED
        if call.thread in threads and column not in ("time", "root", "depth")
        and call.callee not in hidden.get(column, ())
        and (column, call.caller, call.callee) != ("call", "left", "leaf"))


def check_figures(report, column, output, threads):
    if not READERS[report]:
        return
    rows = [(name if report == "--modules" else figures.function_of(name), ms, calls)
            for name, ms, calls in READERS[report](output)]
    times, counts = Counter(), Counter()
    for name, ms, calls in rows:
        times[name] += round(ms or 0)
        counts[name] += calls or 0
    if report == "stacks":
        assert set(times) == {name for sample in SAMPLES if sample.thread in threads
                              for name in expected_stack(report, column, sample)}
        return
    if rows[0][1] is not None:
        assert +times == expected_times(report, column, threads)
    if rows[0][2] is not None:
        assert +counts == expected_calls(report, column, threads)


def make(work, report, selection, status=0):
    """Returns the report's bytes, wherever it puts them, and the messages."""
    options = OPTIONS.get(report, report if report.startswith("-") else f"--format={report}")
    if report == "stacks" and "--thread" not in selection:
        options += " --thread=*"
    with open(work / "output", "wb") as output:
        messages = work.run("gprof-lite", "-b", *selection.split(), *options.split(), "prog",
                            *["run.rec"] * (2 if report == "--diff" else 1),
                            stdout=output, status=status).stderr
    if report == "-s" and not status:
        (work / "gmon-sum.rec").unlink(missing_ok=True)
        return work.text("-C", "prog", "gmon.sum").encode(), messages
    files = sorted(work.directory.glob("*-ann")) if report == "-y" else [work / "output"]
    content = b"".join(file.read_bytes() for file in files)
    for file in files:
        file.unlink()
    return content, messages


def check_cell(work, report, column, whole):
    cell, selection = CELLS[report][column], SELECTIONS[column][1]
    output, messages = make(work, report, selection, status=int(cell == "-"))
    if cell == "-":
        assert not output and re.search(r"cannot be used together with \S+, which \w+", messages)
        return
    assert bool(re.search(r"has no effect on \S+, which \w+", messages)) == (cell == "0")
    if cell == "0":
        assert output == whole
        return
    assert (output != whole) == (cell == "Y")
    if column in ("time", "root", "depth") and report not in (*OF_STACKS, "html"):
        assert "their number is not known" in messages and b"executed" not in output
    if column != "each":
        check_figures(report, column, output, ["worker"] if column == "thread" else THREADS)
        return
    _, *parts = re.split(rb"Thread \d+ \((\w+)\) of process \d+ on host:\n(?:\f\n)?", output)
    assert parts[::2] == [thread.encode() for thread in THREADS]
    for thread, part in zip(THREADS, parts[1::2]):
        check_figures(report, column, part, [thread])


@pytest.fixture(scope="module")
def run(shared_work):
    known_run.write(shared_work)
    return shared_work


@pytest.mark.parametrize("report", [
    pytest.param(report, marks=pytest.mark.needs("dot") if report == "svg" else ())
    for report in CELLS])
def test_every_selection(run, report):
    whole, _ = make(run, report, "")
    check_figures(report, None, whole, THREADS)
    for column in COLUMNS:
        print("selecting by", column)
        check_cell(run, report, column, whole)


def test_selections_work_together(run):
    report = run.read("-p", "--thread=first", "--until=300ms", "--function=right", "--depth=2",
                      "prog", "run.rec")
    assert {row.name: row.self for row in report.rows} == {"right": 0.03, f"far ({LIBRARY})": 0.09}


@pytest.mark.parametrize("report", ["-p", "folded"])
@pytest.mark.parametrize("option, expected", [
    ("--depth=3", {"work": 40, "left": 90, "leaf": 270}),
    ("--depth=4", {"work": 40, "left": 90, "leaf": 210, INLINED: 60}),
    (f"--function={INLINED}", {INLINED: 60})])
def test_an_inlined_call_is_a_frame(run, report, option, expected):
    output, _ = make(run, report, f"--inlines --thread=worker {option}")
    assert {figures.function_of(name): round(ms)
            for name, ms, _ in READERS[report](output) if ms} == expected


@pytest.mark.parametrize("profiles, change", [
    (["run.rec", "idle.rec"], "-0.420"), (["idle.rec", "run.rec"], "+0.420")])
def test_a_compared_function_may_have_run_on_one_side(run, profiles, change):
    idle = Record()
    idle.process(0)
    idle.module("/gone/prog", b"\1" * 4, known_run.BIAS, known_run.SIZE, known_run.BIAS)
    (run / "idle.rec").write_bytes(idle.finish())
    text = run.text("--diff", "--function=right", "prog", *profiles)
    assert change in re.search(r".*<total>", text)[0]
    assert "is named 'nothing'" in run.refusal("--diff", "--function=nothing", "prog", *profiles)


def test_a_sum_leaves_the_output_to_a_format(run):
    (run / "gmon.sum").unlink(missing_ok=True)
    assert not run.text("-s", "--format=prof", "-o", "table", "prog", "run.rec")
    assert (run / "table").read_text() == run.text("-s", "--format=prof", "prog", "run.rec")
    assert (run / "gmon.sum").read_bytes().startswith(b"gmon")


def test_threads_say_that_they_ignore_the_symspec_of_a_table(run):
    output, messages = make(run, "--threads", "-pleaf")
    assert output.startswith(make(run, "--threads", "")[0])
    assert "-p has no effect on --threads" in messages


def test_threads_refuse_stacks_that_a_symspec_has_cut(run):
    assert "cannot be used together" in make(run, "--threads", "--function=work -kleft/leaf", 1)[1]


def test_a_tree_has_no_rows_for_samples_that_are_left_out(run):
    rows = re.findall(rb"^ +(\S+) \w*s +[\d.]+ ", make(run, "tree", "-pright -P")[0], re.M)
    assert rows and all(float(total) > 0 for total in rows)


def test_an_empty_range_is_not_blamed_on_the_run(run):
    _, messages = make(run, "-p", "--since=100")
    assert "no samples in the range" in messages and "more work" not in messages


@pytest.mark.parametrize("option", ["--top=1", "-y"])
def test_an_export_tells_of_an_option_that_it_ignores(run, option):
    output, messages = make(run, "json", option)
    assert output == make(run, "json", "")[0]
    assert f"{option.split('=')[0]} has no effect on --format=json" in messages


@pytest.mark.parametrize("option", ["--since=1", "--depth=1", "--function=main", "--per-thread",
                                    "--own-code"])
def test_a_profile_without_a_record_is_refused(run, option):
    run.text("-s", "-kleft/leaf", "-o", "classic.out", "prog", "run.rec")
    assert "known only from records" in run.refusal("-p", option, "prog", "classic.out")


def test_a_function_that_is_not_there_is_refused(run):
    assert "is named 'nothing'" in run.refusal("-p", "--function=nothing", "prog", "run.rec")


def test_the_matrix_has_every_report_and_selector():
    cli = SOURCE / "gprof-lite" / "cli"
    rows = re.findall(r'^\t\{ "([\w-]+)",', (cli / "report_table.c").read_text(), re.M)
    assert set(rows) == set(CELLS) == set(READERS)
    selectors = re.search(r"enum selector \{(.*?)\}", (cli / "options.h").read_text(), re.S)[1]
    assert set(re.findall(r"(\w+) =", selectors)) == {name for name, _ in SELECTIONS.values()}
    assert COLUMNS == list(SELECTIONS)


@pytest.mark.parametrize("report", ["-p", "csv", "tree", "stats", "folded", "pprof", "html"])
def test_a_hidden_function_can_be_the_root(run, report):
    output, _ = make(run, report, f"--function={IN_LIBRARY} --module=prog")
    assert {figures.function_of(name): round(ms) for name, ms, _ in READERS[report](output)
            if ms} == {"leaf": 160}


def test_a_hidden_function_can_be_the_root_of_sampled_stacks(run):
    output, _ = make(run, "tree", f"--function={IN_LIBRARY} --module=prog --inlines")
    assert b"from samples" in output
    assert [(name, ms) for name, ms, _ in figures.tree(output)] == [("leaf", 160)]


@pytest.mark.parametrize("options, complaint", [
    ("--since=5", "nothing to check"), ("--function=leaf --fail-on=calls", "has no counts")])
def test_a_limit_does_not_pass_on_an_empty_selection(run, options, complaint):
    assert complaint in make(run, "--diff", f"--fail-above=1 {options}", status=1)[1]
