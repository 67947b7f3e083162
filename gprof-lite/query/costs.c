/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/costs.h"

#include "symbols/instrumentation.h"

void costs_init(struct costs *costs, const struct selection *selection, enum measure_id measure)
{
	const struct profile *profile = selection->profile;
	const struct selection_settings *settings = selection->settings;
	size_t arcs = profile->unattributed.arcs.length, symbols = profile->symtab->symbols.length;
	size_t likely_parts = arcs < symbols ? arcs : symbols;

	*costs = (struct costs){
		.selection = *selection,
		.profile = profile,
		.symtab = profile->symtab,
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

struct part *costs_add_any_part(struct costs *costs, const struct location *location)
{
	const struct locator *locator = &costs->selection.locator;
	uint64_t detail = locator->by_line ? location->low : (uintptr_t)location->inlined;
	size_t position = counter_position(&costs->part_index,
					   (struct counter_key){ location->symbol, detail, 0 });

	if (position == costs->parts.length) {
		bool is_entry = locator->by_line ?
					location->low ==
						location_symbol(locator, location)->address :
					!location->inlined;

		ARRAY_PUSH(costs->parts) = (struct part){
			.location = is_entry ? location_of_symbol(locator, location->symbol) :
					       *location,
			.is_entry = is_entry,
		};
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
		part->from_bins += sample.value;
	ARRAY_PUSH(costs->samples) = sample;
	return (uint32_t)costs->samples.length - 1;
}

static uint32_t add_site(struct costs *costs, uint32_t call, const struct location *location,
			 uint64_t count)
{
	size_t position = counter_position(&costs->site_index,
					   (struct counter_key){ call, location->low, 0 });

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
	bool has_site = location_of_call(&costs->selection.locator, return_address, &site);
	uint32_t caller = has_site ? site.symbol : CALLER_OUTSIDE;

	if (!filter_keeps_call(costs->selection.filter, has_site ? &site : NULL, callee))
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

struct call_position costs_add_arc(struct costs *costs, const struct arc *arc)
{
	return costs_add_call(costs, arc->caller, symtab_callee_of_arc(costs->symtab, arc->callee),
			      arc->count);
}

void costs_add_unused(struct costs *costs)
{
	FOR_EACH_LOCATION (location, &costs->selection.locator, 0, UINT64_MAX) {
		const struct symbol *symbol = &costs->symtab->symbols.items[location.symbol];

		if (symbol_is_own_function(costs->symtab, symbol) &&
		    !is_counting_function(symbol->name))
			costs_add_part(costs, &location);
	}
}

void costs_close(struct costs *costs)
{
	counter_fini(&costs->part_index);
	counter_fini(&costs->call_index);
	counter_fini(&costs->site_index);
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
}
