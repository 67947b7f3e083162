/* SPDX-License-Identifier: MIT */
#include "count/uncounted.h"

#include "common/agent/detours.h"
#include "common/annotate.h"
#include "os/arena.h"
#include "os/loader.h"
#include "os/memory.h"
#include "os/own_image.h"
#include "record/chunks.h"
#include "record/modules.h"
#include "record/process_record.h"
#include "record/record_lock.h"

/* A chunk with this many ranges still fits the buffer through which it is copied at a save. */
enum { MOST_RANGES_IN_CHUNK = 256 };

struct report {
	struct report *next;
	struct gmon_uncounted uncounted;
	uint64_t name_check; /* tells its module from a later one at the same address */
	bool must_be_recorded; /* even if its module is never met */
};

static struct report *_Atomic reports;

static uint64_t check_name(const char *name)
{
	uint64_t check = 0;

	while (*name)
		check = gmon_mix(check + (uint8_t)*name++);
	return check;
}

static void add_chunk(struct gmon_uncounted_chunk start, const struct gmon_uncounted_range *ranges,
		      size_t count)
{
	size_t size = count * sizeof(*ranges);
	struct gmon_uncounted_chunk *chunk = gmon_chunks_add(GMON_CHUNK_UNCOUNTED, &start,
							     sizeof(start), sizeof(start) + size);

	if (chunk && size)
		memcpy(chunk + 1, ranges, size);
}

/* A plugin that comes and goes is described only once for each reason. */
static void describe(struct gmon_module *module, const struct gmon_uncounted *uncounted)
{
	const uint64_t bit = UINT64_C(1) << uncounted->reason;
	size_t done = 0;

	if (module->described_reasons & bit)
		return;
	module->described_reasons |= bit;
	do {
		size_t left = uncounted->range_count - done;
		size_t count = left < MOST_RANGES_IN_CHUNK ? left : MOST_RANGES_IN_CHUNK;

		add_chunk((struct gmon_uncounted_chunk){ module->number, uncounted->reason },
			  count ? uncounted->ranges + done : NULL, count);
		done += count;
	} while (done < uncounted->range_count);
}

void gmon_uncounted_describe(struct gmon_module *module)
{
	for (const struct report *report = reports; report; report = report->next)
		if (report->uncounted.bias == module->image.bias &&
		    report->name_check == check_name(module->loader_name))
			describe(module, &report->uncounted);
}

/*
 * The executable, whose empty name has a check of 0, is looked up by its start.  The report's
 * address may be in its data, which the record's range for it leaves out.
 */
static struct gmon_module *module_of(const struct report *report)
{
	return gmon_module_at(report->name_check ? report->uncounted.address :
						   gmon_image()->code.low);
}

static void record(struct report *report)
{
	struct gmon_module *module = module_of(report);

	report->must_be_recorded = false;
	if (module)
		gmon_uncounted_describe(module);
}

void gmon_uncounted_start_record(void)
{
	enum gmon_reason reason = gmon_process_record->flags & GMON_PROCESS_LAUNCHED ?
					  GMON_REASON_NOT_ASKED :
					  GMON_REASON_NOT_BUILT;

	add_chunk((struct gmon_uncounted_chunk){ 0, reports ? GMON_REASON_UNSEEN : reason }, NULL,
		  0);
	for (struct report *report = reports; report; report = report->next)
		if (report->must_be_recorded)
			record(report);
}

static bool has_gone(const struct report *report)
{
	struct gmon_loaded found;

	return report->name_check && (!gmon_loader_find(report->uncounted.address, &found) ||
				      found.image.bias != report->uncounted.bias ||
				      check_name(found.name) != report->name_check);
}

/* Returns the report of the same module, or else of one that has gone, or else a new one. */
static struct report *find_room(const struct report *fresh)
{
	struct report *report = reports;

	while (report && (report->uncounted.bias != fresh->uncounted.bias ||
			  report->name_check != fresh->name_check))
		report = report->next;
	for (struct report *other = reports; other && !report; other = other->next)
		if (has_gone(other))
			report = other;
	if (!report && (report = gmon_arena_new(sizeof(*report)))) {
		report->next = reports;
		reports = report;
	}
	return report;
}

static void free_ranges(struct gmon_uncounted uncounted)
{
	if (uncounted.ranges)
		gmon_pages_unmap(uncounted.ranges,
				 uncounted.range_count * sizeof(*uncounted.ranges));
}

/* Another thread may fork at any point, and its child must never find a count without ranges. */
static void replace(struct report *report, const struct report *fresh)
{
	struct gmon_uncounted old = report->uncounted, without_count = fresh->uncounted;

	without_count.range_count = 0;
	__atomic_store_n(&report->uncounted.range_count, 0, __ATOMIC_SEQ_CST);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	report->uncounted = without_count;
	report->name_check = fresh->name_check;
	report->must_be_recorded = fresh->must_be_recorded;
	__atomic_store_n(&report->uncounted.range_count, fresh->uncounted.range_count,
			 __ATOMIC_SEQ_CST);
	free_ranges(old);
}

static void keep(void *argument)
{
	struct report *fresh = argument;

	/* A program that was built for profiling may have begun its record before the agent. */
	if (!reports && gmon_record_exists())
		add_chunk((struct gmon_uncounted_chunk){ 0, GMON_REASON_UNSEEN }, NULL, 0);

	struct report *report = find_room(fresh);

	if (!report)
		return;
	replace(report, fresh);
	fresh->uncounted.ranges = NULL;
	/* A sample may have put the module in the record already, so every report is recorded. */
	if (gmon_record_exists())
		record(report);
}

GMON_EXPORT void gmon_detour_report(const char *name, const struct gmon_uncounted *uncounted)
{
	struct report fresh = {
		.uncounted = *uncounted,
		.name_check = check_name(name),
		.must_be_recorded = uncounted->reason != GMON_REASON_SYSTEM_LIBRARY &&
				    uncounted->reason != GMON_REASON_NEEDED_BY_HOOKS,
	};

	gmon_with_record_lock(keep, &fresh);
	free_ranges(fresh.uncounted);
}
