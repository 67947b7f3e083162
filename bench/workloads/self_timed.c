/* SPDX-License-Identifier: MIT */
/*
 * Repeats rounds of two phases, and prints the share of its CPU time that each function took.
 *
 *   self_timed SECONDS PACE WORK WORK
 *
 * WORK is compute=N, read=N or fault=N, for about N microseconds.  PACE is one of:
 *   steady     rounds of random lengths, with no pause
 *   sleep=N    a round every N microseconds, with a sleep in between
 *   spin=N     the same, with a busy wait
 *   threads    each round in a thread of its own
 *   threads=N  the same, with a round every N microseconds
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define FN __attribute__((noinline))

enum { PAGE_SIZE = 4096, MEMORY_SIZE = 256 << 20, NS_PER_SECOND = 1000 * 1000 * 1000 };

struct phase {
	void (*work)(long amount);
	double wanted_ns, spent_ns;
	double amount_per_ns; /* as the last rounds have shown */
};

static struct phase phases[2];
static double spun_ns;
static bool lengths_vary;
/* A steady phase starts as the last one ends, or brief ones would miss the clock's cost. */
static bool is_steady;
static int64_t phase_end_ns;
static char *memory;
static int random_bytes;

static int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

FN static void compute(long steps)
{
	/* This gives it a frame, without which perf would miss its caller. */
	__asm__ volatile("" : : "r"(__builtin_frame_address(0)));
	for (unsigned long value = 3; steps > 0; steps--, value = value * value + 1)
		__asm__ volatile("" : "+r"(value));
}

FN static void read_bytes(long count)
{
	if (read(random_bytes, memory, (size_t)count) != count)
		abort();
}

FN static void touch_pages(long count)
{
	for (long page = 0; page < count; page++)
		((volatile char *)memory)[page * PAGE_SIZE] = 1;
	if (madvise(memory, (size_t)count * PAGE_SIZE, MADV_DONTNEED))
		abort();
}

static inline __attribute__((always_inline)) void run_phase(struct phase *phase)
{
	int64_t start_ns = is_steady ? phase_end_ns : clock_ns(CLOCK_THREAD_CPUTIME_ID);
	double wanted_ns = phase->wanted_ns * (lengths_vary ? 0.5 + drand48() : 1);
	long amount = 1 + (long)(wanted_ns * phase->amount_per_ns);

	phase->work(amount);
	phase_end_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	double spent_ns = (double)(phase_end_ns - start_ns);

	phase->spent_ns += spent_ns;
	phase->amount_per_ns += ((double)amount / (1 + spent_ns) - phase->amount_per_ns) / 2;
}

FN static void first(void)
{
	run_phase(&phases[0]);
}

FN static void second(void)
{
	run_phase(&phases[1]);
}

FN static void spin(int64_t until_ns)
{
	int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	while (clock_ns(CLOCK_MONOTONIC) < until_ns)
		compute(1000);
	spun_ns += (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
}

FN static void *run_round(void *unused)
{
	first();
	second();
	return unused;
}

/* The nanoseconds in NAME=MICROSECONDS, or 0 if the argument has another name. */
static double value_ns(const char *argument, const char *name)
{
	size_t length = strlen(name);

	return strncmp(argument, name, length) ? 0 : 1000 * strtod(argument + length, NULL);
}

static struct phase parse_work(const char *argument)
{
	if (value_ns(argument, "read=") > 0)
		return (struct phase){ .work = read_bytes, value_ns(argument, "read=") };
	if (value_ns(argument, "fault=") > 0)
		return (struct phase){ .work = touch_pages, value_ns(argument, "fault=") };
	return (struct phase){ .work = compute, value_ns(argument, "compute=") };
}

static void run_in_thread(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run_round, NULL) || pthread_join(thread, NULL))
		abort();
}

static void run_rounds(double cpu_ns, const char *pace)
{
	int64_t sleep_ns = (int64_t)(value_ns(pace, "sleep=") + value_ns(pace, "threads="));
	int64_t spin_ns = (int64_t)value_ns(pace, "spin="), next_ns = clock_ns(CLOCK_MONOTONIC);
	bool has_threads = !strncmp(pace, "threads", strlen("threads"));

	lengths_vary = !sleep_ns && !spin_ns;
	is_steady = lengths_vary && !has_threads;
	phase_end_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	while (phases[0].spent_ns + phases[1].spent_ns + spun_ns < cpu_ns) {
		if (has_threads)
			run_in_thread();
		else
			run_round(NULL);
		next_ns += sleep_ns + spin_ns;

		struct timespec next = { (time_t)(next_ns / NS_PER_SECOND),
					 (long)(next_ns % NS_PER_SECOND) };

		/* No sample may end a sleep early. */
		if (sleep_ns && clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL))
			abort();
		if (spin_ns)
			spin(next_ns);
	}
}

int main(int argc, char **argv)
{
	int64_t start_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);

	random_bytes = open("/dev/urandom", O_RDONLY);
	memory = mmap(NULL, MEMORY_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		      0);
	if (argc != 5 || random_bytes < 0 || memory == MAP_FAILED)
		return 2;
	madvise(memory, MEMORY_SIZE, MADV_NOHUGEPAGE);
	phases[0] = parse_work(argv[3]);
	phases[1] = parse_work(argv[4]);
	run_rounds(strtod(argv[1], NULL) * NS_PER_SECOND, argv[2]);

	double percent_ns = (double)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns) / 100;

	printf("first %.2f\nsecond %.2f\nspin %.2f\n", phases[0].spent_ns / percent_ns,
	       phases[1].spent_ns / percent_ns, spun_ns / percent_ns);
	return 0;
}
