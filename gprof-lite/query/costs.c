/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/costs.h"

#include "input/special_addresses.h"
#include "symbols/instrumentation.h"
#include "symbols/symbol_set.h"

/* NULL if reports leave it out. */
static struct part *part_at(struct tally *tally, const struct place *place)
{
	const struct locator *locator = tally->locator;
	const struct symbol *symbol = place_symbol(locator, place);

	if (!selection_keeps(tally->selection, TOPIC_SAMPLES, place))
		return NULL;

	size_t position = counter_position(
		&tally->part_index,
		(struct counter_key){ place->symbol,
				      locator->by_line ? place->low : (uintptr_t)place->inlined,
				      0 });

	if (position == tally->parts.length) {
		struct part part = { .place = *place };

		part.is_entry = locator->by_line ? place->low == symbol->address : !place->inlined;
		if (part.is_entry)
			part.place = place_of_symbol(locator, place->symbol);
		ARRAY_PUSH(tally->parts) = part;
	}
	return &tally->parts.items[position];
}

static void add_entry_part(struct tally *tally, uint32_t symbol)
{
	struct place place = place_of_symbol(tally->locator, symbol);

	part_at(tally, &place);
}

static void charge(struct tally *tally, const struct place *place, double time_ns)
{
	if (is_counting_function(place_symbol(tally->locator, place)->name)) {
		tally->counting_ns += time_ns;
		return;
	}

	struct part *part = part_at(tally, place);

	if (!part)
		return;
	part->self_ns += time_ns;
	part->stackless_ns += time_ns;
}

/*
 * A sample is at the start of an instruction, and the last byte of a line is
 * seldom that.  The last byte of a function often is, as x86's ret.
 */
static uint64_t edge_in_bin(const struct tally *tally, uint64_t address,
			    const struct summed_bin *bin)
{
	if (address <= bin->low)
		return bin->low;
	if (address >= bin->high)
		return bin->high;

	const struct span *span = symtab_find(tally->locator->symtab, address);

	return span && span->low < address ? address & ~UINT64_C(1) : address;
}

static uint64_t overlap(const struct tally *tally, const struct place *place,
			const struct summed_bin *bin)
{
	return edge_in_bin(tally, place->high, bin) - edge_in_bin(tally, place->low, bin);
}

static bool is_gap(const struct tally *tally, const struct place *place)
{
	return place_symbol(tally->locator, place)->kind == SYMBOL_GAP;
}

/* Padding never runs, so where a bin touches a function it gets no share. */
static void share_bin(struct tally *tally, const struct summed_bin *bin, double time_ns)
{
	uint64_t bytes[2] = { 0 }; /* of functions, of gaps */

	FOR_EACH_PLACE (place, tally->locator, bin->low, bin->high)
		bytes[is_gap(tally, &place)] += overlap(tally, &place, bin);

	bool to_gaps = !bytes[false];

	if (!bytes[to_gaps]) {
		charge(tally, &(struct place){ .symbol = SYMBOL_ID_UNKNOWN }, time_ns);
		return;
	}
	FOR_EACH_PLACE (place, tally->locator, bin->low, bin->high)
		if (is_gap(tally, &place) == to_gaps)
			charge(tally, &place,
			       time_ns * ((double)overlap(tally, &place, bin) /
					  (double)bytes[to_gaps]));
}

static void add_bin(struct tally *tally, const struct summed_bin *bin)
{
	const struct object *object = tally->locator->symtab->object;
	double time_ns = (double)bin->count * (NS_PER_UNIT / bin->rate);

	tally->sampled_ns += time_ns;
	if (bin_is_reserved(object, bin->low, bin->high))
		charge(tally, &(struct place){ .symbol = reserved_meaning(object, bin->low) },
		       time_ns);
	else
		share_bin(tally, bin, time_ns);
}

static size_t add_site(struct tally *tally, struct tallied_site site)
{
	size_t position = counter_position(&tally->site_index,
					   (struct counter_key){ site.call, site.place.low, 0 });

	if (position == tally->sites.length)
		ARRAY_PUSH(tally->sites) = site;
	else
		tally->sites.items[position].count += site.count;
	return position;
}

/* Returns its position, or NO_POSITION if it is deleted. */
static size_t add_call(struct tally *tally, uint64_t return_address, uint32_t callee,
		       uint64_t count, size_t *site_position)
{
	struct place site;
	bool has_site = place_of_call(tally->locator, return_address, &site);
	struct tallied_call call = { has_site ? site.symbol : CALLER_OUTSIDE, callee, 0, false };

	if (!selection_keeps_call(tally->selection, has_site ? &site : NULL, call.callee))
		return NO_POSITION;

	size_t position = counter_position(&tally->call_index,
					   (struct counter_key){ call.caller, call.callee, 0 });

	if (position == tally->calls.length)
		ARRAY_PUSH(tally->calls) = call;
	tally->calls.items[position].count += count;
	if (has_site && tally->locator->by_line)
		*site_position = add_site(tally,
					  (struct tallied_site){ position, site, count, false });
	return position;
}

void tally_add_arc(struct tally *tally, const struct arc *arc)
{
	size_t site;

	add_call(tally, arc->caller, symtab_callee_of_arc(tally->locator->symtab, arc->callee),
		 arc->count, &site);
}

/* A call that only stacks show has a count of 0; recursion needs no such line. */
static void add_frame(struct tally *tally, const struct frame *frame)
{
	struct tallied_frame tallied = { frame->parent, frame->symbol, NO_POSITION, NO_POSITION, 0,
					 frame->is_cut };

	if (frame->parent != FRAME_TOP && frame->site &&
	    frame->symbol != tally->frames.items[frame->parent].symbol) {
		tallied.call = add_call(tally, frame->site, frame->symbol, 0, &tallied.site);
		if (tallied.call == NO_POSITION)
			tallied.parent = FRAME_TOP;
		else
			tally->calls.items[tallied.call].may_lack_count = true;
		if (tallied.site != NO_POSITION)
			tally->sites.items[tallied.site].may_lack_count = true;
	}
	ARRAY_PUSH(tally->frames) = tallied;
}

static void add_sample(struct tally *tally, const struct sample *sample)
{
	struct tallied_frame *frame = &tally->frames.items[sample->frame];
	struct place place = { .symbol = frame->symbol };

	if (sample->address)
		place_from(tally->locator, sample->address, &place);

	struct part *part = part_at(tally, &place);

	tally->sampled_ns += sample->time_ns;
	if (!part)
		return;
	part->self_ns += sample->time_ns;
	frame->self_ns += sample->time_ns;
}

static void add_stacks(struct tally *tally)
{
	FOR_EACH (arc, tally->stacks->arcs)
		tally_add_arc(tally, arc);
	FOR_EACH (frame, tally->stacks->frames)
		add_frame(tally, frame);
	FOR_EACH (sample, tally->stacks->samples)
		add_sample(tally, sample);
}

static bool site_is_unsure(const struct tally *tally, const struct summed_arc *arc)
{
	struct place first, last;

	return arc->caller != arc->other_caller &&
	       place_of_call(tally->locator, arc->caller, &first) &&
	       place_of_call(tally->locator, arc->other_caller, &last) &&
	       (first.symbol != last.symbol || first.path != last.path || first.line != last.line);
}

void tally_init(struct tally *tally, const struct sum *sum, const struct stacks *stacks,
		const struct locator *locator, const struct selection *selection)
{
	size_t symbols = locator->symtab->symbols.length;
	/* With --per-thread there are many tallies, each of few symbols. */
	size_t figures = sum->bins.length + sum->arcs.length + stacks->samples.length +
			 stacks->arcs.length;
	size_t likely_parts = figures < symbols ? figures : symbols;
	AUTO(symbol_set) struct symbol_set called = { 0 };

	*tally = (struct tally){
		.sum = sum, .stacks = stacks, .locator = locator, .selection = selection
	};
	ARRAY_RESERVE(tally->parts, likely_parts);
	ARRAY_RESERVE(tally->calls, sum->arcs.length);
	counter_reserve(&tally->part_index, likely_parts);
	counter_reserve(&tally->call_index, sum->arcs.length);
	if (locator->by_line) {
		ARRAY_RESERVE(tally->sites, sum->arcs.length);
		counter_reserve(&tally->site_index, sum->arcs.length);
	}
	FOR_EACH (bin, sum->bins)
		add_bin(tally, bin);
	FOR_EACH (arc, sum->arcs) {
		tally_add_arc(tally, &(struct arc){ arc->caller, arc->callee, arc->count });
		if (site_is_unsure(tally, arc))
			tally->calls_of_unsure_site += arc->count;
	}
	add_stacks(tally);
	FOR_EACH (call, tally->calls)
		symbol_set_add(&called, call->callee);
	for (uint32_t id = 0; symbol_set_seek(&called, &id); id++)
		add_entry_part(tally, id);
}

void tally_add_unused(struct tally *tally)
{
	FOR_EACH_PLACE (place, tally->locator, 0, UINT64_MAX) {
		const struct symbol *symbol = place_symbol(tally->locator, &place);

		if (symbol_is_own_function(tally->locator->symtab, symbol) &&
		    !is_counting_function(symbol->name))
			part_at(tally, &place);
	}
}

void tally_close(struct tally *tally)
{
	counter_fini(&tally->part_index);
	counter_fini(&tally->call_index);
	counter_fini(&tally->site_index);
}

void tally_fini(struct tally *tally)
{
	tally_close(tally);
	free(tally->parts.items);
	free(tally->calls.items);
	free(tally->sites.items);
	free(tally->frames.items);
}
