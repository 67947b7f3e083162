/* SPDX-License-Identifier: MIT */
/* Usage: refusing perf|perf-kills|space|creation PROGRAM...; runs it under a seccomp filter. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../work.h"

static void refuse(unsigned call, unsigned argument, unsigned short test, unsigned value,
		   unsigned answer)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, args) + sizeof(__u64) * argument),
		BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, answer),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	EXPECT(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	EXPECT(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		      &(struct sock_fprog){ sizeof(rules) / sizeof(*rules), rules }));
}

/* Prints the highest rate at which this machine lets a thread be sampled. */
static void highest_rate(void)
{
	struct perf_event_attr event = { .type = PERF_TYPE_SOFTWARE,
					 .size = sizeof(event),
					 .config = PERF_COUNT_SW_TASK_CLOCK,
					 .exclude_kernel = 1 };
	struct timespec tick;

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	if (prctl(PR_GET_SECCOMP) <= 0 && syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) >= 0)
		tick.tv_nsec = 100000;
	printf("%.0f\n", 1e9 / (double)tick.tv_nsec);
}

static void on_trap(int signal)
{
	(void)signal;
}

/* A sandbox whose handler answers a call that only the runtime makes. */
static void trap_calls(void)
{
	signal(SIGSYS, on_trap);
	refuse(SYS_getrusage, 0, BPF_JGE, 0, SECCOMP_RET_TRAP);
	BURN_MS(60);
}

static void *work_without_files(void *unused)
{
	refuse(SYS_openat, 0, BPF_JGE, 0, SECCOMP_RET_KILL_PROCESS);
	usleep(5000);
	return unused;
}

static void confine_worker(void)
{
	pthread_t thread;

	EXPECT(!pthread_create(&thread, NULL, work_without_files, NULL));
	pthread_join(thread, NULL);
}

/* Runs a library only once opening a file is fatal, and ends as a sandboxed worker does. */
static void confine_plugin(void)
{
	void *library = dlopen("./plugin.so", RTLD_NOW);
	void (*run)(int) = library ? (void (*)(int))dlsym(library, "plugin_run") : NULL;

	EXPECT(run);
	refuse(SYS_openat, 0, BPF_JGE, 0, SECCOMP_RET_KILL_PROCESS);
	run(60);
	_exit(0);
}

int main(int argc, char **argv)
{
	SCENARIO(highest_rate);
	SCENARIO(trap_calls);
	SCENARIO(confine_worker);
	SCENARIO(confine_plugin);
	if (!strcmp(argv[1], "perf"))
		refuse(SYS_perf_event_open, 0, BPF_JGE, 0, SECCOMP_RET_ERRNO | EACCES);
	if (!strcmp(argv[1], "perf-kills"))
		refuse(SYS_perf_event_open, 0, BPF_JGE, 0, SECCOMP_RET_KILL_PROCESS);
	if (!strcmp(argv[1], "space"))
		refuse(SYS_write, 0, BPF_JGT, STDERR_FILENO, SECCOMP_RET_ERRNO | ENOSPC);
	if (!strcmp(argv[1], "creation"))
		refuse(SYS_openat, 2, BPF_JSET, O_CREAT, SECCOMP_RET_ERRNO | EROFS);
	execv(argv[2], argv + 2);
	return 127;
}
