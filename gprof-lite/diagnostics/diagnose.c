/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "diagnostics/diagnose.h"

#include <inttypes.h>

#include "base/paths.h"
#include "common/run_files.h"
#include "diagnostics/missing_counts.h"
#include "load/advice.h"
#include "symbols/code/instrumentation.h"
#include "symbols/code/unwind.h"

/* Ten ticks of a usual kernel, below which shares are mostly chance. */
#define LEAST_RELIABLE_NS 40e6

/* The first that is called, or NULL. */
static const struct symbol *find_unnamed_callee(const struct costs *costs)
{
	FOR_EACH (call, costs->calls) {
		const struct symbol *symbol = &costs->symtab->symbols.items[call->callee];

		if (!symbol->module && costs->profile->only_starts_others)
			continue;
		/* Beside the program, the system's files are stripped as a matter of course. */
		if (symbol->module && symbol->kind != SYMBOL_PLACEHOLDER &&
		    gmon_path_is_of_system(symbol_module(costs->symtab, symbol)->path))
			continue;
		if (call->count &&
		    (symbol->kind == SYMBOL_UNNAMED || symbol->kind == SYMBOL_GAP ||
		     (call->callee == SYMBOL_ID_UNKNOWN && costs->symtab->object->symbol_table)))
			return symbol;
	}
	return NULL;
}

static void diagnose_names(const struct costs *costs, struct notes *notes)
{
	const struct symbol *symbol = find_unnamed_callee(costs);
	const struct object *object = symbol ? symbol_module(costs->symtab, symbol)->object : NULL;

	if (object && object->symbol_table)
		note(notes,
		     "%s lacks functions that were called; make it with nm from this very executable, with hexadecimal addresses",
		     object->symbol_table);
	else if (object)
		note(notes,
		     "some functions of %s have no symbol, and are shown as unnamed%s; name a copy from before strip",
		     object->path,
		     unwind_table_of(object).length ? "" : ", with their neighbours in one row");
}

/* Plain gmon-run is meant to give times alone. */
static void explain_lack_of_counts(const struct profile *profile, enum counts_role role,
				   struct notes *notes)
{
	const struct object *object = profile->symtab->object;
	const char *program = profile->only_starts_others ? "the command" : object->path;
	bool is_needed = role == COUNTS_ALONE;

	if (!profile->is_launched || object_starts_profile(object))
		note_if(role != COUNTS_UNUSED, notes,
			"there are no call counts, because " THE_FLAG
			" was left off the compile step of %s",
			program);
	else if (profile->uncounted.was_patching)
		note_if(role != COUNTS_UNUSED, notes,
			"there are no call counts: no function that gmon-run patched was called while the profile ran");
	else if (object->cpu != CPU_X86_64)
		note_if(is_needed, notes,
			"there are no call counts; for those on this CPU, build %s with gmon-cc",
			program);
	else if (profile->uncounted.is_known)
		note_if(is_needed, notes,
			"there are no call counts; for those, run %s with gmon-run --count",
			program);
	else
		note_if(is_needed, notes,
			"there are no call counts: %s ran without gmon-run --count, or could not be patched",
			program);
}

static void diagnose_counts(const struct costs *costs, enum counts_role role, struct notes *notes)
{
	const struct profile *profile = costs->profile;
	const struct object *object = profile->symtab->object;

	if (costs->has_counts && !profile->unattributed.arcs.length && !profile->blocks.length &&
	    !costs->arcs.length && !profile->library_calls && !object_counts_calls(object))
		explain_lack_of_counts(profile, role, notes);
	diagnose_names(costs, notes);
	if (costs->calls_of_unsure_site)
		note(notes,
		     "the profile rounds the addresses of callers, so %" PRIu64
		     " calls may come from a later %s than the one shown; build with gmon-cc for exact ones",
		     costs->calls_of_unsure_site,
		     costs->selection.locator.by_line ? "line" : "function");
	if (profile->library_calls)
		note(notes,
		     "%" PRIu64
		     " calls to functions in shared libraries are not shown; without its record, gmon.out covers only the executable",
		     profile->library_calls);
}

static void diagnose_times(const struct costs *costs, struct notes *notes)
{
	const struct measure *measure = &costs->sampling->measure;
	const char *unit = measure->unit.name;
	bool is_range = !time_range_is_whole(costs->selection.settings->range);
	double shown = costs->sampled - costs->in_mcount;

	if (!costs->sampling->highest_rate)
		note(notes, "there are no times, because the profile has no histogram");
	else if (is_range && costs->sampled <= 0)
		note(notes, "there are no samples in the range of --since and --until");
	else if (costs->sampled + costs->sampling->unselected <= 0)
		note(notes,
		     "there are no samples: the run was too short, or it was paused, waiting or outside the executable; give it more work");
	else if (shown >= 1 && shown < LEAST_RELIABLE_NS && unit_is_seconds(&measure->unit))
		note(notes,
		     "the %s too short for reliable times (%.3f seconds sampled); %s, or sum several runs",
		     is_range ? "range is" : "run was", measure_in_units(measure, shown),
		     is_range ? "widen it" : "give it more work");
	if (costs->sampling->lowest_rate != costs->sampling->highest_rate)
		note(notes,
		     "the samples were taken at rates from %" PRIu32 " to %" PRIu32
		     "; each counts at its own rate",
		     costs->sampling->lowest_rate, costs->sampling->highest_rate);
	if (costs->thinned_period > 0)
		note(notes,
		     "a long run keeps the moments of only some samples, so in a range of time each counts as up to %g %s, and the figures are less precise than for the whole",
		     measure_in_units(&costs->sampling->measure, costs->thinned_period), unit);
	if (costs->sampling->unselected > 0)
		note(notes,
		     "%.3f %s outside the range given to monitor() or monstartup() are left out",
		     measure_in_units(measure, costs->sampling->unselected), unit);
	if (costs->in_mcount > 0)
		note(notes, "%.3f %s spent in mcount are left out",
		     measure_in_units(measure, costs->in_mcount), unit);
}

void diagnose_costs(const struct costs *costs, enum counts_role role, struct notes *notes)
{
	diagnose_counts(costs, role, notes);
	diagnose_times(costs, notes);
}

static bool has_counted(const struct profile *profile)
{
	FOR_EACH_PROCESS (process, *profile)
		if (process->calls)
			return true;
	return profile->unattributed.arcs.length;
}

void diagnose_missing_counts(const struct costs *costs, enum counts_role role, struct notes *notes)
{
	AUTO(missing_counts) struct missing_counts missing;

	missing_counts_init(&missing, costs);

	/* Whoever selects a module may well expect its counts. */
	bool expects_all = role == COUNTS_ALONE ||
			   costs->selection.settings->included_modules.length;
	bool matters = role != COUNTS_UNUSED && (costs->has_counts || has_counted(costs->profile));

	for (size_t i = 0; i < missing.sentences.length; i++)
		note_if(matters && (expects_all || i >= missing.expected), notes, "%s",
			missing.sentences.items[i]);
}
