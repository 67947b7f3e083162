# SPDX-License-Identifier: MIT
"""Text files as people save them give the usual result, or a message with the cause."""
import gzip
import re

import pytest

from html_page import data_of
from workspace import Workspace

SOURCE = """\
/* café */
__attribute__((noinline)) int odd(int n)
{
    return n % 2;
}
int main(void)
{
    int count = 0;
    for (int i = 0; i < 10; i++)
        count += odd(i);
    return count != 5;
}
"""
READABLE = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "unended": lambda text: text.rstrip().encode(),
    "tabs": lambda text: re.sub(" (?!é|données)", "\t", text).encode(),
    "trailing-spaces": lambda text: text.replace("\n", " \n").encode(),
}
UTF_16 = {
    "utf-16-le": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    directory = tmp_path_factory.mktemp("saved") / "mes données"
    directory.mkdir()
    work = Workspace(directory)
    (work / "a é.c").write_text(SOURCE)
    work.run("gmon-cc", "gcc", "-g", "--coverage", "-c", "a é.c", "-o", "a.o")
    work.run("gmon-cc", "gcc", "--coverage", "a.o", "-o", "prog é")
    work.run("gcc", "a é.c", "-o", "plain é")
    work.run("./prog é")
    work.run("gcov", "--json-format", "a.gcda")
    return work


# Each kind gives the file's name, its clean text, the command that reads it, and words it prints.

def source(work):
    return "a é.c", SOURCE, ["gprof-lite", "-A", "prog é"], "10 -> {"


def symbols(work):
    return ("nm é", work.run("nm", "-S", "prog é").stdout,
            ["gprof-lite", "-C", "-S", "nm é", "prog é"], "10 executions")


def objects(work):
    return "map é", work.run("nm", "-A", "a.o").stdout, ["gprof-lite", "-Rmap é", "prog é"], "a.o"


def arguments(work):
    return "args é", "-b -C\n'prog é'\n", ["gprof-lite", "@args é"], "10 executions"


def gcov(work):
    text = gzip.decompress((work / "a.gcov.json.gz").read_bytes()).decode()
    return ("json é", text.replace(", ", ",\n") + "\n", ["gprof-lite", "--gcov=json é", "prog é"],
            "11 -> for")


def settings(work):
    return ("settings é",
            "# odd only\ncount\ninclude-function = odd\nout = run é\nreport = -Codd\n",
            ["gmon-run", "--settings=settings é", "./plain é"], "10 executions")


def run_with(work, kind, save):
    name, text, command, words = kind(work)
    (work / "a é.c").write_text(SOURCE)
    (work / name).write_bytes(save(text))
    result = work.run(*command, status=None)
    return result, " ".join(result.stdout.split()), words


KINDS = pytest.mark.parametrize("kind", [source, symbols, objects, arguments, gcov, settings])


@KINDS
def test_the_result_is_that_of_the_clean_file(built, kind):
    _, clean, words = run_with(built, kind, str.encode)
    assert words in clean
    for name, save in READABLE.items():
        result, output, _ = run_with(built, kind, save)
        assert (result.returncode, output) == (0, clean), (name, result.stderr)


@KINDS
def test_utf_16_is_named_as_the_cause(built, kind):
    for save in UTF_16.values():
        result, output, words = run_with(built, kind, save)
        assert "UTF-16" in result.stderr and words not in output
        # The other files of a listing are still of use.
        assert result.returncode or kind is source


def test_a_source_in_latin_1_keeps_its_lines(built):
    _, output, words = run_with(built, source, lambda text: text.encode("latin-1"))
    assert words in output
    built.run("gprof-lite", "-o", "page é.html", "prog é")
    [file] = data_of(built / "page é.html")["source"]["files"]
    assert file["text"][1:] == SOURCE.replace("é", "\ufffd").splitlines()
