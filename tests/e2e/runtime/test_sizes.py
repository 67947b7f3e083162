# SPDX-License-Identifier: MIT
"""Memory and files grow with what a program does, and not with how it is laid out."""
import pytest

from targets import SOURCE


@pytest.mark.parametrize("threads, functions", [(60, 20000), (200, 5000)])
@pytest.mark.slow
def test_many_threads_that_call_many_functions(work, threads, functions):
    names = [f"f{number}" for number in range(functions)]
    (work / "call_all.c").write_text(
        "".join(f"void {name}(void) {{}}\n" for name in names)
        + "void call_all(void) {" + "".join(f"{name}();\n" for name in names) + "}\n")
    (work / "leave.c").write_text("#include <unistd.h>\n__attribute__((destructor)) "
                                  "static void leave_live_record(void) { _exit(0); }\n")
    work.compile(SOURCE / "bench" / "workloads" / "many_threads.c", "call_all.c", "leave.c", "-O0",
                 "-g0")
    work.run("./prog", threads, 0)
    record, = work.directory.glob("gmon-live-*.rec")
    assert record.stat().st_size < (48 << 20) + 85 * threads * len(names)
    calls = work.read("-p", "prog").calls
    assert {calls[name] for name in names} == {2 * threads}


@pytest.mark.parametrize("link", [
    "-Wl,--section-start=.far=0x20000000", "-no-pie -Wl,--section-start=.far=0x20000000",
    "-no-pie -fuse-ld=lld -Wl,--section-start=.far=0x20000000",
    "-Wl,--section-start=.text=0x10000000,--section-start=.far=0x30000000"])
@pytest.mark.slow
def test_distant_code(work, link):
    work.compile("distant.c", *link.split())
    work.run("./prog")
    work.run("gprof-lite", "-s", "prog")
    (work / "gmon.sum").rename(work / "finished.sum")
    (work / "first.out").write_bytes((work / "gmon.out").read_bytes())
    work.run("./prog")
    work.run("gprof-lite", "-s", "prog", "gmon-out.rec")
    for runs in (["first.out"], ["finished.sum"], ["gmon.sum"], ["first.out", "gmon.out"]):
        assert (work / runs[0]).stat().st_size < 1 << 20
        report = work.read("prog", *runs)
        assert report.calls["distant"] == report.calls["near"] == 3 * len(runs)
        assert report.has_share("distant", 75) and report.has_share("near", 25)
        # GNU gprof drops a function that lies beyond the end of .text.
        theirs = work.read_gnu("-p", "prog", *runs)
        assert theirs.calls["near"] == 3 * len(runs)
        assert theirs.percent("near") == pytest.approx(report.percent("near"), abs=1)
