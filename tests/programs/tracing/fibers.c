/* SPDX-License-Identifier: MIT */
/*
 * Usage: fibers SWITCH PLACE SCHEDULE COUNT.  Runs so many coroutines, and prints what share of
 * the time those that call heavy() took, and how long one such call took, in microseconds.
 */
#undef _FORTIFY_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <sys/mman.h>

#include "../work.h"

#define UNTRACED __attribute__((noinline, no_instrument_function))
#define INLINED static inline __attribute__((always_inline, no_instrument_function))

enum { STACK_SIZE = 32 * 1024, FEW = 4, MOST = 4000, ROUNDS = 5, HEAVY_MS = 9 };

struct fiber {
	ucontext_t context;
	jmp_buf buffer;
	void *sp;
	int is_started;
};

static struct fiber fibers[MOST], scheduler, *current = &scheduler;
static const char *method, *schedule;
static long count, heavy_us, light_us, heavy_parts;

#ifdef __x86_64__
/* As such code often does, this has no unwind rules. */
void switch_by_hand(void **from, void *to);
void start_by_hand(void);
__asm__(".text\n"
	"switch_by_hand:\n"
	".irp r, rbp, rbx, r12, r13, r14, r15\n push %\\r\n .endr\n"
	"mov %rsp, (%rdi)\n mov %rsi, %rsp\n"
	".irp r, r15, r14, r13, r12, rbx, rbp\n pop %\\r\n .endr\n"
	"ret\n"
	"start_by_hand: call *%rbx\n hlt\n");
#else
#define switch_by_hand(from, to) abort()
#define start_by_hand abort
#endif

UNTRACED static void switch_to(struct fiber *to)
{
	struct fiber *from = current;

	current = to;
	if (!strcmp(method, "hand")) {
		switch_by_hand(&from->sp, to->sp);
	} else if (!strcmp(method, "context")) {
		swapcontext(&from->context, &to->context);
	} else if (!_setjmp(from->buffer)) {
		from->is_started = 1;
		if (to->is_started)
			_longjmp(to->buffer, 1);
		swapcontext(&from->context, &to->context);
	}
}

/* Both may end in a tail call. */
FN void yield(void)
{
	int goes_on = !strcmp(schedule, "ring") && current + 1 < fibers + count;

	switch_to(goes_on ? current + 1 : &scheduler);
}

FN void resume(struct fiber *fiber)
{
	switch_to(fiber);
}

FN void leaf(void)
{
	KEEP();
}

INLINED void work(long *sum_us, long ms)
{
	long start_us = cpu_us();

	BURN_MS(count > FEW ? 0 : ms);
	*sum_us += cpu_us() - start_us;
	leaf();
}

FN void heavy(void)
{
	work(&heavy_us, HEAVY_MS);
	yield();
	work(&heavy_us, HEAVY_MS);
	heavy_parts++;
}

FN void light(void)
{
	work(&light_us, 1);
	yield();
	work(&light_us, 1);
	KEEP();
}

FN void task(void)
{
	REPEAT (ROUNDS)
		((current - fibers) % 2 ? heavy : light)();
	yield();
	abort();
}

FN void between(void)
{
	KEEP();
}

UNTRACED static void make(struct fiber *fiber, char *stack)
{
	enum { SAVED_REGISTERS = 6, SAVED_RBX = 4 };
	void (**words)(void) = (void (**)(void))(stack + STACK_SIZE) - (SAVED_REGISTERS + 1);

	if (!strcmp(method, "hand")) {
		words[SAVED_RBX] = task;
		words[SAVED_REGISTERS] = start_by_hand;
		fiber->sp = words;
		return;
	}
	getcontext(&fiber->context);
	fiber->context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_SIZE };
	makecontext(&fiber->context, task, 0);
}

FN void *turn(void *unused)
{
	for (long i = 0; i < (strcmp(schedule, "ring") ? count : 1); i++) {
		resume(&fibers[i]);
		between();
	}
	return unused;
}

UNTRACED static void turn_in_thread(void)
{
	pthread_t thread;

	EXPECT(!pthread_create(&thread, NULL, turn, NULL) && !pthread_join(thread, NULL));
}

UNTRACED static char *find_room(const char *place, char *carved)
{
	size_t size = (size_t)count * STACK_SIZE;

	if (!strcmp(place, "carved"))
		return carved;
	if (!strcmp(place, "heap"))
		return aligned_alloc(64, size);
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv)
{
	_Alignas(64) char carved[FEW * STACK_SIZE];

	EXPECT(argc == 5);
	method = argv[1];
	schedule = argv[3];
	count = strtol(argv[4], NULL, 10);

	static char *room;

	room = find_room(argv[2], carved);
	for (long i = 0; i < count; i++)
		make(&fibers[i],
		     room + STACK_SIZE * (strcmp(argv[2], "falling") ? i : count - 1 - i));
	REPEAT (ROUNDS + 1)
		if (strcmp(schedule, "threads") != 0)
			turn(NULL);
		else
			turn_in_thread();
	printf("%ld %ld\n", 100 * heavy_us / (heavy_us + light_us + 1), heavy_us / heavy_parts);
	return 0;
}
