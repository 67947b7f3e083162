/* SPDX-License-Identifier: MIT */
/* Counts and times with several threads. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

#include "../work.h"

FN void tick(void)
{
	KEEP();
}

static void in_threads(int count, void *(*routine)(void *))
{
	pthread_t threads[count];

	REPEAT (count)
		EXPECT(!pthread_create(&threads[round_], NULL, routine, NULL));
	REPEAT (count)
		pthread_join(threads[round_], NULL);
}

static void *worker(void *unused)
{
	REPEAT (2000000)
		tick();
	return unused;
}

static void same_function(void)
{
	in_threads(4, worker);
}

static void *burner(void *unused)
{
	BURN_MS(100);
	return unused;
}

static void all_busy(void)
{
	in_threads(3, burner);
}

static pthread_key_t key;

static void key_destructor(void *value)
{
	(void)value;
	tick();
	KEEP();
}

static void *brief(void *unused)
{
	pthread_setspecific(key, &key);
	pthread_setname_np(pthread_self(), "brief");
	tick();
	return unused;
}

static long peak_kb(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

static void some_brief(void)
{
	pthread_key_create(&key, key_destructor);
	REPEAT (1000)
		in_threads(4, brief);
}

/* Memory follows the live threads, not all that there ever were. */
static void many_brief(void)
{
	some_brief();

	long early_kb = peak_kb();

	REPEAT (24000)
		in_threads(4, brief);
	EXPECT(peak_kb() < early_kb + 4000);
}

static pthread_barrier_t all_alive;

static void *patient(void *unused)
{
	REPEAT (500)
		tick();
	pthread_barrier_wait(&all_alive);
	REPEAT (500)
		tick();
	return unused;
}

static void many_alive(void)
{
	pthread_barrier_init(&all_alive, NULL, 1000);
	in_threads(1000, patient);
}

static void *named(void *name)
{
	tick();
	pthread_setname_np(pthread_self(), name);
	if (!strcmp(name, "parser"))
		burner(NULL);
	tick();
	return NULL;
}

static __attribute__((no_instrument_function)) void *uncounted(void *unused)
{
	BURN_MS(100);
	return unused;
}

static void of_three_kinds(void)
{
	static char names[][8] = { "parser", "writer" };
	pthread_t thread;

	REPEAT (2) {
		pthread_create(&thread, NULL, named, names[round_]);
		pthread_join(thread, NULL);
	}
	in_threads(1, uncounted);
}

static void smallest_stack(void)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	EXPECT(!pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN));
	EXPECT(!pthread_create(&thread, &attributes, burner, NULL));
	pthread_join(thread, NULL);
}

static int c11_worker(void *unused)
{
	(void)unused;
	BURN_MS(100);
	return 0;
}

static void c11_thread(void)
{
	thrd_t thread;

	EXPECT(thrd_create(&thread, c11_worker, NULL) == thrd_success);
	thrd_join(thread, NULL);
}

static int pipe_ends[2];

static void *blocked_burner(void *unused)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	BURN_MS(200);
	close(pipe_ends[1]);
	return unused;
}

/* The waiting thread is never interrupted. */
static void worker_blocks_signals(void)
{
	pthread_t thread;

	EXPECT(!pipe(pipe_ends));
	pthread_create(&thread, NULL, blocked_burner, NULL);
	EXPECT(poll(&(struct pollfd){ pipe_ends[0], POLLIN, 0 }, 1, -1) == 1);
	pthread_join(thread, NULL);
}

static void *endless(void *unused)
{
	tick();
	pthread_barrier_wait(&all_alive);
	for (;;)
		tick();
	return unused;
}

static void exit_while_running(void)
{
	pthread_t thread;

	pthread_barrier_init(&all_alive, NULL, 4);
	REPEAT (3)
		pthread_create(&thread, NULL, endless, NULL);
	pthread_barrier_wait(&all_alive);
	/* No result depends on this.  It lets the threads get back into their hooks. */
	usleep(20000);
}

static _Atomic long handled;
static void (*volatile indirect_tick)(void) = tick;

static FN void call_tick(void)
{
	indirect_tick();
	KEEP();
}

static void on_alarm(int signal)
{
	(void)signal;
	call_tick();
	handled++;
}

/* The handler counts into the very slot that it interrupts; prints the total. */
static void handler_interrupts_hook(void)
{
	long calls = 0;

	signal(SIGALRM, on_alarm);
	ualarm(50, 50);
	for (; handled < 2000; calls++)
		call_tick();
	signal(SIGALRM, SIG_IGN);
	printf("%ld\n", calls + handled);
}

int main(int argc, char **argv)
{
	SCENARIO(same_function);
	SCENARIO(all_busy);
	SCENARIO(some_brief);
	SCENARIO(many_brief);
	SCENARIO(many_alive);
	SCENARIO(of_three_kinds);
	SCENARIO(smallest_stack);
	SCENARIO(c11_thread);
	SCENARIO(worker_blocks_signals);
	SCENARIO(exit_while_running);
	SCENARIO(handler_interrupts_hook);
	return 1;
}
