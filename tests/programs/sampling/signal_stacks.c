/* SPDX-License-Identifier: MIT */
/* A host with alternate signal stacks.  Each scenario passes in a plain build too. */
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

enum { SIZE = 64 * 1024, PATTERN = 0x5a };

static char memory[SIZE];
static volatile sig_atomic_t received;
static sigjmp_buf escape;

FN void work(void)
{
	BURN_MS(60);
}

static void use_stack(void *start)
{
	EXPECT(!sigaltstack(&(stack_t){ .ss_sp = start, .ss_size = SIZE }, NULL));
}

static void handle(int signal, void (*handler)(int))
{
	EXPECT(!sigaction(signal,
			  &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
			  NULL));
}

static bool is_in_memory(const volatile void *address)
{
	return (uintptr_t)address - (uintptr_t)memory < SIZE;
}

static void expect_untouched(const volatile char *bytes)
{
	for (size_t i = 0; i < SIZE; i++)
		EXPECT(bytes[i] == PATTERN);
}

static void jump_out(int signal)
{
	EXPECT(is_in_memory(&signal));
	/* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): hosts do */
	siglongjmp(escape, 1);
}

static void *unmap_and_work(void *unused)
{
	void *stack = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	use_stack(stack);
	EXPECT(!mprotect(stack, SIZE, PROT_NONE));
	work();
	return unused;
}

static void unmapped(void)
{
	pthread_t thread;

	handle(SIGSEGV, jump_out);
	EXPECT(!pthread_create(&thread, NULL, unmap_and_work, NULL) && !pthread_join(thread, NULL));
}

FN void use_local_stack(bool is_set)
{
	char local[SIZE];

	if (is_set) {
		use_stack(local);
		return;
	}
	memset(local, PATTERN, SIZE);
	KEEP();
	work();
	expect_untouched(local);
}

static void out_of_scope(void)
{
	handle(SIGSEGV, jump_out);
	use_local_stack(true);
	use_local_stack(false);
}

/* NOLINTNEXTLINE(misc-no-recursion): until the stack overflows */
FN long descend(long depth)
{
	volatile char frame[2048]; /* less than the guard, which it must not skip */

	frame[0] = 1;
	return depth ? descend(depth + 1) + frame[0] : 0;
}

static void *overflow_twice(void *unused)
{
	use_stack(memory);
	if (sigsetjmp(escape, 1))
		received++;
	if (received < 2)
		descend(1);
	memset(memory, PATTERN, SIZE);
	work();
	expect_untouched(memory);
	return unused;
}

static void reused_after_overflow(void)
{
	pthread_t thread;

	handle(SIGSEGV, jump_out);
	EXPECT(!pthread_create(&thread, NULL, overflow_twice, NULL) && !pthread_join(thread, NULL));
}

static void inner(int signal)
{
	EXPECT(is_in_memory(&signal));
	received++;
}

static void outer(int signal, siginfo_t *info, void *context)
{
	volatile int kept = signal;
	stack_t stack;
	sigset_t mask;

	EXPECT(is_in_memory(&kept) && is_in_memory(info) && is_in_memory(context));
	EXPECT(!sigaltstack(NULL, &stack) && stack.ss_sp == memory && stack.ss_flags == SS_ONSTACK);
	EXPECT(sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL) && errno == EPERM);
	sigprocmask(SIG_BLOCK, NULL, &mask);
	EXPECT(sigismember(&mask, signal) && !sigismember(&mask, SIGUSR2));
	raise(SIGUSR2);
	work();
	EXPECT(kept == info->si_signo && received == 1);
	sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGHUP);
}

static void nested(void)
{
	sigset_t mask;

	use_stack(memory);
	handle(SIGUSR2, inner);
	sigaction(SIGUSR1,
		  &(struct sigaction){ .sa_sigaction = outer, .sa_flags = SA_ONSTACK | SA_SIGINFO },
		  NULL);
	raise(SIGUSR1);
	sigprocmask(SIG_BLOCK, NULL, &mask);
	EXPECT(received == 1 && sigismember(&mask, SIGHUP) && !sigismember(&mask, SIGUSR1));
}

static void own_sigurg(void)
{
	use_stack(memory);
	handle(SIGURG, inner);
	raise(SIGURG);
	memset(memory, PATTERN, SIZE);
	work();
	expect_untouched(memory);
	EXPECT(received == 1);
}

static void use_much_stack(int signal)
{
	volatile char frame[1024 * 1024];

	for (size_t i = sizeof(frame); i; i -= 1024)
		frame[i - 1] = (char)signal;
	received++;
}

static void none_set(void)
{
	handle(SIGUSR1, use_much_stack);
	raise(SIGUSR1);
	work();
	EXPECT(received == 1);
}

static void read_back(void)
{
	struct sigaction action = { .sa_handler = inner, .sa_flags = SA_ONSTACK | SA_RESETHAND };
	stack_t stack;

	use_stack(memory);
	EXPECT(!sigaltstack(NULL, &stack) && stack.ss_sp == memory && stack.ss_size == SIZE);
	sigaction(SIGUSR1, &action, NULL);
	sigaction(SIGUSR1, NULL, &action);
	EXPECT(action.sa_handler == inner && !(action.sa_flags & SA_SIGINFO));
	raise(SIGUSR1);
	sigaction(SIGUSR1, NULL, &action);
	EXPECT(action.sa_handler == SIG_DFL && !(action.sa_flags & SA_SIGINFO));
	handle(SIGUSR1, inner);
	if (!fork()) {
		raise(SIGUSR1);
		_exit(received != 2);
	}

	int status;

	EXPECT(wait(&status) > 0 && !status && signal(SIGUSR1, SIG_DFL) == inner);
	work();
}

static volatile double noise = 1;

static void compute(int signal)
{
	EXPECT(is_in_memory(&signal));
	noise = noise / 3 + signal;
	received++;
}

FN double sum_up(void)
{
	static volatile double step = 0.25;
	double sum = 0, square = 0;

	REPEAT (100000) {
		sum += step;
		square += sum * sum;
	}
	return square;
}

static void registers_survive(void)
{
	volatile double expected = sum_up();

	use_stack(memory);
	handle(SIGALRM, compute);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 1000 }, { 0, 1000 } }, NULL);
	while (received < 100) {
		volatile double sum = sum_up();

		EXPECT(sum == expected);
	}
	/* Under an emulator the handler can take all of the time between two signals. */
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	work();
}

static void jump(int signal)
{
	/* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): hosts do */
	siglongjmp(escape, signal);
}

FN static void fault_and_recover(void)
{
	if (!sigsetjmp(escape, 1))
		raise(SIGSEGV);
}

static void jump_down(void)
{
	char above[SIZE];

	use_stack(above);
	handle(SIGSEGV, jump);
	fault_and_recover();
	work();
}

int main(int argc, char **argv)
{
	SCENARIO(unmapped);
	SCENARIO(out_of_scope);
	SCENARIO(reused_after_overflow);
	SCENARIO(jump_down);
	SCENARIO(nested);
	SCENARIO(own_sigurg);
	SCENARIO(none_set);
	SCENARIO(read_back);
	SCENARIO(registers_survive);
	return 1;
}
