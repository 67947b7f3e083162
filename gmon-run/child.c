/* SPDX-License-Identifier: MIT */
#include "child.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

static sigset_t all, first_mask;
static struct sigaction first_child_action;
static pid_t watcher;
static void (*on_end_request)(void);
static bool was_asked_to_end;

void child_prepare(void)
{
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &first_mask);
	/* While SIGCHLD is ignored, the statuses of children are lost. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &first_child_action);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

pid_t child_fork_helper(void)
{
	pid_t parent = getpid(), pid = fork();

	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (getppid() != parent)
			_exit(EXIT_OWN_FAILURE);
	}
	return pid;
}

pid_t child_fork(void)
{
	pid_t pid = child_fork_helper();

	if (pid < 0)
		err(EXIT_OWN_FAILURE, "cannot start a process");
	if (pid)
		return pid;
	sigaction(SIGCHLD, &first_child_action, NULL);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
	return 0;
}

/* The terminal signals the whole group, but tells only a session's leader that it has hung up. */
static bool is_for_child(const siginfo_t *info, pid_t child)
{
	if (info->si_code == SI_KERNEL)
		return info->si_signo == SIGALRM ||
		       (info->si_signo == SIGHUP && getsid(0) == getpid());
	return info->si_code <= 0 && info->si_pid != child && info->si_pid != getpid() &&
	       (!watcher || info->si_pid != watcher);
}

static void pass_on(const siginfo_t *info, pid_t child)
{
	if (info->si_code == SI_QUEUE)
		sigqueue(child, info->si_signo, info->si_value);
	else
		kill(child, info->si_signo);
}

/* Lets the signal have its default effect on this process, although it is blocked. */
static void raise_on_self(int number)
{
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, number);
	signal(number, SIG_DFL);
	raise(number);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	sigprocmask(SIG_BLOCK, &only, NULL);
}

static bool is_stopped(pid_t pid)
{
	AUTO(pointer) char *path = formatted("/proc/%d/stat", pid);
	FILE *file = fopen(path, "r");
	char text[64] = "";

	if (!file)
		return false;

	const char *name_end = memrchr(text, ')', fread(text, 1, sizeof(text) - 1, file));

	fclose(file);
	return name_end && starts_with(name_end, ") T");
}

/* Only a parent can wait for a process to continue, so this sibling has to poll. */
static _Noreturn void watch(pid_t child, pid_t parent)
{
	enum { BETWEEN_LOOKS_US = 100000 };

	for (;;) {
		usleep(BETWEEN_LOOKS_US);
		if (!is_stopped(child))
			kill(parent, SIGCONT);
	}
}

/*
 * A shell's job stops only if we do.  But whoever has stopped the child by its id will
 * continue or kill only the child, so a third process wakes us then.
 */
static void follow_stop(pid_t child, int number)
{
	pid_t self = getpid();

	watcher = child_fork_helper();
	if (!watcher)
		watch(child, self);
	if (watcher < 0)
		return;
	raise_on_self(number);
	kill(watcher, SIGKILL);
	waitpid(watcher, NULL, 0);
}

void child_call_when_asked_to_end(void (*function)(void))
{
	on_end_request = function;
}

/* A signal that was ignored from the start, as under nohup, is no request to end. */
static void note_end_request(int number)
{
	struct sigaction action;

	if ((number != SIGTERM && number != SIGINT && number != SIGHUP && number != SIGQUIT) ||
	    sigaction(number, NULL, &action) || action.sa_handler == SIG_IGN)
		return;
	was_asked_to_end = true;
	if (on_end_request)
		on_end_request();
}

void child_wait_for_helper(pid_t helper)
{
	enum { BETWEEN_LOOKS_NS = 20000000, MOST_LOOKS_AFTER_REQUEST = 100 };

	for (int looks = 0; !waitpid(helper, NULL, WNOHANG); looks += was_asked_to_end) {
		if (was_asked_to_end && on_end_request)
			on_end_request();
		if (looks == MOST_LOOKS_AFTER_REQUEST)
			kill(helper, SIGKILL);
		note_end_request(sigtimedwait(&all, NULL,
					      &(struct timespec){ .tv_nsec = BETWEEN_LOOKS_NS }));
	}
}

int child_wait(pid_t child)
{
	for (;;) {
		siginfo_t info;
		int status;

		for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
			if (pid == child && !WIFSTOPPED(status))
				return status;
			if (pid == child)
				follow_stop(child, WSTOPSIG(status));
		}
		if (sigwaitinfo(&all, &info) < 0)
			continue;
		if (is_for_child(&info, child))
			pass_on(&info, child);
		note_end_request(info.si_signo);
	}
}

bool child_has_survivors(void)
{
	enum { TRIES = 20, BETWEEN_TRIES_US = 10000 };

	for (int tries = 0; tries < TRIES;) {
		pid_t pid = waitpid(-1, NULL, WNOHANG);

		if (pid < 0)
			return false;
		if (!pid) {
			usleep(BETWEEN_TRIES_US);
			tries++;
		}
	}
	return true;
}

_Noreturn void child_exit_as(int status)
{
	enum { SHELLS_OFFSET = 128 };

	if (WIFEXITED(status))
		exit(WEXITSTATUS(status));
	/* A core dump of gmon-run would replace the program's. */
	prctl(PR_SET_DUMPABLE, 0);
	raise_on_self(WTERMSIG(status));
	exit(SHELLS_OFFSET + WTERMSIG(status));
}
