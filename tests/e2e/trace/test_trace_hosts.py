# SPDX-License-Identifier: MIT
"""The hooks harm no program, whatever its calling conventions and however early it runs them."""
import shutil

import pytest


CLANG = "clang-19" if shutil.which("clang-19") else "clang"
CONVENTIONS = ["preserve_most", "preserve_all", "regcall", "swiftcall", "ms_abi"]


@pytest.mark.needs(CLANG)
@pytest.mark.parametrize("way", ["gmon-cc", "gmon-cc --trace", "-pg", "gmon-run --count",
                                 "gmon-run --trace"])
def test_other_calling_conventions(work, way):
    tool, *options = way.split()
    if tool == "gmon-cc":
        work.compile("conventions.c", cc=CLANG, wrapper=way.split())
    elif tool == "-pg":
        # Lazy binding would itself change the register.
        work.compile_plain("conventions.c", "-Xclang", "-pg", "-mfentry", "-c",
                           cc=CLANG, output="prog.o")
        work.run(CLANG, "-pg", "prog.o", "-Wl,-z,now", *work.link_flags(), "-o", "prog")
    else:
        work.compile_plain("conventions.c", cc=CLANG)
    result = work.run(*([tool, "--quiet", *options] if tool == "gmon-run" else []), "./prog")
    expected = sum(n * (n + turn) for n in range(1, 13) for turn in range(3))
    sums = dict(line.split() for line in result.stdout.splitlines())
    assert sums == dict.fromkeys([*CONVENTIONS, *sums], str(expected))
    calls = {name.removeprefix("__regcall3__"): n for name, n in work.read().calls.items()}
    assert [calls[f"by_{name}"] for name in sums] == [3] * len(sums)


@pytest.mark.parametrize("cc, linker, flag", [
    ("gcc", "bfd", "-pie"), ("clang", "bfd", "-pie"), ("clang", "gold", "-pie"),
    ("clang", "lld", "-pie"), ("clang", "bfd", "-static-pie")])
@pytest.mark.portable("gold", "lld", "static", "musl", "riscv64")
def test_a_resolver_runs_before_relocation(work, cc, linker, flag):
    work.compile_traced("resolver.c", f"-fuse-ld={linker}", flag, cc=cc)
    assert work.run("./prog").stdout == "9\n"
    assert work.sketches() == ["main(triple() triple())"]


@pytest.mark.needs("clang")
@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_hooks_that_the_linker_adds_are_reached(work, linker):
    work.compile_traced("nested_calls.c", f"-fuse-ld={linker}", "-flto", cc="clang")
    work.run("./prog")
    assert work.sketches() == ["main(" + " ".join(["outer(inner() inner())"] * 3) + ")"]
