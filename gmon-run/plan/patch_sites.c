/* SPDX-License-Identifier: MIT */
#include "plan/patch_sites.h"

#include "base/protocol.h"

struct placing {
	struct code_map *map;
	const struct instruction *start, *end; /* the instructions of the function */
	struct patch_sites *sites;
};

static uint32_t size_of(const struct patch_site *site)
{
	return site->end - site->first->address;
}

static bool is_spare(const struct code_map *map, uint32_t address)
{
	return (marks_at(map, address) & (MARK_PADDING | MARK_TAKEN)) == MARK_PADDING;
}

/* Returns why the instruction cannot be moved, or no reason. */
static enum gmon_reason find_obstacle(const struct code_map *map,
				      const struct instruction *instruction)
{
	for (uint32_t at = instruction->address; at < end_of(instruction); at++)
		if ((marks_at(map, at) & MARK_TAKEN) ||
		    (at > instruction->address && (marks_at(map, at) & MARK_TARGET)))
			return GMON_REASON_JUMPED_INTO;
	/* An indirect branch must still find its landing pad. */
	return instruction->kind == FIXED || instruction->kind == LANDING ? GMON_REASON_UNMOVABLE :
									    GMON_REASON_NONE;
}

/* Returns why a site cannot go on from this instruction to the next, or no reason. */
static enum gmon_reason find_break(const struct code_map *map,
				   const struct instruction *instruction)
{
	if (!falls_through(instruction))
		return GMON_REASON_TOO_SHORT;
	if (instruction->kind == CALL || instruction->kind == CALL_INDIRECT)
		return GMON_REASON_UNMOVABLE;
	return marks_at(map, end_of(instruction)) & MARK_TARGET ? GMON_REASON_JUMPED_INTO :
								  GMON_REASON_NONE;
}

/* Extends the site until a long jump fits.  Returns what has stopped it, or no reason. */
static enum gmon_reason grow_forward(const struct placing *placing, struct patch_site *site)
{
	const struct code_map *map = placing->map;

	while (size_of(site) < LONG_JUMP_SIZE) {
		const struct instruction *next = site->last + 1;

		if (!falls_through(site->last) && is_spare(map, site->end)) {
			site->end++;
			continue;
		}

		enum gmon_reason problem = next == placing->end ? GMON_REASON_TOO_SHORT :
								  find_break(map, site->last);

		if (problem || (problem = find_obstacle(map, next)))
			return problem;
		site->last = next;
		site->end = end_of(next);
	}
	return GMON_REASON_NONE;
}

static void set_taken(struct code_map *map, uint32_t from, uint32_t to, bool is_taken)
{
	for (uint32_t at = from; at < to; at++)
		map->marks[at - map->low] = (uint8_t)((marks_at(map, at) & ~(unsigned)MARK_TAKEN) |
						      (is_taken ? MARK_TAKEN : 0));
}

static void take(struct code_map *map, const struct patch_site *site, bool is_taken)
{
	set_taken(map, site->first->address, site->end, is_taken);
	if (site->trampoline)
		set_taken(map, site->trampoline, site->trampoline + LONG_JUMP_SIZE, is_taken);
}

static void keep(const struct placing *placing, struct patch_site site)
{
	take(placing->map, &site, true);
	ARRAY_PUSH(*placing->sites) = site;
}

static bool is_in_reach(const struct patch_site *site, int64_t address)
{
	int64_t distance = address - (site->first->address + SHORT_JUMP_SIZE);

	return distance >= INT8_MIN && distance <= INT8_MAX;
}

/* A signal handler that unwinds from the trampoline must find the true caller, or none. */
static bool is_usable_trampoline(const struct code_map *map, const struct patch_site *site,
				 uint32_t trampoline)
{
	return is_in_reach(site, trampoline) &&
	       (code_map_stack_at(map, trampoline) == STACK_UNKNOWN ||
		code_map_frames_agree(map, site->first->address, trampoline));
}

/* Finds a trampoline at the far end of padding, whose start the exit before it may need. */
static uint32_t find_padding(const struct code_map *map, const struct patch_site *site)
{
	unsigned run = 0;

	for (int64_t at = site->first->address + SHORT_JUMP_SIZE + INT8_MAX + LONG_JUMP_SIZE - 1;
	     at >= site->first->address || is_in_reach(site, at); at--) {
		run = is_spare(map, (uint32_t)at) ? run + 1 : 0;
		if (run >= LONG_JUMP_SIZE && is_usable_trampoline(map, site, (uint32_t)at))
			return (uint32_t)at;
	}
	return 0;
}

static bool has_trampoline_in(const struct patch_sites *sites, const struct patch_site *host)
{
	FOR_EACH (site, *sites)
		if (site->trampoline >= host->first->address && site->trampoline < host->end)
			return true;
	return false;
}

/* Finds a trampoline in the bytes that a large site leaves unused behind its own jump. */
static uint32_t find_leftover(const struct placing *placing, const struct patch_site *site)
{
	FOR_EACH (host, *placing->sites) {
		uint32_t trampoline = host->end - LONG_JUMP_SIZE;

		if (size_of(host) >= 2 * LONG_JUMP_SIZE &&
		    !has_trampoline_in(placing->sites, host) &&
		    is_usable_trampoline(placing->map, site, trampoline))
			return trampoline;
	}
	return 0;
}

static bool can_make_way(const struct code_map *map, const struct instruction *instruction)
{
	return instruction->kind == PLAIN && !find_obstacle(map, instruction);
}

/* Unoptimised code has no padding.  This adds a site large enough for its jump and a trampoline. */
static uint32_t make_room(const struct placing *placing, const struct patch_site *site)
{
	const struct instruction *first = site->first;

	while (first > placing->start && is_in_reach(site, first[-1].address + LONG_JUMP_SIZE))
		first--;
	for (const struct instruction *last = first;
	     last < placing->end && is_in_reach(site, first->address + LONG_JUMP_SIZE); last++) {
		if (marks_at(placing->map, last->address) & MARK_TARGET)
			first = last;
		if (!can_make_way(placing->map, last)) {
			first = last + 1;
		} else if (end_of(last) - first->address >= 2 * LONG_JUMP_SIZE &&
			   is_usable_trampoline(placing->map, site,
						first->address + LONG_JUMP_SIZE)) {
			keep(placing, (struct patch_site){ first, last, end_of(last), 0 });
			return first->address + LONG_JUMP_SIZE;
		}
	}
	return 0;
}

/* Adds the site to the list in any case.  Fails if it needs a trampoline, and finds none. */
static bool add_site(const struct placing *placing, struct patch_site site)
{
	size_t position = placing->sites->length;

	keep(placing, site);
	if (size_of(&site) < SHORT_JUMP_SIZE || size_of(&site) >= LONG_JUMP_SIZE)
		return size_of(&site) >= LONG_JUMP_SIZE;
	site.trampoline = find_padding(placing->map, &site);
	if (!site.trampoline)
		site.trampoline = find_leftover(placing, &site);
	if (!site.trampoline)
		site.trampoline = make_room(placing, &site);
	take(placing->map, &site, true);
	placing->sites->items[position] = site;
	return site.trampoline;
}

static enum gmon_reason place_entry(const struct placing *placing)
{
	struct patch_site site = { placing->start, placing->start, end_of(placing->start), 0 };
	enum gmon_reason problem = find_obstacle(placing->map, placing->start);

	if (problem)
		return problem;
	problem = grow_forward(placing, &site);
	return add_site(placing, site) ? GMON_REASON_NONE : problem;
}

static struct patch_site *site_with(const struct placing *placing,
				    const struct instruction *instruction)
{
	if (marks_at(placing->map, instruction->address) & MARK_TAKEN)
		for (size_t i = placing->sites->length; i--;)
			if (instruction >= placing->sites->items[i].first &&
			    instruction <= placing->sites->items[i].last)
				return &placing->sites->items[i];
	return NULL;
}

/* The site of an exit grows backwards, and joins the site before it if they meet. */
static bool place_exit(const struct placing *placing, const struct instruction *exit)
{
	struct code_map *map = placing->map;
	struct patch_site site = { exit, exit, end_of(exit), 0 };

	if (site_with(placing, exit))
		return true;
	if (find_obstacle(map, exit))
		return false;
	grow_forward(placing, &site);
	while (size_of(&site) < LONG_JUMP_SIZE && !find_break(map, site.first - 1)) {
		struct patch_site *before = site_with(placing, site.first - 1);

		if (before) {
			before->last = site.last;
			before->end = site.end;
			take(map, before, true);
			return true;
		}
		if (find_obstacle(map, site.first - 1))
			break;
		site.first--;
	}
	return add_site(placing, site);
}

enum gmon_reason patch_sites_place(struct patch_sites *sites, struct code_map *map,
				   const struct function *function, const struct exits *exits)
{
	struct code code = code_of(map, function);
	const struct instruction *first = code.items +
					  (code.items->kind == LANDING && code.length > 1);

	sites->length = 0;
	if ((marks_at(map, function->low) | marks_at(map, first->address)) & MARK_LOOP)
		return GMON_REASON_LOOPS_TO_START;
	/* A no-op after the landing pad may be a target: -fpatchable-function-entry lists it. */
	if (first != code.items && (marks_at(map, first->address) & MARK_TARGET) &&
	    first->kind != FILLER)
		return GMON_REASON_JUMPED_INTO;

	struct placing placing = { map, first, code.items + code.length, sites };
	enum gmon_reason problem = place_entry(&placing);

	FOR_EACH (exit, *exits)
		if (!problem && !place_exit(&placing, *exit))
			problem = GMON_REASON_TOO_SHORT;
	if (problem)
		FOR_EACH (site, *sites)
			take(map, site, false);
	return problem;
}

/* The site after a call grows forwards, and joins the site after it if they meet. */
static void place_return(const struct placing *placing, const struct instruction *first)
{
	struct code_map *map = placing->map;
	struct patch_site site = { first, first, end_of(first), 0 };

	if (find_obstacle(map, first) || is_spare(map, first->address))
		return;

	bool may_join = grow_forward(placing, &site) && site.last + 1 < placing->end &&
			!find_break(map, site.last);
	struct patch_site *after = may_join ? site_with(placing, site.last + 1) : NULL;

	if (after && !after->trampoline && !has_trampoline_in(placing->sites, after)) {
		after->first = first;
		take(map, after, true);
	} else if (!add_site(placing, site)) {
		take(map, &site, false);
		placing->sites->length--;
	}
}

void patch_sites_add_returns(struct patch_sites *sites, struct code_map *map,
			     const struct function *function)
{
	struct code code = code_of(map, function);
	struct placing placing = { map, sites->length ? sites->items->first : code.items,
				   code.items + code.length, sites };

	for (const struct instruction *at = placing.start; at + 1 < placing.end; at++)
		if (call_may_end_unseen(map, at))
			place_return(&placing, at + 1);
}
