/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/libraries.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "load/identity.h"

static void object_free(struct object *object)
{
	if (object)
		object_fini(object);
	free(object);
}

/* The search for one library's file. */
struct hunt {
	struct libraries *libraries;
	const struct recorded_module *module;
	enum cpu cpu;
	struct directories debug_directories;
	struct object *best; /* of the copies of the file that ran */
	struct object *other; /* the first other file of its name and CPU */
	struct stat best_status;
};

static int detail_of(const struct object *object)
{
	return !object->is_stripped + object->has_debug_information;
}

/* A device's copy is often stripped, so a later one may tell more. */
static bool is_settled(const struct hunt *hunt)
{
	return hunt->best && !hunt->best->is_stripped && hunt->best->has_debug_information;
}

static void try_path(struct hunt *hunt, const char *start, const char *rest)
{
	AUTO(pointer) char *path = concat(start, rest, NULL);
	struct stat status;

	if (is_settled(hunt) || stat(path, &status) ||
	    (hunt->best && status.st_dev == hunt->best_status.st_dev &&
	     status.st_ino == hunt->best_status.st_ino))
		return;

	struct object *object = XCNEW(struct object);
	struct error *error = object_open(object, strings_keep(&hunt->libraries->strings, path),
					  &hunt->debug_directories);
	bool is_same = !error && module_likeness(hunt->module, object) == LIKENESS_SAME;

	if (is_same && (!hunt->best || detail_of(object) > detail_of(hunt->best))) {
		object_free(hunt->best);
		hunt->best = object;
		hunt->best_status = status;
	} else if (!error && !is_same && !hunt->other && object->cpu == hunt->cpu) {
		hunt->other = object;
	} else {
		object_free(object);
	}
	error_free(error);
}

/* Follows links as the device does, for which the root is "/".  NULL if they form a loop. */
static char *resolve_in_root(const char *root, const char *path)
{
	enum { MOST_LINKS = 40 };
	AUTO(pointer) char *done = xstrdup(root);
	AUTO(pointer) char *pending = xstrdup(path);
	const size_t root_length = strlen(root);
	const char *rest = pending;
	int links = 0;

	while (*(rest += strspn(rest, "/"))) {
		AUTO(pointer) char *step = xstrndup(rest, strcspn(rest, "/"));
		char target[PATH_MAX];

		rest += strlen(step);
		if (!strcmp(step, "..")) {
			char *slash = strrchr(done + root_length, '/');

			if (slash)
				*slash = '\0';
		} else if (strcmp(step, ".") != 0) {
			size_t parent_length = strlen(done);

			done = reconcat(done, done, "/", step, NULL);

			ssize_t length = readlink(done, target, sizeof(target) - 1);

			if (length < 0)
				continue;
			if (++links > MOST_LINKS)
				return NULL;
			target[length] = '\0';
			done[*target == '/' ? root_length : parent_length] = '\0';
			rest = pending = reconcat(pending, target, rest, NULL);
		}
	}
	return xstrdup(done);
}

static void try_in_root(struct hunt *hunt, const char *root, const char *start, const char *rest)
{
	AUTO(pointer) char *path = concat(start, "/", rest, NULL);
	AUTO(pointer) char *resolved = resolve_in_root(root, path);

	if (resolved && !access(resolved, F_OK)) {
		try_path(hunt, resolved, "");
	} else {
		/* A folder that was put together here may have links to this machine's files. */
		AUTO(pointer) char *with_slash = concat(root, "/", NULL);

		try_path(hunt, with_slash, path + strspn(path, "/"));
	}
}

/* A toolchain's sysroot is seldom laid out as the device is, and only one may merge /usr. */
static void try_sysroot(struct hunt *hunt, const char *root)
{
	static const char *const usual[] = { "", "lib", "usr/lib", "lib64", "usr/lib64" };
	const char *path = hunt->module->path;

	try_in_root(hunt, root, "", path);
	if (!strncmp(path, "/usr/", strlen("/usr/")))
		try_in_root(hunt, root, "", path + strlen("/usr/"));
	else
		try_in_root(hunt, root, "usr", path);
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		try_in_root(hunt, root, usual[i], lbasename(path));
}

/* As of a library that is loaded from a memfd.  The name would lead to a file of our own. */
static bool is_descriptor(const char *path)
{
	return text_starts_with(path, "/dev/fd/") ||
	       (text_starts_with(path, "/proc/") && strstr(path, "/fd/"));
}

static void note_absence(const struct recorded_module *module, const struct object *other,
			 const struct library_search *search, struct notes *notes)
{
	const char *difference = module->chunk.build_id_size ? "build id" : "size or time";

	if (is_descriptor(module->path))
		note(notes,
		     "%s was a descriptor of the program, so its time and calls are shown as unnamed; load that library by the name of a file that stays",
		     module->path);
	else if (!other && search->sysroot)
		note(notes,
		     "%s is missing, also under %s, so its time and calls are shown as unnamed; if there is a copy, put it beside the executable",
		     module->path, search->sysroot);
	else if (!other)
		note(notes,
		     "%s is missing, so its time and calls are shown as unnamed; if there is a copy, put it beside the executable, or use --sysroot",
		     module->path);
	else if (search->force)
		note(notes,
		     "%s has changed since the run (its %s differs); the names in it may be wrong",
		     other->path, difference);
	else if (search->sysroot && !module->chunk.build_id_size)
		note(notes,
		     "%s may not be the file that ran (that had no build id, and the size or time differs), so its time and calls are shown as unnamed; if it is a copy, use --force",
		     other->path);
	else
		note(notes,
		     "%s has changed since the run (its %s differs), so its time and calls are shown as unnamed; run the program again, or %s",
		     other->path, difference,
		     search->sysroot ? "put the old file in the sysroot" :
				       "find the old file with --sysroot");
}

static struct object *find_file(struct libraries *libraries, const struct symtab *symtab,
				const struct recorded_module *module, const char *record_path,
				const struct library_search *search, struct notes *notes)
{
	AUTO(pointer) char *beside_executable = text_directory_of(symtab->object->path);
	AUTO(pointer) char *beside_record = text_directory_of(record_path);
	AUTO(pointer)
	char *debug_in_root = search->sysroot ?
				      resolve_in_root(search->sysroot, SYSTEM_DEBUG_DIRECTORY) :
				      NULL;
	const char *name = lbasename(module->path);
	struct hunt hunt = { .libraries = libraries, .module = module, .cpu = symtab->object->cpu };

	FOR_EACH (directory, *search->debug_directories)
		ARRAY_PUSH(hunt.debug_directories) = *directory;
	if (debug_in_root)
		ARRAY_PUSH(hunt.debug_directories) = debug_in_root;

	if (search->sysroot)
		try_sysroot(&hunt, search->sysroot);
	if (!is_descriptor(module->path))
		try_path(&hunt, "", module->path);
	try_path(&hunt, beside_executable, name);
	try_path(&hunt, beside_record, name);
	FOR_EACH (directory, *search->debug_directories) {
		AUTO(pointer) char *with_slash = concat(*directory, "/", NULL);

		try_path(&hunt, with_slash, name);
	}
	free(hunt.debug_directories.items);

	if (!hunt.best) {
		note_absence(module, hunt.other, search, notes);
		if (search->force)
			return hunt.other;
	}
	object_free(hunt.other);
	return hunt.best;
}

/* Of a library's names for one function, the shortest is the public one: free, not cfree. */
static void prefer_public_names(struct libraries *libraries, struct object *object)
{
	FOR_EACH (symbol, object->defined) {
		size_t length = strcspn(symbol->name, "@");

		symbol->position = (uint32_t)length;
		if (symbol->name[length] && !symbol->is_stub) {
			AUTO(pointer) char *without_version = xstrndup(symbol->name, length);

			symbol->name = strings_keep(&libraries->strings, without_version);
		}
	}
}

static const char *unique_name(struct libraries *libraries, const char *path)
{
	AUTO(pointer) char *printable = text_make_printable(xstrdup(lbasename(path)));
	const char *name = strings_keep(&libraries->strings, printable);
	size_t position = counter_position(&libraries->name_uses,
					   (struct counter_key){ .first = (uintptr_t)name });
	uint64_t use = ++libraries->name_uses.items[position].count;
	AUTO(pointer) char *numbered = text_format("%s#%" PRIu64, name, use);

	return use == 1 ? name : strings_keep(&libraries->strings, numbered);
}

/* What is the same in every process that loads the file. */
static struct counter_key key_of(struct libraries *libraries, const struct recorded_module *module)
{
	struct gmon_module_chunk chunk = module->chunk;

	chunk.high -= chunk.bias;
	chunk.low -= chunk.bias;
	chunk.bias = chunk.is_loaded = 0;
	return (struct counter_key){ (uintptr_t)strings_keep(&libraries->strings,
							     chunk.build_id_size ?
								     lbasename(module->path) :
								     module->path),
				     gmon_check_words(0, &chunk, sizeof(chunk)), 0 };
}

static uint32_t add_new(struct libraries *libraries, struct symtab *symtab,
			const struct recorded_module *module, const char *record_path,
			const struct library_search *search, struct notes *notes)
{
	const struct gmon_module_chunk *chunk = &module->chunk;
	bool needs_file = chunk->role != GMON_ROLE_VDSO && chunk->role != GMON_ROLE_RUNTIME;
	struct object *object = needs_file ? find_file(libraries, symtab, module, record_path,
						       search, notes) :
					     NULL;

	if (object) {
		ARRAY_PUSH(libraries->objects) = object;
		prefer_public_names(libraries, object);
	}
	return symtab_append(
		symtab, object,
		(struct module){
			.name = unique_name(libraries, module->path),
			.path = object ? object->path :
					 strings_keep(&libraries->strings, module->path),
			.role = (enum gmon_module_role)chunk->role,
			.low = chunk->low - chunk->bias,
			.size = chunk->high - chunk->low,
		},
		search->rules, notes);
}

uint32_t libraries_add(struct libraries *libraries, struct symtab *symtab,
		       const struct recorded_module *module, const char *record_path,
		       const struct library_search *search, struct notes *notes)
{
	size_t known = libraries->modules.length;
	size_t position = counter_position(&libraries->modules, key_of(libraries, module));
	struct counted *entry = &libraries->modules.items[position];

	if (position == known)
		entry->count = add_new(libraries, symtab, module, record_path, search, notes);
	return (uint32_t)entry->count;
}

void libraries_fini(struct libraries *libraries)
{
	/* The newest first, since fclose searches libc's list of streams from that end. */
	while (libraries->objects.length)
		object_free(libraries->objects.items[--libraries->objects.length]);
	free(libraries->objects.items);
	strings_fini(&libraries->strings);
	counter_fini(&libraries->modules);
	counter_fini(&libraries->name_uses);
}
