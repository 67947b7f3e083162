# SPDX-License-Identifier: MIT
"""Reports by source line: -l, -A and basic blocks."""
import re
import shutil

import pytest

from made_up import CALLS, Executable, call_shapes
from workspace import line_of, source_of

SOURCE = "call_shapes.c"
HOT, LEFT, RIGHT = (line_of(SOURCE, words) for words in ("hot line", "left term", "right term"))


def address_of(work, line):
    table = work.run("objdump", "--dwarf=decodedline", "prog").stdout
    return int(re.search(rf"^{SOURCE} +{line} +(0x\w+)", table, re.M)[1], 16)


def margins(listing):
    """By line number."""
    lines = listing.split("\n\n\nTop")[0].splitlines()[1:]
    return {number: line[:16].split() for number, line in enumerate(lines, 1) if line[:16].strip()}


@pytest.mark.parametrize("cc, flags", [
    ("gcc", []), ("gcc", ["-gdwarf-4"]), ("gcc", ["-gz"]), ("gcc", ["-gsplit-dwarf"]),
    ("clang", [])])
@pytest.mark.parametrize("runtime", ["ours", "glibc"])
def test_each_call_site_has_its_own_line(work, cc, flags, runtime):
    if runtime == "ours":
        work.compile(SOURCE, "-O0", *flags, cc=cc)
    else:
        work.compile_plain(SOURCE, "-O0", "-pg", *flags, cc=cc)
    work.run("./prog")
    term = next(entry for entry in work.read("-l", "prog").entry_list if "term (" in entry.name)
    assert sorted((line.name.split(" @")[0], line.calls) for line in term.callers) == [
        (f"expr ({SOURCE}:{LEFT}", 69), (f"expr ({SOURCE}:{RIGHT}", 69)]


def test_the_graph_by_line_carries_time(work):
    call_shapes(work)
    by_function, by_line = work.read().entry_list, work.read("-l", "prog").entry_list
    assert [(e.percent, e.self, e.children) for e in by_line] == [
        (e.percent, e.self, e.children) for e in by_function]


def test_a_listing_has_times_and_counts(work):
    call_shapes(work).write({address_of(work, HOT) + 4: 150, address_of(work, LEFT) + 4: 50})
    listing = work.text("-A", "prog")
    found = margins(listing)
    assert found[HOT] == ["1.500s"] and found[LEFT] == ["0.500s"]
    assert found[HOT - 2] == ["840", "->"]
    assert found[line_of(SOURCE, "never_called") + 1] == ["#####", "->"]
    assert re.search(rf"by Time:\n\n.*\n\n +{HOT} +1.500 +75.00\n +{LEFT} +0.500 +25.00\n", listing)
    assert re.search(r"12   Executable lines.*\n +11   Lines executed", listing)
    work.text("-A", "-y", "prog")
    assert (work / f"{SOURCE}-ann").read_text() == listing.split("\n", 1)[1]


@pytest.mark.parametrize("count_layout", ["I", "P"], ids=["documented", "glibc"])
def test_basic_blocks(work, count_layout):
    executable = call_shapes(work)
    blocks = [(address_of(work, LEFT), 5 << 32), (address_of(work, RIGHT), 7)]
    with open(work / "gmon.out", "wb") as file:
        file.write(executable.format.file(executable.histogram({}), executable.arcs(CALLS)))
        file.write(2 * executable.format.blocks(blocks, count_layout))
    assert f"{SOURCE}:{LEFT}: (expr:{blocks[0][0]:#x}) {10 << 32} executions" in work.text(
        "-C", "prog")
    assert "\t2 basic-block count records" in work.text("-i", "prog")
    plain, repeated = margins(work.text("-A", "prog")), margins(work.text("-A", "-x", "prog"))
    assert plain[RIGHT] == repeated[RIGHT] == ["14", "->"]
    assert LEFT + 2 not in plain and repeated[LEFT + 2] == [str(10 << 32), "->"]


@pytest.fixture
def moved(work):
    (work / "old/src").mkdir(parents=True)
    shutil.copy(source_of(SOURCE), work / "old/src")
    work.compile_plain(work / "old/src" / SOURCE, "-O0", "-pg")
    Executable(work).write()
    listing = work.text("-A", "prog")
    (work / "old").rename(work / "new é")
    return listing


def test_sources_are_found_where_they_moved(work, moved):
    assert "name its directory with -I" in work.run("gprof-lite", "-A", "prog").stderr
    assert work.text("-A", "-I", "none:new é/src", "prog") == moved
    assert work.text("-A", "prog", env={"GPROF_PATH": "new é"}) == moved


def test_an_edited_source_is_noted(work, moved):
    (work / SOURCE).write_text("int main;\n")
    assert "not the file that was compiled" in work.run("gprof-lite", "-A", "prog").stderr


@pytest.mark.parametrize("option", ["-l", "-A", "--inlines"])
def test_a_build_without_g_is_explained(work, option):
    call_shapes(work, "-g0")
    assert "build it with -g" in work.run("gprof-lite", option, "prog").stderr


@pytest.mark.parametrize("section", [".debug_info", ".debug_line"])
def test_damaged_debug_information_is_noted(work, section):
    call_shapes(work)
    work.run("objcopy", f"--dump-section={section}=bytes", "prog")
    data = (work / "bytes").read_bytes()
    (work / "bytes").write_bytes(data[:4] + b"\x63" + data[5:])  # its version
    work.run("objcopy", f"--update-section={section}=bytes", "prog")
    report = work.read("-l", "prog")
    assert "debug information of prog cannot be read" in report.notes
    assert report.calls["burn"] == 840


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_missing_split_debug_information_is_noted(work, cc):
    work.compile_plain("call_shapes.c", "-pg", "-gsplit-dwarf", "-c", cc=cc, output="a.o")
    work.run("gcc", "-pg", "a.o", "-o", "prog")
    work.run("./prog")
    assert not re.search("debug information|dwo", work.read("--inlines", "-l", "prog").notes)
    (work / "a.dwo").unlink()
    assert "1 of the .dwo files" in work.read("--inlines", "prog").notes
