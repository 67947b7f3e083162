/* SPDX-License-Identifier: MIT */
/*
 * Between gmon-run and its agent in the program, which are installed together.
 *
 * For each module, the agent connects to gmon-run and sends a request.  It gets a
 * plan, applies it, and sends the outcome; or it gets nothing.  So the program
 * holds no decoder, and a module is analysed once for all processes of the run.
 */
#ifndef GMON_RUN_PROTOCOL_H
#define GMON_RUN_PROTOCOL_H

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "detours.h"
#include "image.h"
#include "launch.h"
#include "record_format.h"

/*
 * Its fields, in hexadecimal with colons: whether this is the first program, whether to
 * follow children, whether to patch, the run's id and start, and how much of LD_PRELOAD is ours.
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

/* An abstract name, which has no limit from the length of a directory's path. */
static inline struct sockaddr_un planner_address(uint64_t run_id)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "gmon-run-%" PRIx64, run_id);
	return address;
}

struct plan_request {
	bool is_executable;
	char path[PATH_MAX];
};

/* The stubs follow, then the rows, the fixups and the patches.  Addresses are link-time ones. */
struct plan_header {
	uint64_t code_start, code_size, code_check;
	uint32_t stubs_size, row_count, fixup_count, patch_count;
	uint32_t moves_calls; /* whose return addresses a shadow stack would reject */
};

/* Of its whole words. */
static inline uint64_t plan_check_code(const void *code, size_t size)
{
	return gmon_check_words(0, code, size - size % sizeof(uint64_t));
}

/* The stubs start with the addresses of the hooks. */
enum plan_hook { HOOK_COUNT, HOOK_ENTER, HOOK_LEAVE, PLAN_HOOKS };

/* The offset of a 32-bit displacement that is right if the stubs lie at link-time address 0. */
typedef uint32_t plan_fixup;

/* A long jump to an offset in the stubs, or a short one to an address that has a long one. */
struct plan_patch {
	uint32_t address, destination, size;
};

enum { LONG_JUMP = 0xe9, LONG_JUMP_SIZE = 5, SHORT_JUMP = 0xeb, SHORT_JUMP_SIZE = 2 };

static inline size_t plan_body_size(const struct plan_header *plan)
{
	return plan->stubs_size + plan->row_count * sizeof(struct gmon_detour_row) +
	       plan->fixup_count * sizeof(plan_fixup) +
	       plan->patch_count * sizeof(struct plan_patch);
}

enum plan_outcome {
	PLAN_NOT_ANSWERED,
	PLAN_APPLIED,
	PLAN_CODE_DIFFERS,
	PLAN_NO_ROOM,
	PLAN_FORBIDDEN,
	PLAN_SHADOW_STACK,
	PLAN_MAY_BE_RUNNING,
	PLAN_OUTCOMES,
};

#endif
