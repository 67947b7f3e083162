/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/chosen_reports.h"

/* Why a report may not take a way of selecting.  Each text follows "which". */
static const struct reason {
	unsigned selectors;
	const char *text;
} reasons[] = {
	{ BY_THREAD, "always covers all threads" },
	{ BY_EACH_THREAD, "is not made for each thread; --thread chooses some" },
	{ BY_MODULE, "has no rows that a module could hide" },
	{ BY_TIME, "shows what was counted over the whole run" },
	{ BY_STACK, "is not made from stacks" },
	{ BY_LINE, "has no place for anything but whole functions" },
	{ BY_INLINING, "has no place for inlined functions" },
	{ BY_OWN_CODE, "shows code as it was recorded" },
	{ BY_SAMPLES, "does not choose among samples" },
	{ BY_CALLS, "has no counted calls between functions to delete" },
	{ BY_ENTRIES, "has no entries of a call graph to choose from" },
	{ BY_WEIGHTS, "has no times that a call graph passes up to callers" },
	{ WITH_UNUSED, "has no place for code that did not run" },
	{ WITH_REPEATS, "folds no calls that repeat" },
};

static const char *reason_for(enum selector selector)
{
	const struct reason *reason = reasons;

	while (!(reason->selectors & selector))
		reason++;
	return reason->text;
}

/*
 * The lead report is the format, or else --diff.  It takes the place of the usual tables.  Returns
 * NULL if there is none.
 */
static const struct report *lead_report(const struct options *options)
{
	const struct report *format = options->format ?
					      report_format_for(options->format, options->reports) :
					      NULL;

	if (format && (format->write || format->lacks))
		return format;
	FOR_EACH (report, report_table)
		if (report->replaces && (report->option & options->reports))
			return report;
	return NULL;
}

static unsigned default_reports(const struct profile *profile)
{
	if (profile && profile->blocks.length &&
	    !profile->sampling[MEASURE_CPU_TIME].highest_rate && !profile->unattributed.arcs.length)
		return REPORT_COUNTS;
	return profile && profile->lacks_callers ? REPORT_FLAT : REPORT_FLAT | REPORT_GRAPH;
}

/* Returns the reports that are made besides the lead report, as enum report_option. */
static unsigned wanted_reports(const struct options *options, const struct report *lead,
			       const struct profile *profile)
{
	unsigned wanted = options->reports;

	if (lead)
		wanted &= ~lead->replaces;
	else if (!wanted)
		wanted = default_reports(profile) & ~options->mentioned_reports;
	if ((wanted & REPORT_SOURCE) && options->separate_files)
		wanted ^= REPORT_SOURCE | REPORT_SOURCE_FILES;
	return options->style.debug_bits ? wanted | REPORT_DEBUG : wanted;
}

/* A format with a file name of its own is for another program, so no text may be added to it. */
static bool is_file_format(const struct report *report)
{
	return report && *report->files;
}

static bool holds_source(const struct report *report)
{
	return report && (report->replaces & REPORT_SOURCE);
}

void chosen_reports_init(struct chosen_reports *reports, const struct options *options,
			 const struct profile *profile)
{
	const struct report *lead = lead_report(options);
	unsigned wanted = wanted_reports(options, lead, profile);

	if (is_file_format(lead))
		wanted &= ~(unsigned)REPORT_DEBUG;
	*reports = (struct chosen_reports){ 0 };
	FOR_EACH (report, report_table) {
		if (report != lead && !(report->option & wanted))
			continue;
		ARRAY_PUSH(*reports) = (struct chosen_report){ report, NULL };
		reports->needs |= report->needs;
		reports->takes |= report->takes;
	}
	/* The page has the source unless -J turns that off. */
	if (holds_source(lead) &&
	    ((options->reports | ~options->mentioned_reports) & REPORT_SOURCE))
		reports->needs |= NEED_LINE_COSTS;
	/* BSD has the call graph before the flat profile. */
	for (size_t i = 1; options->style.traditional && i < reports->length; i++)
		if (reports->items[i - 1].report->option == REPORT_FLAT &&
		    reports->items[i].report->option == REPORT_GRAPH) {
			struct chosen_report flat = reports->items[i - 1];

			reports->items[i - 1] = reports->items[i];
			reports->items[i] = flat;
			break;
		}
}

void chosen_reports_fini(struct chosen_reports *reports)
{
	free(reports->items);
}

/* For the caller to free. */
static char *spell_report(const struct report *report)
{
	return concat(report->option ? "" : "--format=", report->name, NULL);
}

static struct error *conflict(const char *first, const char *second)
{
	return error_advise(error_new(NULL, "%s and %s cannot be used together", first, second),
			    "Run gprof-lite once for each.");
}

/* A selector must suit each of the reports, and gets a note unless one of them takes it. */
static struct error *check_selector(const struct chosen_reports *reports,
				    const struct options *options, const struct used_selector *used,
				    struct notes *notes)
{
	AUTO(pointer)
	char *option = used->letter ? text_format("-%c", used->letter) :
				      concat("--", used->name, NULL);
	bool has_threads = false;

	FOR_EACH (chosen, *reports) {
		AUTO(pointer) char *name = spell_report(chosen->report);

		has_threads |= chosen->report->option == REPORT_THREADS;
		if (!((chosen->report->takes | chosen->report->ignores) & used->selector))
			return error_advise(
				error_new(NULL, "%s cannot be used together with %s, which %s",
					  option, name, reason_for(used->selector)),
				"Leave it out, or choose another report; gprof-lite(1) lists what each takes.");
	}
	/* Sampled stacks that are narrowed have their inlined calls in any report. */
	if (used->selector == BY_INLINING && options_select(options, BY_STACK) &&
	    !needs_include(reports->needs, NEED_TRACE))
		return NULL;
	if (reports->length && !(reports->takes & used->selector)) {
		AUTO(pointer) char *name = spell_report(ARRAY_LAST(*reports).report);

		note(notes, "%s has no effect on %s, which %s", option, name,
		     reason_for(used->selector));
	} else if (has_threads && (used->selector & (BY_MODULE | BY_SAMPLES | BY_CALLS))) {
		/* Its figures would seem to contradict those of the table beside it. */
		note(notes, "%s has no effect on --threads, which counts all of a thread's code",
		     option);
	}
	return NULL;
}

static struct error *check_view(const struct options *options, const struct report *lead)
{
	const char *view = options->style.first_view;

	if (view && (!lead || lead->analyse != analyse_page))
		return error_advise(error_new(NULL, "--view is for the HTML report"),
				    "Add -o report.html.");
	if (view && !strcmp(view, "comparison") && !(options->reports & REPORT_DIFF))
		return error_advise(error_new(NULL, "--view=comparison needs --diff"),
				    "Add --diff, and name both profiles.");
	return NULL;
}

static struct error *check_lead_report(const struct chosen_reports *reports,
				       const struct options *options, const struct report *lead)
{
	AUTO(pointer) char *name = spell_report(lead);

	FOR_EACH (chosen, *reports)
		if (chosen->report != lead &&
		    !(chosen->report->option & (lead->allows | REPORT_DEBUG)))
			return conflict(name, chosen->report->name);
	return holds_source(lead) && options->separate_files ? conflict(name, "-y") : NULL;
}

static void note_idle_options(const struct options *options, const struct report *format,
			      struct notes *notes)
{
	if (options->style.debug_bits)
		note(notes, "-d has no effect on --format=%s, which has no place for its text",
		     format->name);
	if (options->separate_files)
		note(notes, "-y has no effect on --format=%s, which has no source listings",
		     format->name);
	if (options->style.top && format->ignores_top)
		note(notes, "--top has no effect on --format=%s, which is always complete",
		     format->name);
}

struct error *chosen_reports_check(const struct options *options, struct notes *notes)
{
	const unsigned orders = REPORT_FUNCTION_ORDER | REPORT_FILE_ORDER;
	const struct report *lead = lead_report(options);
	AUTO(chosen_reports) struct chosen_reports reports;

	chosen_reports_init(&reports, options, NULL);
	if (lead && lead->lacks)
		return error_advise(error_new(NULL, "this build has no --format=%s", lead->name),
				    "Install %s, and build again.", lead->lacks);
	if ((options->reports & orders) == orders)
		return conflict("-r", "-R");
	if (options->without_inlines && options_select(options, BY_INLINING | BY_OWN_CODE))
		return conflict("--no-inlines", "--inlines or --own-code");
	/* A deleted call cuts the stacks that --function and --depth go by. */
	if ((options->reports & REPORT_THREADS) && options_select(options, BY_STACK) &&
	    options_select(options, BY_CALLS))
		return conflict("-k", "--threads with --function or --depth");

	struct error *error = check_view(options, lead);

	FOR_EACH (used, options->selectors)
		if (!error)
			error = check_selector(&reports, options, used, notes);
	if (!error && lead)
		error = check_lead_report(&reports, options, lead);
	if (!error && is_file_format(lead))
		note_idle_options(options, lead, notes);
	return error;
}
