/* SPDX-License-Identifier: MIT */
/* Answers one agent's request; see protocol.h.  Plans are kept in files, for later processes. */
#ifndef GMON_RUN_PLAN_REQUEST_H
#define GMON_RUN_PLAN_REQUEST_H

#include "base/protocol.h"
#include "options.h"

/* In memory that all processes of gmon-run share.  Each file counts once. */
struct plan_totals {
	_Atomic unsigned long requests, functions, counted, traced, modules;
	_Atomic unsigned long skipped_modules, built_modules, planned_modules;
	_Atomic unsigned long interruptions; /* a rise makes all plans that are under way stop */
};

struct plan_service {
	const struct options *options;
	const char *directory; /* for the plans */
	struct plan_totals *totals;
	FILE *log;
};

/* It runs in a process of its own, which ignores SIGCHLD and SIGPIPE. */
void plan_request_answer(const struct plan_service *service, int client);

#endif
