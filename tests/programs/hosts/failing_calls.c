/* SPDX-License-Identifier: MIT */
/*
 * Usage: failing_calls LOG CALL FIRST LAST ERROR PROGRAM [ARGUMENT...]
 *
 * Runs the program, with its threads and children, and makes the FIRST to the LAST
 * of some calls of libgmon.so fail.  CALL is a system call's number, and it fails with
 * the error.  If that is 0, CALL is the address of a function in the library's file,
 * and it returns NULL.  If FIRST is 0, the log lists those calls and all the library's
 * system calls, by number.  Exits as the program does.  For x86-64.
 */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

enum { CALL_START = SIGTRAP | PTRACE_EVENT_SECCOMP << 8, CALL_END = SIGTRAP | 0x80 };

static long number, first, last, error, seen;
static FILE *log_file;

/* The runtime's code, and the function's address in memory. */
static unsigned long low, high, function;

/* The breakpoint takes the place of an endbr64, so the function can go on without it. */
static void set_breakpoint(pid_t thread)
{
	const unsigned long endbr64 = 0xfa1e0ff3, int3_and_nops = 0x909090cc;
	unsigned long code = (unsigned long)ptrace(PTRACE_PEEKTEXT, thread, function, NULL);

	EXPECT((code & 0xffffffff) == endbr64);
	EXPECT(!ptrace(PTRACE_POKETEXT, thread, function, code ^ endbr64 ^ int3_and_nops));
}

static void find_runtime(pid_t thread)
{
	char line[4096], *rest;

	snprintf(line, sizeof(line), "/proc/%d/maps", thread);

	FILE *maps = fopen(line, "r");

	EXPECT(maps);
	while (!high && fgets(line, sizeof(line), maps))
		if (strstr(line, " r-xp ") && strstr(line, "/libgmon.so")) {
			low = strtoul(line, &rest, 16);
			high = strtoul(rest + 1, &rest, 16);
			function = low - strtoul(rest + strlen(" r-xp "), NULL, 16) +
				   (unsigned long)number;
		}
	fclose(maps);
	if (high && !error)
		set_breakpoint(thread);
}

static bool is_to_fail(long call)
{
	fprintf(log_file, "%ld\n", call);
	return call == number && ++seen >= first && seen <= last;
}

static void at_trap(pid_t thread)
{
	struct user_regs_struct registers = { 0 };

	ptrace(PTRACE_GETREGS, thread, NULL, &registers);
	if (registers.rip != function + 1 || !is_to_fail(number))
		return;
	registers.rax = 0;
	registers.rip = (unsigned long)ptrace(PTRACE_PEEKDATA, thread, registers.rsp, NULL);
	registers.rsp += sizeof(registers.rip);
	ptrace(PTRACE_SETREGS, thread, NULL, &registers);
}

/* Returns whether the call is to be given its error when it ends. */
static bool at_call(pid_t thread)
{
	struct __ptrace_syscall_info call = { 0 };

	ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(call), &call);
	if (!high)
		find_runtime(thread);
	if (call.instruction_pointer < low || call.instruction_pointer >= high ||
	    !is_to_fail((long)call.seccomp.nr))
		return false;
	/* The host's standard error is not on the disk that fills up. */
	if (number == SYS_write && call.seccomp.args[0] == STDERR_FILENO)
		return false;
	/* A close that fails has released its descriptor all the same. */
	if (number != SYS_close)
		ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.orig_rax), -1L);
	return true;
}

/* Returns the program's status, once all its processes are gone. */
static int follow(pid_t program)
{
	int status, result = 0;

	for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0;) {
		if (!WIFSTOPPED(status)) {
			result = thread == program ? status : result;
			continue;
		}

		long stop = status >> 8;
		bool is_signal = stop < NSIG && stop != SIGTRAP && stop != SIGSTOP;
		bool fails = stop == CALL_START && at_call(thread);

		if (stop == CALL_END)
			ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.rax), -error);
		if (stop == SIGTRAP)
			at_trap(thread);
		ptrace(fails ? PTRACE_SYSCALL : PTRACE_CONT, thread, NULL, is_signal ? stop : 0);
	}
	return result;
}

/* Stopping at every call is slow.  The loader's mprotect comes in time for a breakpoint. */
static void stop_at_calls(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, error ? (unsigned)number : SYS_mprotect, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, first ? SECCOMP_RET_ALLOW : SECCOMP_RET_TRACE),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
	};

	EXPECT(!ptrace(PTRACE_TRACEME, 0, NULL, NULL));
	raise(SIGSTOP);
	EXPECT(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	EXPECT(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		      &(struct sock_fprog){ sizeof(rules) / sizeof(*rules), rules }));
}

int main(int argc, char **argv)
{
	long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
		       PTRACE_O_TRACESECCOMP | PTRACE_O_EXITKILL;
	int status;

	EXPECT(argc > 6);
	log_file = fopen(argv[1], "we");
	EXPECT(log_file);
	number = strtol(argv[2], NULL, 10);
	first = strtol(argv[3], NULL, 10);
	last = strtol(argv[4], NULL, 10);
	error = strtol(argv[5], NULL, 10);

	pid_t program = fork();

	if (!program) {
		stop_at_calls();
		execv(argv[6], argv + 6);
		_exit(127);
	}
	EXPECT(waitpid(program, &status, 0) == program && WIFSTOPPED(status));
	EXPECT(!ptrace(PTRACE_SETOPTIONS, program, NULL, options));
	ptrace(PTRACE_CONT, program, NULL, NULL);
	status = follow(program);
	fclose(log_file);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
