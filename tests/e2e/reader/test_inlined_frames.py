# SPDX-License-Identifier: MIT
"""Inlined calls and the totals of lines in each format, on a made-up run."""
import json
import random
import re
from collections import Counter

import pytest

import figures
import known_run
from known_run import BIAS, INLINED, LINES, MS, SIZE
from record_file import Record, pin

OWN, CALLS = ({name: line for (kind, name), (_, line) in LINES.items() if kind == wanted}
              for wanted in ("own", "calls"))
CALLS_INLINED = CALLS["leaf"] + 1


@pytest.fixture(scope="module")
def run(shared_work):
    known_run.write(shared_work)
    return shared_work


def export(run, *options):
    with open(run / "output", "wb") as output:
        run.run("gprof-lite", *options, "prog", "run.rec", stdout=output)
    return (run / "output").read_bytes()


def test_an_inlined_frame_has_its_calling_line(run):
    text = run.text("--format=folded", "--inlines", "--thread=worker", "prog", "run.rec")
    assert f"work;left;leaf;tiny (inlined at prog.c:{CALLS_INLINED}) 60000" in text.splitlines()


def test_each_frame_has_its_line(run):
    text = run.text("--format=folded", "-l", "--inlines", "--thread=worker", "prog", "run.rec")
    assert (f"work (prog.c:{CALLS['work']});left (prog.c:{CALLS['left']});"
            f"leaf (prog.c:{CALLS_INLINED});tiny (inlined) (prog.c:{OWN[INLINED]}) 60000"
            ) in text.splitlines()


def test_the_released_tables_keep_their_whole_functions(run):
    assert "tiny (inlined in leaf)" in run.text("-b", "-p", "--inlines", "prog", "run.rec")
    assert export(run, "-q", "--inlines") == export(run, "-q")


def test_pprof_has_an_inlined_call_in_the_location_of_its_function(run):
    stacks = figures.pprof_stacks(export(run, "--format=pprof", "--thread=worker"))
    [locations] = [locations for values, locations in stacks if values[-1] == 60 * MS]
    assert [[(name, line) for name, _, line in lines] for lines in locations] == [
        [(INLINED, OWN[INLINED]), ("leaf", CALLS_INLINED)],
        [("left", CALLS["left"])], [("work", CALLS["work"])]]


@pytest.mark.parametrize("name", ["pprof", "callgrind"])
def test_whole_functions_on_request(run, name):
    rows = list(getattr(figures, name)(export(run, f"--format={name}", "--no-inlines")))
    assert sum(ms for function, ms, _ in rows if function == "leaf") == 680
    assert not any(INLINED in function for function, _, _ in rows)


def test_callgrind_has_an_inlined_call_on_its_line(run):
    text = export(run, "--format=callgrind").decode()
    assert re.findall(rf"^calls=1 \d+\n(\d+) {140 * MS}$", text, re.M) == [str(CALLS_INLINED)]


@pytest.mark.parametrize("options", [(), ("--inlines",), ("--own-code",)])
def test_lines_have_totals_in_json(run, options):
    lines = json.loads(export(run, "--format=json", "-l", *options))["lines"]
    found = {line["line"]: (line["self_ns"] / MS, line["total_ns"] / MS)
             for line in lines if line["file"].endswith("prog.c")}
    assert found[CALLS_INLINED] == (0, 140) and found[OWN[INLINED]] == (140, 140)
    assert found[CALLS["right"]] == (0, 390) and found[CALLS["main"]] == (0, 590)


def test_an_inlined_function_has_no_count_in_json(run):
    data = json.loads(export(run, "--format=json", "--inlines"))
    [tiny] = [function for function in data["functions"] if function["inlined"]]
    [call] = [call for call in data["calls"] if call["callee"] == tiny["id"]]
    assert (tiny["name"], tiny["calls"], call["calls"]) == ("tiny (inlined)", None, None)
    assert tiny["total_ns"] == call["total_ns"] == 140 * MS


def test_a_listing_has_totals_and_only_the_file_that_is_named(run):
    text = run.text("-Aprog.c", "prog", "run.rec")
    assert re.findall(r"^\*\*\* File .*/(.*):", text, re.M) == ["prog.c"]
    assert "(0.140s)        \ttiny();" in text.splitlines()
    assert "(0.390s)        \tx++; /* calls right */" in text.splitlines()
    assert re.search(rf"What They Call:\n\n.*\n\n +{CALLS['main']} +0.000 +0.590 +59.00\n", text)


def test_lines_have_no_totals_without_stacks(run):
    run.text("-s", "-kleft/leaf", "-o", "classic.out", "prog", "run.rec")
    assert "s)" not in run.text("-A", "prog", "classic.out")
    lines = json.loads(run.text("--format=json", "-l", "prog", "classic.out"))["lines"]
    assert lines and not any("total_ns" in line for line in lines)


def test_a_picture_hangs_lines_from_their_function(run):
    text = run.text("--format=dot", "-l", "prog", "run.rec")
    leaf = re.search(r'(n\d+) \[label="leaf\\n', text)[1]
    assert re.search(rf'label="prog.c:{OWN[INLINED]}\\n14\.0%".*\n\t{leaf} -> p', text)


@pytest.mark.slow
@pytest.mark.parametrize("cc", ["g++", "clang++"])
def test_chains_of_real_code_are_those_of_addr2line(work, cc):
    work.compile_plain("own_code.cpp", "-gdwarf-4", "-pthread", "-fPIE", "-pie",
                       "-Wl,--build-id=0x01010101", cc=cc)
    code = work.run("objdump", "-d", "-j", ".text", "prog").stdout
    instructions = re.findall(r"^ +(\w+):\t.*\t(?!nop|cs nop|xchg)", code, re.M)
    addresses = random.Random(1).sample(instructions, 400)
    answers = re.split(r"^0x\w+\n", work.run("addr2line", "-ai", "-e", "prog", *addresses).stdout,
                       flags=re.M)[1:]
    chains = {int(address, 16): tuple(re.findall(r"([^/\n]+:\d+)", answer)[::-1])
              for address, answer in zip(addresses, answers) if not re.search(r"\?|:0\b", answer)}
    record = Record()
    record.process(len(chains))
    record.module("/gone/prog", b"\1" * 4, BIAS, SIZE, BIAS)
    record.thread(4243, "only")
    record.stacks(1, [([pin(1, address + 1)], 1) for address in chains])
    (work / "run.rec").write_bytes(record.finish())
    found = Counter()
    for line in work.text("--format=folded", "-l", "--inlines", "prog", "run.rec").splitlines():
        found[tuple(re.findall(r"\(([^ ()]+:\d+)\)[; ]", line))] += int(line.split()[-1]) // 1000
    expected = Counter(chains.values())
    assert max(map(len, found)) > 5 and (found - expected, expected - found) == ({}, {})
