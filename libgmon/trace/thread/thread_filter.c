/* SPDX-License-Identifier: MIT */
#include "trace/thread/thread_filter.h"

#include "base/message.h"
#include "base/settings.h"
#include "os/thread.h"
#include "trace/process/process_trace.h"

/* As a rule a thread is named just after it starts, so at first each call checks the name. */
enum { EAGER_CHECKS = 1024, CALLS_BETWEEN_CHECKS = 256 };

/* The hook path cannot ask the settings for GMON_TRACE_THREADS, so it is kept here. */
static const struct gmon_name_filter *names;
static gmon_matches matched;

GMON_HOOK_PATH void gmon_filter_check_name(struct gmon_thread_filter *filter)
{
	char name[GMON_THREAD_NAME_SIZE];

	*name = '\0';
	gmon_thread_name(name);

	gmon_matches matches = gmon_name_filter_match(names, name);

	if (gmon_thread_is_main())
		matches |= gmon_name_filter_match(names, "main");
	filter->is_chosen = gmon_name_filter_admits(names, matches);
	filter->calls_until_name_check = ++filter->name_check_count < EAGER_CHECKS ?
						 1 :
						 CALLS_BETWEEN_CHECKS;
	__atomic_fetch_or(&matched, matches, __ATOMIC_RELAXED);
}

void gmon_filter_start(struct gmon_thread_filter *filter)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;

	names = &settings->threads;
	*filter = (struct gmon_thread_filter){
		.pauses = (const uint64_t *)(const void *)gmon_trace->pauses,
		.most_depth = settings->depth,
		.needs_trigger = settings->triggers.count,
		.is_chosen = true,
		.calls_until_name_check = names->count ? 1 : 0,
		.least_ticks = gmon_trace_ticks_in(settings->least_ns),
	};
}

void gmon_filter_report_unmatched(void)
{
	const struct gmon_name_filter *threads = &gmon_settings()->trace.threads;

	for (unsigned i = 0; i < threads->count; i++)
		if (!(matched >> i & 1))
			gmon_message(
				"GMON_TRACE_THREADS: no thread that ran traced code is named '%s'",
				threads->text + threads->patterns[i].start);
}
