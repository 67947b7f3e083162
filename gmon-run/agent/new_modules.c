/* SPDX-License-Identifier: MIT */
#include "config.h"

#include "agent/new_modules.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/single_threaded.h>

static int read_load_count(struct dl_phdr_info *info, size_t size, void *count)
{
	(void)size;
	*(uint64_t *)count = info->dlpi_adds;
	return 1;
}

/* How many modules were loaded since the last call, with those that have failed or gone again. */
static uint64_t count_new_loads(void)
{
	static uint64_t count;
	uint64_t before = count;

	dl_iterate_phdr(read_load_count, &count);
	return count - before;
}

/* The loader relocates only some dynamic entries, and only if it can write to them. */
static const char *dynamic_address(const struct link_map *module, ElfW(Sxword) tag)
{
	for (const ElfW(Dyn) *entry = module->l_ld; entry && entry->d_tag; entry++)
		if (entry->d_tag == tag)
			return (const char *)(entry->d_un.d_ptr +
					      (entry->d_un.d_ptr < module->l_addr ? module->l_addr :
										    0));
	return NULL;
}

static uint64_t count_from(const struct link_map *module)
{
	uint64_t count = 1;

	while ((module = module->l_next))
		count++;
	return count;
}

static bool is_listed(const char *name, const struct link_map *from)
{
	while (from && strcmp(basename(from->l_name), basename(name)) != 0)
		from = from->l_next;
	return from;
}

static bool needs_any(const struct link_map *module, const struct link_map *from)
{
	const char *names = dynamic_address(module, DT_STRTAB);

	for (const ElfW(Dyn) *entry = module->l_ld; names && entry->d_tag; entry++)
		if (entry->d_tag == DT_NEEDED && is_listed(names + entry->d_un.d_val, from))
			return true;
	return false;
}

/*
 * Whether a module has constructors, but not the usual _init that calls __gmon_start__ before them.
 */
static bool starts_unseen(const struct link_map *module)
{
	static const char landing_pad[] = "\xf3\x0f\x1e\xfa";
	static const char usual[] = "\x48\x83\xec\x08\x48\x8b\x05"; /* sub $8, %rsp; mov (%rip) */
	const char *init = dynamic_address(module, DT_INIT);

	if (!init)
		return dynamic_address(module, DT_INIT_ARRAY);
	if (!strncmp(init, landing_pad, strlen(landing_pad)))
		init += strlen(landing_pad);
	return strncmp(init, usual, strlen(usual)) != 0;
}

__attribute__((visibility("default"))) void __gmon_start__(void);

/* A program that was built with -pg has its own, so the agent waits for its turn as a library. */
static bool is_start_hook_hidden(void)
{
	struct dl_find_object found;

	return !_dl_find_object((void *)(uintptr_t)__gmon_start__, &found) &&
	       !*found.dlfo_link_map->l_name;
}

struct new_modules new_modules_at_start(void)
{
	count_new_loads();
	return (struct new_modules){ _r_debug.r_map, !__libc_single_threaded,
				     is_start_hook_hidden() };
}

struct new_modules new_modules_with(const struct link_map *module)
{
	uint64_t loads = count_new_loads();
	struct new_modules modules = { .first = module };

	if (loads < count_from(module))
		return (struct new_modules){ 0 };
	loads -= count_from(module);
	/* A module that needs a new one is new itself. */
	for (const struct link_map *each = module->l_prev; each && loads--; each = each->l_prev)
		if (needs_any(each, modules.first))
			modules.first = each;
	for (const struct link_map *each = modules.first; each; each = each->l_next)
		modules.may_be_running |= !__libc_single_threaded && each != module &&
					  starts_unseen(each);
	return modules;
}

bool new_modules_came_late(struct new_modules modules, const struct link_map *module)
{
	return *module->l_name && (modules.are_late || starts_unseen(module));
}
