# SPDX-License-Identifier: MIT
"""DEBUGINFOD_URLS, with a server of the test's own on loopback."""
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

from record_file import drop_names


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(unquote(self.path))
        content = self.server.files.get(unquote(self.path))
        self.send_response(404 if content is None else 200)
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass


class Server(HTTPServer):
    def __init__(self, work):
        super().__init__(("127.0.0.1", 0), Handler)
        self.work, self.files, self.requests = work, {}, []
        self.environment = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{self.server_port}",
                            "DEBUGINFOD_CACHE_PATH": str(work / "cache"), "no_proxy": "*"}

    def offer(self, module, kind, name):
        [digits] = re.findall(r"Build ID: (\w+)", self.work.run("readelf", "-n", module).stdout)
        self.files[f"/buildid/{digits}/{kind}"] = (self.work / name).read_bytes()

    def read(self, *arguments):
        return self.work.read(*arguments, env=self.environment)


@pytest.fixture(scope="module")
def stripped(shared_work):
    """A run of a program and a library, whose symbols are in prog.debug and libw.so.debug."""
    work = shared_work
    work.copy_source("plugin.c")
    work.compile(work / "plugin.c", "-shared", "-fPIC", output="libw.so")
    work.compile("plugin_user.c", "-L.", "-lw")
    for name in "prog", "libw.so":
        work.run("objcopy", "--only-keep-debug", name, f"{name}.debug")
        work.run("strip", name)
    (work / "plugin.c").rename(work / "served.c")
    (work / "lib").mkdir()
    work.run("cp", "libw.so", "lib")
    work.run("./prog", env={"LD_LIBRARY_PATH": "lib"})
    (work / "lib/libw.so").unlink()
    drop_names(work / "gmon-out.rec")
    return work


@pytest.fixture
def server(stripped, work):
    work.copy_files_of(stripped)
    with Server(work) as server:
        server.offer("prog", "debuginfo", "prog.debug")
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_debug_files_are_fetched_once(server):
    server.offer("libw.so", "debuginfo", "libw.so.debug")
    report = server.read()
    assert report.calls["use_library"] == report.calls["at_unload (libw.so)"] == 1
    assert not re.search("stripped|missing|fetched", report.notes)
    server.requests.clear()
    assert "inner (libw.so) (plugin.c:" in server.read("-l", "-p", "prog").text
    assert not set(server.requests) & set(server.files)


@pytest.mark.parametrize("with_code", [True, False])
def test_a_missing_library_is_fetched(server, work, with_code):
    server.offer("libw.so", "debuginfo", "libw.so.debug")
    if with_code:
        server.offer("libw.so", "executable", "libw.so")
    (work / "libw.so").unlink()
    report = server.read()
    assert report.calls["at_unload (libw.so)"] == 1 and report.calls["inner (libw.so)"] == 300
    assert not re.search("missing|not counted", report.notes)
    assert set(server.files) <= set(server.requests)


def test_a_missing_program_is_fetched(server, work):
    work.run("./prog", env={"LD_LIBRARY_PATH": "."})
    server.offer("prog", "executable", "prog")
    (work / "prog").unlink()
    assert "no longer there" in work.refusal("gmon.out")
    assert server.read("gmon.out").callers("use_library") == {"main": 1}
    assert "use_library (plugin_user.c:" in server.read("-l", "-p", "gmon.out").text


def test_a_missing_source_is_fetched(server, stripped, work):
    server.offer("libw.so", "debuginfo", "libw.so.debug")
    server.offer("libw.so", f"source{stripped / 'plugin.c'}", "served.c")
    result = work.run("gprof-lite", "-A", "prog", env=server.environment)
    assert re.search(r" 300 -> \{\n.*BURN_MS\(1\)", result.stdout)
    assert not re.search("newer|cannot be found", result.stderr)


def test_the_file_of_another_build_is_not_used(server, work):
    server.offer("libw.so", "debuginfo", "prog.debug")
    report = server.read()
    assert re.search("is not the debug file of .*libw.so", report.notes)
    assert "at_unload" not in report.text and report.calls["inner (libw.so)"] == 300


def test_a_server_that_is_down_is_tried_once(server, work):
    work.run("objcopy", "--add-gnu-debuglink=prog.debug", "prog")
    (work / "libw.so").unlink()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server.environment["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        report = server.read()
    assert report.notes.count("nothing was fetched") == 1 and "refused" in report.notes
    assert report.calls["use_library"] == 1


@pytest.mark.parametrize("urls", [None, "", " "])
def test_without_a_server_the_client_is_not_even_loaded(server, work, urls):
    def loaded(environment):
        result = work.run("gprof-lite", "prog", status=None,
                          env={**environment, "LD_DEBUG": "files"})
        return set(re.findall(r"file=lib(debuginfod|curl)", result.stderr))

    others = {name: value for name, value in server.environment.items() if "URLS" not in name}
    assert loaded(others if urls is None else {**others, "DEBUGINFOD_URLS": urls}) == set()
    assert server.requests == [] and not (work / "cache").exists()
    assert loaded(server.environment) == {"debuginfod", "curl"} and server.requests
