# SPDX-License-Identifier: MIT
"""Filters by source name: against libiberty, and the same in runtime, launcher and reader."""
import os
import shutil

import pytest

import demangled
from workspace import SOURCE

COMPILERS = ["g++", "clang++", "clang++-19"]


@pytest.fixture(scope="module")
def names_of(shared_work):
    """Gives our name and libiberty's for each of some symbols."""
    shared_work.compile_plain("source_names.c", f"-I{SOURCE}",
                              *(SOURCE / "common/names").glob("*.c"), "-liberty", output="names")

    def run(symbols):
        text = shared_work.run("./names", input="".join(f"{each}\n" for each in symbols)).stdout
        assert text.count("\n") == len(symbols)
        return [line.split("\t") for line in text.splitlines()]
    return run


@pytest.fixture(scope="module", params=COMPILERS)
def program(shared_work, request):
    shared_work.compile_traced("awkward_names.cpp", "-std=c++20", "-O0", "-w", cc=request.param,
                               output=request.param)
    return shared_work / request.param


def functions_in(work, *arguments):
    rows = [line.split() for line in work.run("nm", *arguments).stdout.splitlines()]
    return sorted({row[2].split("@")[0] for row in rows
                   if len(row) == 3 and row[1] in "TtWi" and row[2].startswith("_Z")})


def check_against_libiberty(names_of, symbols):
    assert [(symbol, ours, theirs) for symbol, (ours, theirs) in zip(symbols, names_of(symbols))
            if ours == "!" or (theirs and not demangled.agree(ours, theirs))] == []
    # To name something local to a function, the grammar must get past the whole signature.
    local = [f"_ZZ{symbol[2:]}E5local" for symbol in symbols
             if symbol[2] not in "TG" and "." not in symbol]
    assert [symbol for symbol, (ours, _) in zip(local, names_of(local))
            if not ours.endswith("::local")] == []


@pytest.mark.parametrize("compiler, library", [
    ("g++", "libstdc++.a"), ("clang++", "libLLVM"), ("clang++", "libclang-cpp"),
    ("clang++-19", "libLLVM"), ("clang++-19", "libclang-cpp")])
def test_names_in_large_libraries_agree_with_libiberty(work, names_of, compiler, library):
    if library.endswith(".a"):
        arguments = [work.run(compiler, f"-print-file-name={library}").stdout.strip()]
    else:
        loaded = work.run("ldd", shutil.which(compiler)).stdout.split()
        arguments = ["-D", *(word for word in loaded if f"/{library}" in word)]
    if not os.path.isfile(arguments[-1]):
        pytest.skip(f"{compiler} has no {library}")
    symbols = functions_in(work, *arguments)
    assert len(symbols) > 3000
    check_against_libiberty(names_of, symbols)


def test_awkward_names_agree_with_libiberty(work, names_of, program):
    symbols = functions_in(work, program)
    assert len(symbols) > 100
    check_against_libiberty(names_of, symbols)


def traced_calls(work, program, *options):
    rows = work.stats("--no-demangle", *options, program)
    return {name: row.calls for name, row in rows.items()}


def test_a_name_takes_every_instance(work, program):
    result = work.run(program, env={"GMON_TRACE_FUNCTIONS": "hit"})
    assert result.stderr == ""
    calls = traced_calls(work, program)
    assert list(calls.values()) == [1] * int(result.stdout)


def test_the_launcher_takes_every_instance(work):
    work.compile_plain("awkward_names.cpp", "-std=c++20", "-O0", "-w", cc="g++")
    result = work.run("gmon-run", "--count", "--include-function=hit", "./prog")
    assert "matches no" not in result.stderr
    assert list(work.read("--no-demangle", "prog").calls.values()) == [1] * int(result.stdout)


def test_runtime_and_reader_choose_the_same_functions(work, program):
    patterns = ["hit", "values::Box::hit", "Local::hit", "expressions::*", "guarded", "chosen",
                "Base::operator()", "operator[]", "Base::operator bool", "~Base", "plain::*",
                "lambdas::*::operator()", "call_[tv]*", "std::*", "*::Tagged::hit"]
    work.run(program)
    afterwards = {each: set(traced_calls(work, program, f"--function={each}", "--depth=1"))
                  for each in patterns}
    for each in patterns:
        assert work.run(program, env={"GMON_TRACE_FUNCTIONS": each}).stderr == ""
        assert set(traced_calls(work, program, "--depth=1")) == afterwards[each] != set(), each


def test_a_symspec_that_matches_nothing_as_it_stands_is_a_source_name(work, program):
    hits = int(work.run(program).stdout)
    assert list(work.read("--no-demangle", "-phit", program).calls.values()) == [1] * hits


def test_template_arguments_are_not_called_misspelt(work, program):
    warning = work.run(program, env={"GMON_TRACE_FUNCTIONS": "values::Box<0>::hit"}).stderr
    assert "without template arguments" in warning and "misspelt" not in warning


def test_a_symbol_that_cannot_be_read_is_chosen_with_a_warning(work):
    symbol = "_ZN4MeshIDZ9futureE6refineEv"
    (work / "odd.c").write_text(f'void f(void) __asm__("{symbol}");'
                                "void f(void) {} int main(void) { f(); }")
    work.run("gmon-cc", "--trace", "gcc", "odd.c", "-o", "prog")
    warning = work.run("./prog", env={"GMON_TRACE_FUNCTIONS": "Mesh::refine"}).stderr
    assert symbol in warning and "misspelt" not in warning
    assert traced_calls(work, "prog") == {symbol: 1}
    work.run("gcc", "odd.c", "-o", "plain")
    assert symbol in work.run("gmon-run", "--count", "--include-function=refine", "./plain").stderr
    assert work.read("plain").calls == {symbol: 1}
