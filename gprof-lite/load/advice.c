/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/advice.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "symbols/code/instrumentation.h"

#define REBUILD                                                                                    \
	"Compile and link it with gmon-cc, as in gmon-cc gcc -O2 prog.c -o prog, then run it"

struct error *explain_stripped(const struct object *object)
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

void note_missing_symbols(const struct object *object, struct notes *notes)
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

struct error *explain_missing_profile(const struct object *object, const char *path)
{
	if (!strcmp(path, "-") || !access(path, F_OK) || errno != ENOENT)
		return NULL;
	if (!object_starts_profile(object))
		return not_built_to_profile(object, path, "No such file");
	return advise_on_run(error_new(path, "No such file, though %s is built to write a profile",
				       object->path),
			     path);
}

struct error *explain_mismatch(const struct object *object, struct error *mismatch)
{
	if (object_starts_profile(object))
		return mismatch;

	struct error *error =
		not_built_to_profile(object, mismatch->path,
				     "this profile is from another program, or an earlier build");

	error_free(mismatch);
	return error;
}
