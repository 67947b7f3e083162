/* SPDX-License-Identifier: MIT */
/* It makes raw system calls, as the program may replace libc's functions and has not started. */
#include "agent/patcher.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "agent/areas.h"
#include "agent/arrivals.h"
#include "kernel.h"

static bool transfer(long call, long fd, void *bytes, size_t size)
{
	for (char *at = bytes; size;) {
		long done = gmon_syscall6(call, fd, (long)at, (long)size, MSG_NOSIGNAL, 0, 0);

		if (done == -EINTR)
			continue;
		if (done <= 0)
			return false;
		at += done;
		size -= (size_t)done;
	}
	return true;
}

/* A plan is code, so it must come from the same user. */
static bool reach_planner(long fd, uint64_t run_id)
{
	struct sockaddr_un address = planner_address(run_id);
	struct ucred peer = { .uid = (uid_t)-1 };
	socklen_t size = sizeof(peer);

	return !GMON_SYSCALL(connect, fd, &address, sizeof(address), 0) &&
	       !gmon_syscall6(SYS_getsockopt, fd, SOL_SOCKET, SO_PEERCRED, (long)&peer, (long)&size,
			      0) &&
	       peer.uid == (uid_t)GMON_SYSCALL(geteuid, 0, 0, 0, 0);
}

static bool ask(long fd, const struct link_map *module)
{
	/* The loader's lock lets one thread at a time come here, and its stack may be small. */
	static struct plan_request request;
	static char link[64];
	long file = GMON_SYSCALL(openat, AT_FDCWD,
				 *module->l_name ? module->l_name : "/proc/self/exe",
				 O_PATH | O_CLOEXEC, 0);

	if (file < 0)
		return false;
	snprintf(link, sizeof(link), "/proc/thread-self/fd/%ld", file);

	long length = GMON_SYSCALL(readlinkat, AT_FDCWD, link, request.path, PATH_MAX - 1);

	GMON_SYSCALL(close, file, 0, 0, 0);
	request.is_executable = !*module->l_name;
	request.path[length > 0 ? length : 0] = '\0';
	return length > 0 && transfer(SYS_sendto, fd, &request, sizeof(request));
}

/* Without a shadow stack, the instruction does nothing. */
static bool has_shadow_stack(void)
{
	uint64_t pointer = 0;

	__asm__ volatile("rdsspq %0" : "+r"(pointer));
	return pointer;
}

static bool protect(uintptr_t start, size_t size, int protection)
{
	return !GMON_SYSCALL(mprotect, start - start % GMON_PAGE_SIZE,
			     size + start % GMON_PAGE_SIZE, protection, 0);
}

typedef uint32_t unaligned_word __attribute__((aligned(1), may_alias));

static void write_jump(const struct plan_patch *patch, uintptr_t bias, uintptr_t stubs)
{
	uint8_t *at = (uint8_t *)(bias + patch->address);
	uintptr_t end = (uintptr_t)at + patch->size;

	if (patch->size == SHORT_JUMP_SIZE) {
		at[0] = SHORT_JUMP;
		at[1] = (uint8_t)(bias + patch->destination - end);
	} else {
		at[0] = LONG_JUMP;
		*(unaligned_word *)(at + 1) = (uint32_t)(stubs + patch->destination - end);
	}
}

static enum plan_outcome apply(const struct plan_header *plan, struct area *area, uintptr_t bias)
{
	const uintptr_t stubs = area->detours.start, code = bias + plan->code_start;
	const struct gmon_detour_row *rows = (const void *)(stubs + plan->stubs_size);
	const plan_fixup *fixups = (const void *)(rows + plan->row_count);
	const struct plan_patch *patches = (const void *)(fixups + plan->fixup_count);
	void (**hooks)(void) = (void (**)(void))stubs;

	hooks[HOOK_COUNT] = gmon_detour_count;
	hooks[HOOK_ENTER] = gmon_detour_enter;
	hooks[HOOK_LEAVE] = gmon_detour_leave;
	for (size_t i = 0; i < plan->fixup_count; i++)
		*(unaligned_word *)(stubs + fixups[i]) += (uint32_t)(bias - stubs);
	/* The code stays executable, as a signal handler may be in it. */
	if (!protect(stubs, area->size, PROT_READ | PROT_EXEC) ||
	    !protect(code, plan->code_size, PROT_READ | PROT_WRITE | PROT_EXEC))
		return PLAN_FORBIDDEN;
	area->detours.bias = bias;
	area->detours.rows = rows;
	area->detours.row_count = plan->row_count;
	area->detours.size = plan->stubs_size;

	gmon_sigset mask = gmon_signals_block();

	for (size_t i = 0; i < plan->patch_count; i++)
		write_jump(&patches[i], bias, stubs);
	gmon_signals_restore(mask);
	protect(code, plan->code_size, PROT_READ | PROT_EXEC);
	return PLAN_APPLIED;
}

static enum plan_outcome receive(long fd, const struct plan_header *plan,
				 const struct link_map *module)
{
	uintptr_t code = module->l_addr + plan->code_start;
	struct dl_find_object found;

	if (_dl_find_object((void *)code, &found) || found.dlfo_link_map != module ||
	    !gmon_all_readable(code, plan->code_size) ||
	    plan_check_code((const void *)code, plan->code_size) != plan->code_check)
		return PLAN_CODE_DIFFERS;
	if (plan->moves_calls && has_shadow_stack())
		return PLAN_SHADOW_STACK;

	struct area *area = area_open(&found, plan_body_size(plan));

	if (!area)
		return PLAN_NO_ROOM;

	enum plan_outcome outcome = transfer(SYS_recvfrom, fd, (void *)area->detours.start,
					     plan_body_size(plan)) ?
					    apply(plan, area, module->l_addr) :
					    PLAN_NOT_ANSWERED;

	if (outcome != PLAN_APPLIED)
		area_close(area);
	return outcome;
}

static void patch_module(const struct link_map *module, bool may_be_running, uint64_t run_id)
{
	long fd = GMON_SYSCALL(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, 0);
	struct plan_header plan = { 0 };

	if (fd < 0)
		return;
	if (reach_planner(fd, run_id) && ask(fd, module) &&
	    transfer(SYS_recvfrom, fd, &plan, sizeof(plan))) {
		uint8_t outcome = (uint8_t)(may_be_running ? PLAN_MAY_BE_RUNNING :
							     receive(fd, &plan, module));

		transfer(SYS_sendto, fd, &outcome, sizeof(outcome));
	}
	GMON_SYSCALL(close, fd, 0, 0, 0);
}

static void patch_arrivals(struct arrivals arrivals, uint64_t run_id)
{
	for (const struct link_map *module = arrivals.first; module; module = module->l_next)
		patch_module(module, arrivals.may_be_running, run_id);
}

void patch_first_modules(uint64_t run_id)
{
	patch_arrivals(arrivals_at_start(), run_id);
}

void patch_modules_with(const struct link_map *module, uint64_t run_id)
{
	patch_arrivals(arrivals_with(module), run_id);
}
