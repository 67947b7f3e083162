# SPDX-License-Identifier: MIT
"""The frozen names of options and settings.  One may be added, but none removed or changed."""

SETTINGS = """GMON_CLOCK GMON_DEBUG GMON_LIVE_DIR GMON_OUT GMON_OUT_PREFIX GMON_RATE GMON_START
    GMON_TRACE GMON_TRACE_CLOCK GMON_TRACE_DEPTH GMON_TRACE_FUNCTIONS GMON_TRACE_LIBC
    GMON_TRACE_MIN GMON_TRACE_MODULES GMON_TRACE_PLUGIN GMON_TRACE_RING GMON_TRACE_SIZE
    GMON_TRACE_THREADS GMON_TRACE_TRIGGERS""".split()

# An option that needs a value ends in =, and one that may have a value in [=].
OPTIONS = {
    "gmon-cc": "--flag -h,--help --trace --version".split(),
    "gmon-run": """--count --exclude-function= --exclude-module= -h,--help --include-function=
        --include-module= --no-children --quiet --report[=] --settings= --trace-pause=
        --trace-resume= --version --out-dir= --summary

        --clock= --debug= --live-dir= --out= --out-prefix= --rate= --start= --trace[=]
        --trace-clock= --trace-depth= --trace-functions= --trace-libc= --trace-min=
        --trace-modules= --trace-plugin= --trace-ring= --trace-size= --trace-threads=
        --trace-triggers=""".split(),
    "gprof-lite": """-A,--annotated-source[=] -a,--no-static -B -b,--brief -C,--exec-counts[=]
        -c,--static-call-graph -D,--ignore-non-functions -d,--debug[=] -E= -e= -F= -f= -h,--help
        -I,--directory-path= -i,--file-info -J,--no-annotated-source[=] -k= -L,--print-path
        -l,--line -m,--min-count= -N,--no-time= -n,--time= -O,--file-format=
        -P,--no-flat-profile[=] -p,--flat-profile[=] -Q,--no-graph[=] -q,--graph[=]
        -R,--file-ordering= -r,--function-ordering -S,--external-symbol-table= -s,--sum
        -T,--traditional -t,--table-length= -v,--version -w,--width= -x,--all-lines
        -y,--separate-files -Z,--no-exec-counts[=] -z,--display-unused-functions
        --demangle[=] --inline-file-names --no-demangle

        --debug-dir= --depth= --diff --exclude-module= --fail-above= --fail-on= --force --format=
        --function= --gcov= --inlines --load-address= --module= --modules --no-fold -o,--output=
        --names= --per-thread --since= --sysroot= --thread= --threads --top= --until= --view=
        --no-inlines --own-code[=] --verbose""".split(),
}

VALUES = {
    "gprof-lite --fail-on": "calls time".split(),
    "gprof-lite --names": "full short".split(),
    "gprof-lite --format": """callgrind chrome csv dot folded html json nesting pprof prof stacks
        stats summary svg text tree""".split(),
    "gprof-lite --view": """comparison density flame graph nesting source statistics
        timeline""".split(),
    "gmon-run --clock": "auto none perf timer".split(),
    "gmon-run --debug": "off on".split(),
    "gmon-run --start": "off on".split(),
    "gmon-run --trace": "off on paused".split(),
    "gmon-run --trace-clock": "auto monotonic none".split(),
}

# The functions of libc that GMON_TRACE_LIBC can trace.
TRACED_CALLS = """__fgets_chk __fread_chk __open64_2 __open_2 __openat64_2 __openat_2 __poll_chk
    __pread64_chk __pread_chk __read_chk __recv_chk accept clock_nanosleep close connect epoll_wait
    execv execve execvp fclose fdatasync fflush fgets flock fopen fopen64 fork fread fsync fwrite
    nanosleep open open64 openat openat64 pause pclose poll popen posix_spawn posix_spawnp pread
    pread64 pthread_barrier_wait pthread_cond_clockwait pthread_cond_timedwait pthread_cond_wait
    pthread_join pthread_mutex_lock pthread_mutex_timedlock pthread_mutex_trylock
    pthread_mutex_unlock pthread_rwlock_rdlock pthread_rwlock_unlock pthread_rwlock_wrlock pwrite
    pwrite64 read readv recv recvmsg rename select sem_timedwait sem_wait send sendmsg sleep system
    unlink usleep wait waitpid write writev""".split()


def option_names(tool):
    return {name for option in OPTIONS[tool] for name in option.rstrip("[=]").split(",")}
