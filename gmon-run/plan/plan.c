/* SPDX-License-Identifier: MIT */
#include "plan/plan.h"

#include <ctype.h>

#include "plan/stubs.h"
#include "scan/scan.h"

struct planning {
	const struct plan_job *job;
	struct code_map map;
	struct exits exits;
	struct patch_sites sites;
	struct stubs stubs;
	struct plan_counts counts;
	ARRAY(struct gmon_uncounted_range) uncounted;
	enum gmon_reason last_reason; /* of the function before */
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

/*
 * Clang links a sanitizer into the program.  Its leak check runs in a task that shares the
 * thread-local storage of another, so no hook may be called from there.
 */
static bool is_in_sanitizer(const char *symbol)
{
	static const char *const namespaces[] = { "11__sanitizer", "6__lsan", "6__asan",
						  "8__hwasan" };

	if (!symbol || !starts_with(symbol, "_Z"))
		return false;
	/* These letters say that the name is local, nested or const; its namespace follows. */
	symbol += strspn(symbol, "_ZNK");
	for (size_t i = 0; i < sizeof(namespaces) / sizeof(*namespaces); i++)
		if (starts_with(symbol, namespaces[i]))
			return true;
	return false;
}

static enum gmon_reason find_obstacle(const struct code_map *map, const struct function *function)
{
	if (code_map_segment_at(map, function->low)->is_writable)
		return GMON_REASON_WRITABLE;
	/* V8 runs copies of its builtins, in which a relative jump would miss its stub. */
	if (map->has_v8_builtins && function->name && starts_with(function->name, "Builtins_"))
		return GMON_REASON_COPIED;
	return function->is_decoded ? GMON_REASON_NONE : GMON_REASON_UNDECODABLE;
}

/* GCC puts the handlers of exceptions in a cold part, whose hooks end the calls that threw. */
static void hook_cold_parts(struct planning *planning, const struct function *function)
{
	struct code_map *map = &planning->map;
	struct code code = code_of(map, function);
	const struct function *done = NULL;

	FOR_EACH (at, code) {
		const struct function *part = is_direct_jump(at) ?
						      code_map_function_at(map, at->target) :
						      NULL;

		if (!part || part == done || !part->is_fragment || find_obstacle(map, part))
			continue;
		planning->sites.length = 0;
		patch_sites_add_returns(&planning->sites, map, part);
		stubs_add(&planning->stubs, map, part, &planning->sites, &(struct exits){ 0 });
		done = part;
	}
}

/* Returns NULL, or why the function cannot be traced.  try_counting reports a bad entry. */
static const char *try_tracing(struct planning *planning, const struct function *function)
{
	const char *problem = function->may_be_fragment ?
				      "it is only jumped to, and may be part of another" :
				      exits_find(&planning->exits, &planning->map, function);

	if (problem)
		return problem;
	if (patch_sites_place(&planning->sites, &planning->map, function, &planning->exits))
		return "an exit has no room for a jump";
	patch_sites_add_returns(&planning->sites, &planning->map, function);
	stubs_add(&planning->stubs, &planning->map, function, &planning->sites, &planning->exits);
	hook_cold_parts(planning, function);
	return NULL;
}

/* The next two return why the function is not counted, or no reason. */

static enum gmon_reason try_counting(struct planning *planning, const struct function *function)
{
	enum gmon_reason problem = patch_sites_place(&planning->sites, &planning->map, function,
						     &(struct exits){ 0 });

	if (!problem)
		stubs_add(&planning->stubs, &planning->map, function, &planning->sites, NULL);
	return problem;
}

static enum gmon_reason plan_function(struct planning *planning, const struct function *function)
{
	const struct plan_job *job = planning->job;

	if (function->is_fragment)
		return GMON_REASON_FRAGMENT;
	if (is_in_sanitizer(function->name))
		return GMON_REASON_SANITIZER;
	if (!patch_rules_admit_function(job->rules, function->rule))
		return GMON_REASON_FUNCTION_EXCLUDED;

	enum gmon_reason skipped = find_obstacle(&planning->map, function);
	const char *untraced = !skipped && job->traces ? try_tracing(planning, function) : NULL;

	if (!skipped && (untraced || !job->traces))
		skipped = try_counting(planning, function);
	planning->counts.functions++;
	planning->counts.counted += !skipped;
	planning->counts.traced += !skipped && !untraced && job->traces;
	if (skipped)
		log_function(job, function, "skipped", gmon_reason_text(skipped));
	else if (untraced)
		log_function(job, function, "not traced", untraced);
	return !skipped && function->is_resolver ? GMON_REASON_RESOLVER : skipped;
}

/* Neighbours share a range, so that choosing a few functions of many makes a short list. */
static void list_function(struct planning *planning, const struct function *function,
			  enum gmon_reason reason)
{
	if (reason && reason == planning->last_reason)
		ARRAY_LAST(planning->uncounted).high = function->high;
	else if (reason)
		ARRAY_PUSH(planning->uncounted) =
			(struct gmon_uncounted_range){ function->low, function->high, reason };
	planning->last_reason = reason;
}

static void write_plan(struct planning *planning, FILE *out)
{
	FOR_EACH (function, planning->map.functions)
		list_function(planning, function, plan_function(planning, function));
	FOR_EACH (range, planning->map.unknown_code)
		ARRAY_PUSH(planning->uncounted) = (struct gmon_uncounted_range){
			range->low, range->high, GMON_REASON_NO_FUNCTION
		};

	struct plan_header header = stubs_finish(&planning->stubs, &planning->map);

	header.uncounted_count = (uint32_t)planning->uncounted.length;
	fwrite(&header, sizeof(header), 1, out);
	FOR_EACH (range, planning->uncounted)
		fwrite(range, sizeof(*range), 1, out);
	stubs_write(&planning->stubs, out);
}

struct plan_counts plan_write(const struct plan_job *job)
{
	struct planning planning = { .job = job };
	enum gmon_reason obstacle = scan_module(&planning.map, job->file, job->rules);

	if (obstacle)
		plan_refuse(job->out, obstacle);
	else
		write_plan(&planning, job->out);
	stubs_fini(&planning.stubs);
	free(planning.uncounted.items);
	free(planning.sites.items);
	free(planning.exits.items);
	code_map_fini(&planning.map);
	return planning.counts;
}

void plan_refuse(FILE *out, enum gmon_reason reason)
{
	fwrite(&(struct plan_header){ .refusal = reason }, sizeof(struct plan_header), 1, out);
}
