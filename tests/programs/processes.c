/* SPDX-License-Identifier: MIT */
/* A host that forks, execs, moves about and lowers its limits. */
#include <fcntl.h>
#include <gmon.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

FN void setup(void)
{
	BURN_MS(5);
}

FN void job(void)
{
	BURN_MS(5);
}

static void wait_for(pid_t child)
{
	int status = -1;

	EXPECT(waitpid(child, &status, 0) == child && !status);
}

static void fork_workers(void)
{
	REPEAT (10)
		setup();
	REPEAT (2) {
		pid_t child = fork();

		if (!child) {
			for (int i = 0; i < 20; i++)
				job();
			exit(0);
		}
		wait_for(child);
	}
}

static void exec_busy_shell(void)
{
	setup();
	execl("/bin/sh", "sh", "-c",
	      "i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done; echo finished", (char *)NULL);
	EXPECT(!"exec failed");
}

static void child_only_execs(void)
{
	pid_t child = fork();

	if (!child)
		exec_busy_shell();
	wait_for(child);
}

static void *allocate_and_pause(void *unused)
{
	for (int on = 0;; on = !on) {
		free(strdup("the heap's lock is one that fork waits for"));
		moncontrol(on);
	}
	return unused;
}

static void fork_beside_control_calls(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, allocate_and_pause, NULL);
	REPEAT (200) {
		pid_t child = fork();

		if (!child) {
			moncontrol(1);
			_exit(0);
		}
		wait_for(child);
	}
}

static void change_directory(void)
{
	mkdir("elsewhere", 0700);
	EXPECT(!chdir("elsewhere"));
	job();
}

static void remove_directory(void)
{
	change_directory();
	EXPECT(!rmdir("../elsewhere"));
}

static void limit_file_size(void)
{
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 100, 100 });
	job();
}

static void use_all_descriptors(void)
{
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 3, 3 });
	job();
}

static void reuse_standard_error(void)
{
	close(STDERR_FILENO);
	EXPECT(open("data", O_WRONLY | O_CREAT, 0600) == STDERR_FILENO);
}

static void break_standard_error(void)
{
	int ends[2];

	EXPECT(!pipe(ends));
	close(ends[0]);
	dup2(ends[1], STDERR_FILENO);
}

int main(int argc, char **argv)
{
	SCENARIO(fork_workers);
	SCENARIO(exec_busy_shell);
	SCENARIO(child_only_execs);
	SCENARIO(fork_beside_control_calls);
	SCENARIO(change_directory);
	SCENARIO(remove_directory);
	SCENARIO(limit_file_size);
	SCENARIO(use_all_descriptors);
	SCENARIO(reuse_standard_error);
	SCENARIO(break_standard_error);
	return 1;
}
