/* SPDX-License-Identifier: MIT */
#include "record/modules.h"

#include "common/annotate.h"
#include "os/arena.h"
#include "os/loader.h"
#include "os/memory.h"
#include "os/own_image.h"
#include "record/chunks.h"
#include "record/collector.h"
#include "record/module_file.h"
#include "record/module_hooks.h"
#include "record/module_names.h"
#include "record/process_record.h"
#include "record/record_lock.h"

/* The loaded modules are searched without the record lock, and again with it if none is found. */
static struct gmon_module *all, *_Atomic loaded, *_Atomic executable;

#define FOR_EACH_LOADED(module)                                                                    \
	for (struct gmon_module * (module) = loaded; (module); (module) = (module)->next_loaded)

/* This runs without the record lock, where the host's own counted strcmp would come back here. */
static bool same_bytes(const void *left, const void *right, size_t size, bool stops_at_nul)
{
	for (const volatile char *a = left, *b = right; size; size--, a++, b++)
		if (*a != *b || (stops_at_nul && !*a))
			return *a == *b;
	return true;
}

static bool is_what_was_found(const struct gmon_module *module, const struct gmon_loaded *found)
{
	const struct gmon_image *image = &module->image;
	uintptr_t id_end = (uintptr_t)image->build_id + image->build_id_size;

	/* Another build may lie there now, of which only the first page is sure to be readable. */
	return image->code.low == found->image.code.low &&
	       image->code.high == found->image.code.high &&
	       image->unwind_table == found->image.unwind_table &&
	       same_bytes(module->loader_name, found->name, SIZE_MAX, true) &&
	       (id_end - image->code.low > GMON_PAGE_SIZE ||
		same_bytes(module->build_id, image->build_id, image->build_id_size, false));
}

static struct gmon_module *find_loaded(const struct gmon_loaded *found)
{
	FOR_EACH_LOADED (module)
		if (is_what_was_found(module, found))
			return module;
	return NULL;
}

static void unload(struct gmon_module *module)
{
	struct gmon_module *_Atomic *link = &loaded;

	while (*link != module)
		link = &(*link)->next_loaded;
	*link = module->next_loaded;
	module->is_trusted = false;
	gmon_process_record->module_changes++;
	GMON_TELL_COLLECTORS(module_unload, (module));
	module->chunk->is_loaded = false;
}

static void unload_overlapping(struct gmon_range range)
{
	FOR_EACH_LOADED (module)
		if (module != executable && module->image.code.low < range.high &&
		    module->image.code.high > range.low)
			unload(module);
}

static void load(struct gmon_module *module)
{
	module->chunk->is_loaded = true;
	GMON_TELL_COLLECTORS(module_load, (module));
	module->is_trusted = gmon_hooks_find_code(module->image.code, &module->hooks) ||
			     !gmon_loader_unloads;
	module->next_loaded = loaded;
	loaded = module;
}

/* Whether the file has been loaded before, at another address. */
static bool is_known_file(const struct gmon_module_file *file)
{
	for (const struct gmon_module *module = all; module; module = module->next)
		if (gmon_module_file_is(file, module->chunk) &&
		    !strcmp(file->path, (const char *)(module->chunk + 1)))
			return true;
	return false;
}

static struct gmon_module *add(const struct gmon_image *image, const char *loader_name,
			       const struct gmon_module_file *file, bool is_loading)
{
	size_t name_size = strlen(loader_name) + 1;
	uint64_t number = all ? all->number + 1 : 1;
	struct gmon_module *module = number <= GMON_MOST_MODULES ?
					     gmon_arena_new(sizeof(*module) + name_size) :
					     NULL;

	if (module)
		module->chunk = gmon_chunks_add(GMON_CHUNK_MODULE, file, file->size, file->size);
	if (!module || !module->chunk)
		return NULL;
	if (!is_known_file(file))
		gmon_module_names_keep(number, image, file, is_loading);
	module->number = number;
	module->image = *image;
	module->image.build_id_size = (size_t)file->chunk.build_id_size;
	memcpy(module->build_id, file->chunk.build_id, sizeof(module->build_id));
	memcpy(module->loader_name, loader_name, name_size);
	module->next = all;
	return all = module;
}

/* A plugin that comes and goes keeps one entry, and its slots. */
static struct gmon_module *enter(const struct gmon_loaded *found, bool is_loading)
{
	struct gmon_image image = found->image;
	const char *name = found->name;
	struct gmon_module *module = all;

	unload_overlapping(image.code);
	gmon_loader_complete(&image);

	const struct gmon_module_file *file = gmon_module_file_describe(&image, name);

	while (module &&
	       !(is_what_was_found(module, found) && gmon_module_file_is(file, module->chunk)))
		module = module->next;
	if (!module)
		module = add(&image, name, file, is_loading);
	if (module)
		load(module);
	return module;
}

struct search {
	uintptr_t address;
	struct gmon_module *module;
	bool is_loading; /* the caller is in the loader, which has just opened the file */
};

static void search_locked(void *argument)
{
	struct search *search = argument;
	struct gmon_loaded found;

	/* The executable must be the first module. */
	if (!executable || !gmon_loader_find(search->address, &found))
		return;
	search->module = find_loaded(&found);
	if (!search->module)
		search->module = enter(&found, search->is_loading);
}

GMON_HOOK_PATH static struct gmon_module *find_trusted(uintptr_t address)
{
	struct gmon_module *first = executable;

	if (first && gmon_range_has(first->image.code, address))
		return first;
	FOR_EACH_LOADED (module)
		if (module->is_trusted && gmon_range_has(module->image.code, address))
			return module;
	return NULL;
}

/* The loader also finds the executable, by its data.  That has an empty name, and is no library. */
static bool find_library(uintptr_t address, struct gmon_loaded *found)
{
	return gmon_loader_find(address, found) && *found->name;
}

bool gmon_is_in_library(uintptr_t address)
{
	struct gmon_loaded found;

	return find_library(address, &found);
}

static struct gmon_module *find_or_add(uintptr_t address, bool is_loading)
{
	struct search search = { address, find_trusted(address), is_loading };
	struct gmon_loaded found;

	if (search.module)
		return search.module;
	if (!find_library(address, &found))
		return NULL;
	search.module = find_loaded(&found);
	if (!search.module)
		gmon_with_record_lock(search_locked, &search);
	return search.module;
}

struct gmon_module *gmon_module_at(uintptr_t address)
{
	return find_or_add(address, false);
}

void gmon_modules_meet_if_temporary(uintptr_t address)
{
	struct gmon_loaded found;

	if (find_library(address, &found) && gmon_loader_place(found.name) >= GMON_PLACE_TEMPORARY)
		find_or_add(address, true);
}

GMON_HOOK_PATH bool gmon_modules_cover(uintptr_t address)
{
	const struct gmon_module *module = find_trusted(address);

	return module && module->is_in_arcs;
}

bool gmon_modules_prepare_arc(uintptr_t address)
{
	struct gmon_module *module = gmon_module_at(address);

	if (module)
		module->is_in_arcs = true;
	else
		unload_overlapping((struct gmon_range){ address, address + 1 });
	return module || !gmon_is_in_library(address);
}

bool gmon_modules_add_executable(void)
{
	struct gmon_module *module = add(gmon_image(), "",
					 gmon_module_file_describe(gmon_image(), NULL), true);

	/* It is set first, so that a collector that hears of it can look up other modules. */
	executable = module;
	if (module)
		load(module);
	return module;
}

void gmon_modules_trust(struct gmon_range hooks, bool is_trusted)
{
	struct gmon_module *module = gmon_record_exists() ? find_or_add(hooks.low, is_trusted) :
							    NULL;

	if (!module)
		return;
	module->hooks = hooks;
	module->is_trusted = is_trusted;
}

void gmon_modules_review(void)
{
	struct gmon_loaded found;

	FOR_EACH_LOADED (module)
		if (module != executable && !module->is_trusted &&
		    (!gmon_loader_find(module->image.code.low, &found) ||
		     !is_what_was_found(module, &found)))
			unload(module);
}

void gmon_modules_forget(void)
{
	all = NULL;
	loaded = NULL;
	executable = NULL;
	gmon_module_names_forget();
}
