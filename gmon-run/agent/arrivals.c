/* SPDX-License-Identifier: MIT */
#include "config.h"

#include "agent/arrivals.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/single_threaded.h>

static int read_load_count(struct dl_phdr_info *info, size_t size, void *count)
{
	(void)size;
	*(uint64_t *)count = info->dlpi_adds;
	return 1;
}

/* Since the last call, with those that have failed or gone again. */
static uint64_t count_new_loads(void)
{
	static uint64_t count;
	uint64_t before = count;

	dl_iterate_phdr(read_load_count, &count);
	return count - before;
}

/* The loader relocates only some entries, and only if it can write them. */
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

/* Whether it has constructors, but not the usual _init that calls __gmon_start__ before them. */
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

struct arrivals arrivals_at_start(void)
{
	count_new_loads();
	return (struct arrivals){ _r_debug.r_map, !__libc_single_threaded, is_start_hook_hidden() };
}

struct arrivals arrivals_with(const struct link_map *module)
{
	uint64_t loads = count_new_loads();
	struct arrivals arrivals = { .first = module };

	if (loads < count_from(module))
		return (struct arrivals){ 0 };
	loads -= count_from(module);
	/* What needs a new module is new itself. */
	for (const struct link_map *each = module->l_prev; each && loads--; each = each->l_prev)
		if (needs_any(each, arrivals.first))
			arrivals.first = each;
	for (const struct link_map *each = arrivals.first; each; each = each->l_next)
		arrivals.may_be_running |= !__libc_single_threaded && each != module &&
					   starts_unseen(each);
	return arrivals;
}

bool arrivals_came_late(struct arrivals arrivals, const struct link_map *module)
{
	return *module->l_name && (arrivals.are_late || starts_unseen(module));
}
