# SPDX-License-Identifier: MIT
"""configure --disable-runtime, for a system that the runtime has no port to."""
import pytest

from workspace import SOURCE

pytestmark = pytest.mark.skipif((SOURCE / "config.status").exists(),
                                reason="this needs a source tree that is not itself configured")
# The native compiler stands in for that system's, without the macro that says it is Linux.
FOREIGN = ["--host=sparc64-unknown-freebsd14", "CC=gcc", "CFLAGS=-O0", "CPPFLAGS=-U__linux__",
           "--disable-dependency-tracking", "--enable-werror"]


def installed(prefix):
    return sorted(str(path.relative_to(prefix)) for path in prefix.rglob("*") if not path.is_dir())


@pytest.mark.slow
def test_one_part_must_be_left(work):
    refusal = work.run(SOURCE / "configure", "--disable-runtime", "--disable-reader", status=1)
    assert "nothing is left to build" in refusal.stderr


@pytest.mark.slow
def test_the_reader_installs_reads_and_uninstalls_alone(work, tmp_path):
    prefix = tmp_path / "prefix"
    refusal = work.run(SOURCE / "configure", *FOREIGN, status=1).stderr
    assert "no port to sparc64" in refusal and "--disable-runtime" in refusal

    output = work.run(SOURCE / "configure", "--disable-runtime", f"--prefix={prefix}",
                      *FOREIGN).stdout
    assert "no (--disable-runtime)" in output
    for check in "little-endian", "atomic", "GLIBC", "static_pie", "accepts -W", "accepts -f":
        assert check not in output
    work.run("make", "-j2", "install")
    assert installed(prefix) == [
        "bin/gprof-lite", "share/bash-completion/completions/gprof-lite",
        "share/man/man1/gprof-lite.1", "share/man/man5/gmon-export.5",
        "share/man/man5/gmon.out.5", "share/man/man5/gmon.rec.5"]

    work.profile("nested_calls.c")
    reports = [work.run(root / "bin/gprof-lite", "-b", "prog").stdout
               for root in (prefix, work.prefix)]
    assert "main" in reports[0] and reports[0] == reports[1]

    # A runtime from another build may share the prefix.
    (prefix / "bin/gmon-cc").touch()
    work.run("make", "uninstall")
    assert installed(prefix) == ["bin/gmon-cc"]
