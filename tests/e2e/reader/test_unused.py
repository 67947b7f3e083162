# SPDX-License-Identifier: MIT
"""A function that had no calls is said never to have run only if no inlined copy may have."""
import re

import pytest

from html_page import data_of
from workspace import source_of

NAMES = {"deep", "ran_inlined", "inlined_in_vain", "never_called"}
UNUSED = {"inlined_in_vain", "never_called"}


def names_in(text):
    return {name for name in NAMES if name in text}


@pytest.fixture(scope="module", params=["gcc", "g++", "clang"])
def program(shared_work, request):
    shared_work.compile("only_inlined.c", cc=request.param)
    assert names_in(" ".join(shared_work.functions())) == NAMES
    shared_work.run("./prog")
    return shared_work


def names_at(lines):
    """A function's code starts on the line of its name or on the next."""
    source = source_of("only_inlined.c").read_text().splitlines()
    return names_in(" ".join(source[line - 2] + source[line - 1] for line in lines))


def test_a_listing_marks_only_what_cannot_have_run(program):
    listing = program.text("-A", "prog").splitlines()[1:]
    assert names_at(number for number, line in enumerate(listing, 1) if "#####" in line) == UNUSED


def test_so_does_the_page(program):
    program.text("-o", "page.html", "prog")
    [file] = [file for file in data_of(program / "page.html")["source"]["files"]
              if file["path"].endswith("only_inlined.c")]
    assert names_at(line for line, count in zip(file["line"], file["count"]) if not count) == UNUSED


@pytest.mark.parametrize("options", ["-C", "-p", "-q", "-p --inlines", "--format=json"])
def test_only_that_is_listed_as_unused(program, options):
    result = program.run("gprof-lite", "-b", "-z", *options.split(), "prog")
    listed = re.sub(r".*\(inlined[ )].*", "", result.stdout)
    assert names_in(listed) == UNUSED
    assert "-z leaves out 2 functions" in result.stderr
