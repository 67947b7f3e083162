# SPDX-License-Identifier: MIT
"""gmon-run --summary: one command from a program to where its time goes."""
import os
import signal
import subprocess

import pytest


@pytest.fixture
def work(work):
    work.compile_plain("light_heavy.c")
    return work


@pytest.mark.parametrize("options", [[], ["--count"], ["--trace"]])
def test_it_is_the_reader_s_summary_of_the_whole_run(work, options):
    result = work.run("gmon-run", "--summary", *options, "sh", "-c", "./prog | cat; exit 3",
                      status=3)
    assert "heavy" in result.stdout and "up to then" not in result.stderr
    assert result.stdout == work.text("--format=summary", "gmon.run")
    assert work.names("*") == ["gmon.run", "prog"]
    assert work.text("-bp") == work.text("-bp", "prog") == work.text("-bp", "gmon.run")


def test_a_crash_keeps_its_status_and_its_summary(work):
    work.compile_plain("endings.c")
    result = work.run("gmon-run", "--summary", "./prog", "abort", status=-signal.SIGABRT)
    assert "serve" in result.stdout and "it got signal 6" in result.stderr


def test_so_does_an_interrupt_of_the_whole_group(work):
    work.compile_plain("endings.c")
    with subprocess.Popen(["gmon-run", "--summary", "./prog", "on_demand"], cwd=work.directory,
                          env=work.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0, start_new_session=True) as process:
        for _ in range(10):
            process.stdin.write(b".")
            assert process.stdout.read(1) == b"."
        os.killpg(process.pid, signal.SIGINT)
        assert b"serve" in process.stdout.read()
    assert process.returncode == -signal.SIGINT


def test_it_follows_a_report(work):
    text = work.run("gmon-run", "--summary", "--report=-bp", "./prog").stdout
    assert text == work.text("-bp", "prog") + work.text("--format=summary", "gmon.run")


@pytest.mark.parametrize("option, files", [
    ("--out=/dev/null", []), ("--out=x.out", ["x-out.rec", "x.out"]), ("--out-dir=x", ["x"])])
def test_its_files_go_where_they_are_told_to(work, option, files):
    assert "heavy" in work.run("gmon-run", "--summary", option, "./prog").stdout
    assert work.names("*") == ["prog", *files]
