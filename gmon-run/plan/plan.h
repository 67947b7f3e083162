/* SPDX-License-Identifier: MIT */
/* Decides which functions of a module are patched, and how.  One that is in doubt is left alone. */
#ifndef GMON_RUN_PLAN_H
#define GMON_RUN_PLAN_H

#include <stdio.h>

#include "base/patch_rules.h"
#include "common/elf/elf.h"
#include "common/format/uncounted.h"

struct plan_job {
	const struct gmon_elf *file;
	const char *path;
	const struct patch_rules *rules;
	bool traces;
	FILE *out, *log;
};

/* Only the functions that the rules admit are counted here. */
struct plan_counts {
	uint32_t functions, counted, traced;
};

/* Writes the plan as protocol.h has it, and logs the functions that it leaves alone. */
struct plan_counts plan_write(const struct plan_job *job);

/* Writes a plan that has only the reason why there is none. */
void plan_refuse(FILE *out, enum gmon_reason reason);

/* Writes a line of the log.  The function is NULL for a whole module. */
void plan_log(FILE *log, const char *path, const char *function, const char *verdict,
	      const char *reason);

#endif
