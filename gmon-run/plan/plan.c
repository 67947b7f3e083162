/* SPDX-License-Identifier: MIT */
#include "plan/plan.h"

#include <ctype.h>

#include "plan/stubs.h"

struct planning {
	const struct plan_job *job;
	struct survey survey;
	struct exits exits;
	struct windows windows;
	struct stubs stubs;
	struct plan_counts counts;
};

static void log_field(FILE *log, const char *text, char end)
{
	for (; *text; text++)
		fputc(iscntrl((unsigned char)*text) ? '?' : *text, log);
	fputc(end, log);
}

void plan_log(FILE *log, const char *path, const char *function, const char *verdict,
	      const char *reason)
{
	log_field(log, path, '\t');
	log_field(log, function ? function : "*", '\t');
	fprintf(log, "%s\t%s\n", verdict, reason);
	/* Other processes write to it too. */
	fflush(log);
}

static void log_function(const struct plan_job *job, const struct function *function,
			 const char *verdict, const char *reason)
{
	AUTO(pointer) char *address = formatted("0x%" PRIx32, function->low);

	plan_log(job->log, job->path, function->name ? function->name : address, verdict, reason);
}

/* These return NULL, or why not. */

static const char *try_tracing(struct planning *planning, const struct function *function)
{
	const char *problem = function->may_be_fragment ?
				      "it is only jumped to, and may be part of another" :
				      exits_find(&planning->exits, &planning->survey, function);

	if (problem || (problem = windows_place(&planning->windows, &planning->survey, function,
						&planning->exits)))
		return problem;
	stubs_add(&planning->stubs, &planning->survey, function, &planning->windows,
		  &planning->exits);
	return NULL;
}

static const char *try_counting(struct planning *planning, const struct function *function)
{
	const char *problem = windows_place(&planning->windows, &planning->survey, function,
					    &(struct exits){ 0 });

	if (!problem)
		stubs_add(&planning->stubs, &planning->survey, function, &planning->windows, NULL);
	return problem;
}

static void plan_function(struct planning *planning, const struct function *function)
{
	const struct plan_job *job = planning->job;
	const char *skipped = function->is_decoded ? NULL : "it cannot be decoded";
	const char *untraced = !skipped && job->traces ? try_tracing(planning, function) : NULL;

	if (!skipped && (untraced || !job->traces))
		skipped = try_counting(planning, function);
	planning->counts.functions++;
	planning->counts.counted += !skipped;
	planning->counts.traced += !skipped && !untraced && job->traces;
	if (skipped)
		log_function(job, function, "skipped", skipped);
	else if (untraced)
		log_function(job, function, "not traced", untraced);
}

struct plan_counts plan_write(const struct plan_job *job)
{
	struct planning planning = { .job = job };
	const char *obstacle = survey_init(&planning.survey, job->file, job->rules);

	if (obstacle)
		plan_log(job->log, job->path, NULL, "skipped", obstacle);
	FOR_EACH (function, planning.survey.functions)
		if (!function->is_fragment && rules_admit_function(job->rules, function->rule))
			plan_function(&planning, function);
	stubs_write(&planning.stubs, &planning.survey, job->out);
	stubs_fini(&planning.stubs);
	free(planning.windows.items);
	free(planning.exits.items);
	survey_fini(&planning.survey);
	return planning.counts;
}
