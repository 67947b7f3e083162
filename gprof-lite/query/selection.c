/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/selection.h"

#include <fnmatch.h>
#include <inttypes.h>

static bool fits(const char *pattern, const char *text)
{
	return !strcmp(pattern, text) || !fnmatch(pattern, text, 0);
}

static bool names_thread(const char *pattern, const struct thread *thread)
{
	AUTO(pointer) char *id = text_format("%" PRIu64, thread->tid);

	/* The kernel keeps only the start of a long name. */
	return !strcmp(pattern, id) || fits(pattern, thread->name) ||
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

/* A name may stop at any dot, so that libc stands for libc.so.6 as well. */
static bool names_module(const char *pattern, const struct module *module)
{
	return fits(pattern, module->name) || fits(pattern, module->path) ||
	       (text_starts_with(module->name, pattern) && module->name[strlen(pattern)] == '.');
}

/* Returns whether the pattern names any module. */
static bool set_hidden(struct selection *selection, const char *pattern, bool is_hidden)
{
	const struct symtab *symtab = selection->profile->symtab;
	bool has_match = false;

	for (size_t i = 0; i < symtab->modules.length; i++)
		if (names_module(pattern, &symtab->modules.items[i])) {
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
		.locator = { profile->symtab, NULL, settings->by_line, settings->by_inlining },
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

void selection_match_code(struct selection *selection, const struct source *source,
			  struct notes *notes)
{
	selection->locator.source = source;
	filter_match(selection->filter, &selection->settings->symspecs, selection->locator, notes);
}

void selection_fini(struct selection *selection)
{
	if (!selection->profile)
		return;
	filter_fini(selection->filter);
	tail_calls_fini(selection->tail_calls);
	free(selection->filter);
	free(selection->tail_calls);
	free(selection->threads.items);
}
