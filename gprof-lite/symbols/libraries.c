/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/libraries.h"

#include <inttypes.h>

#include "symbols/identity.h"

static void object_free(struct object *object)
{
	if (object)
		object_fini(object);
	free(object);
}

/* NULL unless it is an executable or a library. */
static struct object *try_path(struct libraries *libraries, const char *start, const char *rest,
			       const struct library_search *search)
{
	AUTO(pointer) char *path = concat(start, rest, NULL);
	struct object *object = XCNEW(struct object);
	struct error *error = object_open(object, strings_keep(&libraries->strings, path),
					  search->debug_directories);

	if (!error)
		return object;
	error_free(error);
	object_free(object);
	return NULL;
}

static void note_absence(const struct recorded_module *module, const struct object *other,
			 bool force)
{
	const char *difference = module->chunk.build_id_size ? "build id" : "size or time";

	if (!other)
		note("%s is missing, so its time and calls are shown as unnamed; put it beside the executable, or use --sysroot",
		     module->path);
	else if (force)
		note("%s has changed since the run (its %s differs); the names in it may be wrong",
		     other->path, difference);
	else
		note("%s has changed since the run (its %s differs), so its time and calls are shown as unnamed; run the program again, or find the old file with --sysroot",
		     other->path, difference);
}

static struct object *find_file(struct libraries *libraries, const struct symtab *symtab,
				const struct recorded_module *module, const char *record_path,
				const struct library_search *search)
{
	AUTO(pointer) char *root = search->sysroot ? concat(search->sysroot, "/", NULL) : NULL;
	AUTO(pointer) char *beside_executable = text_directory_of(symtab->object->path);
	AUTO(pointer) char *beside_record = text_directory_of(record_path);
	const char *name = lbasename(module->path);
	const char *const places[][2] = {
		{ root, module->path + (*module->path == '/') },
		{ root, name },
		{ "", module->path },
		{ beside_executable, name },
		{ beside_record, name },
	};
	struct object *other = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		struct object *object = places[i][0] ? try_path(libraries, places[i][0],
								places[i][1], search) :
						       NULL;

		if (object && module_likeness(module, object) == LIKENESS_SAME) {
			object_free(other);
			return object;
		}
		if (other)
			object_free(object);
		else
			other = object;
	}
	note_absence(module, other, search->force);
	if (search->force)
		return other;
	object_free(other);
	return NULL;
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
			const struct library_search *search)
{
	const struct gmon_module_chunk *chunk = &module->chunk;
	bool needs_file = chunk->role != GMON_ROLE_VDSO && chunk->role != GMON_ROLE_RUNTIME;
	struct object *object = needs_file ?
					find_file(libraries, symtab, module, record_path, search) :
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
		search->rules);
}

uint32_t libraries_add(struct libraries *libraries, struct symtab *symtab,
		       const struct recorded_module *module, const char *record_path,
		       const struct library_search *search)
{
	size_t known = libraries->modules.length;
	size_t position = counter_position(&libraries->modules, key_of(libraries, module));
	struct counted *entry = &libraries->modules.items[position];

	if (position == known)
		entry->count = add_new(libraries, symtab, module, record_path, search);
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
