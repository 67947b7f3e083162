/* SPDX-License-Identifier: MIT */
#include "agent/patcher.h"

#include <fcntl.h>
#include <sys/auxv.h>

#include "agent/new_modules.h"
#include "agent/stub_memory.h"
#include "agent/system.h"
#include "common/linux/program_path.h"
#include "common/linux/signal_mask.h"

/* Sends or receives all the bytes.  The call is SYS_sendto or SYS_recvfrom. */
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

/* Finds the real path, since the planner has another current directory and matches real paths. */
static bool find_library(char path[PATH_MAX], const char *name)
{
	static char link[64];
	long file = GMON_SYSCALL(openat, AT_FDCWD, name, O_PATH | O_CLOEXEC, 0);

	if (file < 0)
		return false;
	snprintf(link, sizeof(link), "/proc/thread-self/fd/%ld", file);

	long length = GMON_SYSCALL(readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);

	GMON_SYSCALL(close, file, 0, 0, 0);
	path[length > 0 ? length : 0] = '\0';
	return length > 0;
}

/* Returns why there is no plan, or no reason. */
static enum gmon_reason request_plan(long fd, const struct link_map *module, bool wants_cached_only,
				     struct plan_header *plan)
{
	/* The loader's lock lets one thread at a time come here, and its stack may be small. */
	static struct plan_request request;

	request.is_executable = !*module->l_name;
	request.wants_cached_only = wants_cached_only;
	if (!(request.is_executable ? gmon_program_path(request.path, (uintptr_t)module->l_ld) :
				      find_library(request.path, module->l_name)))
		return GMON_REASON_UNREADABLE;
	if (!transfer(SYS_sendto, fd, &request, sizeof(request)) ||
	    !transfer(SYS_recvfrom, fd, plan, sizeof(*plan)))
		return GMON_REASON_PLANNER_FAILED;
	return (enum gmon_reason)plan->refusal;
}

/* Without a shadow stack, rdsspq leaves its register alone. */
static bool has_shadow_stack(void)
{
	uint64_t pointer = 0;

	__asm__ volatile("rdsspq %0" : "+r"(pointer));
	return pointer;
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

/* The parts of a plan's body. */
struct body {
	uintptr_t stubs;
	const struct plan_segment *segments;
	const struct gmon_detour_row *rows;
	const plan_fixup *fixups;
	const struct plan_patch *patches;
};

static struct body body_at(uintptr_t start, const struct plan_header *plan)
{
	struct body body = { start, .segments = (const void *)(start + plan->stubs_size) };

	body.rows = (const void *)(body.segments + plan->segment_count);
	body.fixups = (const void *)(body.rows + plan->row_count);
	body.patches = (const void *)(body.fixups + plan->fixup_count);
	return body;
}

static bool has_planned_code(const struct link_map *module, const struct plan_segment *segment)
{
	uintptr_t code = module->l_addr + segment->start;
	struct dl_find_object found;

	return !_dl_find_object((void *)code, &found) && found.dlfo_link_map == module &&
	       pages_are_readable(code, segment->size) &&
	       plan_check_code((const void *)code, segment->size) == segment->check;
}

/* Returns how many segments it has changed before one failed. */
static size_t protect_segments(const struct plan_segment *segments, size_t count, uintptr_t bias,
			       int protection)
{
	size_t done = 0;

	while (done < count &&
	       pages_protect(bias + segments[done].start, segments[done].size, protection))
		done++;
	return done;
}

static void link_stubs(const struct plan_header *plan, struct body body, uintptr_t bias)
{
	void (**hooks)(void) = (void (**)(void))body.stubs;

	hooks[HOOK_COUNT] = gmon_detour_count;
	hooks[HOOK_ENTER] = gmon_detour_enter;
	hooks[HOOK_LEAVE] = gmon_detour_leave;
	hooks[HOOK_RETURNED] = gmon_detour_returned;
	hooks[HOOK_TAIL_CALL] = gmon_detour_tail_call;
	for (size_t i = 0; i < plan->fixup_count; i++)
		*(unaligned_word *)(body.stubs + body.fixups[i]) += (uint32_t)(bias - body.stubs);
}

static void write_jumps(const struct plan_header *plan, struct body body, struct stub_memory *block,
			uintptr_t bias)
{
	block->detours.bias = bias;
	block->detours.rows = body.rows;
	block->detours.row_count = plan->row_count;
	block->detours.size = plan->stubs_size;

	uint64_t mask = gmon_mask_block_all();

	for (size_t i = 0; i < plan->patch_count; i++)
		write_jump(&body.patches[i], bias, body.stubs);
	gmon_mask_restore(mask);
}

/* These return why the module is not patched, or no reason. */

static enum gmon_reason apply(const struct plan_header *plan, struct stub_memory *block,
			      const struct link_map *module)
{
	const struct body body = body_at(block->detours.start, plan);
	const uintptr_t bias = module->l_addr;

	for (size_t i = 0; i < plan->segment_count; i++)
		if (!has_planned_code(module, &body.segments[i]))
			return GMON_REASON_CODE_DIFFERS;
	link_stubs(plan, body, bias);
	if (!pages_protect(body.stubs, block->size, PROT_READ | PROT_EXEC))
		return GMON_REASON_FORBIDDEN;

	/* The code stays executable, as a signal handler may be in it. */
	size_t opened = protect_segments(body.segments, plan->segment_count, bias,
					 PROT_READ | PROT_WRITE | PROT_EXEC);

	if (opened == plan->segment_count)
		write_jumps(plan, body, block, bias);
	protect_segments(body.segments, opened, bias, PROT_READ | PROT_EXEC);
	return opened == plan->segment_count ? GMON_REASON_NONE : GMON_REASON_FORBIDDEN;
}

static enum gmon_reason receive_body(long fd, const struct plan_header *plan,
				     const struct link_map *module)
{
	struct gmon_range extent = { module->l_addr + plan->low, module->l_addr + plan->high };
	struct dl_find_object found;

	if (_dl_find_object((void *)extent.low, &found) || found.dlfo_link_map != module)
		return GMON_REASON_CODE_DIFFERS;
	if (plan->moves_calls && has_shadow_stack())
		return GMON_REASON_SHADOW_STACK;

	struct stub_memory *block = stub_memory_open(&found, extent, plan_body_size(plan));

	if (!block)
		return GMON_REASON_NO_ROOM;

	enum gmon_reason reason = transfer(SYS_recvfrom, fd, (void *)block->detours.start,
					   plan_body_size(plan)) ?
					  apply(plan, block, module) :
					  GMON_REASON_PLANNER_FAILED;

	if (reason)
		stub_memory_close(block);
	return reason;
}

/* The uncounted ranges are handed on only if the rest of the module gets patched. */
static enum gmon_reason receive(long fd, const struct plan_header *plan,
				const struct link_map *module, struct gmon_uncounted *uncounted)
{
	size_t size = plan->uncounted_count * sizeof(struct gmon_uncounted_range);
	struct gmon_uncounted_range *ranges = size ? pages_map(0, size) : NULL;

	if (size && !ranges)
		return GMON_REASON_NO_ROOM;

	enum gmon_reason reason = GMON_REASON_NONE;

	if (!transfer(SYS_recvfrom, fd, ranges, size))
		reason = GMON_REASON_PLANNER_FAILED;
	else if (plan->patch_count)
		reason = receive_body(fd, plan, module);
	if (!reason) {
		uncounted->ranges = ranges;
		uncounted->range_count = plan->uncounted_count;
	} else if (ranges) {
		pages_unmap(ranges, size);
	}
	return reason;
}

/* The modules that are patched together. */
struct batch {
	struct new_modules modules;
	uint64_t run_id;
	bool wants_cached_only; /* a signal has interrupted the planning of one of them */
};

static enum gmon_reason exchange_plan(long fd, const struct batch *batch,
				      const struct link_map *module,
				      struct gmon_uncounted *uncounted)
{
	struct plan_header plan = { 0 };

	if (!reach_planner(fd, batch->run_id))
		return GMON_REASON_NO_PLANNER;

	enum gmon_reason reason = request_plan(fd, module, batch->wants_cached_only, &plan);

	if (reason)
		return reason;
	reason = plan.patch_count && batch->modules.may_be_running ?
			 GMON_REASON_MAY_BE_RUNNING :
			 receive(fd, &plan, module, uncounted);
	if (!reason && plan.patch_count && new_modules_came_late(batch->modules, module))
		reason = GMON_REASON_PATCHED_LATE;
	transfer(SYS_sendto, fd, &(uint8_t){ (uint8_t)reason }, 1);
	return reason;
}

static enum gmon_reason patch_module(const struct batch *batch, const struct link_map *module,
				     struct gmon_uncounted *uncounted)
{
	/* The vDSO has no file, and the hooks read its clock. */
	if (*module->l_name && module->l_addr == getauxval(AT_SYSINFO_EHDR))
		return GMON_REASON_NEEDED_BY_HOOKS;

	long fd = GMON_SYSCALL(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, 0);

	if (fd < 0)
		return GMON_REASON_NO_PLANNER;

	enum gmon_reason reason = exchange_plan(fd, batch, module, uncounted);

	GMON_SYSCALL(close, fd, 0, 0, 0);
	return reason;
}

static void patch_modules(struct new_modules modules, uint64_t run_id)
{
	struct batch batch = { modules, run_id, false };

	for (const struct link_map *module = modules.first; module; module = module->l_next) {
		struct gmon_uncounted uncounted = { .address = (uintptr_t)module->l_ld,
						    .bias = module->l_addr };

		uncounted.reason = patch_module(&batch, module, &uncounted);
		batch.wants_cached_only |= uncounted.reason == GMON_REASON_INTERRUPTED;
		gmon_detour_report(module->l_name, &uncounted);
	}
}

void patch_first_modules(uint64_t run_id)
{
	patch_modules(new_modules_at_start(), run_id);
}

void patch_modules_with(const struct link_map *module, uint64_t run_id)
{
	patch_modules(new_modules_with(module), run_id);
}
