/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/classic_check.h"

#include "base/file_time.h"
#include "load/advice.h"
#include "load/classic_match.h"
#include "load/rebase.h"
#include "symbols/code/instrumentation.h"

static void note_doubts(const struct object *object, const struct classic_file *file,
			struct notes *notes)
{
	if (!file->stamp.build_tag && file->modified > 0 &&
	    is_clearly_later(object->modified, file->modified))
		note(notes,
		     "%s is newer than %s; if it was built again, the names below may be wrong",
		     object->path, file->path);
	if (!file->stamp.present && object_starts_threads(object))
		note(notes,
		     "%s is not from libgmon, and other runtimes lose calls when threads run at once; build with gmon-cc for exact counts",
		     file->path);
	if (file->stamp.present && !file->stamp.content_intact)
		note(notes,
		     "%s was cut or changed after it was written, so its figures may be wrong; run the program again",
		     file->path);
	if (file->format == CLASSIC_LD)
		note(notes,
		     "%s is from LD_PROFILE, which counts only the calls that pass through a PLT",
		     file->path);
	if (object->cpu == CPU_OTHER && file->arcs.length && !classic_file_has_exact_callers(file))
		note(notes,
		     "%s may round the addresses of callers, and the calls of its CPU are not known, so an early call in a function may be given to the one before",
		     file->path);
	if (file->rate_is_assumed && file->histograms.length)
		note(notes,
		     "%s does not state its sampling rate; the times take it to be %d a second",
		     file->path, ASSUMED_RATE);
	if (file->padding_is_unsure)
		note(notes,
		     "%s may have a padded header; if so, its samples are shown 8 bytes after their place",
		     file->path);
}

struct error *classic_check(const struct symtab *symtab, struct classic_file *file,
			    const struct load_settings *settings, bool *is_doubtful,
			    struct notes *notes)
{
	const struct object *object = symtab->object;

	if (settings->has_load_address)
		rebase_to_given(object, file, settings->load_address, notes);

	struct error *error = settings->symbol_table ? match_build(object, file) :
						       match_profile(symtab, file);

	if (error && settings->has_load_address && !settings->force)
		error = rebase_undo_if_better(symtab, file, settings->load_address, error, notes);
	if (error && !settings->has_load_address && !settings->symbol_table)
		error = rebase_if_unambiguous(symtab, file, error, notes);
	if (error && !settings->force)
		return explain_mismatch(object, error);
	if (error)
		note(notes, "%s: %s; the names below may be wrong", file->path, error->cause);
	*is_doubtful |= error || !file->stamp.content_intact;
	error_free(error);
	note_doubts(object, file, notes);
	return NULL;
}
