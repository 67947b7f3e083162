/* SPDX-License-Identifier: MIT */
#include "os/linux/host/signal_stack.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/annotate.h"
#include "os/linux/host/next.h"
#include "os/memory.h"
#include "os/process.h"
#include "os/valgrind.h"
#include "signal_context.h"

enum {
	/* The host's handlers may land here too.  Untouched pages cost nothing. */
	SIGNAL_STACK_SIZE = 256 * 1024,
	/*
	 * The stack that the kernel's frame takes if the kernel does not say, and that a sample
	 * takes.
	 */
	USUAL_FRAME_SIZE = 3584,
	SAMPLER_STACK_SIZE = 2048,
	/* The least that a handler of the host's needs, with the hooks that it calls. */
	HANDLER_STACK_SIZE = 4096,
	/* The strictest alignment that any CPU's saved registers need. */
	FRAME_ALIGNMENT = 64,
};

/* The kernel's SS_AUTODISARM, which glibc's headers lack. */
#define DISARMS_ITSELF (1U << 31)

/* The calling thread's stack of ours, and the one that the kernel was last given. */
static GMON_THREAD_LOCAL void *reserved, *installed;

/* The host's stack: what it has set through our wrapper, or else what ours has replaced. */
static GMON_THREAD_LOCAL struct gmon_range hosts;

/* Whether the last of the host's handlers was moved there. */
static GMON_THREAD_LOCAL bool has_moved;

static size_t frame_size = USUAL_FRAME_SIZE;
static bool frames_can_move;

void gmon_signal_stacks_init(void)
{
	size_t stated = getauxval(AT_MINSIGSTKSZ);
	/* On AArch64 the context alone is larger than the usual frame. */
	size_t least = sizeof(ucontext_t) + sizeof(siginfo_t);

	if (stated)
		frame_size = stated;
	else if (least > frame_size)
		frame_size = least;
	/* Valgrind's frames have a second context, which a copy would not get right. */
	frames_can_move = gmon_frame_can_move() && !gmon_valgrind_is_running();
}

GMON_INLINE struct gmon_range range_of(const stack_t *stack)
{
	uintptr_t low = stack->ss_flags & SS_DISABLE ? 0 : (uintptr_t)stack->ss_sp;

	return (struct gmon_range){ low, low ? low + stack->ss_size : 0 };
}

GMON_INLINE bool is_ours(const stack_t *stack)
{
	return installed && stack->ss_sp == installed;
}

/* The host's stack must have room for a sample on top of a handler. */
GMON_HOOK_PATH static bool must_stay(const stack_t *current)
{
	struct gmon_range range = range_of(current);

	return range.high - range.low >= SAMPLER_STACK_SIZE + HANDLER_STACK_SIZE + 2 * frame_size &&
	       (!frames_can_move || range.low != hosts.low ||
		((unsigned)current->ss_flags & DISARMS_ITSELF));
}

/* Gives the kernel our stack in place of the current one, unless that must stay. */
GMON_HOOK_PATH static bool stand_in(void *memory, const stack_t *current)
{
	stack_t stack;

	if (must_stay(current))
		return true;
	stack.ss_sp = memory;
	stack.ss_size = SIGNAL_STACK_SIZE;
	stack.ss_flags = 0;
	if (GMON_SYSCALL(sigaltstack, &stack, 0, 0, 0))
		return false;
	installed = memory;
	hosts = range_of(current);
	return true;
}

GMON_HOOK_PATH static bool read_current(stack_t *stack)
{
	stack->ss_sp = NULL;
	stack->ss_size = 0;
	stack->ss_flags = 0;
	return !GMON_SYSCALL(sigaltstack, 0, stack, 0, 0);
}

GMON_HOOK_PATH bool gmon_signal_stack_install(void **memory)
{
	stack_t current;

	/*
	 * Ours is mapped even if the host's stays, which it may give up when there is no memory
	 * left.
	 */
	if (!*memory)
		*memory = gmon_stack_map(SIGNAL_STACK_SIZE);
	reserved = *memory;
	return *memory && read_current(&current) && stand_in(*memory, &current);
}

GMON_HOOK_PATH struct gmon_range gmon_signal_stack_range(void)
{
	stack_t current;

	read_current(&current);
	if (is_ours(&current) && !(current.ss_flags & SS_ONSTACK) &&
	    (has_moved || gmon_range_has(hosts, (uintptr_t)&current)))
		return hosts;
	return range_of(&current);
}

/*
 * Moves a signal that has just been delivered to another stack.  The kernel's frame is copied
 * there, and the context in the original is changed, so that returning from our handler starts
 * the host's.  That one returns through the copy, and nothing of it stays on the first stack.
 *
 * The frame reaches up to the end given, and goes to the top of the room.  This fails if the
 * handler would have too little left.  After a success the caller must return to the kernel.
 *
 * Each CPU's signal_context.h has the details:
 *   GMON_FRAME_HEAD      the bytes before the first of the signal's details and its context
 *   gmon_frame_can_move  whether the calling thread allows all this
 *   gmon_frame_relocate  mends the pointers by which a copy refers to itself
 *   gmon_frame_enter     makes a context that of a handler at its first instruction
 */
static bool move_frame(const struct gmon_delivery *delivery, uintptr_t end, struct gmon_range room)
{
	uintptr_t info = (uintptr_t)delivery->info, context = (uintptr_t)delivery->context;
	uintptr_t start = (info < context ? info : context) - GMON_FRAME_HEAD;
	uintptr_t shift = (room.high - end) & -(uintptr_t)FRAME_ALIGNMENT;
	struct gmon_delivery moved = *delivery;

	if (room.high < room.low + (end - start) + FRAME_ALIGNMENT + HANDLER_STACK_SIZE)
		return false;
	memcpy((void *)(start + shift), (const void *)start, end - start);
	moved.info = (siginfo_t *)(info + shift);
	moved.context = (ucontext_t *)(context + shift);
	gmon_frame_relocate(moved.context, shift);
	gmon_frame_enter(delivery->context, &moved, start + shift);
	memcpy(&delivery->context->uc_sigmask, &delivery->mask, sizeof(delivery->mask));
	return true;
}

bool gmon_signal_stack_leave(const struct gmon_delivery *delivery)
{
	struct gmon_range ours = { (uintptr_t)installed, (uintptr_t)installed + SIGNAL_STACK_SIZE };
	struct gmon_range room = hosts;

	if (!frames_can_move || !installed || !gmon_range_has(ours, (uintptr_t)delivery->context))
		return false;

	uintptr_t interrupted = gmon_context_register(delivery->context, GMON_DWARF_SP);

	/*
	 * If it interrupted a handler on our stack, that must stay in use, or a sample would
	 * overwrite it.
	 */
	if (gmon_range_has(ours, interrupted))
		return false;
	if (!room.low || gmon_range_has(room, interrupted))
		room.high = interrupted - GMON_RED_ZONE;
	has_moved = move_frame(delivery, ours.high, room);
	return has_moved;
}

bool gmon_signal_stack_is_on_hosts(void)
{
	return has_moved && gmon_range_has(hosts, (uintptr_t)__builtin_frame_address(0));
}

/* What the kernel would say of the host's stack, given what it says of ours. */
static stack_t as_hosts(const stack_t *ours)
{
	bool is_in_use = (ours->ss_flags & SS_ONSTACK) ||
			 gmon_range_has(hosts, (uintptr_t)__builtin_frame_address(0));
	stack_t stack = { .ss_sp = (void *)hosts.low, .ss_size = hosts.high - hosts.low };

	if (!hosts.low)
		stack.ss_flags = SS_DISABLE;
	else if (is_in_use)
		stack.ss_flags = SS_ONSTACK;
	return stack;
}

static long pass_on(const stack_t *stack, stack_t *previous)
{
	if (!gmon_next()->sigaltstack)
		return GMON_SYSCALL(sigaltstack, stack, previous, 0, 0);
	return gmon_next()->sigaltstack(stack, previous) ? -errno : 0;
}

/* Signals are blocked, so none can find the host's stack in place while the kernel checks it. */
static long change(const stack_t *stack, stack_t *previous)
{
	stack_t old = { 0 };

	if (stack && read_current(&old) && is_ours(&old) && as_hosts(&old).ss_flags == SS_ONSTACK)
		return -EPERM;

	long result = pass_on(stack, &old);

	if (result)
		return result;
	if (is_ours(&old))
		old = as_hosts(&old);
	/* A child of vfork shares our variables with its parent. */
	if (stack && gmon_process_is_owner()) {
		hosts = range_of(stack);
		if (reserved)
			stand_in(reserved, stack);
	}
	if (previous)
		*previous = old;
	return 0;
}

int gmon_signal_stack_change(const stack_t *stack, stack_t *previous)
{
	gmon_sigset mask = gmon_signals_block();
	long result = change(stack, previous);

	gmon_signals_restore(mask);
	if (result)
		errno = (int)-result;
	return result ? -1 : 0;
}
