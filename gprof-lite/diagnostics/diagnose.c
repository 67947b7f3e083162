/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "diagnostics/diagnose.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_time.h"
#include "diagnostics/missing_counts.h"
#include "symbols/instrumentation.h"
#include "symbols/unwind.h"

#define THE_FLAG "the flag (gmon-cc, or -pg)"

#define REBUILD                                                                                    \
	"Compile and link it with gmon-cc, as in gmon-cc gcc -O2 prog.c -o prog, then run it"

/* Ten ticks of a usual kernel, below which shares are mostly chance. */
#define LEAST_RELIABLE_NS 40e6

struct error *diagnose_stripped(const struct object *object)
{
	if (object_names_functions(object))
		return NULL;

	struct error *error =
		error_new(object->path,
			  "the executable is stripped: it has no symbols to name its functions");

	if (object->missing_debug_file)
		return error_advise(
			error,
			"Put its debug file, %s, beside it, or name that file's directory with --debug-dir.  The profile itself is still good.",
			object->missing_debug_file);
	return error_advise(
		error,
		"Name a copy from before strip, or link again without -s.  The profile itself is still good.");
}

void diagnose_symbols(const struct object *object, struct notes *notes)
{
	if (object->missing_debug_file)
		note(notes,
		     "%s, the debug file of %s, is missing or from another build; put it beside the executable, or use --debug-dir",
		     object->missing_debug_file, object->path);
	if (object->is_stripped && object_names_functions(object))
		note(notes, "%s is stripped, so only the functions that it exports have names",
		     object->path);
}

static struct error *advise_on_run(struct error *error, const char *path)
{
	AUTO(pointer) char *pattern = text_format("%s.[0-9]*", path);
	glob_t found;

	if (!glob(pattern, 0, NULL, &found))
		error_advise(
			error,
			"A forked child, or GMON_OUT_PREFIX, adds the process id: name %s instead.",
			found.gl_pathv[0]);
	else
		error_advise(
			error,
			"Run it first, and read its profile in the directory where it started.  A plain -pg build writes none after _exit(), exec or a fatal signal.");
	globfree(&found);
	return error;
}

/* Why gmon-run cannot get into a program, or NULL. */
static const char *find_launch_obstacle(const struct object *object)
{
	struct stat status;

	if (!stat(object->path, &status) && (status.st_mode & (S_ISUID | S_ISGID)))
		return "set-id";
	FOR_EACH (section, object->sections)
		if (!strcmp(section->name, ".interp"))
			return NULL;
	return object->undefined.length ? NULL : "linked statically";
}

/* For a program that cannot have written any profile. */
static struct error *not_built_to_profile(const struct object *object, const char *path,
					  const char *symptom)
{
	if (object_counts_calls(object))
		return error_advise(
			error_new(path,
				  "%s: %s was compiled for profiling, but " THE_FLAG
				  " was left off the link step",
				  symptom, object->path),
			"Link with the same flag as you compile with, then run the program again.");

	struct error *error = error_new(path, "%s: %s was not built for profiling", symptom,
					object->path);
	const char *obstacle = find_launch_obstacle(object);

	if (obstacle)
		return error_advise(error, REBUILD ".  It is %s, so gmon-run cannot profile it.",
				    obstacle);
	return error_advise(
		error, REBUILD
		"; or run it as it is, with gmon-run.  If that wrote the profile elsewhere, name it after the program.");
}

struct error *diagnose_missing(const struct object *object, const char *path)
{
	if (!strcmp(path, "-") || !access(path, F_OK) || errno != ENOENT)
		return NULL;
	if (!object_starts_profile(object))
		return not_built_to_profile(object, path, "No such file");
	return advise_on_run(error_new(path, "No such file, though %s is built to write a profile",
				       object->path),
			     path);
}

struct error *diagnose_mismatch(const struct object *object, struct error *mismatch)
{
	if (object_starts_profile(object))
		return mismatch;

	struct error *error =
		not_built_to_profile(object, mismatch->path,
				     "this profile is from another program, or an earlier build");

	error_free(mismatch);
	return error;
}

void diagnose_profile(const struct object *object, const struct profile *profile,
		      struct notes *notes)
{
	if (!profile->stamp.build_tag && profile->modified > 0 &&
	    is_clearly_later(object->modified, profile->modified))
		note(notes,
		     "%s is newer than %s; if it was built again, the names below may be wrong",
		     object->path, profile->path);
	if (!profile->stamp.present && object_starts_threads(object))
		note(notes,
		     "%s is not from libgmon, and other runtimes lose calls when threads run at once; build with gmon-cc for exact counts",
		     profile->path);
	if (profile->stamp.present && !profile->stamp.content_intact)
		note(notes,
		     "%s was cut or changed after it was written, so its figures may be wrong; run the program again",
		     profile->path);
	if (profile->format == PROFILE_LD)
		note(notes,
		     "%s is from LD_PROFILE, which counts only the calls that pass through a PLT",
		     profile->path);
	if (object->cpu == CPU_OTHER && profile->arcs.length && !profile_has_exact_callers(profile))
		note(notes,
		     "%s may round the addresses of callers, and the calls of its CPU are not known, so an early call in a function may be given to the one before",
		     profile->path);
	if (profile->rate_is_assumed && profile->histograms.length)
		note(notes,
		     "%s does not state its sampling rate; the times take it to be %d a second",
		     profile->path, ASSUMED_RATE);
	if (profile->padding_is_unsure)
		note(notes,
		     "%s may have a padded header; if so, its samples are shown 8 bytes after their place",
		     profile->path);
}

/* The first that is called, or NULL. */
static const struct symbol *find_unnamed_callee(const struct tally *tally)
{
	FOR_EACH (call, tally->calls) {
		const struct symbol *symbol = &tally->locator->symtab->symbols.items[call->callee];

		if (!symbol->module && tally->sum->only_starts_others)
			continue;
		if (call->count && (symbol->kind == SYMBOL_UNNAMED || symbol->kind == SYMBOL_GAP ||
				    (call->callee == SYMBOL_ID_UNKNOWN &&
				     tally->locator->symtab->object->symbol_table)))
			return symbol;
	}
	return NULL;
}

static void diagnose_names(const struct tally *tally, struct notes *notes)
{
	const struct symbol *symbol = find_unnamed_callee(tally);
	const struct object *object =
		symbol ? symbol_module(tally->locator->symtab, symbol)->object : NULL;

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

static void explain_lack_of_counts(const struct sum *sum, struct notes *notes)
{
	const struct object *object = sum->symtab->object;
	const char *program = sum->only_starts_others ? "the command" : object->path;

	if (!sum->may_lack_counts || object_starts_profile(object))
		note(notes,
		     "there are no call counts, because " THE_FLAG
		     " was left off the compile step of %s",
		     program);
	else if (sum->uncounted.was_patching)
		note(notes,
		     "there are no call counts: no function that gmon-run patched was called while the profile ran");
	else if (object->cpu != CPU_X86_64)
		note(notes,
		     "there are no call counts; for those on this CPU, build %s with gmon-cc",
		     program);
	else if (sum->uncounted.is_known)
		note(notes, "there are no call counts; for those, run %s with gmon-run --count",
		     program);
	else
		note(notes,
		     "there are no call counts: %s ran without gmon-run --count, or could not be patched",
		     program);
}

static void diagnose_counts(const struct tally *tally, struct notes *notes)
{
	const struct sum *sum = tally->sum;
	const struct object *object = sum->symtab->object;

	if (!sum->arcs.length && !sum->blocks.length && !tally->stacks->arcs.length &&
	    !sum->library_calls && !object_counts_calls(object))
		explain_lack_of_counts(sum, notes);
	diagnose_names(tally, notes);
	if (tally->calls_of_unsure_site)
		note(notes,
		     "the profile rounds the addresses of callers, so %" PRIu64
		     " calls may come from a later %s than the one shown; build with gmon-cc for exact ones",
		     tally->calls_of_unsure_site, tally->locator->by_line ? "line" : "function");
	if (sum->library_calls)
		note(notes,
		     "%" PRIu64
		     " calls to functions in shared libraries are not shown; without its record, gmon.out covers only the executable",
		     sum->library_calls);
}

static void diagnose_times(const struct tally *tally, struct notes *notes)
{
	const struct sum *sum = tally->sum;
	const char *unit = sum->unit.name;
	double shown_ns = tally->sampled_ns - tally->counting_ns;

	if (!sum->highest_rate)
		note(notes, "there are no times, because the profile has no histogram");
	else if (tally->sampled_ns + sum->unselected_ns <= 0)
		note(notes,
		     "there are no samples: the run was too short, or it was paused, waiting or outside the executable; give it more work");
	else if (shown_ns >= 1 && shown_ns < LEAST_RELIABLE_NS && !strcmp(unit, "seconds"))
		note(notes,
		     "the run was too short for reliable times (%.3f seconds sampled); give it more work, or sum several runs",
		     shown_ns / NS_PER_UNIT);
	if (sum->lowest_rate != sum->highest_rate)
		note(notes,
		     "the samples were taken at rates from %" PRIu32 " to %" PRIu32
		     "; each counts at its own rate",
		     sum->lowest_rate, sum->highest_rate);
	if (sum->unselected_ns > 0)
		note(notes,
		     "%.3f %s outside the range given to monitor() or monstartup() are left out",
		     sum->unselected_ns / NS_PER_UNIT, unit);
	if (tally->counting_ns > 0)
		note(notes, "%.3f %s spent in mcount are left out",
		     tally->counting_ns / NS_PER_UNIT, unit);
}

void diagnose_tally(const struct tally *tally, struct notes *notes)
{
	diagnose_counts(tally, notes);
	diagnose_times(tally, notes);
}

void diagnose_missing_counts(const struct tally *tally, struct notes *notes)
{
	AUTO(missing_counts) struct missing_counts missing;

	missing_counts_init(&missing, tally);
	FOR_EACH (sentence, missing.sentences)
		note(notes, "%s", *sentence);
}
