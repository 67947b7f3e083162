/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/libraries.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/run_files.h"
#include "load/identity.h"
#include "load/kept_names.h"
#include "symbols/object_open.h"

static void object_free(struct object *object)
{
	if (object)
		object_fini(object);
	free(object);
}

/* The search for one library's file. */
struct search {
	struct libraries *libraries;
	const struct mapping *mapping;
	enum cpu cpu;
	struct string_list debug_directories;
	struct object *best; /* of the copies of the file that ran */
	struct object *other; /* the first other file of its name and CPU */
	struct stat best_status;
};

static int detail_of(const struct object *object)
{
	return !object->is_stripped + object->has_debug_information;
}

/* Whether the search can stop.  A device's copy is often stripped, so a later one may tell more. */
static bool is_settled(const struct search *search)
{
	return search->best && !search->best->is_stripped && search->best->has_debug_information;
}

static void try_path(struct search *search, const char *start, const char *rest)
{
	AUTO(pointer) char *path = concat(start, rest, NULL);
	struct stat status;

	if (is_settled(search) || stat(path, &status) ||
	    (search->best && status.st_dev == search->best_status.st_dev &&
	     status.st_ino == search->best_status.st_ino))
		return;

	struct object *object = XCNEW(struct object);
	struct error *error = object_open(object, strings_keep(&search->libraries->strings, path),
					  &search->debug_directories);
	bool is_same = !error && mapping_likeness(search->mapping, object) == LIKENESS_SAME;

	if (is_same && (!search->best || detail_of(object) > detail_of(search->best))) {
		object_free(search->best);
		search->best = object;
		search->best_status = status;
	} else if (!error && !is_same && !search->other && object->cpu == search->cpu) {
		search->other = object;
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

static void try_in_root(struct search *search, const char *root, const char *start,
			const char *rest)
{
	AUTO(pointer) char *path = concat(start, "/", rest, NULL);
	AUTO(pointer) char *resolved = resolve_in_root(root, path);

	if (resolved && !access(resolved, F_OK)) {
		try_path(search, resolved, "");
	} else {
		/* A folder that was put together here may have links to this machine's files. */
		AUTO(pointer) char *with_slash = concat(root, "/", NULL);

		try_path(search, with_slash, path + strspn(path, "/"));
	}
}

/* A toolchain's sysroot is seldom laid out as the device is, and only one may merge /usr. */
static void try_sysroot(struct search *search, const char *root)
{
	static const char *const usual[] = { "", "lib", "usr/lib", "lib64", "usr/lib64" };
	const char *path = search->mapping->path;

	try_in_root(search, root, "", path);
	if (!strncmp(path, "/usr/", strlen("/usr/")))
		try_in_root(search, root, "", path + strlen("/usr/"));
	else
		try_in_root(search, root, "usr", path);
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		try_in_root(search, root, usual[i], lbasename(path));
}

static void try_servers(struct search *search)
{
	const struct mapping *mapping = search->mapping;
	struct notes *notes = search->libraries->notes;
	struct object fetched = { 0 };

	if (!search->best &&
	    object_fetch(&fetched, mapping->path, mapping->build_id, mapping->build_id_size, notes))
		search->best = xmemdup(&fetched, sizeof(fetched), sizeof(fetched));
	if (!search->best)
		return;
	object_ask_for_debug_file(search->best, mapping->path, notes);
	search->best->has_system_debug_file |= search->best->has_fetched_debug_file &&
					       (text_starts_with(mapping->path, "/usr/") ||
						text_starts_with(mapping->path, "/lib"));
}

/* Older records have such a path for a memfd.  Here it would lead to a file of our own. */
static bool is_descriptor(const char *path)
{
	return text_starts_with(path, "/dev/fd/") ||
	       (text_starts_with(path, "/proc/") && strstr(path, "/fd/"));
}

static void note_absence(const struct mapping *mapping, const struct object *other,
			 const struct kept_names *names, const struct load_settings *settings,
			 struct notes *notes)
{
	const char *difference = mapping->build_id_size ? "build id" : "size or time";
	const char *loss =
		!names ? "its time and calls are shown as unnamed" :
		names->has_only_exports ?
			 "only the names of the functions that it exports are known" :
			 "only the names of its functions are known, not its lines or tail calls";

	if (is_descriptor(mapping->path))
		note(notes,
		     "%s was a descriptor of the program, so %s; load that library by the name of a file that stays",
		     mapping->path, loss);
	else if (!other && settings->sysroot)
		note(notes,
		     "%s is missing, also under %s, so %s; if there is a copy, put it beside the executable",
		     mapping->path, settings->sysroot, loss);
	else if (!other)
		note(notes,
		     "%s is missing, so %s; if there is a copy, put it beside the executable, or use --sysroot",
		     mapping->path, loss);
	else if (settings->force)
		note(notes,
		     "%s has changed since the run (its %s differs); the names in it may be wrong",
		     other->path, difference);
	else if (settings->sysroot && !mapping->build_id_size)
		note(notes,
		     "%s may not be the file that ran (that had no build id, and the size or time differs), so %s; if it is a copy, use --force",
		     other->path, loss);
	else
		note(notes,
		     "%s has changed since the run (its %s differs), so %s; run the program again, or %s",
		     other->path, difference, loss,
		     settings->sysroot ? "put the old file in the sysroot" :
					 "find the old file with --sysroot");
}

/* A copy of a memfd may be at hand under the name that it was given. */
static const char *file_name_of(const char *path)
{
	static const char memfd[] = "/memfd:";

	return lbasename(path + (text_starts_with(path, memfd) ? strlen(memfd) : 0));
}

static struct object *find_object(struct libraries *libraries, const struct mapping *mapping,
				  const struct kept_names *names, const char *record_path)
{
	const struct load_settings *settings = libraries->settings;
	const struct object *executable = libraries->symtab->object;
	AUTO(pointer) char *beside_executable = text_directory_of(executable->path);
	AUTO(pointer) char *beside_record = text_directory_of(record_path);
	AUTO(pointer) char *kept = concat(beside_record, GMON_KEPT_BINARIES "/", NULL);
	AUTO(pointer)
	char *debug_in_root = settings->sysroot ?
				      resolve_in_root(settings->sysroot, SYSTEM_DEBUG_DIRECTORY) :
				      NULL;
	const char *name = file_name_of(mapping->path);
	struct search search = { libraries, mapping, .cpu = executable->cpu };

	FOR_EACH (directory, settings->debug_directories)
		ARRAY_PUSH(search.debug_directories) = *directory;
	if (debug_in_root)
		ARRAY_PUSH(search.debug_directories) = debug_in_root;

	if (settings->sysroot)
		try_sysroot(&search, settings->sysroot);
	if (!is_descriptor(mapping->path))
		try_path(&search, "", mapping->path);
	try_path(&search, beside_executable, name);
	try_path(&search, beside_record, name);
	try_path(&search, kept, name);
	FOR_EACH (directory, settings->debug_directories) {
		AUTO(pointer) char *with_slash = concat(*directory, "/", NULL);

		try_path(&search, with_slash, name);
	}
	try_servers(&search);
	free(search.debug_directories.items);

	if (!search.best) {
		note_absence(mapping, search.other, names, settings, libraries->notes);
		if (settings->force && search.other)
			return search.other;
		if (names) {
			search.best = XNEW(struct object);
			*search.best = kept_names_as_object(mapping, names, executable->target);
		}
	}
	object_free(search.other);
	return search.best;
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
	uint64_t use = ++*counter_count(&libraries->name_uses, counter_key_of(name));
	AUTO(pointer) char *numbered = text_format("%s#%" PRIu64, name, use);

	return use == 1 ? name : strings_keep(&libraries->strings, numbered);
}

/* The key has what is the same in every process that loads the file. */
static struct counter_key key_of(struct libraries *libraries, const struct mapping *mapping)
{
	const char *name = mapping->build_id_size ? lbasename(mapping->path) : mapping->path;
	uint64_t facts[] = { mapping->role, mapping->low, mapping->size, mapping->file_size,
			     mapping->file_time_ns };

	return (struct counter_key){ (uintptr_t)strings_keep(&libraries->strings, name),
				     hash_bytes(facts, sizeof(facts)),
				     hash_bytes(mapping->build_id, mapping->build_id_size) };
}

/* A forked child may have come too late for the file, so all processes are asked. */
static void find_best_names(struct libraries *libraries, const struct records *records)
{
	FOR_EACH (record, *records)
		FOR_EACH (process, (*record)->processes)
			FOR_EACH (mapping, process->mappings) {
				if (!mapping->names.length)
					continue;

				size_t at = counter_position(&libraries->named_files,
							     key_of(libraries, mapping));

				if (at == libraries->names.length)
					ARRAY_PUSH(libraries->names) = &mapping->names;
				else if (mapping->names.length > libraries->names.items[at]->length)
					libraries->names.items[at] = &mapping->names;
			}
}

static const struct kept_names *names_of(struct libraries *libraries, const struct mapping *mapping)
{
	struct counter_key key = key_of(libraries, mapping);

	return counter_has(&libraries->named_files, key) ?
		       libraries->names.items[counter_position(&libraries->named_files, key)] :
		       NULL;
}

static uint32_t add_new(struct libraries *libraries, const struct mapping *mapping,
			const char *record_path)
{
	bool needs_file = mapping->role != ROLE_VDSO && mapping->role != ROLE_RUNTIME;
	struct object *object = needs_file ?
					find_object(libraries, mapping,
						    names_of(libraries, mapping), record_path) :
					NULL;

	if (object) {
		ARRAY_PUSH(libraries->objects) = object;
		prefer_public_names(libraries, object);
	}
	return symtab_append(
		libraries->symtab, object,
		(struct module){
			.name = unique_name(libraries, mapping->path),
			.path = object ? object->path :
					 strings_keep(&libraries->strings, mapping->path),
			.role = mapping->role,
			.low = mapping->low,
			.size = mapping->size,
		},
		libraries->settings->symbol_rules, libraries->notes);
}

static uint32_t find_or_add(struct libraries *libraries, const struct mapping *mapping,
			    const char *record_path)
{
	size_t known = libraries->modules.length;
	uint64_t *module = counter_count(&libraries->modules, key_of(libraries, mapping));

	if (libraries->modules.length > known)
		*module = add_new(libraries, mapping, record_path);
	return (uint32_t)*module;
}

void libraries_add_all(struct libraries *libraries, const struct records *records)
{
	struct symtab *symtab = libraries->symtab;

	find_best_names(libraries, records);
	FOR_EACH (record, *records)
		FOR_EACH (process, (*record)->processes)
			FOR_EACH (mapping, process->mappings) {
				if (mapping->module && mapping->is_used)
					mapping->module = find_or_add(libraries, mapping,
								      (*record)->path);
				if (mapping->module != NO_MODULE)
					symtab->modules.items[mapping->module].has_calls |=
						mapping->has_calls;
			}
	if (symtab->modules.length > 1)
		symtab_index(symtab);
}

void libraries_fini(struct libraries *libraries)
{
	/* Close the newest first, since fclose searches libc's list of streams from that end. */
	while (libraries->objects.length)
		object_free(libraries->objects.items[--libraries->objects.length]);
	free(libraries->objects.items);
	strings_fini(&libraries->strings);
	free(libraries->names.items);
	counter_fini(&libraries->named_files);
	counter_fini(&libraries->modules);
	counter_fini(&libraries->name_uses);
}
