/* SPDX-License-Identifier: MIT */
/* Traced programs whose calls do not simply return.  The scenarios themselves are not traced. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "../work.h"

#define UNTRACED __attribute__((noinline, no_instrument_function))

FN void leaf(void)
{
	KEEP();
}

/* NOLINTBEGIN(misc-no-recursion) */
FN void descend(int depth, void (*last)(void))
{
	if (depth)
		descend(depth - 1, last);
	else
		last();
	KEEP();
}

FN int is_odd(long n);

FN int is_even(long n)
{
	return n ? is_odd(n - 1) : 1;
}

FN int is_odd(long n)
{
	return n ? is_even(n - 1) : 0;
}
/* NOLINTEND(misc-no-recursion) */

UNTRACED static void exit_process(void)
{
	exit(0);
}

UNTRACED static void exit_thread(void)
{
	pthread_exit(NULL);
}

UNTRACED static void die(void)
{
	raise(SIGKILL);
}

UNTRACED static void deep_exit(void)
{
	atexit(leaf);
	descend(1, exit_process);
}

UNTRACED static void *exiting_thread(void *unused)
{
	descend(1, exit_thread);
	return unused;
}

UNTRACED static void thread_exit(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, exiting_thread, NULL);
	pthread_join(thread, NULL);
}

UNTRACED static void killed(void)
{
	REPEAT (50000)
		leaf();
	descend(5000, die);
}

/* Its stack would overflow if these were not jumps. */
UNTRACED static void tail_recursion(void)
{
	EXPECT(is_even(1000000));
}

/* GCC jumps to libc here, and no hook sees that return. */
FN void clear(char *bytes, size_t size)
{
	memset(bytes, 0, size);
}

FN void clear_often(size_t size)
{
	static char room[64], *volatile bytes = room;

	REPEAT (2)
		clear(bytes, size);
	leaf();
	clear(bytes, size);
	KEEP();
}

UNTRACED static void tail_calls_of_libc(void)
{
	static volatile size_t size = 64;

	REPEAT (3)
		clear_often(size);
}

static ucontext_t scheduler, coroutine;

FN void yield(void)
{
	swapcontext(&coroutine, &scheduler);
	KEEP();
}

FN void generate(void)
{
	leaf();
	yield();
	leaf();
	yield();
	KEEP();
}

FN void resume(void)
{
	swapcontext(&scheduler, &coroutine);
	KEEP();
}

UNTRACED static void coroutines(void)
{
	enum { SIZE = 64 * 1024 };
	void *stack = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	getcontext(&coroutine);
	coroutine.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = SIZE };
	makecontext(&coroutine, generate, 0);
	resume();
	resume();
	munmap(stack, SIZE);
	leaf();
}

static volatile sig_atomic_t signal_count;
static sigjmp_buf restart;

FN void in_handler(void)
{
	signal_count++;
}

FN void returning_handler(int signal)
{
	(void)signal;
	in_handler(); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
	KEEP();
}

FN void jumping_handler(int signal)
{
	returning_handler(signal);
	siglongjmp(restart, 1);
}

/* Nearly all the time is in the hooks, so that is where the signals come. */
UNTRACED static void storm(void (*handler)(int), int flags)
{
	static volatile long calls;

	if (!sigsetjmp(restart, 1)) {
		sigaction(SIGALRM, &(struct sigaction){ .sa_handler = handler, .sa_flags = flags },
			  NULL);
		setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, NULL);
	}
	for (; signal_count < 500; calls++)
		descend(0, leaf);
	signal(SIGALRM, SIG_IGN);
	printf("%ld %d\n", calls, signal_count);
}

UNTRACED static void signals(void)
{
	storm(returning_handler, 0);
}

UNTRACED static void signals_on_alternate_stack(void)
{
	storm(returning_handler, SA_ONSTACK);
}

UNTRACED static void signals_that_jump(void)
{
	storm(jumping_handler, 0);
}

static ucontext_t green[2];

FN void preempt(int signal)
{
	int from = signal_count++ % 2;

	(void)signal;
	swapcontext(&green[from], &green[!from]); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
	KEEP();
}

UNTRACED static void run_green(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigprocmask(SIG_SETMASK, &set, NULL);
	while (signal_count < 3000)
		descend(1, leaf);
	sigfillset(&set);
	sigprocmask(SIG_SETMASK, &set, NULL);
	exit(0);
}

UNTRACED static void green_threads(void)
{
	static char stack[1 << 20];

	getcontext(&green[1]);
	green[1].uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	sigaddset(&green[1].uc_sigmask, SIGALRM);
	makecontext(&green[1], run_green, 0);
	signal(SIGALRM, preempt);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, NULL);
	run_green();
}

/* After a long gap, an exit takes the general way. */
FN void slow_handler(int signal)
{
	returning_handler(signal);
	usleep(1000); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
	KEEP();
}

UNTRACED static void raise_alarm(void)
{
	raise(SIGALRM);
}

UNTRACED static void alternate_stack_in_a_frame(void)
{
	char stack[32 * 1024];

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGALRM,
		  &(struct sigaction){ .sa_handler = slow_handler, .sa_flags = SA_ONSTACK }, NULL);
	descend(1, raise_alarm);
	sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
}

UNTRACED static void jump_back(void)
{
	siglongjmp(restart, 1);
}

FN void work_after_jump(void)
{
	if (!sigsetjmp(restart, 0))
		descend(1, jump_back);
	BURN_MS(100);
	if (!sigsetjmp(restart, 0))
		descend(1, jump_back);
	usleep(100 * 1000);
	KEEP();
}

static pthread_mutex_t locks[2] = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER };
static pthread_barrier_t both_hold_one;

FN void take_second(long first)
{
	pthread_mutex_lock(&locks[!first]);
	KEEP();
}

FN void *transfer(void *first)
{
	pthread_mutex_lock(&locks[(long)first]);
	pthread_barrier_wait(&both_hold_one);
	take_second((long)first);
	return NULL;
}

UNTRACED static void deadlock(void)
{
	pthread_t thread;

	pthread_barrier_init(&both_hold_one, NULL, 2);
	pthread_create(&thread, NULL, transfer, NULL);
	transfer((void *)1);
}

FN void spin(void)
{
	for (;;)
		KEEP();
}

FN void retry(void)
{
	for (;;)
		leaf();
}

UNTRACED static void silent_loop(void)
{
	descend(0, spin);
}

UNTRACED static void calling_loop(void)
{
	descend(0, retry);
}

UNTRACED int main(int argc, char **argv)
{
	SCENARIO(deep_exit);
	SCENARIO(thread_exit);
	SCENARIO(killed);
	SCENARIO(tail_recursion);
	SCENARIO(tail_calls_of_libc);
	SCENARIO(coroutines);
	SCENARIO(signals);
	SCENARIO(signals_on_alternate_stack);
	SCENARIO(signals_that_jump);
	SCENARIO(green_threads);
	SCENARIO(alternate_stack_in_a_frame);
	SCENARIO(work_after_jump);
	SCENARIO(deadlock);
	SCENARIO(silent_loop);
	SCENARIO(calling_loop);
	return 1;
}
