/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/costs.h"

#include "symbols/code/instrumentation.h"

void costs_init(struct costs *costs, const struct selection *selection, enum measure_id measure)
{
	const struct profile *profile = selection->profile;
	const struct selection_settings *settings = selection->settings;
	size_t arcs = profile->unattributed.arcs.length, symbols = profile->symtab->symbols.length;
	size_t likely_parts = arcs < symbols ? arcs : symbols;

	*costs = (struct costs){
		.selection = *selection,
		.profile = profile,
		.symtab = selection->locator.symtab,
		.measure = measure,
		.sampling = &profile->sampling[measure],
		.has_stacks = profile->records.length,
		.has_counts = time_range_is_whole(settings->range) ||
			      settings->keeps_whole_run_counts,
	};
	stack_tree_init(&costs->stacks);
	/* Growing these would take much of the time of a report on a large classic file. */
	ARRAY_RESERVE(costs->parts, likely_parts);
	counter_reserve(&costs->part_index, likely_parts);
	ARRAY_RESERVE(costs->calls, arcs);
	counter_reserve(&costs->call_index, arcs);
	if (selection->locator.by_line) {
		ARRAY_RESERVE(costs->sites, arcs);
		counter_reserve(&costs->site_index, arcs);
	}
}

/* What tells the location from others of its function. */
static struct counter_key key_within(const struct locator *locator, uint32_t function,
				     const struct location *location)
{
	if (!locator->by_line)
		return (struct counter_key){ function, (uintptr_t)location->inlined, 0 };
	if (locator->has_inlined_functions)
		return (struct counter_key){ function, (uintptr_t)location->path, location->line };
	return (struct counter_key){ function, location->low, 0 };
}

struct part *costs_add_any_part(struct costs *costs, const struct location *location)
{
	const struct locator *locator = &costs->selection.locator;
	struct counter_key key = key_within(locator, location->symbol, location);
	size_t position = counter_position(&costs->part_index, key);

	if (position == costs->parts.length) {
		struct location entry = location_of_symbol(locator, location->symbol);
		bool is_entry = counter_keys_equal(key, key_within(locator, entry.symbol, &entry));

		ARRAY_PUSH(costs->parts) = (struct part){ .location = is_entry ? entry : *location,
							  .is_entry = is_entry };
	}
	return &costs->parts.items[position];
}

struct part *costs_add_part(struct costs *costs, const struct location *location)
{
	if (!filter_keeps(costs->selection.filter, TOPIC_SAMPLES, location))
		return NULL;
	return costs_add_any_part(costs, location);
}

uint32_t costs_add_sample(struct costs *costs, struct sample sample,
			  const struct location *location)
{
	struct part *part = costs_add_part(costs, location);

	if (!part)
		return NO_POSITION;
	part->self += sample.value;
	if (costs->stacks.items[sample.stack].is_from_bin)
		costs->from_bins += sample.value;
	if (frame_is_only_a_bin(&costs->stacks.items[sample.stack]))
		part->from_bins += sample.value;
	ARRAY_PUSH(costs->samples) = sample;
	return (uint32_t)costs->samples.length - 1;
}

static uint32_t add_site(struct costs *costs, uint32_t call, const struct location *location,
			 uint64_t count)
{
	size_t position = counter_position(&costs->site_index,
					   key_within(&costs->selection.locator, call, location));

	if (position == costs->sites.length)
		ARRAY_PUSH(costs->sites) = (struct site_count){ .call = call,
								.location = *location };
	costs->sites.items[position].count += count;
	return (uint32_t)position;
}

struct call_position costs_add_call(struct costs *costs, uint64_t return_address, uint32_t callee,
				    uint64_t count)
{
	struct call_position position = { NO_POSITION, NO_POSITION };
	struct location site;
	const struct symbol *symbols = costs->symtab->symbols.items;
	/* Only a stack can tell which of the user's functions a callback was for. */
	bool has_site = location_of_call(&costs->selection.locator, return_address, &site) &&
			!symbols[site.symbol].is_folded;
	uint32_t caller = has_site ? site.symbol : CALLER_OUTSIDE;

	if (symbols[callee].is_folded ||
	    !filter_keeps_call(costs->selection.filter, has_site ? &site : NULL, callee))
		return position;
	position.call = (uint32_t)counter_position(&costs->call_index,
						   (struct counter_key){ caller, callee, 0 });
	if (position.call == costs->calls.length)
		ARRAY_PUSH(costs->calls) = (struct call_count){ .caller = caller,
								.callee = callee };
	costs->calls.items[position.call].count += count;
	if (has_site && costs->selection.locator.by_line)
		position.site = add_site(costs, position.call, &site, count);
	return position;
}

/* Adds the inlined calls that lead to the arc's site, which no sample may have seen. */
static void add_inlined_calls(struct costs *costs, const struct arc *arc)
{
	const struct level *outer = NULL;

	location_levels(&costs->selection.locator, arc->caller - 1, &costs->levels);
	FOR_EACH (level, costs->levels) {
		if (costs->symtab->symbols.items[level->symbol].is_folded)
			continue;
		if (outer && outer->symbol != level->symbol) {
			struct call_position position =
				costs_add_uncounted_call(costs, outer->address + 1, level->symbol);

			if (position.call != NO_POSITION)
				costs->calls.items[position.call].calls_inside += arc->count;
		}
		outer = level;
	}
}

struct call_position costs_add_uncounted_call(struct costs *costs, uint64_t return_address,
					      uint32_t callee)
{
	struct call_position position = costs_add_call(costs, return_address, callee, 0);

	if (position.call != NO_POSITION)
		costs->calls.items[position.call].may_lack_count = true;
	if (position.site != NO_POSITION)
		costs->sites.items[position.site].may_lack_count = true;
	return position;
}

struct call_position costs_add_arc(struct costs *costs, const struct arc *arc)
{
	struct call_position position = costs_add_call(
		costs, arc->caller, symtab_callee_of_arc(costs->symtab, arc->callee), arc->count);

	if (position.call != NO_POSITION && costs->selection.locator.has_inlined_functions)
		add_inlined_calls(costs, arc);
	return position;
}

bool costs_have_own_code(const struct costs *costs)
{
	const double least_share = 0.02;
	double own = 0, other = 0;

	FOR_EACH (part, costs->parts) {
		own += part->location.symbol > SYMBOL_ID_UNKNOWN ? part->self : 0;
		other += part->location.symbol == SYMBOL_ID_LIBRARIES ? part->self : 0;
	}
	return own >= least_share * other;
}

void costs_add_unused(struct costs *costs)
{
	FOR_EACH_LOCATION (location, &costs->selection.locator, 0, UINT64_MAX) {
		const struct symbol *symbol = &costs->symtab->symbols.items[location.symbol];

		if (costs_list_if_unused(costs, location.symbol) &&
		    !is_counting_function(symbol->name))
			costs_add_part(costs, &location);
	}
}

void costs_close(struct costs *costs)
{
	counter_fini(&costs->part_index);
	counter_fini(&costs->call_index);
	counter_fini(&costs->site_index);
	free(costs->levels.items);
	costs->levels = (struct levels){ 0 };
}

void costs_fini(struct costs *costs)
{
	costs_close(costs);
	free(costs->parts.items);
	if (costs->owns_only_parts)
		return;
	stack_tree_fini(&costs->stacks);
	free(costs->frames.items);
	free(costs->samples.items);
	free(costs->moments.items);
	free(costs->shares.items);
	free(costs->arcs.items);
	free(costs->calls.items);
	free(costs->thread_calls.items);
	free(costs->sites.items);
	symbol_set_fini(&costs->only_inlined);
}
