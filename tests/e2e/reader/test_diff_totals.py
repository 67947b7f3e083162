# SPDX-License-Identifier: MIT
"""--diff on totals and on own code, its formats, and its rate of false alarms."""
import csv
import json
import os
import random
import re
from pathlib import Path

import pytest

from made_program import MadeProgram, compare, verdicts

SAMPLE = Path(__file__).parents[2] / "samples" / "version-1-comparison.json"
TRIALS = int(os.environ.get("GMON_TEST_SEEDS", 40))
OWN = ["main", "save", "emit", "number", "text", "load", "scan"]
LIBRARY = ["format", "digits", "divide", "reread", "copy"]
OWN_CODE = "--own-code=prog.c"


def source(names):
    """The label of a function's second line has a 2, and so on.  tiny is inlined in number."""
    return ("static volatile int x;\nstatic inline __attribute__((always_inline)) void tiny(void)\n"
            "{\n\tx++; /* tiny */\n}\n" + "".join(
                f"int {name}(void)\n{{\n"
                + "".join(f"\tx++; /* {name}{suffix} */\n" for suffix in ["", *range(2, 9)])
                + "\ttiny();\n" * (name == "number") + "\treturn x;\n}\n" for name in names))


@pytest.fixture(scope="module")
def program(shared_work):
    return MadeProgram(shared_work, "prog", {"prog.c": source(OWN), "library.c": source(LIBRARY)})


@pytest.fixture
def diff(work, program):
    def run(old, new, *options):
        return compare(work, program, program.write(work / "old.rec", old).name,
                       program, program.write(work / "new.rec", new).name, *options)
    return run


def scaled(stacks, factor, within=""):
    return {stack: round(ms * factor) if within in stack else ms for stack, ms in stacks.items()}


NUMBER = "main save emit number"
RUN = {f"{NUMBER} format digits": 500, f"{NUMBER} format digits divide": 300,
       f"{NUMBER} format": 300, f"{NUMBER} reread": 400, NUMBER: 40,
       "main save emit text": 400, "main save emit text copy": 200,
       "main load scan": 600, "main load copy": 200}
# As when a program stops reading a number back to see whether it must print it again.
MENDED = {**scaled(RUN, 0.6, "format"), f"{NUMBER} reread": 0}
CALLERS = ["number", "emit", "save", "main"]


@pytest.mark.parametrize("speed", [1, 0.85, 1.1])
def test_the_changed_function_and_its_callers_are_marked(diff, speed):
    for old, new, verdict in (RUN, scaled(MENDED, speed), "faster"), (MENDED, RUN, "slower"):
        found = verdicts(diff(old, new), "total")
        assert {name: found.get(name) for name in CALLERS} == dict.fromkeys(CALLERS, verdict)
        assert "<total>" in found and not {"text", "load", "scan", "copy"} & set(found)


def test_functions_that_changed_together_do_not_hide_their_caller(diff):
    comparison = diff(RUN, scaled(RUN, 1.6, "format"))
    assert set(verdicts(comparison, "self")) == {"<total>"}
    assert {"format", *CALLERS} <= set(verdicts(comparison, "total"))


@pytest.mark.parametrize("speed", [1, 1.4, 0.7])
def test_work_that_moves_between_callees_does_not_mark_their_caller(diff, speed):
    moved = {**RUN, f"{NUMBER} reread": 0, f"{NUMBER} tiny": 400}
    found = verdicts(diff(RUN, scaled(moved, speed)), "total")
    assert found == {"reread": "faster", "tiny (inlined)": "slower"}


def test_a_small_change_does_not_make_the_machine_s_speed_a_change_of_main(diff):
    found = verdicts(diff({**RUN, "main copy reread": 60, f"{NUMBER} reread": 0},
                          scaled({**RUN, f"{NUMBER} reread": 0}, 0.7)), "total")
    assert found == {"reread": "faster"}


def test_a_total_that_cut_stacks_have_left_is_not_faster(diff):
    cut = {stack.replace("main save emit number format", "cut format"): ms
           for stack, ms in RUN.items()}
    assert not verdicts(diff(RUN, cut), "total") and not verdicts(diff(cut, RUN), "total")
    assert verdicts(diff(cut, {**cut, "main load scan": 1500}), "total")["main"] == "slower"


def test_recursion_counts_once(diff):
    run = {"main save emit save emit": 100, "main save emit": 50, "main save": 25}
    totals = {change["name"]: change["total"]["new_ns"] for change in diff(run, run)["changes"]}
    assert totals == {"main": 175e6, "save": 175e6, "emit": 150e6}


def tables(work, program, *options):
    text = work.text("-b", "--diff", *options, program.path, "old.rec", "new.rec")
    first, _, second = text.partition("\nChanged totals")
    return first.splitlines()[4:], second.splitlines()[3:]


def test_own_code_puts_the_changed_function_first(work, program, diff):
    assert verdicts(diff(RUN, MENDED, OWN_CODE), "self") == {
        "<total>": "faster", "number": "faster"}
    selves, totals = tables(work, program, OWN_CODE)
    assert re.fullmatch(r" +1.540 +0.700 +-0.840 \* +-54.5 +number", selves[1])
    assert [row.split()[-1] for row in totals] == CALLERS
    assert totals[0] == "faster     1.540 ->     0.700    -54.5%  number"
    assert len(tables(work, program, OWN_CODE, "--top=2")[1]) == 2


def test_a_library_call_that_is_gone_proves_the_change_of_a_function_with_all_the_time(diff):
    old = {stack: ms for stack, ms in RUN.items() if NUMBER in stack}
    found = diff(old, {**old, f"{NUMBER} reread": 0}, OWN_CODE)
    assert set(verdicts(found, "total")) == {"<total>", *CALLERS}
    assert not verdicts(diff(old, scaled(old, 0.74), OWN_CODE), "total")


def test_a_script_cannot_take_a_total_for_a_row_of_the_first_table(work, program, diff):
    diff(RUN, MENDED)
    selves, totals = tables(work, program)
    figures = r"[\d.]+ +[\d.]+ +[-+][\d.]+"
    assert all(re.search(figures, row) for row in selves) and len(totals) > 4
    assert not any(re.search(figures + r"|\*|<total>", row) for row in totals)
    assert not any(row.endswith("main") for row in selves)
    diff(RUN, RUN)
    assert tables(work, program)[1] == []


def test_inlined_functions_have_totals_and_rows_only_with_the_option(work, program, diff):
    def figures(*options):
        return {change["name"]: [change[kind] and change[kind]["new_ns"] // 10**6
                                 for kind in ("self", "total")]
                for change in diff(run, run, *options)["changes"] if change["name"] != "main"}
    run = {"main number": 30, "main tiny": 70, "main tiny copy": 5}
    assert figures() == {"number": [100, 105], "tiny (inlined)": [None, 75], "copy": [5, 5]}
    assert figures("--no-inlines") == {"number": [100, 105], "copy": [5, 5]}
    assert figures("--inlines") == {"number": [30, 105], "tiny (inlined in number)": [70, 75],
                                    "copy": [5, 5]}
    assert figures(OWN_CODE) == {"number": [30, 105], "tiny (inlined)": [75, 75]}


@pytest.mark.parametrize("options", [[], ["--own-code"]])
def test_a_function_that_is_no_longer_inlined_keeps_its_total(work, program, options):
    new = MadeProgram(work, "new", {"prog.c": source(OWN).replace(
        "inline __attribute__((always_inline))", "")})
    found = compare(work, program, program.write(work / "old.rec", {"main tiny": 900}),
                    new, new.write(work / "new.rec", {"main number tiny": 900}), *options)
    assert [change["total"] for change in found["changes"] if "tiny" in change["name"]] == [
        {"old_ns": 900e6, "new_ns": 900e6, "verdict": "noise"}]


CPP = """static volatile int x;
#define INLINE inline __attribute__((always_inline))
namespace {
struct Table {
\tstatic %s void find(int)
\t{
\t\tx++; /* find */
\t}
};
}
int main()
{
\t%s
\tTable::find(1); /* main */
\t[]() __attribute__((always_inline)) {
\t\tx++; /* one */
\t}();
\t[]() __attribute__((always_inline)) {
\t\tx += 2; /* two */
\t}();
}
"""


@pytest.mark.parametrize("options", [[], ["--own-code"], ["--own-code", "-l"]])
def test_local_functions_of_cpp_are_known_in_both_builds(work, options):
    old = MadeProgram(work, "old", {"prog.cc": CPP % ("INLINE", "")}, "-fno-exceptions")
    new = MadeProgram(work, "new", {"prog.cc": CPP % ("", "x = 7;")}, "-fno-exceptions")
    lambdas = {"one": 500, "two": 300}
    found = compare(work, old, old.write(work / "old.rec", {"find": 900, **lambdas}),
                    new, new.write(work / "new.rec", {"main find": 900, **lambdas}), *options)
    assert not verdicts(found, "total")
    assert {change["total"]["old_ns"] for change in found["changes"]
            if change["function"].endswith("Table::find(int)")} == {900e6}


def test_names_are_matched_in_full_and_then_shortened(work):
    text = "volatile int x;\nint main() { return 0; }\n" + "".join(
        f"void put({kind})\n{{\n\tx++; /* {kind} */\n}}\n" for kind in ("int", "long"))
    program = MadeProgram(work, "prog", {"prog.cc": text + "void get(int)\n{ /* get */\n}\n"})
    found = compare(work, program, program.write(work / "old.rec", {"int": 500, "get": 5}), program,
                    program.write(work / "new.rec", {"int": 500, "long": 70}), "--names=short")
    assert {change["name"]: (change["function"], change["self"]["old_ns"], change["self"]["new_ns"])
            for change in found["changes"]} == {
        "put(int)": ("put(int)", 500e6, 500e6), "put(long)": ("put(long)", 0, 70e6),
        "get": ("get(int)", 5e6, 0)}


def test_a_part_of_the_stacks_has_totals_too(diff):
    found = diff(RUN, MENDED, "--function=emit", "--depth=2")
    assert set(verdicts(found, "total")) == {"<total>", "emit", "number"}


def test_the_profiler_gets_no_verdict(work, program, diff):
    found = diff({**RUN, "profiler": 10}, {**RUN, "profiler": 900})
    assert [(change["self"]["verdict"], change["total"]["verdict"])
            for change in found["changes"] if change["name"] == "<profiler>"] == [(None, None)]
    assert "*" not in "".join(tables(work, program)[0]) and not verdicts(found, "total")


def test_classic_files_have_no_totals(work):
    work.compile("nested_calls.c")
    work.run("./prog")
    (work / "old.out").write_bytes((work / "gmon.out").read_bytes())
    for record in work.directory.glob("*.rec"):
        record.unlink()
    result = work.run("gprof-lite", "--diff", "--format=json", "prog", "old.out", "gmon.out")
    changes = {change["name"]: change for change in json.loads(result.stdout)["changes"]}
    assert [changes["inner"][key] for key in ("total", "old_calls", "new_calls")] == [None, 6, 6]
    assert "totals with callees are not compared, because they need stacks" in result.stderr


def test_the_json_has_all_that_version_1_had(work, program, diff):
    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        return all(map(within, old, new)) and len(old) == len(new) if isinstance(old, list) \
            else old == new
    found = diff({"main number reread": 300, "main tiny": 100, "main load": 500, "profiler": 5},
                 {"main tiny": 110, "main load": 490, "profiler": 5})
    assert within(json.loads(SAMPLE.read_text()), found)
    work.run("gprof-lite", "--diff", "-o", "x.json", program.path, "old.rec", "new.rec")
    assert json.loads((work / "x.json").read_text()) == found


def test_csv_has_the_figures_of_the_json(work, program, diff):
    found = diff(RUN, MENDED, "-l")
    work.run("gprof-lite", "--diff", "-l", "-o", "x.csv", program.path, "old.rec", "new.rec")
    rows = list(csv.DictReader((work / "x.csv").read_text().splitlines()))
    for row, change in zip(rows, [found["whole"], *found["changes"]], strict=True):
        expected = {key: str(value or "") for key, value in change.items()}
        for kind in "self", "total":
            del expected[kind]
            expected |= {f"{side}_{kind}_seconds": f"{change[kind][side + '_ns'] / 1e9:.6f}"
                         for side in ("old", "new")} | {f"{kind}_verdict": change[kind]["verdict"]}
        assert row == expected


@pytest.mark.parametrize("name", ["text", "json", "csv"])
def test_the_limit_is_the_same_in_each_format(work, program, diff, name):
    diff(MENDED, RUN)
    for limit, status in (20, 2), (50, 0):
        work.run("gprof-lite", "--diff", f"--fail-above={limit}", f"--format={name}", program.path,
                 "old.rec", "new.rec", status=status)


def random_program(rng):
    """The share of each stack.  Some of these have a few large functions, and some many small."""
    def line(name):
        return name + str(rng.choice(["", *range(2, 9)]))
    weights = {" ".join(map(line, ["main", *rng.sample(OWN[1:], rng.randint(1, 3)),
                                   *rng.sample(LIBRARY, rng.randint(0, 2))])): rng.expovariate(1)
               for _ in range(rng.choice([8, 20, 60]))}
    return {stack: weight / sum(weights.values()) for stack, weight in weights.items()}


def random_side(work, program, name, rng, shares, samples, runs):
    """Each run has its own speed, and the noise of a Poisson process."""
    for number in range(runs):
        mean = samples * rng.uniform(1, 1.5)
        counts = dict.fromkeys(shares, 0)
        mean *= sum(shares.values())
        for stack in rng.choices(list(shares), shares.values(), k=round(rng.gauss(mean, mean**.5))):
            counts[stack] += 1
        program.write(work / f"{name}{number}.rec", counts, run=100 + number)
    if runs == 1:
        return work / f"{name}0.rec"
    work.text("-s", program.path, *work.names(f"{name}?.rec"))
    return (work / "gmon-sum.rec").rename(work / f"{name}.rec")


WAYS = [[], ["-l"], [OWN_CODE], [OWN_CODE, "-l"]]


@pytest.mark.parametrize("runs", [1, pytest.param(5, marks=pytest.mark.slow)])
@pytest.mark.parametrize("options", WAYS, ids=" ".join)
def test_noise_and_a_drifting_machine_seldom_raise_an_alarm(work, program, options, runs):
    rng, alarms = random.Random(runs), 0
    for _ in range(TRIALS):
        shares, samples = random_program(rng), rng.choice([300, 3000, 10000])
        old, new = (random_side(work, program, name, rng, shares, samples, runs)
                    for name in ("old", "new"))
        found = compare(work, program, old, program, new, *options)
        alarms += bool(verdicts(found, "self") or verdicts(found, "total"))
    print(f"{alarms} false alarms in {TRIALS} comparisons")
    assert alarms <= 0.03 * TRIALS


@pytest.mark.parametrize("options", WAYS, ids=" ".join)
def test_a_planted_change_is_found_on_a_drifting_machine(work, program, options):
    """A line with a quarter of the time takes twice as long, all of it in the library."""
    rng, hits, trials = random.Random(2), 0, TRIALS // 2
    planted = ["main save3 emit4 " + stack for stack in ("format", "format digits", "copy")]
    for _ in range(trials):
        shares = {stack: share for stack, share in random_program(rng).items()
                  if "emit" not in stack} or {"main": 1}
        rest = sum(shares.values())
        old, new = (random_side(work, program, name, rng,
                                {**shares, **dict.fromkeys(planted, factor * rest / 9)}, 5000, 1)
                    for name, factor in (("old", 1), ("new", 2)))
        name = f"emit (prog.c:{program.lines['emit4']})" if "-l" in options else "emit"
        hits += verdicts(compare(work, program, old, program, new, *options),
                         "total").get(name) == "slower"
    print(f"{hits} changes found in {trials} comparisons")
    assert hits >= 0.9 * trials
