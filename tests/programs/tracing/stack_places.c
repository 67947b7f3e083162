/* SPDX-License-Identifier: MIT */
/* Traced programs in which the addresses of frames say little of their nesting. */
#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

#define UNTRACED __attribute__((noinline, no_instrument_function))
#define USE(room) __asm__ volatile("" : : "r"(room) : "memory")

enum { PLACES = 256, STACK_SIZE = 32 * 1024 };

FN void leaf(void)
{
	KEEP();
}

/* GCC jumps to libc here. */
FN size_t measure(const char *text)
{
	return strlen(text);
}

FN int compare(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

FN void sort(void)
{
	static const char *volatile text = "text";
	int numbers[] = { 2, 1 };

	USE(measure(text));
	qsort(numbers, 2, sizeof(*numbers), compare);
	USE(numbers);
}

UNTRACED static void shifted(size_t distance, void (*function)(void))
{
	USE(alloca(distance));
	function();
	KEEP();
}

UNTRACED static void callback_after_tail_call(void)
{
	for (size_t i = 1; i <= PLACES; i++)
		shifted(16 * i, sort);
}

static jmp_buf landing;

FN void jump(void)
{
	longjmp(landing, 1); /* NOLINT(cert-err52-cpp) */
}

FN void with_large_frame(void)
{
	char room[1024 * 1024];

	USE(room);
	jump();
	KEEP();
}

/* The frames that were left stay intact, above the next call or far below it. */
FN void land(void)
{
	if (!setjmp(landing))
		shifted(4096, with_large_frame);
	leaf();
	if (!setjmp(landing))
		shifted(4096, jump);
	shifted((size_t)200 * 1024, leaf);
	KEEP();
}

UNTRACED static void calls_after_jumps(void)
{
	land();
}

static ucontext_t scheduler, fibers[2], *current;
static char stacks[2][STACK_SIZE];

FN void yield(void)
{
	swapcontext(current, &scheduler);
	KEEP();
}

UNTRACED static void switch_to(ucontext_t *fiber)
{
	swapcontext(&scheduler, current = fiber);
}

FN void resume(ucontext_t *fiber)
{
	switch_to(fiber);
	KEEP();
}

UNTRACED static void make(ucontext_t *fiber, char *stack, void (*function)(void))
{
	getcontext(fiber);
	fiber->uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_SIZE };
	fiber->uc_link = &scheduler;
	makecontext(fiber, function, 0);
}

FN void once(void)
{
	yield();
	leaf();
	KEEP();
}

FN void twice(void)
{
	yield();
	yield();
	KEEP();
}

UNTRACED static void stack_used_again(void)
{
	make(fibers, *stacks, twice);
	resume(fibers);
	make(fibers, *stacks, once);
	resume(fibers);
	resume(fibers);
}

UNTRACED static void stack_freed_unseen(void)
{
	char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	make(fibers, stack, once);
	switch_to(fibers);
	mprotect(stack, STACK_SIZE, PROT_NONE);
	leaf();
}

UNTRACED static void resumed_in_child(void)
{
	make(fibers, *stacks, once);
	resume(fibers);
	if (fork())
		wait(NULL);
	else
		resume(fibers);
}

/* Each has its stack copied away while the other runs. */
UNTRACED static void shared_stack(void)
{
	static char saved[2][STACK_SIZE];

	for (int i = 0; i < 4; i++) {
		if (i < 2)
			make(&fibers[i], *stacks, i ? twice : once);
		else
			memcpy(*stacks, saved[i % 2], STACK_SIZE);
		resume(&fibers[i % 2]);
		memcpy(saved[i % 2], *stacks, STACK_SIZE);
	}
}

UNTRACED static void *resume_elsewhere(void *fiber)
{
	switch_to(fiber);
	return NULL;
}

UNTRACED static void moved_unseen(void)
{
	pthread_t thread;

	make(fibers, *stacks, once);
	switch_to(fibers);
	pthread_create(&thread, NULL, resume_elsewhere, fibers);
	/* The wrapper of pthread_join would see that this thread has left the coroutine. */
	while (pthread_tryjoin_np(thread, NULL))
		sched_yield();
}

FN void work_between_switches(void)
{
	REPEAT (5) {
		BURN_MS(4);
		swapcontext(current, &scheduler);
	}
}

UNTRACED static void switches_without_hooks(void)
{
	for (int i = 0; i < 2; i++)
		make(&fibers[i], stacks[i], work_between_switches);
	for (int i = 0; i < 12; i++)
		switch_to(&fibers[i % 2]);
}

UNTRACED int main(int argc, char **argv)
{
	SCENARIO(callback_after_tail_call);
	SCENARIO(calls_after_jumps);
	SCENARIO(stack_used_again);
	SCENARIO(stack_freed_unseen);
	SCENARIO(resumed_in_child);
	SCENARIO(shared_stack);
	SCENARIO(moved_unseen);
	SCENARIO(switches_without_hooks);
	return 1;
}
