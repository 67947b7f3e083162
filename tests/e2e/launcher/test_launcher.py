# SPDX-License-Identifier: MIT
"""gmon-run as it stands between a user and a program."""
import os
import pty
import re
import select
import shlex
import shutil
import signal
import subprocess
import time

import pytest

from patched import NESTED, own
from report import Report
from workspace import STAGE, source_of


@pytest.fixture
def work(work, tmp_path_factory):
    """Whatever a test does, the private directory is gone afterwards."""
    private = tmp_path_factory.mktemp("private")
    work.environment["TMPDIR"] = str(private)
    yield work
    assert list(private.iterdir()) == []


def test_any_program_gets_times_and_stacks(work):
    work.compile_plain("light_heavy.c")
    assert work.run("gmon-run", "./prog").stderr == ""
    report = work.read()
    assert report.has_share("heavy", 75) and report.has_total("main", 100) and not report.calls
    assert "gmon-run --count" in work.read("-C", "prog").notes
    assert work.names("*") == ["gmon-out.rec", "gmon.out", "prog"]
    work.run("strip", "prog")
    assert work.read().rows[0].name.startswith("<unnamed")


@pytest.mark.parametrize("options", [[], ["--count"]])
def test_a_pg_binary_gets_our_runtime(work, options):
    work.compile("threads.c", "-pthread", output="built")
    work.run("./built", "same_function")
    expected = work.read("built").calls
    work.compile_plain("threads.c", "-pg", "-pthread")
    work.run("gmon-run", *options, "./prog", "same_function")
    assert work.read().calls == expected


def test_a_program_built_with_the_flag_counts_once(work):
    work.compile("nested_calls.c")
    assert "gmon-cc --trace" in work.run("gmon-run", "--trace", "./prog").stderr
    assert "counts calls itself" in work.run("gmon-run", "--count", "./prog").stderr
    assert work.read().calls == NESTED


@pytest.mark.parametrize("options, inherited, rate", [
    ([], {}, "500"), ([], {"GMON_RATE": "7"}, "7"), (["--rate=9"], {}, "9"), (["--count"], {}, "")])
def test_times_alone_are_sampled_less_often(work, options, inherited, rate):
    result = work.run("gmon-run", *options, "sh", "-c", "echo $GMON_RATE", env=inherited)
    assert result.stdout.strip() == rate


def test_report_is_the_whole_job(work):
    work.compile_plain("nested_calls.c")
    assert own(Report(work.run("gmon-run", "--count", "--report=-b", "./prog").stdout).calls) == (
        NESTED)
    work.run("gmon-run", "--trace", "--report= --format=stats -o 'my r'.txt", "./prog")
    assert "outer" in (work / "my r.txt").read_text()
    work.run("gmon-run", "--report=--no-such-option", "./prog", status=125)


@pytest.mark.parametrize("options", [[], ["-c"], ["-l"]])
def test_calls_of_an_unpatched_function_are_blank(work, options):
    work.compile_plain("light_heavy.c")
    work.run("gmon-run", "--count", "--exclude-function=heavy", "./prog")
    text = work.text("-bq", *options, "prog")
    assert re.search(r"^ {12}( +\d+\.\d\d){2} {21}heavy ", text, re.M)
    assert not re.search(r" 0/0 +heavy ", text) and re.search(r" 10/10 +light ", text)
    assert options == ["-c"] or not re.search(r" 0/\d", text)


def test_a_call_that_was_never_made_keeps_its_0(work):
    (work / "never.c").write_text(
        "void never(void) {}\nint main(int n, char **v) { if (n > 1) never(); return !v; }\n")
    work.compile(work / "never.c", "-O0")
    work.run("./prog")
    assert re.search(r" 0/0 +never ", work.text("-bq", "-c", "prog"))


def test_a_run_without_its_record_has_no_false_0(work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--count", "--exclude-function=inner", "./prog")
    (work / "gmon-out.rec").unlink()
    listed = work.text("-C", "-z", "prog")
    assert "(outer:" in listed and "(inner:" not in listed


def test_a_sum_tells_of_its_runs_without_counts(work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--out=a.out", "./prog")
    work.run("gmon-run", "--count", "--out=b.out", "./prog")
    assert "1 of the 2 runs counted no calls" in work.read("prog", "a.out", "b.out").notes
    assert "counted no calls" not in work.read("prog", "a.out").notes


def test_a_view_without_a_trace_offers_the_launcher(work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "./prog")
    assert "gmon-run --trace" in work.refusal("--format=stats", "prog")
    work.run("gmon-run", "--count", "./prog")
    assert "takes --trace" in work.refusal("--format=stats", "prog")


@pytest.mark.parametrize("options", [[], ["--count"]])
def test_notes_are_not_about_the_shell_of_a_script(work, options):
    work.compile_plain("light_heavy.c")
    (work / "script").write_text("#!/bin/sh\n./prog\ntrue\n")
    (work / "script").chmod(0o755)
    result = work.run("gmon-run", *options, "--report=-b", "./script")
    assert "heavy (prog)" in result.stdout and "/bin/sh" not in result.stderr
    work.run("strip", "prog")
    notes = work.run("gmon-run", "--count", "--report=-b", "./script").stderr
    assert re.search("some functions of .*prog have no symbol", notes)


def test_a_report_alone_writes_no_file(work):
    work.compile_plain("nested_calls.c")
    result = work.run("gmon-run", "--count", "--out=/dev/null", "--report=-b", "./prog")
    assert own(Report(result.stdout).calls) == NESTED and work.names("*") == ["prog"]


def test_a_reader_that_is_killed_has_failed(work):
    shutil.copytree(STAGE / "lib" / "gmon", work / "tools")
    for name, status in [("PIPE", 0), ("KILL", 125)]:
        (work / "tools" / "gprof-lite").write_text(f"#!/bin/sh\nkill -{name} $$\n")
        work.run("tools/gmon-run", "--report", "true", status=status)


def test_names_that_match_nothing_are_reported(work):
    work.compile_plain("nested_calls.c")
    _, *warnings = work.run("gmon-run", "--count", "--include-function=inner,otuer",
                            "--include-function=main outer", "--exclude-function=inn*",
                            "--exclude-module=libc,libnone",
                            "./prog").stderr.splitlines()
    assert [line.split("'")[1] for line in warnings] == ["libnone", "otuer", "main outer"]
    assert "commas" in warnings[-1]


def test_an_earlier_profile_is_not_taken_for_this_one(work):
    command = ["gmon-run", "--out=%e.out", "bash", "-c"]
    killed = [*command, "kill -9 $$"]
    assert "bash.out is not written" in work.run(*killed, status=-9).stderr
    assert work.run(*command, ":").stderr == ""
    assert "bash.out is from an earlier run" in work.run(*killed, status=-9).stderr


def test_a_lost_profile_is_a_failure(work):
    result = work.run("gmon-run", "sh", "-c", 'rm -r "$GMON_LIVE_DIR"', status=125)
    assert "with --live-dir" in result.stderr


@pytest.mark.parametrize("out, words", [
    ("%e", "replace the program"), ("below", "--out=below/gmon.out"), ("link", "is a link")])
def test_what_a_profile_must_not_replace(work, out, words):
    shutil.copy("/bin/echo", work / "prog")
    (work / "below").mkdir()
    (work / "link").symlink_to("prog")
    result = work.run("gmon-run", f"--out={out}", "./prog", status=125)
    assert words in result.stderr and result.stdout == ""


def test_children_have_their_own_profiles_and_see_none(work):
    work.compile_plain("nested_calls.c")
    (work / "below").mkdir()
    script = "./prog; cd below; ../prog; ls -A . ..; true"
    listing = work.run("bash", "-c", script).stdout
    assert work.run("gmon-run", "--count", "--include-module=prog", "--out=%e.out", "bash", "-c",
                    script).stdout == listing
    assert len(work.names("prog.out.*")) == 2 and work.names("bash.out") and not work.names("*/*")
    assert work.read("prog", work.names("prog.out.*")[0]).calls["inner"] == 6
    assert work.read().calls["inner"] == 12


def test_a_wrapper_that_execs_is_followed(work):
    work.compile_plain("nested_calls.c")
    (work / "wrapper").write_text("#!/usr/bin/env sh\nexec ./prog\n")
    (work / "wrapper").chmod(0o755)
    work.run("gmon-run", "--count", "./wrapper")
    assert work.read().calls["inner"] == 6


def loader_of(work):
    return re.search("interpreter: (.*)]", work.run("readelf", "-l", "prog").stdout)[1]


@pytest.mark.parametrize("link", ["-pie", "-no-pie"])
@pytest.mark.parametrize("words", [
    "{} ./prog", "{} --inhibit-cache --library-path /none ./prog", "sh -c 'exec {} ./prog'"])
def test_a_program_that_is_started_through_the_loader(work, link, words):
    work.compile_plain("nested_calls.c", link)
    work.run("gmon-run", "--count", *shlex.split(words.format(loader_of(work))))
    assert work.read().calls.items() >= NESTED.items()


def test_a_built_program_that_is_started_through_the_loader(work):
    work.compile("nested_calls.c")
    work.run(loader_of(work), "./prog")
    assert work.read().calls == NESTED


def test_the_loader_needs_a_program(work):
    work.compile_plain("nested_calls.c")
    assert "path of a program" in work.run("gmon-run", loader_of(work), status=126).stderr
    work.run("gmon-run", loader_of(work), "./missing", status=127)


def test_no_children(work):
    output = work.run("gmon-run", "--count", "--no-children", "bash", "-c",
                      "(echo a | cat); cat /proc/self/maps; echo \"<$LD_PRELOAD>\"",
                      env={"LD_PRELOAD": "libm.so.6"}).stdout
    assert "libgmon" not in output and "<libm.so.6>" in output
    assert work.names("*") == ["gmon-out.rec", "gmon-run.log", "gmon.out"]


def test_a_crash_keeps_its_counts_and_its_signal(work):
    work.compile_plain("plugin.c", "-shared", "-fPIC", output="liba.so")
    work.compile_plain("plugin_host.c")
    work.run("gmon-run", "--trace", "./prog", 2, "./liba.so", "kill", status=-signal.SIGKILL)
    assert work.read().calls["inner (liba.so)"] == work.stats()["inner (liba.so)"].calls == 2


def test_status_streams_and_arguments_pass_through(work):
    result = work.run("gmon-run", "--count", "--quiet", "sh", "-c",
                      'cat; echo "$0 $1" >&2; ls /proc/self/fd >&2; exit 7', "--count", "a  é",
                      input="in", status=7)
    assert (result.stdout, result.stderr) == ("in", "--count a  é\n0\n1\n2\n3\n")
    work.run("sh", "-c", "exec gmon-run --count sh -c '! [ -e /proc/self/fd/1 ]' <&- >&-")


def test_ignored_and_blocked_signals_are_inherited(work):
    def prepare():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

    command = ["grep", "^Sig[BI]", "/proc/self/status"]
    assert work.run("gmon-run", "--count", *command, preexec_fn=prepare).stdout == work.run(
        *command, preexec_fn=prepare).stdout


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1, signal.SIGHUP])
def test_a_signal_to_the_launcher_reaches_the_program(work, number):
    with work.start("gmon-run", "--count", "bash", "-c",
                    f"trap 'exit 9' {int(number)}; echo ready; while read -t 0.05 || :; do :; done"
                    ) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(60) == 9


def start_stalled(work, *command, **options):
    """Returns once gmon-run is in a plan that it will never finish."""
    work.compile_plain("stalled_planner.c", "-shared", "-fPIC", output="stall.so")
    process = subprocess.Popen(
        ["gmon-run", "--count", *command], cwd=work.directory, stderr=subprocess.PIPE, text=True,
        env={**work.environment, "LD_PRELOAD": str(work / "stall.so")}, **options)
    assert process.stderr.readline() == "planning\n"
    return process


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
def test_a_signal_ends_the_launcher_while_it_plans(work, number):
    work.compile_plain("nested_calls.c")
    process = start_stalled(work, "./prog",
                            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    # The stream ends only when all processes of the planner have.
    process.communicate(timeout=60)
    assert process.returncode == -number


def test_a_program_that_outlives_the_signal_does_not_wait_for_its_plan(work):
    work.compile_plain("nested_calls.c")
    process = start_stalled(work, "./prog", "7", preexec_fn=lambda: signal.pthread_sigmask(
        signal.SIG_BLOCK, [signal.SIGTERM]))
    process.terminate()
    process.communicate(timeout=60)
    assert process.returncode == 7 and "a signal interrupted its planning" in work.read().notes


def test_a_closed_output_is_seen_at_once(work):
    with work.start("gmon-run", "--count", "sh", "-c", "exec >&-; read line") as process:
        assert process.stdout.read() == b"" and process.poll() is None


def test_any_other_descriptor_that_is_closed_is_seen_at_once(work):
    with work.start("sh", "-c", "exec gmon-run --count sh -c 'exec 3>&- 9>&-; read line'"
                    " 3>&1 9>&1 >/dev/null") as process:
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.read() == b"" and process.poll() is None


@pytest.mark.parametrize("stop", ["STOP", "TSTP"])
@pytest.mark.parametrize("whom, number, status", [
    ("program", signal.SIGCONT, 7), ("launcher", signal.SIGCONT, 7),
    ("program", signal.SIGKILL, -signal.SIGKILL)])
def test_the_launcher_is_stopped_as_long_as_the_program(work, stop, whom, number, status):
    with subprocess.Popen(["gmon-run", "sh", "-c", f"echo $$; kill -{stop} $$; exit 7"],
                          cwd=work.directory, env=work.environment, stdout=subprocess.PIPE,
                          preexec_fn=os.setpgrp) as process:
        program = int(process.stdout.readline())
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        os.kill(program if whom == "program" else process.pid, number)
        assert process.wait(60) == status


def test_the_terminal_stops_continues_and_interrupts(work):
    def until(words):
        text = b""
        while words not in text:
            text += os.read(terminal, 1000)
        return text

    pid, terminal = pty.fork()
    if not pid:
        os.chdir(work.directory)
        os.execvpe("bash", ["bash", "--norc", "-i"], work.environment)
    signal.alarm(120)
    os.write(terminal, b"gmon-run --count sh -c 'test -t 0 && echo $((6*7)); read a;"
                       b" echo got$a; exec cat'\n")
    until(b"42")
    os.write(terminal, b"\x1a")
    until(b"Stopped")
    os.write(terminal, b"fg\n")
    until(b"exec cat'")
    os.write(terminal, b"it\n")
    until(b"gotit")
    os.write(terminal, b"\x03")
    until(b"gmon-run: counted")
    os.write(terminal, b"exit $?\n")
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 130
    signal.alarm(0)


def test_a_survivor_keeps_its_place(work):
    (work / "live").mkdir()
    for name in ("started", "release"):
        os.mkfifo(work / name)
    result = work.run("gmon-run", "--live-dir=live", "bash", "-c",
                      "cat started release >/dev/null 2>errors & cat /dev/null >started; :")
    assert "still run" in result.stderr and work.names("gmon.out") and work.names("gmon.out.*")
    (work / "release").write_text("")
    deadline = time.monotonic() + 60
    while not work.names("live/*/*/gmon.out.*"):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert (work / "errors").read_text() == ""


def test_pause_takes_the_launcher_s_id(work):
    with work.start("gmon-run", "--trace=paused", "bash", "-c", "echo; read; echo; :") as process:
        process.stdout.readline()
        work.run("gmon-run", "--trace-resume", process.pid)
    assert work.stats("/bin/bash")["echo_builtin"].calls == 1


def test_out_on_another_file_system(work):
    work.compile_plain("nested_calls.c")
    (work / "a é%").mkdir()
    work.run("gmon-run", "--count", "--live-dir=/dev/shm", "--out=%{PLACE}/run.%p", "./prog",
             env={"PLACE": "a é%"})
    [profile] = work.directory.glob("a é%/run.*")
    assert own(work.read("prog", profile).calls) == NESTED
    work.run("gmon-run", "--count", "--out=/dev/null", "./prog")
    assert work.names("*") == ["a é%", "prog"]


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_a_settings_file(work, start, end):
    work.compile_plain("nested_calls.c")
    lines = ["# what we profile", "COUNT", "",
             "\tinclude-function\xa0= outer,\tinner,\xa0main # all",
             "Exclude_Module = libm", "exclude-function = \xa0main",
             '--out="my é.out"']
    (work / "settings").write_bytes((start + end.join(lines)).encode())
    work.run("gmon-run", "--settings=settings", "--exclude-function=outer", "./prog")
    assert work.read("prog", "my é.out").calls == {"inner": 6}


@pytest.mark.parametrize("text, words", [
    (b"count\nrate = fast", "settings:2: rate: it must be a whole number"),
    (b"rate 10", "name = value"), (b"report = -o 'a", "quote is not closed"),
    (b"cuont", "no such option"), (b"include-function", "needs = and a value"),
    (b"count = no", "takes no value"), (b"settings = settings", "only for the command line"),
    ("count".encode("utf-16"), "UTF-16")])
def test_bad_settings(work, text, words):
    (work / "settings").write_bytes(text)
    assert words in work.run("gmon-run", "--settings=settings", "true", status=125).stderr


@pytest.mark.parametrize("arguments, status, words", [
    ("", 125, "name one program"), ("--rate=0 true", 125, "from 1 to 10000"),
    ("--include-function=f true", 125, "add --count"),
    ("--out=nowhere/x true", 125, "choose a path"),
    ("--out=%p/x true", 125, "not in its directory"), ("no-such-program", 127, "in PATH"),
    ("--report -b true", 125, "--report='-b'"), ("--trace paused true", 125, "--trace='paused'"),
    ("--count --include-module=libz,libc true", 125, "never patched"),
    ("A=/b true", 127, "in front of gmon-run"), ("'ls -l'", 127, "leave out the quotes"),
    ("'/bin/ls -l'", 127, "leave out the quotes"), ("'./a b'", 127, "No such file"),
    ("./missing", 127, "No such file"), ("/etc/passwd", 126, "Permission denied")])
def test_mistakes(work, arguments, status, words):
    assert words in work.run("gmon-run", *shlex.split(arguments), status=status).stderr
    assert work.names("*") == []


@pytest.mark.parametrize("kind, words", [
    ("-static", "linked statically"), ("-static-pie", "linked statically"), ("set-id", "set-id"),
    ("foreign", "for this CPU"), ("-Wl,-I/lib/ld-musl-x86_64.so.1", "another C library")])
def test_what_cannot_be_profiled_this_way(work, kind, words):
    work.compile_plain("nested_calls.c", *([kind] if kind[0] == "-" else []))
    if kind == "set-id":
        (work / "prog").chmod(0o4755)
    if kind == "foreign":
        with open(work / "prog", "r+b") as file:
            file.seek(18)
            file.write(b"\xb7")
    cause, advice = work.run("gmon-run", "./prog", status=126).stderr.splitlines()
    assert words in cause and advice.endswith(".")


@pytest.mark.parametrize("text, status, words", [
    ("", 126, "empty"), ("true\n", 126, "name its interpreter"), ("#!\n", 126, "no interpreter"),
    ("\ufeff#!/bin/sh\n", 126, "byte order mark"), ("#!/bin/sh\r\n", 126, "carriage return"),
    ("#!/no/sh\n", 127, "/no/sh, the interpreter of")])
def test_scripts_that_cannot_run(work, text, status, words):
    (work / "script").write_bytes(text.encode())
    (work / "script").chmod(0o755)
    message = work.run("gmon-run", "./script", status=status).stderr
    assert words in message and "./script" in message


def test_the_program_dies_with_a_killed_launcher(work):
    (work / "live").mkdir()
    with work.start("gmon-run", "--count", "--live-dir=live", "sh", "-c",
                    "echo; exec sleep 300") as process:
        process.stdout.readline()
        process.kill()
        assert process.stdout.read() == b""


@pytest.mark.parametrize("command", [["./prog"], ["--no-children", "./prog"], ["env", "./prog"]])
def test_with_address_sanitizer(work, command):
    work.run("gcc", "-O2", "-fsanitize=address", source_of("nested_calls.c"), "-o", "prog")
    work.run("gmon-run", "--count", *command)
    assert work.read().calls["inner"] == 6


@pytest.mark.parametrize("options, library_path", [([], "/nowhere"),
                                                   (["--live-dir=a é"], "$LD_LIBRARY_PATH")])
def test_a_prefix_with_a_space(work, options, library_path):
    work.compile_plain("nested_calls.c")
    shutil.copytree(STAGE / "lib" / "gmon", work / "a é")
    result = work.run("a é/gmon-run", "--trace", "--quiet", *options, "sh", "-c",
                      f'LD_LIBRARY_PATH="{library_path}" ./prog')
    report = work.read()
    assert result.stderr == "" and report.calls["inner"] == 6 and "libgmon" not in report.notes


def test_options_and_variables_are_alike(work):
    work.compile_plain("nested_calls.c")
    result = work.run("gmon-run", "--out-prefix=mine", "./prog",
                      env={"GMON_TRACE": "on", "GMON_RATE": "0", "GMON_OUT": "inherited"})
    assert result.stderr.count("ignoring GMON_RATE=0") == 1
    (record,) = work.names("*.rec")
    assert record.startswith("mine-")
    assert " inner" in work.run("gprof-lite", "--format=stats", "prog", record).stdout
