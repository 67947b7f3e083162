# SPDX-License-Identifier: MIT
"""Names and lines from every form that compilers, linkers and distributions give them."""
import lzma
import re

import pytest

from made_up import Executable, assert_has_the_figures, call_shapes

UNITS = ["first", "second", "main"]
needs = pytest.mark.needs


def build_units(work, *flags, cc="g++", link=()):
    """The profile has a sample at every fourth byte, so a report shows all that is known."""
    for unit in UNITS:
        work.compile_plain("inlining.cpp", "-c", f"-DUNIT={unit}", *flags, cc=cc,
                           output=f"{unit}.o")
    work.run(cc, *(f"{unit}.o" for unit in UNITS), *link, "-o", "prog")
    sample_everywhere(work)


def sample_everywhere(work):
    executable = Executable(work)
    executable.write(dict.fromkeys(range(executable.low, executable.high, 4), 1), [])


def all_that_is_known(work, program="prog", **options):
    reports = [work.read("--force", "-p", *words, program, **options)
               for words in (["--inlines"], ["--inlines", "-l", "-L"])]
    return [report.text for report in reports], re.findall(
        r".*(?:debug|\.dw[op]|fetched).*", "".join(report.notes for report in reports))


def assert_knows_inlined_calls(known):
    for unit in UNITS:
        assert all(f"step_of_{unit}" in text for text in known[0])
    assert known[1] == []


def remove(work, pattern):
    for name in work.names(pattern):
        (work / name).unlink()


@pytest.mark.parametrize("sections", ["-fno-function-sections", "-ffunction-sections"])
@pytest.mark.parametrize("cc, flag, packer", [
    pytest.param("g++", "-gdwarf-4", "dwp", marks=needs("dwp")),
    pytest.param("g++", "-gdwarf-4", "llvm-dwp", marks=needs("llvm-dwp")),
    pytest.param("clang++", "-gdwarf-4", "llvm-dwp", marks=needs("llvm-dwp")),
    pytest.param("clang++", "-gdwarf-5", "llvm-dwp", marks=needs("llvm-dwp"))])
def test_a_package_tells_what_its_split_files_did(work, cc, flag, packer, sections):
    build_units(work, flag, "-gsplit-dwarf", sections, cc=cc)
    expected = all_that_is_known(work)
    assert_knows_inlined_calls(expected)
    work.run(packer, *work.names("*.dwo"), "-o", "prog.dwp")
    work.run(packer, "first.dwo", "-o", "part.dwp")
    remove(work, "*.dwo")
    assert all_that_is_known(work) == expected
    (work / "part.dwp").replace(work / "prog.dwp")
    assert "2 of the .dwo files of prog" in all_that_is_known(work)[1][0]
    (work / "prog.dwp").write_bytes((work / "prog.dwp").read_bytes()[:300])
    assert "3 of the .dwo files of prog" in all_that_is_known(work)[1][0]


@pytest.mark.parametrize("flags", ["-g", "-gsplit-dwarf", "-gsplit-dwarf -gdwarf-4"])
def test_sections_that_are_compressed_with_zstd(work, flags):
    build_units(work, *flags.split())
    expected = all_that_is_known(work)
    assert_knows_inlined_calls(expected)
    for name in ["prog", *work.names("*.dwo")]:
        work.run("objcopy", "--compress-debug-sections=zstd", name)
        assert "ZSTD" in work.run("readelf", "-t", name).stdout
    assert all_that_is_known(work) == expected


@needs("dwz")
def test_the_part_that_dwz_has_moved_out(work):
    build_units(work)
    expected = all_that_is_known(work)
    work.run("cp", "prog", "twin")
    work.run("dwz", "-m", "shared.debug", "prog", "twin")
    work.run("objcopy", "--compress-debug-sections=zstd", "shared.debug")
    assert all_that_is_known(work) == expected
    (work / "shared.debug").unlink()
    assert "shared.debug, which has part of the debug" in all_that_is_known(work)[1][0]


@pytest.mark.parametrize("cc, flags", [
    ("gcc", ""), ("gcc", "-gdwarf-4"), ("gcc", "-gz=zlib-gnu"), ("gcc", "-fuse-ld=gold"),
    ("gcc", "-fuse-ld=lld"), ("clang", "-fuse-ld=lld"), ("clang", "-gdwarf64"),
    pytest.param("gcc", "-fuse-ld=mold", marks=needs("mold"))])
def test_discarded_code_has_no_lines_and_no_inlined_calls(work, cc, flags):
    (work / "dead.c").write_text(
        "volatile int v;\n"
        "int main(void) { while (v < 9)\n v += 2;\n return v; }\n"
        "static inline void step(void) { if (__builtin_expect(v == 5, 0)) v *= 3; v++; }\n"
        "void dead(void) {\n" + "step();\n" * 400 + "}\n")
    work.compile_plain(work / "dead.c", "-ffunction-sections", "-Wl,--gc-sections",
                       *flags.split(), cc=cc)
    assert "dead" not in work.functions()
    sample_everywhere(work)
    texts, notes = all_that_is_known(work)
    lines = set(map(int, re.findall(r"dead\.c:(\d+)", texts[1])))
    assert {2, 3} <= lines <= {2, 3, 4} and "step" not in texts[0] and not notes


def pack_symbols(work, change=lambda packed: packed):
    """As Fedora does, which leaves out those that are exported."""
    work.run("objcopy", "--only-keep-debug", "prog", "mini")
    work.run("objcopy", "--strip-debug", "--strip-symbol=burn", "mini")
    (work / "mini.xz").write_bytes(change(lzma.compress((work / "mini").read_bytes())))
    work.run("objcopy", "--strip-all", "--add-section=.gnu_debugdata=mini.xz", "prog")


def test_the_names_in_gnu_debugdata_join_the_exported_ones(work):
    call_shapes(work, "-Wl,--export-dynamic-symbol=burn")
    pack_symbols(work)
    report = work.read()
    assert_has_the_figures(report)
    assert "stripped" not in report.notes


@pytest.mark.parametrize("change", [lambda packed: packed[:-40], lambda _: lzma.compress(b"text")],
                         ids=["cut", "not ELF"])
def test_a_damaged_gnu_debugdata_is_noted(work, change):
    call_shapes(work)
    pack_symbols(work, change)
    assert ".gnu_debugdata of prog cannot be read: it is damaged" in work.refusal("prog")


@needs("mold")
@pytest.mark.parametrize("flags", ["-Wl,-z,lazy", "-Wl,-z,now", "-fno-plt"])
def test_calls_pass_through_the_stubs_of_mold(work, flags):
    work.compile("plugin.c", "-shared", "-fPIC", "-fuse-ld=mold", flags, output="libw.so")
    work.compile("plugin_user.c", "-L.", "-lw", "-fuse-ld=mold", flags)
    work.run("./prog", env={"LD_LIBRARY_PATH": "."})
    report = work.read("-z", "prog")
    assert report.callers("plugin_run (libw.so)") == {"use_library": 10}
    assert report.callers("inner (libw.so)") == {"plugin_run (libw.so)": 300}
    assert "$plt" not in report.text and "LINKAGE" not in report.text


def test_a_static_program_of_a_bsd_is_not_said_to_lack_the_flag(work):
    work.compile_plain("nested_calls.c", "-pg", "-c", output="a.o")
    work.run("gcc", "-static", "a.o", "-o", "prog")
    assert "left off the link step" in work.refusal("prog")
    work.run("objcopy", "--strip-symbol=__monstartup", "prog")
    assert "is built to write a profile" in work.refusal("prog")
