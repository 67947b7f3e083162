/* SPDX-License-Identifier: MIT */
/* Time whose callers only a stack can tell. */
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "../work.h"

FN void crunch(long ms)
{
	BURN_MS(ms);
}

FN void frequent(void)
{
	REPEAT (9)
		crunch(1);
	KEEP();
}

FN void costly(void)
{
	crunch(291);
	KEEP();
}

static void unequal_cost(void)
{
	frequent();
	costly();
}

char from[1 << 20], to[sizeof(from)];
static volatile size_t size = sizeof(from);

FN void copy(void)
{
	FOR_MS(150)
	REPEAT (20) {
		memcpy(to, from, size);
		__asm__ volatile("" : : "r"(to) : "memory");
	}
}

FN void format(void)
{
	FOR_MS(150)
	REPEAT (2000)
		snprintf(to, size, "%.17g", (double)round_ / 3);
}

static void in_libc(void)
{
	copy();
	format();
}

FN void read_clock(void)
{
	struct timespec now;

	FOR_MS(200)
	REPEAT (20000)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

FN void read_zeros(void)
{
	int fd = open("/dev/zero", O_RDONLY);

	FOR_MS(300)
	REPEAT (50)
		EXPECT(read(fd, to, size) > 0);
}

static void in_kernel(void)
{
	read_zeros();
	crunch(300);
}

/* NOLINTBEGIN(misc-no-recursion) */
FN void descend(int depth)
{
	if (depth)
		descend(depth - 1);
	else
		crunch(200);
	KEEP();
}

FN void pong(int depth);

FN void ping(int depth)
{
	BURN_MS(5);
	if (depth)
		pong(depth);
	KEEP();
}

FN void pong(int depth)
{
	crunch(15);
	ping(depth - 1);
	KEEP();
}

static void recursion(void)
{
	descend(50);
	ping(10);
}

static void too_deep(void)
{
	descend(20000);
}

FN void descend_widely(int depth)
{
	char room[2048];

	__asm__ volatile("" : : "r"(room) : "memory");
	if (depth)
		descend_widely(depth - 1);
	else
		crunch(300);
	KEEP();
}
/* NOLINTEND(misc-no-recursion) */

static void costly_to_unwind(void)
{
	descend_widely(3000);
}

static volatile int sink;

FN void last(void)
{
	BURN_MS(10);
}

FN void second(void)
{
	sink++;
	last();
}

FN void first(void)
{
	sink++;
	second();
}

FN void jump_to_libc(void)
{
	sink++;
	memcpy(to, from, size);
}

static void tail_calls(void)
{
	REPEAT (20)
		first();
	FOR_MS(200)
	REPEAT (20)
		jump_to_libc();
}

static void waiting(void)
{
	REPEAT (10) {
		usleep(50000);
		crunch(10);
	}
}

FN void tiny(void)
{
	KEEP();
}

static void tiny_calls(void)
{
	REPEAT (50000000)
		tiny();
}

static void short_run(void)
{
	frequent();
	crunch(3);
}

static ucontext_t outer, inner;

static void coroutine(void)
{
	REPEAT (100) {
		crunch(1);
		swapcontext(&inner, &outer);
	}
}

/* The coroutine's stack is small, and has nothing readable on either side. */
static void switching(void)
{
	const size_t page = 4096;
	char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	EXPECT(!mprotect(pages + page, page, PROT_READ | PROT_WRITE));
	costly();
	getcontext(&inner);
	inner.uc_stack = (stack_t){ .ss_sp = pages + page, .ss_size = page };
	inner.uc_link = &outer;
	makecontext(&inner, coroutine, 0);
	REPEAT (101)
		swapcontext(&outer, &inner);
}

static jmp_buf landing;

FN void leap(void)
{
	crunch(1);
	longjmp(landing, 1);
}

static void leaping(void)
{
	static volatile int leaps;

	setjmp(landing);
	if (leaps++ < 200)
		leap();
}

FN void realigned(int length)
{
	_Alignas(128) char aligned[128];
	char varying[length];

	__asm__ volatile("" : : "r"(aligned), "r"(varying) : "memory");
	crunch(200);
	KEEP();
}

#ifdef __x86_64__
/* Its unwind rules put its caller's frame at the first argument, and it hides its return. */
void mislead(unsigned long frame, long rounds);
__asm__(".text\n.globl mislead\n.type mislead, @function\nmislead: .cfi_startproc\n"
	".cfi_def_cfa %rdi, 8\n1: dec %rsi\njnz 1b\npop %rax\njmp *%rax\n"
	".cfi_endproc\n.size mislead, . - mislead");

static void *misleading(void *unused)
{
	unsigned long here = (unsigned long)&unused;

	for (unsigned long step = 8; step; step *= 2) {
		mislead(here + step, 5000000);
		mislead(step, 1000000);
	}
	return unused;
}

static void wrong_rules(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, misleading, NULL);
	pthread_join(thread, NULL);
}
#endif

static void handler(int signal)
{
	(void)signal;
	crunch(100);
	KEEP();
}

static void farewell(void)
{
	crunch(100);
	KEEP();
}

static void handlers(void)
{
	signal(SIGUSR1, handler);
	atexit(farewell);
	raise(SIGUSR1);
}

static void realigning(void)
{
	realigned(sink + 9);
}

static long start_us;

/* The tests compare the profile's total with this, which leaves out loading and saving. */
static void print_cpu_time(void)
{
	printf("%ld\n", cpu_us() - start_us);
}

int main(int argc, char **argv)
{
	start_us = cpu_us();
	atexit(print_cpu_time);
	SCENARIO(unequal_cost);
	SCENARIO(in_libc);
	SCENARIO(read_clock);
	SCENARIO(in_kernel);
	SCENARIO(recursion);
	SCENARIO(too_deep);
	SCENARIO(costly_to_unwind);
	SCENARIO(tail_calls);
	SCENARIO(waiting);
	SCENARIO(tiny_calls);
	SCENARIO(short_run);
	SCENARIO(switching);
	SCENARIO(leaping);
	SCENARIO(realigning);
#ifdef __x86_64__
	SCENARIO(wrong_rules);
#endif
	SCENARIO(handlers);
	return 1;
}
