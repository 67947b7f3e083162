# SPDX-License-Identifier: MIT
"""gcov's counts in the annotated source."""
import gzip
import json
import re

import pytest

from snippets import COVERED

COUNTS = {1: "10", 3: "10", 4: "#####", 5: "10", 7: "#####", 9: "#####", 11: "1", 13: "1",
          14: "11", 15: "10", 16: "5", 17: "1"}


@pytest.fixture(scope="module")
def covered(shared_work):
    (shared_work / "a é.c").write_text(COVERED)
    shared_work.run("gmon-cc", "gcc", "-g", "--coverage", "-c", "a é.c", "-o", "a.o")
    shared_work.run("gmon-cc", "gcc", "--coverage", "a.o", "-o", "prog")
    assert shared_work.run("./prog").stderr == ""
    shared_work.run("gcov", "--json-format", "a.gcda")
    return shared_work


def counts(text):
    lines = text.split(":\n", 1)[1].splitlines()
    return {number: found[1] for number, line in enumerate(lines, 1)
            if (found := re.search(r"(\S+) -> ", line[:16]))}


def test_each_line_has_its_count(covered):
    text = covered.text("--gcov=a.gcov.json.gz", "prog")
    assert counts(text) == COUNTS and " 75.00   Percent of the file executed" in text
    assert covered.read().calls == {"main": 1, "odd": 10}


def test_without_gcov_functions_that_never_ran_are_marked(covered):
    # --coverage adds functions of its own, on the last line.
    assert counts(covered.text("-A", "prog")).items() >= {2: "10", 8: "#####", 12: "1"}.items()


def test_a_source_that_gcov_lacks_is_pointed_out(covered):
    (covered / "none.json").write_text('{"files": []}')
    for file, is_lacking in ("none.json", True), ("a.gcov.json.gz", False):
        notes = covered.run("gprof-lite", f"--gcov={file}", "prog").stderr
        assert bool(re.search("no counts for .*a é.c", notes)) == is_lacking


def test_plain_and_joined_files_add_up(covered):
    plain = gzip.decompress((covered / "a.gcov.json.gz").read_bytes())
    (covered / "two.json").write_bytes(b"\xef\xbb\xbf" + plain + b"\r\n" + plain + b"\r\n")
    assert counts(covered.text("--gcov=two.json", "--gcov=a.gcov.json.gz", "prog"))[14] == "33"


def test_a_negative_count_spoils_only_its_line(covered):
    document = json.loads(gzip.decompress((covered / "a.gcov.json.gz").read_bytes()))
    for line in document["files"][0]["lines"]:
        line["count"] = -3 if line["line_number"] in (4, 15) else line["count"]
    (covered / "raced.json").write_text(json.dumps(document))
    result = covered.run("gprof-lite", "--gcov=raced.json", "prog")
    assert counts(result.stdout) == {**COUNTS, 4: "?????", 15: "?????"}
    assert " 80.00   Percent of the file executed" in result.stdout
    assert re.search("negative count for 2 lines.*a é.c.*-fprofile-update=atomic", result.stderr)
    good = "--gcov=a.gcov.json.gz"
    assert counts(covered.text(good, "--gcov=raced.json", good, "prog"))[15] == "?????"


@pytest.mark.parametrize("content, words", [
    (b"", "empty"), (b"  -: 0:Source:a.c", "not JSON"), (b'{"files": 3}', "not gcov's"),
    (gzip.compress(b'{"files": []}', mtime=0)[:-9], "cut short"),
    (b'{"files": [{"file": "a", "lines": [{"line_number": 1, "count": 0.5}]}]}', "whole number")])
def test_other_files_are_refused(covered, content, words):
    (covered / "bad.json").write_bytes(content)
    message = covered.refusal("--gcov=bad.json", "prog")
    assert "bad.json: " in message and words in message
