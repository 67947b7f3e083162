/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/selection.h"

#include <fnmatch.h>
#include <inttypes.h>

static bool fits(const char *pattern, const char *text)
{
	return !strcmp(pattern, text) || !fnmatch(pattern, text, 0);
}

static bool names_thread(const char *pattern, const struct gmon_thread_chunk *thread, uint64_t pid)
{
	AUTO(pointer) char *id = text_format("%" PRIu64, thread->tid);

	/* The kernel keeps only the start of a long name. */
	return !strcmp(pattern, id) || fits(pattern, thread->name) ||
	       (!strcmp(pattern, "main") && thread->tid == pid) ||
	       (strlen(thread->name) == sizeof(thread->name) - 1 &&
		text_starts_with(pattern, thread->name));
}

struct error *choose_threads(struct run_threads *threads, const struct runs *runs,
			     const struct patterns *patterns, struct notes *notes)
{
	AUTO(pointer) bool *has_match = XCNEWVEC(bool, patterns->length);
	uint64_t shared = 0;

	FOR_EACH_PROCESS (process, *runs)
		FOR_EACH (thread, process->threads) {
			bool is_chosen = !patterns->length;

			for (size_t i = 0; i < patterns->length; i++)
				if (names_thread(patterns->items[i], &thread->chunk,
						 process->chunk.pid))
					is_chosen = has_match[i] = true;
			if (is_chosen)
				ARRAY_PUSH(*threads) = (struct run_thread){ process, thread };
			else if (!thread->chunk.tid)
				shared += thread->chunk.thread_count;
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

/* libc stands for libc.so.6 as well. */
static bool names_module(const char *pattern, const struct module *module)
{
	return fits(pattern, module->name) || fits(pattern, module->path) ||
	       (text_starts_with(module->name, pattern) && module->name[strlen(pattern)] == '.');
}

static bool set_hidden(struct symtab *symtab, const char *pattern, bool is_hidden)
{
	bool has_match = false;

	FOR_EACH (module, symtab->modules)
		if (names_module(pattern, module)) {
			module->is_hidden = is_hidden;
			has_match = true;
		}
	return has_match;
}

struct error *choose_modules(struct symtab *symtab, const struct patterns *included,
			     const struct patterns *excluded, struct notes *notes)
{
	symtab->hides_placeholders = included->length;
	FOR_EACH (module, symtab->modules)
		module->is_hidden = included->length;
	FOR_EACH (pattern, *included)
		if (!set_hidden(symtab, *pattern, false))
			return error_advise(error_new(NULL,
						      "no module with time or calls is named '%s'",
						      *pattern),
					    "--modules lists them.");
	FOR_EACH (pattern, *excluded)
		if (!set_hidden(symtab, *pattern, true))
			note(notes, "--exclude-module=%s matches no module with time or calls",
			     *pattern);
	return NULL;
}
