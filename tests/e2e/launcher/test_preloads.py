# SPDX-License-Identifier: MIT
"""gmon-run beside other preloaded libraries, in front of them and behind."""
import pytest

THREADS, FORMATS = 8, 2000
WRAPPED = """close dlclose pthread_cond_wait pthread_create pthread_sigmask sigaction sigaltstack
    signal sigprocmask""".split()
LAUNCHER = ["gmon-run", "--quiet", "--trace", "--trace-libc=on"]
ORDERS = pytest.mark.parametrize("is_first", [False, True])


@pytest.fixture(scope="module")
def built(shared_work):
    shared_work.compile_plain("checked_host.c", "-pthread", output="plain")
    shared_work.compile_traced("checked_host.c", "-pthread", output="traced")
    shared_work.compile_plain("other_wrapper.c", "-shared", "-fPIC", output="other.so")
    return shared_work


def run_beside(work, library, is_first, program):
    """Returns the program's output, once its profile has been checked."""
    preload = f"{library}:$LD_PRELOAD" if is_first else f"$LD_PRELOAD:{library}"
    result = work.run(*LAUNCHER, "sh", "-c", f'LD_PRELOAD="{preload}" exec {program} clean')
    assert result.stderr == ""
    report = work.read(program)
    assert report.calls["format"] == (THREADS + 1) * FORMATS and report.percent("work") > 0
    return result.stdout


@ORDERS
@pytest.mark.parametrize("name", ["plain", "traced"])
def test_another_wrapper_gets_its_calls(work, built, name, is_first):
    assert sorted(run_beside(work, built / "other.so", is_first, built / name).split()) == WRAPPED


@ORDERS
@pytest.mark.parametrize("name", [
    pytest.param("libjemalloc.so.2", marks=pytest.mark.needs("libjemalloc.so.2")),
    "libasan.so", "libtsan.so"])
def test_an_allocator_or_a_sanitizer(work, built, name, is_first):
    library = work.run("gcc", f"-print-file-name={name}").stdout.strip()
    run_beside(work, library, is_first, built / "plain")


def test_a_library_that_the_launcher_inherits(work, built):
    result = work.run(*LAUNCHER, built / "plain", "clean", env={"LD_PRELOAD": built / "other.so"})
    assert set(result.stdout.split()) == set(WRAPPED)
    assert work.read(built / "plain", "gmon.out").calls["format"] == THREADS * FORMATS
