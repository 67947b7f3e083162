# SPDX-License-Identifier: MIT
"""Our reports are the installed GNU gprof's, where docs/gnu-gprof.md lists no difference."""
import random
import re

import pytest

from made_up import SAMPLES, Executable, call_shapes
from suites import seeds

DECIMAL = re.compile(r"\d+\.\d+")


def without_entry_numbers(text):
    return re.sub(r" *([\[(])\d+([\])]) *", r" \1#\2 ", text).splitlines()


def assert_same(ours, theirs):
    """Times may differ by a rounding of their last digit."""
    ours, theirs = without_entry_numbers(ours), without_entry_numbers(theirs)

    def layout(lines):
        return [DECIMAL.sub(lambda found: "." * len(found[0]), line) for line in lines]

    assert layout(ours) == layout(theirs)
    for line, other in zip(ours, theirs):
        for a, b in zip(DECIMAL.findall(line), DECIMAL.findall(other)):
            assert abs(int(a.replace(".", "")) - int(b.replace(".", ""))) <= 1, (line, other)


def both(work, *arguments):
    return [work.run(reader, "-b", *arguments).stdout for reader in ("gprof-lite", "gprof")]


@pytest.fixture(scope="module")
def shapes(shared_work):
    call_shapes(shared_work)
    (shared_work / "symbols").write_text("".join(
        line for line in shared_work.run("nm", "-n", "prog").stdout.splitlines(True)
        if line[0] != " " and "alias" not in line))
    (shared_work / "arguments").write_text("-p\n'prog' gmon.out\n")
    return shared_work


@pytest.mark.parametrize("options", """
    prog | prog gmon.out gmon.out | @arguments | -p prog | -q prog | -P prog | -Q prog | -B prog
    -p -q prog | -p -P prog | -P -Q prog | -C -Z prog | --flat prog | --gr prog | --no-gr prog
    -pburn prog | -Pburn prog | -pburn -pterm prog | -pburn -Pburn prog | -p:burn prog
    -pcall_shapes.c prog | -pcall_shapes.c:term prog | --flat-profile=fib prog
    -qdispatch prog | -qis_even prog | -Qdispatch prog | -qmain/dispatch prog
    -Qmain/dispatch prog | -k main/dispatch prog | -k /burn prog | -k is_odd/ prog
    -n dispatch prog | -n is_even prog | -N dispatch prog | -N burn prog | --time=expr prog
    -f dispatch prog | -f term prog | -F dispatch prog | -e burn prog | -E burn prog
    -a prog | -D prog | -T prog | -w 40 prog | --width=200 prog | -L prog | -L -C prog
    --inline-file-names prog | --inline -L prog | --no-demangle prog | --demangle=auto prog
    -C prog | -Cburn prog | -Zburn prog | -C -m 200 prog | -p -q -C prog | -i prog
    -i prog gmon.out gmon.out | -S symbols prog | -O magic prog | --file-format=auto prog
""".strip().replace("\n", "|").split("|"), ids=str.strip)
def test_option(shapes, options):
    ours, theirs = both(shapes, *options.split())
    assert_same(ours, theirs)
    assert bool(ours) == (options.split()[:2] != ["-P", "-Q"])


def test_unused_functions_are_gnus_without_its_labels(shapes):
    ours, theirs = (set(line[54:] for line in text.splitlines()[5:])
                    for text in both(shapes, "-p", "-z", "prog"))
    assert "never_called" in ours and ours == theirs - {"etext", "data_start"}


@pytest.mark.parametrize("options", [[], ["-m", "150"], ["-t", "3"], ["-Aburn"], ["-Jburn"]])
def test_a_listing_without_samples(work, options):
    call_shapes(work).write(samples={})
    ours, theirs = (text.split("Execution Summary")[0]
                    for text in both(work, "-A", *options, "prog"))
    # main has no counted call, and GNU gprof marks it as not executed.
    assert ours == re.sub(r"(int main.*\n) +##### -> ", r"\1" + 16 * " ", theirs)


def test_times_by_line(work):
    executable = call_shapes(work)
    rng = random.Random(1)
    code = range(executable.address["burn"] + 4, executable.address["fib"] - 4, 4)
    executable.write({address: rng.randrange(1, 900) for address in code})
    ours, theirs = ([(line[:25], line[54:]) for line in text.splitlines()[5:] if "burn" in line]
                    for text in both(work, "-l", "-p", "prog"))
    assert len(ours) > 3 and ours == theirs


def test_cplusplus_names(work):
    work.compile_plain("shapes.cpp", "-O0", "-pg", cc="g++")
    executable = Executable(work)
    names = [name for name in executable.address if "shapes" in name and "Square" in name]
    executable.write({name: 1 + i for i, name in enumerate(names)},
                     [("main", name, 1) for name in names])
    for options in ([], ["--no-demangle"], ["-T"]):
        assert_same(*both(work, "-p", *options, "prog"))


def test_functions_are_ordered_once_each(shapes):
    ours, theirs = (text.split() for text in both(shapes, "-r", "prog"))
    assert sorted(ours) == sorted(set(theirs) - {"etext", "data_start"})
    assert set(ours[:len(SAMPLES)]) == set(SAMPLES)


FUNCTIONS = [f"{'_' * (i % 7 == 0)}f{i}" for i in range(60)]


@pytest.fixture(scope="module")
def blank(tmp_path_factory, shared_work):
    work = type(shared_work)(tmp_path_factory.mktemp("blank"))
    (work / "blank.c").write_text("int main(void) { return 0; }\n" + "".join(
        f'void {name}(void) {{ __asm__(".fill 32, 1, 0x90"); }}\n' for name in FUNCTIONS))
    work.compile_plain(work / "blank.c", "-pg")
    return Executable(work)


@pytest.mark.parametrize("seed", seeds(40, native=10))
def test_a_random_graph_with_cycles(blank, seed):
    rng = random.Random(seed)
    names = ["main", *rng.sample(FUNCTIONS, rng.randint(2, len(FUNCTIONS)))]
    calls = [(rng.choice(names[:i]), names[i], rng.randint(1, 999)) for i in range(1, len(names))]
    calls += [(rng.choice(names), rng.choice(names[1:]), rng.randint(1, 999))
              for _ in range(rng.randint(1, 2 * len(names)))]
    rng.shuffle(calls)
    blank.write(dict(zip(names, rng.sample(range(1, 5000), len(names)))), calls)
    chosen = rng.choice(names[1:])
    for options in ([], ["-T"], [f"-q{chosen}"], [f"-Q{chosen}"], [f"-P{chosen}", "-p"]):
        assert_same(*both(blank.work, *options, "prog"))
