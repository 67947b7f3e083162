# SPDX-License-Identifier: MIT
"""The tools, their help, their manuals and their completion all have the frozen names."""
import re
import shlex

import pytest

from interface import OPTIONS, SETTINGS, VALUES, option_names
from workspace import SOURCE, STAGE

# Readline's key for inserting every candidate.
ALL = "\x1b*"


def manual(page):
    return (SOURCE / "man" / page).read_text().replace("\\-", "-")


def typed(work, keys):
    """The words of the line, once an interactive Bash has taken the keys."""
    script = STAGE / "share/bash-completion/completions" / keys.split()[0]
    return work.run("bash", "--norc", "-i", start_new_session=True,
                    env={"HISTFILE": "", "INPUTRC": "/dev/null", "TERM": "dumb"},
                    input=f". {shlex.quote(str(script))}\n{keys}\x01printf '%s\\n' \n"
                    ).stdout.splitlines()


@pytest.mark.parametrize("tool", OPTIONS)
def test_the_options_are_the_committed_ones(work, tool):
    found = re.findall(r"(?<=  )(-\w, --[a-z-]+|--[a-z-]+|-\w)(\[=|=| (?=[A-Z]))?",
                       work.run(tool, "--help").stdout)
    marks = {"": "", "=": "=", " ": "=", "[=": "[=]"}
    assert sorted(names.replace(" ", "") + marks[mark] for names, mark in found) == sorted(
        OPTIONS[tool])


def test_the_settings_are_the_committed_ones_and_options_of_the_launcher():
    table = (SOURCE / "common/settings/variables.c").read_text()
    assert sorted(re.findall(r'"(GMON_\w+)"', table)) == SETTINGS
    assert {name.replace("GMON", "-").replace("_", "-").lower()
            for name in SETTINGS} <= option_names("gmon-run")


@pytest.mark.parametrize("tool", OPTIONS)
def test_the_help_starts_with_examples_and_fits_two_screens(work, tool):
    lines = work.run(tool, "--help").stdout.splitlines()
    assert lines[0] == "Examples:" and lines[1].startswith(f"  {tool} ")
    assert len(lines) <= 80 and max(map(len, lines)) <= 80


@pytest.mark.parametrize("tool", OPTIONS)
def test_the_manual_has_exactly_the_options(tool):
    section = manual(f"{tool}.1").split(".SH OPTIONS")[1].split(".SH ")[0]
    headings = re.sub(r"\\f.", " ", " ".join(re.findall(r"^\.TP\n(.*)", section, re.M)))
    assert option_names(tool) == set(
        re.findall(r"(?<![\w-])(--[a-z][a-z-]+|-[A-Za-z](?![A-Za-z]))", headings))


def test_the_manual_has_exactly_the_settings():
    assert SETTINGS == sorted(
        re.findall(r"^\.TP\n\.B (GMON_\w+)", manual("monitor.3") + manual("gmon_trace.3"), re.M))


@pytest.mark.parametrize("tool", OPTIONS)
def test_completion_offers_every_long_option(work, tool):
    assert sorted(typed(work, f"{tool} --{ALL}")[1:]) == sorted(
        option.split(",")[-1].replace("[=]", "") for option in OPTIONS[tool] if "--" in option)


@pytest.mark.parametrize("option", VALUES)
def test_completion_offers_the_values_that_the_tool_takes(work, option):
    tool, name = option.split()
    assert " ".join(typed(work, f"{option}={ALL}")) == f"{option}={' '.join(VALUES[option])}"
    for value in [*VALUES[option], "nosuch"]:
        message = work.run(tool, f"{name}={value}", "--version", status=None).stderr
        assert (f"'{value}'" in message) == (value == "nosuch")


@pytest.mark.parametrize("keys, line", [
    ("gprof-lite --forma\tht\tpro\t", "gprof-lite --format=html program"),
    ("gprof-lite --format ht\t", "gprof-lite --format html"),
    ("gprof-lite program --per\t", "gprof-lite program --per-thread"),
    ("gprof-lite -o my\t", "gprof-lite -o 'my notes'"),
    ("gprof-lite --gcov=my\t", "gprof-lite '--gcov=my notes'"),
    ("gprof-lite --sysroot=m\t", "gprof-lite --sysroot=mount/"),
    ("gprof-lite --top=\t", "gprof-lite --top="),
    ("gprof-lite -p pro\t", "gprof-lite -p program"),
    ("gmon-run --rate 10 --include-function=a::b --cou\t",
     "gmon-run --rate 10 --include-function=a::b --count"),
    ("gmon-run --trace gprof-li\t", "gmon-run --trace gprof-lite"),
    ("gmon-run --rate=10 ./pro\t", "gmon-run --rate=10 ./program"),
    ("gmon-run ./program --cou\t", "gmon-run ./program --cou"),
    ("gmon-cc --tr\tgcc my\t", "gmon-cc --trace gcc 'my notes'")])
def test_completion_of_a_line(work, keys, line):
    (work / "program").touch(0o755)
    (work / "my notes").touch()
    (work / "mount").mkdir()
    assert typed(work, keys) == shlex.split(line)
