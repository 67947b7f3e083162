/* SPDX-License-Identifier: MIT */
/*
 * Between gmon-run and its agent in the program, which are installed together.
 *
 * For each module, the agent connects to gmon-run and sends a request.  It gets a
 * plan, applies it, and sends one byte with the reason why it could not, or with none.  So the
 * program holds no decoder, and a module is analysed once for all processes of the run.
 */
#ifndef GMON_RUN_BASE_PROTOCOL_H
#define GMON_RUN_BASE_PROTOCOL_H

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "common/agent/detours.h"
#include "common/agent/launch.h"
#include "common/format/record.h"
#include "common/format/uncounted.h"
#include "common/range.h"

/*
 * The variable that tells the agent about the run.  Its fields, in hexadecimal with colons: whether
 * this is the first program, whether to follow children, whether to patch, the run's id and start,
 * and how much of LD_PRELOAD is ours.
 */
#define RUN_VARIABLE "GMON_RUN"
enum run_field {
	RUN_IS_FIRST,
	RUN_FOLLOWS,
	RUN_PATCHES,
	RUN_ID,
	RUN_START,
	RUN_PRELOAD,
	RUN_FIELDS
};

/* The socket has an abstract name, which has no limit from the length of a directory's path. */
static inline struct sockaddr_un planner_address(uint64_t run_id)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "gmon-run-%" PRIx64, run_id);
	return address;
}

struct plan_request {
	bool is_executable;
	bool wants_cached_only; /* the run is ending, so no new plan is to be made */
	char path[PATH_MAX];
};

/*
 * The uncounted ranges follow.  Then comes the body, if there are patches: the stubs, the
 * segments, the rows, the fixups and the patches.  Addresses are link-time ones.
 */
struct plan_header {
	uint32_t refusal; /* the reason why there is no plan; if there is one, nothing follows */
	uint32_t uncounted_count;
	uint32_t low, high; /* of all that the stubs may refer to */
	uint32_t stubs_size, segment_count, row_count, fixup_count, patch_count;
	uint32_t moves_calls; /* whose return addresses a shadow stack would reject */
};

/* A read-only segment of code, with a checksum to show that memory holds what was planned for. */
struct plan_segment {
	uint32_t start, size;
	uint64_t check;
};

/* The checksum covers only whole words. */
static inline uint64_t plan_check_code(const void *code, size_t size)
{
	return gmon_check_words(0, code, size - size % sizeof(uint64_t));
}

/* The stubs start with the addresses of the hooks. */
enum plan_hook { HOOK_COUNT, HOOK_ENTER, HOOK_LEAVE, HOOK_RETURNED, HOOK_TAIL_CALL, PLAN_HOOKS };

/* The offset in the stubs of a displacement, which the agent adjusts for where the stubs lie. */
typedef uint32_t plan_fixup;

/* A long jump to an offset in the stubs, or a short one to an address that has a long one. */
struct plan_patch {
	uint32_t address, destination, size;
};

enum { LONG_JUMP = 0xe9, LONG_JUMP_SIZE = 5, SHORT_JUMP = 0xeb, SHORT_JUMP_SIZE = 2 };

static inline size_t plan_body_size(const struct plan_header *plan)
{
	return plan->stubs_size + plan->segment_count * sizeof(struct plan_segment) +
	       plan->row_count * sizeof(struct gmon_detour_row) +
	       plan->fixup_count * sizeof(plan_fixup) +
	       plan->patch_count * sizeof(struct plan_patch);
}

#endif
