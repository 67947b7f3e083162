/* SPDX-License-Identifier: MIT */
#include "altstack.h"

#include "annotate.h"
#include "kernel.h"

/* Handlers of the host's may land here too.  Untouched pages cost nothing. */
enum { ALTSTACK_SIZE = 256 * 1024 };

static GMON_THREAD_LOCAL void *installed;

GMON_HOOK_PATH void gmon_altstack_install(void **memory)
{
	stack_t stack;

	stack.ss_flags = 0;
	GMON_SYSCALL(sigaltstack, 0, &stack, 0, 0);
	if (!(stack.ss_flags & SS_DISABLE))
		return;
	if (!*memory)
		*memory = gmon_pages_map(ALTSTACK_SIZE);
	if (!*memory)
		return;
	installed = *memory;
	stack.ss_sp = installed;
	stack.ss_size = ALTSTACK_SIZE;
	stack.ss_flags = 0;
	GMON_SYSCALL(sigaltstack, &stack, 0, 0, 0);
}

bool gmon_altstack_is_ours(const stack_t *stack)
{
	return installed && stack->ss_sp == installed;
}
