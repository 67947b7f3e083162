# SPDX-License-Identifier: MIT
"""A directory in which a test compiles, runs and reads, as a user would."""
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import views
from report import Report
from targets import NATIVE, SOURCE, STAGE, need

PROGRAMS = SOURCE / "tests" / "programs"

# A compiler that has only such flags reads no file of the test's, and writes only its output.
SELF_CONTAINED = re.compile(r"-(O.|D.*|g0|c|w|pg|pthread|shared|fPIC|fno-[a-z-]+|mavx2|std=.*"
                            r"|pie|no-pie|static|static-pie|Wl,--build-id=.*)")

# Many tests build the same few programs.  These keep the first result, to save the others time.
outputs_by_command = {}
functions_by_image = {}


@cache
def source_of(name):
    """The path of a test program, whichever topic's folder has it."""
    path, = PROGRAMS.rglob(name)
    return path


def line_of(source, words):
    lines = source_of(source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)


class Workspace:
    def __init__(self, directory, prefix=None, target=NATIVE):
        self.directory = directory
        self.target = target
        self.prefix = prefix = prefix or target.install()
        self.runtime = f"{prefix}/lib/libgmon.so"
        inherited = {name: value for name, value in os.environ.items()
                     if not re.match("GMON_|GPROF_|LD_|MAKE|MFLAGS|CC$|CFLAGS", name)}
        self.environment = {**inherited, **target.environment(), "LC_ALL": "C.UTF-8",
                            "PATH": f"{prefix}/bin:{STAGE}/bin:{os.environ['PATH']}"}

    def __truediv__(self, name):
        return self.directory / name

    def names(self, pattern):
        return sorted(path.name for path in self.directory.glob(pattern))

    def copy_files_of(self, other):
        """For a test that changes what its module has built or run only once."""
        shutil.copytree(other.directory, self.directory, dirs_exist_ok=True)

    def copy_source(self, source, name=None):
        """For a build system that wants the test program in its own directory."""
        text = source_of(source).read_text().replace("../work.h", str(PROGRAMS / "work.h"))
        (self / (name or source)).write_text(text)

    def for_target(self, command):
        """A program that is named by its path is the target's, and so needs its emulator."""
        words = [str(word) for word in command]
        if not self.target.emulator:
            return words
        if words[0] == "gprof-lite":
            return [words[0], f"--sysroot={self.target.sysroot}", *words[1:]]
        at = 0
        while words[at] == "env" or re.match(r"\w+=", words[at]):
            at += 1
        return [*words[:at], self.target.emulator, *words[at:]] if "/" in words[at] else words

    def run(self, *command, status=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        result = subprocess.run(
            self.for_target(command), cwd=self.directory, timeout=300, errors="replace",
            env={**self.environment, **(env or {})}, **options)
        if self.target.emulator and result.stderr:
            result.stderr = re.sub(r"qemu: uncaught target signal .*\n", "", result.stderr)
        assert status is None or result.returncode == status, result.stderr
        return result

    def compile(self, source, *flags, cc="gcc", output="prog", wrapper=("gmon-cc",)):
        """The source is the name of a test program, or else a Path."""
        path = source if isinstance(source, Path) else source_of(source)
        compiler = self.target.compiler(cc)
        if self.target is not NATIVE:
            need(compiler[0])
        if not {"-c", "-static", "-static-pie"} & set(flags):
            compiler += self.target.link_flags
        command = (*wrapper, *compiler, "-O2", "-g", "-D_GNU_SOURCE", f"-I{PROGRAMS}", path, *flags)
        key, file = (self.prefix, command), self / output
        if key in outputs_by_command:
            file.unlink(missing_ok=True)
            file.write_bytes(outputs_by_command[key])
            file.chmod(0o755)
            return
        assert self.run(*command, "-o", output).stderr == ""
        if PROGRAMS in path.parents and all(SELF_CONTAINED.fullmatch(str(flag)) for flag in flags):
            outputs_by_command[key] = file.read_bytes()

    def functions(self, program="prog"):
        """The address of each, by its symbol."""
        image = (self / program).read_bytes()
        if image not in functions_by_image:
            listing = self.run("nm", program).stdout
            functions_by_image[image] = {name: int(address, 16) for address, name in re.findall(
                r"^(\w+) [Tt] (.+)", listing, re.M)}
        return functions_by_image[image]

    def compile_plain(self, source, *flags, **options):
        self.compile(source, *flags, wrapper=(), **options)

    def link_flags(self):
        return self.run("pkg-config", "--cflags", "--libs", "libgmon",
                        env={"PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig"}).stdout.split()

    def read(self, *arguments, **options):
        result = self.run("gprof-lite", "-b", *(arguments or ["prog"]), **options)
        assert not re.search(r"\b(nan|inf)\b", result.stdout)
        if self.target is NATIVE:
            return Report(result.stdout, result.stderr)
        # Parts of starting and ending have no unwind tables there, and a tick may fall into them.
        # Emulation makes those parts slow.
        share = r"1?\d" if self.target.emulator else "[1-4]"
        notes = re.sub(rf".*the stacks of .* \({share}%\) are incomplete.*\n", "", result.stderr)
        report = Report(result.stdout, notes)
        if self.target.emulator:
            report.slack = 35
        return report

    def text(self, *arguments, **options):
        return self.run("gprof-lite", *arguments, **options).stdout

    def read_gnu(self, *arguments):
        return Report(self.run(self.target.tool("gprof"), "-b", *(arguments or ["prog"])).stdout)

    def read_both(self, *arguments):
        """Our report, once GNU gprof has found the same calls in the file."""
        ours = self.read(*arguments)
        theirs = self.read_gnu("-p", *(arguments or ["prog"]))
        # GNU gprof knows only the executable, and drops the calls from outside it.
        inside = {name for name, entry in ours.entries.items() if not entry.spontaneous
                  and not any(".so" in other for other in [name, *ours.callers(name)])}
        for name, count in theirs.calls.items():
            assert name not in inside or ours.calls[name] == count, name
        assert set(theirs.calls) >= inside & set(ours.calls)
        return ours

    def profile(self, source, *flags, arguments=(), **options):
        self.compile(source, *flags, **options)
        assert self.run("./prog", *arguments).stderr == ""
        return self.read_both()

    def refusal(self, *arguments, **options):
        """The message of a run of the reader that must fail."""
        result = self.run("gprof-lite", *arguments, status=1, **options)
        assert result.stdout == ""
        return result.stderr

    def compile_traced(self, source, *flags, **options):
        self.compile(source, *flags, wrapper=("gmon-cc", "--trace"), **options)

    def view(self, name, *arguments):
        return self.run("gprof-lite", "-b", f"--format={name}", *(arguments or ["prog"]))

    def sketches(self, *arguments):
        return [views.sketch(events)
                for events in views.nesting(self.view("nesting", *arguments).stdout)]

    def stats(self, *arguments):
        return views.stats(self.view("stats", *arguments).stdout)

    def start(self, *command, env=None):
        return subprocess.Popen(self.for_target(command), cwd=self.directory, bufsize=0,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                stderr=subprocess.DEVNULL,
                                env={**self.environment, **(env or {})})
