/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/selection.h"

#include <inttypes.h>

#include "symbols/inlined.h"
#include "symbols/own_code.h"

static bool names_thread(const char *pattern, const struct thread *thread)
{
	AUTO(pointer) char *id = text_format("%" PRIu64, thread->tid);

	/* The kernel keeps only the start of a long name. */
	return !strcmp(pattern, id) || text_fits(pattern, thread->name) ||
	       (!strcmp(pattern, "main") && thread->tid == thread->process->pid) ||
	       (strlen(thread->name) == sizeof(thread->name) - 1 &&
		text_starts_with(pattern, thread->name));
}

static struct error *choose_threads(struct selection *selection, struct notes *notes)
{
	const struct string_list *patterns = &selection->settings->threads;
	AUTO(pointer) bool *has_match = XCNEWVEC(bool, patterns->length);
	uint64_t shared = 0;

	FOR_EACH_PROCESS (process, *selection->profile)
		FOR_EACH (thread, process->threads) {
			bool is_chosen = !patterns->length;

			for (size_t i = 0; i < patterns->length; i++)
				if (names_thread(patterns->items[i], thread))
					is_chosen = has_match[i] = true;
			if (is_chosen)
				ARRAY_PUSH(selection->threads) = thread;
			else if (!thread->tid)
				shared += thread->thread_count;
		}
	if (shared)
		note(notes,
		     "%" PRIu64
		     " later threads share entries, and may be missing here: they have no ids, and a name only if all in an entry had the same",
		     shared);
	for (size_t i = 0; i < patterns->length; i++)
		if (!has_match[i])
			return error_advise(error_new(NULL, "no thread has the id or name '%s'",
						      patterns->items[i]),
					    "--threads lists them.");
	return NULL;
}

/* Returns whether the pattern names any module. */
static bool set_hidden(struct selection *selection, const char *pattern, bool is_hidden)
{
	const struct symtab *symtab = selection->profile->symtab;
	bool has_match = false;

	for (size_t i = 0; i < symtab->modules.length; i++)
		if (module_is_named(&symtab->modules.items[i], pattern)) {
			selection->filter->hides_module[i] = is_hidden;
			has_match = true;
		}
	return has_match;
}

static struct error *choose_modules(struct selection *selection, struct notes *notes)
{
	const struct selection_settings *settings = selection->settings;
	size_t count = selection->profile->symtab->modules.length;
	struct filter *filter = selection->filter;

	filter->hides_placeholders = settings->included_modules.length;
	filter->hides_module = XNEWVEC(bool, count);
	for (size_t i = 0; i < count; i++)
		filter->hides_module[i] = settings->included_modules.length;
	FOR_EACH (pattern, settings->included_modules)
		if (!set_hidden(selection, *pattern, false))
			return error_advise(error_new(NULL,
						      "no module with time or calls is named '%s'",
						      *pattern),
					    "--modules lists them.");
	FOR_EACH (pattern, settings->excluded_modules)
		if (!set_hidden(selection, *pattern, true))
			note(notes, "--exclude-module=%s matches no module with time or calls",
			     *pattern);
	return NULL;
}

static struct error *check_range(const struct selection *selection, struct notes *notes)
{
	struct time_range given = selection->settings->range;
	bool is_end_in_doubt = false;

	if (!time_counts_back(given.since_ns) && !time_counts_back(given.until_ns))
		return NULL;
	FOR_EACH_PROCESS (process, *selection->profile) {
		struct time_range range = time_range_for(given, process);

		if (range.since_ns > range.until_ns)
			return error_advise(
				error_new(process->record->path,
					  "--since is later than --until in this run of %.3f s",
					  process->run_end_ns / NS_PER_SECOND),
				"Widen the range.");
		is_end_in_doubt |= process->end_ns == process->run_end_ns &&
				   !process_has_known_end(process);
	}
	if (is_end_in_doubt)
		note(notes,
		     "the end of the run is not known, so --since and --until count back from its last sample");
	return NULL;
}

struct error *profile_check_records(const struct profile *profile, const char *needed)
{
	if (!profile->classic_files)
		return NULL;
	return error_advise(
		error_new(NULL, "%s are known only from records, and %zu of the profiles have none",
			  needed, profile->classic_files),
		"Build with gmon-cc, and keep each gmon.out with its record, gmon-out.rec.");
}

struct error *selection_init(struct selection *selection, const struct profile *profile,
			     const struct selection_settings *settings, struct notes *notes)
{
	struct error *error = NULL;

	*selection = (struct selection){
		.with_unattributed = !settings->threads.length,
		.locator = { profile->symtab, NULL, settings->by_line, settings->by_inlining,
			     settings->has_inlined_functions },
		.profile = profile,
		.settings = settings,
		.filter = XCNEW(struct filter),
		.tail_calls = XNEW(struct tail_calls),
	};
	tail_calls_init(selection->tail_calls, profile->symtab);
	if (settings->threads.length)
		error = profile_check_records(profile, "threads");
	if (!error)
		error = check_range(selection, notes);
	if (!error)
		error = choose_threads(selection, notes);
	return error ? error : choose_modules(selection, notes);
}

/* What gmon-run has patched says nothing of whose code it is. */
static struct error *mark_own_code(struct selection *selection, struct source *source)
{
	const struct profile *profile = selection->profile;
	AUTO(symbol_set) struct symbol_set built = { 0 };

	FOR_EACH_PROCESS (process, *profile)
		FOR_EACH (thread, process->threads)
			FOR_EACH (arc, thread->arcs)
				if (!process->is_launched)
					symbol_set_add(&built, symtab_callee_of_arc(profile->symtab,
										    arc->callee));
	return own_code_mark(selection->with_inlined, source, &selection->settings->own_code,
			     &built);
}

struct error *selection_match_code(struct selection *selection, struct source *source,
				   struct notes *notes)
{
	const struct selection_settings *settings = selection->settings;
	struct error *error = NULL;

	selection->locator.source = source;
	if (settings->has_inlined_functions) {
		selection->with_inlined = symtab_with_inlined(selection->profile->symtab, source);
		selection->locator.symtab = selection->with_inlined;
	}
	if (settings->is_own_code)
		error = mark_own_code(selection, source);
	if (!error)
		filter_match(selection->filter, &settings->symspecs, selection->locator, notes);
	return error;
}

void selection_fini(struct selection *selection)
{
	if (!selection->profile)
		return;
	filter_fini(selection->filter);
	tail_calls_fini(selection->tail_calls);
	symtab_with_inlined_free(selection->with_inlined);
	free(selection->filter);
	free(selection->tail_calls);
	free(selection->threads.items);
}
