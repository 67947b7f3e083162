/* SPDX-License-Identifier: MIT */
/* A host that forks, execs, moves about and lowers its limits. */
#include <fcntl.h>
#include <glob.h>
#include <gmon.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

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

static void brief_children(void)
{
	REPEAT (30) {
		pid_t child = fork();

		if (!child) {
			BURN_MS(5);
			_exit(0);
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
		execlp("echo", "echo", "finished", (char *)NULL);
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

FN void spawn(void)
{
	pid_t child = fork();

	if (!child)
		_exit(0);
	wait_for(child);
}

static void fork_large_heap(void)
{
	const size_t size = (size_t)1 << 30;

	EXPECT(mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) !=
	       MAP_FAILED);
	alarm(60);
	REPEAT (5)
		spawn();
}

static void killed_daemon(void)
{
	setup();
	EXPECT(!daemon(0, 1));
	REPEAT (20)
		job();
	raise(SIGKILL);
}

/* As if an earlier child of this run had had the same id. */
static void namesake(void)
{
	pid_t child = fork();
	char path[64];

	if (child) {
		wait_for(child);
		return;
	}
	snprintf(path, sizeof(path), "gmon-out-%d.rec", getpid());
	close(creat(path, 0600));
	job();
}

FN void leaf(void)
{
	KEEP();
}

#define FOUR(code) code code code code

/* 4096 call sites, for which the record has to grow. */
FN void outgrow(void) /* NOLINT(readability-function-size) */
{
	FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(leaf();))))))
	KEEP();
}

static void use_all_memory(void)
{
	setrlimit(RLIMIT_AS, &(struct rlimit){ 0, 0 });
	outgrow();
	EXPECT(write(STDOUT_FILENO, "survived\n", 9) == 9);
}

static void close_all_descriptors(void)
{
	REPEAT (20)
		job();
	closefrom(0);
	REPEAT (20)
		EXPECT(open("data", O_WRONLY | O_CREAT, 0600) == round_);
	outgrow();
	REPEAT (20)
		job();
	EXPECT(dup(0) == 20);
}

static void swap_record_for_link(void)
{
	glob_t found;

	EXPECT(!glob("gmon-live-*.rec", 0, NULL, &found));
	EXPECT(!unlink(found.gl_pathv[0]) && !symlink("precious", found.gl_pathv[0]));
	outgrow();
}

static void wait_often(void)
{
	REPEAT (3000) {
		for (volatile long steps = round_ * 20; steps; steps--)
			KEEP();
		EXPECT(!usleep(1));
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

static void *wait_for_ever(void *unused)
{
	pause();
	return unused;
}

static void use_descriptors_beside_new_threads(void)
{
	int lowest = dup(STDIN_FILENO);
	pthread_t thread;

	close(lowest);
	REPEAT (20) {
		EXPECT(!pthread_create(&thread, NULL, wait_for_ever, NULL));
		for (long end = cpu_us() + 2000; cpu_us() < end; close(lowest))
			EXPECT(dup(STDIN_FILENO) == lowest);
	}
}

int main(int argc, char **argv)
{
	SCENARIO(fork_workers);
	SCENARIO(brief_children);
	SCENARIO(exec_busy_shell);
	SCENARIO(child_only_execs);
	SCENARIO(fork_beside_control_calls);
	SCENARIO(fork_large_heap);
	SCENARIO(killed_daemon);
	SCENARIO(namesake);
	SCENARIO(use_all_memory);
	SCENARIO(close_all_descriptors);
	SCENARIO(swap_record_for_link);
	SCENARIO(wait_often);
	SCENARIO(change_directory);
	SCENARIO(remove_directory);
	SCENARIO(limit_file_size);
	SCENARIO(use_all_descriptors);
	SCENARIO(use_descriptors_beside_new_threads);
	SCENARIO(reuse_standard_error);
	SCENARIO(break_standard_error);
	return 1;
}
