# SPDX-License-Identifier: MIT
"""Every command of README.md and docs/ is taken from its page, typed into a shell, and checked."""
import contextlib
import os
import re
import select
import shutil
import signal
import subprocess
import sys
from collections import namedtuple

import pytest

import views
from interface import SETTINGS
from report import Report
from targets import BUILD
from workspace import PROGRAMS, SOURCE, STAGE

PAGES = {str(path.relative_to(SOURCE)): path.read_text()
         for path in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
# In running text, a command is what names its program or process; the rest are names of options.
INLINE = r"`((?:\./prog|(?:gmon-\w+|gprof-lite|GMON_\w+=)[^`]*(?:prog|PID))[^`]*)`"
# CI runs the first, and test_cross.py the second.
RUN_ELSEWHERE = ("./dev ", "make -f cross.mk ")

# A page's "sleep" lasts until the program says that it is ready, however busy the machine is.
PRELUDE = """set -o pipefail
sleep() { until rm ready 2>/dev/null; do kill -0 $! && command sleep 0.05 || return; done; }
less() { cat; }
mpiexec() { mpiexec.mpich -launcher fork -hosts 127.0.0.1 "$@"; }
"""

PROG = """#define _GNU_SOURCE
#include <pthread.h>
#include <unistd.h>
#include "work.h"
#ifndef REQUESTS
#define REQUESTS 3
#endif
static inline __attribute__((always_inline)) void checksum(void) { BURN_MS(15); }
FN void parse_header(void) { KEEP(); }
FN void parse(void) { BURN_MS(30);
    checksum(); }
FN void load_template(void) { usleep(20000); KEEP(); }
FN void handle_request(void) { REPEAT (120) parse_header(); parse(); load_template(); KEEP(); }
FN void tidy(void) { BURN_MS(10); }
FN void *work(void *unused) { pthread_setname_np(pthread_self(), "worker-1"); tidy(); return 0; }
int main(void) {
    pthread_t worker;
    REPEAT (REQUESTS) handle_request();
    pthread_create(&worker, 0, work, 0);
    return pthread_join(worker, 0);
}
"""
CALLS = {"handle_request": 3, "parse_header": 360, "parse": 3, "load_template": 3, "tidy": 1}
PHASES = """#include "work.h"
FN void load(void) { BURN_MS(20); }
FN void solve(void) { BURN_MS(20); }
"""
SERVER = """#include <unistd.h>
#include "work.h"
FN void serve(void) { BURN_MS(2); }
int main(void) {
    REPEAT (20) serve();
    fclose(fopen("ready", "w"));
    while (access("more", F_OK)) usleep(10000);
    REPEAT (5) serve();
    fclose(fopen("ready", "w"));
    pause();
}
"""
BANK = """#include <pthread.h>
#include <unistd.h>
#include "work.h"
static pthread_mutex_t accounts[2];
static pthread_barrier_t both;
FN void *transfer(void *from) {
    pthread_mutex_lock(&accounts[!!from]);
    pthread_barrier_wait(&both);
    pthread_mutex_lock(&accounts[!from]);
    return 0;
}
int main(void) {
    pthread_t thread;
    pthread_barrier_init(&both, 0, 2);
    REPEAT (2) pthread_create(&thread, 0, transfer, (void *)round_);
    /* glibc's mark of a lock that somebody waits for */
    while (accounts[0].__data.__lock != 2 || accounts[1].__data.__lock != 2) usleep(1000);
    fclose(fopen("ready", "w"));
    pause();
}
"""


def sections(text):
    """The text under each heading."""
    parts = re.split(r"^#+ (.*)\n", text, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def commands(text):
    found = []
    for match in re.finditer(f"{FENCE.pattern}|{INLINE}", text, re.M | re.S):
        found += [match[3]] if match[3] else match[2].splitlines() if match[1] == "sh" else []
    return [line for line in found if line and not line.startswith(RUN_ELSEWHERE)]


Output = namedtuple("Output", "stdout stderr")


class Session:
    """One shell, into which the commands of one section go in their order."""

    def __init__(self, work, text, logs):
        self.work, self.logs, self.left = work, logs, commands(text)
        self.blocks = dict(FENCE.findall(text))
        # The tests' own Python is the one whose headers are there.
        path = f"{STAGE}/bin:{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
        self.shell = subprocess.Popen(
            ["bash"], cwd=work.directory, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
            env={**work.environment, "PATH": path, "CPATH": str(PROGRAMS)}, start_new_session=True)
        self.shell.stdin.write(PRELUDE.encode())
        (work / "prog.c").write_text(PROG)

    def do(self, line, status=0):
        """A command of the test's own."""
        logs = [self.logs / name for name in Output._fields]
        for log in logs:
            log.unlink(missing_ok=True)  # a background job may still have it
        self.shell.stdin.write(
            f"{{ {line}\n}} </dev/null >'{logs[0]}' 2>'{logs[1]}'; echo $?\n".encode())
        assert select.select([self.shell.stdout], [], [], 900)[0], line
        found = int(self.shell.stdout.readline())
        output = Output(*(log.read_text(errors="replace") for log in logs))
        assert found == status, f"{line}\n{output.stderr}"
        return output

    def next(self, words, status=0, fill=()):
        """The page's next command, which has these words.  fill replaces its placeholders."""
        line = self.left.pop(0)
        assert words in line
        for placeholder, value in dict(fill).items():
            assert placeholder in line
            line = line.replace(placeholder, value)
        return self.do(line, status)

    def report(self, words, **options):
        return tables(self.next(words, **options))

    def close(self):
        os.killpg(self.shell.pid, signal.SIGKILL)
        self.shell.communicate()


def tables(output):
    """A report, without the program's output before it and the explanations in it."""
    start = re.search(r"Flat profile:|\t+ *Call graph", output.stdout).start()
    pages = [re.sub(r"(?s)(  name    \n.*?\n|-{47}\n)\n.*", r"\1", page)
             for page in output.stdout[start:].split("\f\n")]
    return Report("\f\n".join(pages), output.stderr)


FOLLOWED = set()


def follows(name, heading):
    """Gives a test the session of that section, all of whose commands it must run."""
    def decorate(steps):
        @pytest.mark.slow
        def test(work, tmp_path_factory):
            page = Session(work, sections(PAGES[name])[heading], tmp_path_factory.mktemp("logs"))
            with contextlib.closing(page):
                steps(work, page)
            assert page.left == []
        return test
    FOLLOWED.add((name, heading))
    return decorate


def has_calls(report, calls=CALLS):
    return calls.items() <= report.calls.items()


def is_page(path, *words):
    text = path.read_text()
    return text.lower().startswith("<!doctype html") and all(word in text for word in words)


def test_every_section_with_commands_is_followed():
    assert FOLLOWED == {(name, heading) for name, text in PAGES.items() if name != "docs/cross.md"
                        for heading, body in sections(text).items() if commands(body)}


@pytest.mark.parametrize("name", PAGES)
def test_no_command_hides_in_a_block_of_another_kind(name):
    for kind, block in FENCE.findall(PAGES[name]):
        assert kind == "sh" or not re.search(r"^(\$ |\./|gmon-\w+ |gprof-lite )", block, re.M)


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[name]):
        target = (SOURCE / name).parent / file if file else SOURCE / name
        assert target.exists(), file
        assert not anchor or anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                                        for heading in sections(target.read_text())}


def test_the_readme_lists_every_page():
    for path in [*SOURCE.glob("docs/*.md"), *SOURCE.glob("man/*.[1-8]")]:
        assert f"]({path.relative_to(SOURCE)})" in sections(PAGES["README.md"])["Documentation"]


def test_the_settings_that_pages_name_exist():
    # The others belong to the tests and to configure.
    named = re.findall(r"`(GMON_(?!TEST_|CHECK_)\w+)", "".join(PAGES.values()))
    assert set(named) <= set(SETTINGS)


def test_the_messages_that_troubleshooting_quotes_exist():
    tools = b"".join((STAGE / name).read_bytes() for name in (
        "bin/gmon-cc", "bin/gmon-run", "bin/gprof-lite", "lib/libgmon.so"))
    # The messages about a missing library are only in a build that lacks it.
    quoted = re.findall(r'"(.*?)"', re.sub('.*"this build.*', "", PAGES["docs/troubleshooting.md"]))
    assert quoted and [words for words in quoted if words.encode() not in tools] == []


@follows("README.md", "gmon")
def test_the_first_screen(work, page):
    page.do(f"cp -r '{SOURCE}/examples' .")
    page.next("g++")
    # The same words, though the figures vary.
    found, shown = (re.sub(r"±?\d+\.\d+( s|%)?|\d+%| ", "", text).splitlines()
                    for text in (page.next("--summary").stdout, page.blocks["text"]))
    assert [line for line in shown[3:] if line not in (*found, "...")] == []
    page.do("sed -i 's/return std::find(.*/return name == blocked[0];/' examples/orders.cpp && "
            "g++ -O2 -g examples/orders.cpp -o orders && gmon-run --summary ./orders")
    assert re.search(r"\nfaster .* is_blocked\b", page.next("--diff").stdout)


@follows("README.md", "Install and use it")
def test_from_the_distribution_to_a_profile_and_back(work, page):
    source, home = work / "source", work / "home de José"
    work.run("make", "-C", BUILD, "distdir", f"distdir={source}", f"top_distdir={source}")
    if (SOURCE / ".git").exists() and shutil.which("git"):
        tracked = work.run("git", "-C", SOURCE, "ls-files", status=None).stdout.splitlines()
        assert {name for name in tracked if not (source / name).exists()} <= {".gitignore"}
    assert [*source.rglob("*.o"), *source.rglob(".deps"), *source.rglob("*.pyc")] == []
    # Without optimisation it builds in a third of the time.
    page.do(f"cd source && export HOME='{home}' PATH=\"${{PATH#*:}}\" CFLAGS=-O0 MAKEFLAGS=-j2")
    page.next("make install")
    page.next("export PATH")
    page.next("gmon-cc gcc")
    assert str(home) in page.do("ldd primes").stdout
    assert "216816 by sieve" in page.next("./primes").stdout
    assert (source / "gmon.out").exists() and (source / "gmon-out.rec").exists()
    report = page.report("gprof-lite primes")
    shown = Report(f"Flat profile:  name    \n{page.blocks['text'].split('name', 1)[1][1:]}")
    # The names of clones vary with the compiler.
    assert report.rows[0].name == shown.rows[0].name
    assert set(shown.calls.values()) <= set(report.calls.values())
    page.next("report.html")
    assert is_page(source / "report.html", "cross_out_multiples")
    page.do("gcc -O2 ../prog.c -o other")
    assert has_calls(page.report("gmon-run"))
    page.next("--trace")
    assert views.stats(page.next("stats").stdout)["is_prime"].calls == shown.calls["is_prime"]
    page.do("make uninstall")
    assert [path for path in home.rglob("*") if not path.is_dir() or "gmon" in path.name] == []


@follows("docs/choosing.md", "Which way to profile")
def test_choosing(work, page):
    page.do("gcc -O2 prog.c -o prog")
    assert "Your functions" in page.next("--summary").stdout
    report = page.report("gmon-run --report")
    assert report.calls == {} and report.percent("parse") > 0
    assert has_calls(page.report("--count"))
    page.do("gcc -O2 -pg prog.c -o prog")
    assert has_calls(page.report("gmon-run --report"))


@follows("docs/how-do-i.md", "Find the hot spot")
def test_the_hot_spot(work, page):
    page.next("gmon-cc")
    assert re.search(r"Your functions.*\n.*\n.* 3  parse ", page.next("summary").stdout)
    assert re.search(r"^\(0\.\d+s\) +checksum", page.next("-Aprog.c").stdout, re.M)
    report = page.report("-p --top=10")
    assert report.calls["parse"] == 3 and report.percent("parse") > report.percent("tidy")
    report = page.report("-qparse")
    assert report.callers("parse") == {"handle_request": 3} and "tidy" not in report.entries
    assert any(row.name.startswith("parse (prog.c:10 ") for row in page.report("-l").rows)
    page.next("report.html")
    assert is_page(work / "report.html", "parse_header")
    assert not any(".so" in row.name for row in page.report("--own-code").rows)
    assert "checksum (inlined at prog.c:11)" in page.next("--inlines").stdout
    assert "worker-1" in page.next("--threads").stdout
    assert page.report("--thread=").calls == {"work": 1, "tidy": 1}
    assert page.next("--per-thread").stdout.count("Flat profile") == 2


@follows("docs/how-do-i.md", "Profile one phase")
def test_one_phase(work, page):
    (work / "main.c").write_text(page.blocks["c"])
    (work / "phases.c").write_text(PHASES)
    page.next("gmon-cc")
    page.next("GMON_START=off")
    report = page.report("gprof-lite")
    assert report.calls == {"solve": 1} and "load" not in report.entries


@follows("docs/how-do-i.md", "Profile a server, or a crash")
def test_a_server(work, page):
    (work / "server.c").write_text(SERVER)
    page.do("gmon-cc gcc -O2 server.c -o server && gcc -O2 server.c -o other-server")
    page.next("./server &")
    page.next("sleep")
    assert page.report("gprof-lite server").calls["serve"] == 20
    page.do("touch more && sleep && rm more")
    page.next("kill -9")
    page.do("wait $!", status=128 + signal.SIGKILL)
    assert page.report("gprof-lite server").calls["serve"] == 25
    page.next("-s server")
    assert work.read_gnu("server", "gmon.sum").calls["serve"] == 25
    page.next("rm ")
    assert work.names("gmon-live-*") == []
    page.next("gmon-run")
    page.next("sleep")
    assert page.report("gprof-lite other-server").calls["serve"] == 20
    assert "is still running" in page.next("--since").stderr
    page.do("kill $! && wait $!", status=128 + signal.SIGTERM)


@follows("docs/how-do-i.md", "Find out why it hangs")
def test_a_hang(work, page):
    (work / "bank.c").write_text(BANK)
    page.next("--trace")
    page.next("./bank &")
    page.next("sleep")
    text = page.next("stacks").stdout
    stuck = [calls for calls in views.open_calls(text) if "transfer" in calls]
    assert [re.sub(r"\(.*", "", calls[0]) for calls in stuck] == ["pthread_mutex_lock"] * 2
    assert stuck[0] != stuck[1] and page.blocks["text"].split("\n\n")[1].split("\n")[0] in text


@follows("docs/how-do-i.md", "Profile a library")
def test_a_library(work, page):
    (work / "parser.c").write_text(PHASES)
    (work / "main.c").write_text("void solve(void); int main(void) { solve(); return 0; }")
    page.do("gmon-cc gcc -O2 -shared -fPIC parser.c -o libparser.so && "
            "gmon-cc gcc -O2 main.c -L. -lparser -Wl,-rpath,\"$PWD\" -o prog && ./prog")
    inside = {"solve (libparser.so)": 1}
    assert re.search(r" 1 .*libparser\.so", page.next("--modules").stdout)
    assert page.report("--module=libparser").calls == inside
    report = page.report("--exclude-module=libc")
    assert has_calls(report, inside) and not any("libc" in row.name for row in report.rows)
    page.do("mkdir old-image && mv libparser.so old-image")
    assert "libparser.so is missing" in work.read().notes
    report = page.report("--sysroot")
    assert has_calls(report, inside) and "is missing" not in report.notes


@follows("docs/how-do-i.md", "Find why it got slower")
def test_a_slowdown(work, page):
    page.do("mkdir old new && gcc -O2 -g -DREQUESTS=1 prog.c -o old/prog && "
            "gcc -O2 -g -DREQUESTS=8 prog.c -o new/prog")
    page.next("old.out")
    page.next("new.out")
    assert re.search(r"<total>\n.* \* .* parse\n", page.next("--diff").stdout)
    assert "parse (prog.c:" in page.next("-l").stdout


@follows("docs/how-do-i.md", "Prove a gain")
def test_a_gain(work, page):
    page.do("mkdir old new && gcc -O2 -g -DREQUESTS=8 prog.c -o old/prog && "
            "gcc -O2 -g -DREQUESTS=1 prog.c -o new/prog && "
            "gmon-run --out=old.out old/prog && gmon-run --out=new.out new/prog")
    assert re.search(r"\nfaster .* parse\n(.*\n)*faster .* main\n", page.next("--own-code").stdout)
    assert re.search(r"\nfaster .* \(prog\.c:\d+\)\n", page.next("-l").stdout)
    page.next("change.json")
    assert '"verdict": "faster"' in (work / "change.json").read_text()


@follows("docs/how-do-i.md", "Catch a regression in CI")
def test_a_regression(work, page):
    page.do("mkdir old new && gmon-cc gcc -O2 -DREQUESTS=1 prog.c -o old/prog && "
            "gmon-cc gcc -O2 -DREQUESTS=6 prog.c -o new/prog")
    page.next("old.out")
    page.next("new.out")
    assert "parse_header" in page.next("--fail-on=calls", status=2).stdout
    page.next("for run")
    page.next("old.sum")
    page.next("new.sum")
    assert "parse" in page.next("--fail-above=5", status=2).stdout


@pytest.mark.needs("cmake")
@follows("docs/setups.md", "Profile a CMake project")
def test_cmake(work, page):
    (work / "CMakeLists.txt").write_text(page.blocks["cmake"])
    page.next("cmake")
    assert has_calls(page.report("gprof-lite"))


@pytest.mark.needs("python3-config")
@follows("docs/setups.md", "Profile a Python or Java extension")
def test_a_python_extension(work, page):
    work.copy_source("python_extension.c", "spin.c")
    for compiler, launcher in ("gmon-cc gcc", "python3"), ("gcc", "gmon-run"):
        page.do("rm -f gmon*")
        page.next(compiler)
        page.next(launcher)
        assert page.report("gprof-lite").calls["in_extension"] == 1


@pytest.mark.needs("mpiexec.mpich")
@follows("docs/setups.md", "Profile an MPI job")
def test_an_mpi_job(work, page):
    page.do("gmon-cc gcc -O2 -DREQUESTS=1 prog.c -o solver")
    for start in "GMON_OUT=", "gmon-run":
        page.do("rm -f rank*")
        page.next(start)
        assert work.names("rank.*") == [f"rank.{rank}" for rank in range(4)]
    assert page.report("rank.*").calls["parse"] == 4
    for name in "node1.sum", "node2.sum", "all.sum":
        page.next(name)
    report = work.read("--verbose", "solver", "all.sum")
    assert report.calls["parse"] == 4 and "in 4 processes" in report.notes


@follows("docs/setups.md", "Profile a build, a script or a test suite")
def test_a_build(work, page):
    (work / "Makefile").write_text("prog: prog.c\n\tgcc -O2 prog.c -o prog\n")
    page.next("gmon-run")
    assert page.report("profiles").rows
    assert (work / "prog").exists() and work.names("gmon*") == []
    assert not any(".so" in row.name for row in page.report("cc1").rows)


@follows("docs/setups.md", "See which lines ran")
def test_line_counts(work, page):
    page.next("--coverage")
    page.next("gcov")
    assert re.search(r" 360 .*void parse_header", page.next("--gcov").stdout)


@follows("docs/html.md", "The HTML report")
def test_the_html_report(work, page):
    page.do("gmon-cc gcc -O2 -g prog.c -o prog && ./prog && mkdir old new && cp prog gmon* old")
    page.next("report.html")
    assert is_page(work / "report.html", "parse_header")
    page.do("gmon-cc gcc -O2 -g -Dtidy=sweep prog.c -o new/prog && (cd new && ./prog)")
    page.next("--diff")
    assert is_page(work / "report.html", '"tidy"', '"sweep"')


@follows("docs/tracing.md", "Tracing")
def test_tracing(work, page):
    page.next("--trace")
    page.next("./prog")
    assert views.stats(page.next("stats").stdout)["parse_header"].calls == 360
    assert page.next("nesting").stdout.count("120 times parse_header") in (1, 3)
    assert "main/handle_request/parse" in views.tree(page.next("tree").stdout)
    assert "exit   main" in page.next("stacks").stdout
    page.do("rm gmon* && gcc -O2 prog.c -o prog")
    page.next("gmon-run --trace")
    assert work.stats()["parse"].calls == 3


@follows("docs/tracing.md", "Find the slow call")
def test_the_slow_call(work, page):
    page.do("gmon-cc --trace gcc -O2 -g prog.c -o prog && ./prog")
    began = work.stats()["handle_request"].longest_at
    text = page.next("--since", fill={"0.278399564": f"{began:.9f}",
                                      "0.279": f"{began + 0.001:.9f}"}).stdout
    assert re.search(rf"{began:.9f} .*handle_request", text) and "tidy" not in text
    events, = views.nesting(page.next("--function").stdout.split("\n\n  time")[0])
    assert views.sketch(events) == " ".join(
        [f"handle_request({'parse_header() ' * 120}parse() load_template())"] * 3)


@follows("docs/tracing.md", "Trace less")
def test_resuming_from_outside(work, page):
    (work / "server.c").write_text(SERVER)
    page.do("gmon-cc --trace gcc -O2 server.c -o prog")
    page.do("GMON_TRACE=paused ./prog & sleep")
    page.next("--trace-resume", fill={"PID": "$!"})
    page.do("touch more && sleep")
    assert work.stats()["serve"].calls == 5


@follows("docs/troubleshooting.md", "There is no profile")
def test_no_profile(work, page):
    page.do("gmon-cc gcc -O2 prog.c -o prog")
    assert "gmon.out" in page.next("GMON_DEBUG").stderr
    page.do("rm gmon* && gcc -O2 prog.c -o prog")
    assert "was not built for profiling" in work.refusal("prog")
    page.next("gmon-run")
    assert work.read().percent("parse") > 0
    (work / "prog.c").write_text(PROG.replace("return pthread_join(worker, 0)", "_exit(0)"))
    page.do("rm gmon* && gmon-cc gcc -O2 prog.c -o prog && ./prog")
    assert work.names("gmon-live-*.rec") and not (work / "gmon.out").exists()
    assert page.report("gprof-lite").calls["parse"] == 3


@follows("docs/troubleshooting.md", "Counts are missing")
def test_missing_counts(work, page):
    page.do("gcc -O2 -g prog.c -o prog && gmon-run ./prog")
    assert "there are no call counts" in work.read("-C", "prog").notes
    page.next("--count")
    assert has_calls(work.read()) and "checksum" not in work.read().text
    assert page.report("--inlines").percent("checksum (inlined in parse)") > 0


@follows("docs/troubleshooting.md", "Times look wrong")
def test_odd_times(work, page):
    page.do("gmon-cc gcc -O2 prog.c -o prog")
    for setting in "GMON_RATE", "GMON_CLOCK":
        page.do("rm -f gmon*")
        assert page.next(setting).stderr == ""
        assert has_calls(work.read()) and work.read().total >= 0.1


@follows("docs/troubleshooting.md", "Names or lines are missing")
def test_missing_names(work, page):
    page.do("gmon-cc gcc -O2 -g prog.c -o prog.full && strip prog.full -o prog && ./prog")
    assert "is stripped" in work.refusal("prog")
    assert has_calls(page.report("prog.full"))
    page.do("cp prog.full prog && mkdir src && mv prog.c src")
    assert "cannot be found" in work.run("gprof-lite", "-A", "prog", status=None).stderr
    assert re.search(r" 360 .*void parse_header", page.next("-I src").stdout)
