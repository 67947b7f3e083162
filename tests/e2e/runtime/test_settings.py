# SPDX-License-Identifier: MIT
"""The GMON_* variables."""
import os
import re
import socket

import pytest


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile("nested_calls.c")
    return shared_work / "prog"


@pytest.mark.parametrize("env, name", [
    ({"GMON_OUT": "my données.out"}, r"my données\.out"),
    ({"GMON_OUT": "%e-%p-%{RANK}-%%", "RANK": "3"}, r"prog-\d+-3-%"),
    ({"GMON_OUT": "%h"}, re.escape(socket.gethostname())),
    ({"GMON_OUT_PREFIX": "p"}, r"p\.\d+"),
    ({"GMON_OUT_PREFIX": "p", "GMON_OUT": "out"}, "out"),
    ({"GMON_OUT": ""}, r"gmon\.out"),
])
def test_the_name_of_the_profile(work, program, env, name):
    assert work.run(program, env=env).stderr == ""
    [written] = set(os.listdir(work.directory)) - set(work.names("*.rec"))
    assert work.names("*.rec") == [written.replace(".", "-") + ".rec"]
    assert re.fullmatch(name, written)
    assert work.read(program, written).calls["inner"] == 6


def test_the_null_device_turns_writing_off(work, program):
    assert work.run(program, env={"GMON_OUT": "/dev/null"}).stderr == ""
    assert os.listdir(work.directory) == []


@pytest.mark.parametrize("name, value", [
    ("GMON_RATE", "fast"), ("GMON_RATE", "0"), ("GMON_RATE", "10001"), ("GMON_RATE", "100\r"),
    ("GMON_START", "maybe"), ("GMON_OUT", "%z"), ("GMON_OUT", "out\r"), ("GMON_DEBUG", "2"),
    ("GMON_CLOCK", "sun")])
def test_a_bad_value_gets_one_warning_and_the_default(work, program, name, value):
    warning = work.run(program, env={name: value}).stderr
    assert warning.startswith(f"libgmon: ignoring {name}=") and warning.count("libgmon:") == 1
    assert work.read(program).calls["inner"] == 6
    assert "0.001 seconds" in work.read_gnu(program).text


def test_switches_take_any_letter_case(work, program):
    messages = work.run(program, env={"GMON_START": "OFF", "GMON_DEBUG": "Yes"}).stderr
    assert "paused" in messages and f"wrote {work / 'gmon.out'}" in messages
    assert work.read(program).calls == {}
