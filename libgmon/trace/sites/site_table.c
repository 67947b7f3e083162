/* SPDX-License-Identifier: MIT */
#include "trace/sites/site_table.h"

#include "os/arena.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "trace/process/process_trace.h"

enum { FIRST_SLOTS = 1024, SLOTS_PER_SITE = 16 };

/* The table before the first site has one empty slot, so that a search needs no check. */
static union {
	struct gmon_site_table table;
	uintptr_t words[2];
} none;
struct gmon_site_table *_Atomic gmon_site_table = &none.table;
static size_t site_count;

static void insert(struct gmon_site_table *table, const struct gmon_site *site)
{
	size_t i = gmon_site_hash(site->address);

	while (table->slots[i & table->mask])
		i++;
	table->slots[i & table->mask] = site;
}

static bool make_room(void)
{
	const struct gmon_site_table *old = gmon_site_table;
	size_t slot_count = old->mask ? 2 * (old->mask + 1) : FIRST_SLOTS;

	if (site_count * SLOTS_PER_SITE < old->mask)
		return true;

	struct gmon_site_table *table =
		gmon_arena_new(sizeof(*table) + slot_count * sizeof(*table->slots));

	if (!table)
		return false;
	table->mask = slot_count - 1;
	for (size_t i = 0; i <= old->mask; i++)
		if (old->slots[i])
			insert(table, old->slots[i]);
	gmon_site_table = table;
	return true;
}

/* Another thread may have added the site meanwhile, or its module may have come back. */
static struct gmon_site *find_again(uintptr_t address, uint64_t pinned)
{
	const struct gmon_site_table *table = gmon_site_table;
	const struct gmon_site *site;

	for (size_t i = gmon_site_hash(address); (site = table->slots[i & table->mask]); i++)
		if (site->address == address && site->pinned == pinned)
			break;
	return (struct gmon_site *)(uintptr_t)site;
}

struct request {
	uintptr_t address, function;
	enum gmon_site_kind kind;
	const struct gmon_site *site;
};

static void add(void *argument)
{
	struct request *request = argument;
	struct gmon_module *module = gmon_module_at(request->address - 1);
	uint64_t pinned = gmon_module_pin(module, request->address);
	struct gmon_site *site = find_again(request->address, pinned);

	if (!site) {
		/* A library that the record has no room for could not be named by the reader. */
		bool has_name = module || request->kind == GMON_SITE_LIBC ||
				!gmon_is_in_library(request->address - 1);

		site = has_name && make_room() ? gmon_arena_new(sizeof(*site)) : NULL;
		if (!site) {
			gmon_trace_lose_events();
			return;
		}
		site->address = request->address;
		site->function = request->function;
		site->kind = request->kind;
		site->pinned = pinned;
		gmon_site_describe(site, module);
		insert(gmon_site_table, site);
		site_count++;
	}
	site->key = site->address;
	request->site = site;
}

GMON_HOOK_PATH const struct gmon_site *gmon_site_add(uintptr_t address, enum gmon_site_kind kind,
						     uintptr_t function)
{
	struct request request = { address, function, kind, NULL };

	/* The lock would not keep an intruder and its creator apart. */
	if (!gmon_is_intruder())
		gmon_with_record_lock(add, &request);
	return request.site;
}

void gmon_site_table_unload(struct gmon_range code)
{
	const struct gmon_site_table *table = gmon_site_table;

	for (size_t i = 0; i <= table->mask; i++) {
		struct gmon_site *site = (struct gmon_site *)(uintptr_t)table->slots[i];

		if (site && gmon_range_has(code, site->address - 1))
			site->key = 0;
	}
}

void gmon_site_table_forget(void)
{
	gmon_site_table = &none.table;
	site_count = 0;
	gmon_sites_forget_numbers();
}
