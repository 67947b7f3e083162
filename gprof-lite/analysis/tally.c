/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/tally.h"

#include "analysis/reserved.h"
#include "symbols/instrumentation.h"

void tally_init(struct tally *tally, const struct symtab *symtab)
{
	*tally = (struct tally){
		.symtab = symtab,
		.self_ns = XCNEWVEC(double, symtab->symbols.length),
		.unit = unit_seconds,
	};
}

void tally_fini(struct tally *tally)
{
	free(tally->self_ns);
	free(tally->calls.items);
	free(tally->call_index);
}

static void charge(struct tally *tally, uint32_t id, double time_ns)
{
	if (is_counting_function(tally->symtab->symbols.items[id].name))
		tally->counting_ns += time_ns;
	else
		tally->self_ns[id] += time_ns;
}

static uint64_t overlap(const struct span *span, uint64_t low, uint64_t high)
{
	return (span->high < high ? span->high : high) -
	       (span->low > low ? span->low : low);
}

/* Padding never runs, so where a bin touches a function it gets no share. */
static void share_bin(struct tally *tally, uint64_t low, uint64_t high,
		      double time_ns)
{
	const struct symtab *symtab = tally->symtab;
	const struct span *spans = symtab->spans.items;
	size_t first = symtab_seek(symtab, low), end = first;
	uint64_t bytes[2] = { 0 }; /* unnamed, named */

	for (; end < symtab->spans.length && spans[end].low < high; end++)
		bytes[symtab_is_named(symtab, &spans[end])] +=
			overlap(&spans[end], low, high);

	bool named = bytes[true];

	if (!bytes[named]) {
		charge(tally, SYMBOL_ID_UNKNOWN, time_ns);
		return;
	}
	for (size_t i = first; i < end; i++)
		if (symtab_is_named(symtab, &spans[i]) == named)
			charge(tally, spans[i].symbol,
			       time_ns *
				       ((double)overlap(&spans[i], low, high) /
					(double)bytes[named]));
}

static void add_histogram(struct tally *tally,
			  const struct histogram *histogram)
{
	const struct object *object = tally->symtab->object;
	uint64_t width = histogram_bin_width(histogram);

	if (!tally->lowest_rate || histogram->rate < tally->lowest_rate)
		tally->lowest_rate = histogram->rate;
	if (histogram->rate > tally->highest_rate)
		tally->highest_rate = histogram->rate;
	if (width > tally->bin_width)
		tally->bin_width = width;
	FOR_EACH (bin, histogram->bins) {
		uint64_t low = histogram_bin_start(histogram, bin->index);
		uint64_t high = histogram_bin_start(histogram,
						    (uint64_t)bin->index + 1);
		double time_ns = bin->count * (NS_PER_UNIT / histogram->rate);

		if (bin_is_reserved(object, low, high))
			charge(tally, reserved_meaning(object, low), time_ns);
		else
			share_bin(tally, low, high, time_ns);
	}
}

/* Not libiberty's table, whose entries could not be places in an array. */
static uint32_t *find_call(const struct tally *tally, uint32_t caller,
			   uint32_t callee)
{
	size_t mask = tally->call_index_size - 1;

	for (size_t i = (size_t)gmon_mix((uint64_t)caller << 32 | callee);;
	     i++) {
		uint32_t *place = &tally->call_index[i & mask];

		if (!*place ||
		    (tally->calls.items[*place - 1].caller == caller &&
		     tally->calls.items[*place - 1].callee == callee))
			return place;
	}
}

static void grow_call_index(struct tally *tally)
{
	uint32_t position = 0;

	free(tally->call_index);
	tally->call_index_size = tally->call_index_size ?
					 4 * tally->call_index_size :
					 1024;
	tally->call_index = XCNEWVEC(uint32_t, tally->call_index_size);
	FOR_EACH (call, tally->calls)
		*find_call(tally, call->caller, call->callee) = ++position;
}

static void add_call(struct tally *tally, struct tallied_call call)
{
	if (2 * tally->calls.length >= tally->call_index_size)
		grow_call_index(tally);

	uint32_t *place = find_call(tally, call.caller, call.callee);

	if (*place) {
		/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
		tally->calls.items[*place - 1].count += call.count;
	} else {
		ARRAY_PUSH(tally->calls) = call;
		*place = (uint32_t)tally->calls.length;
	}
}

static uint32_t find_caller(const struct symtab *symtab, uint64_t address)
{
	const struct span *span = symtab_find(symtab, address);

	/* A call that ends its function returns to the padding after it. */
	if (!span || (address == span->low && !symtab_is_named(symtab, span))) {
		const struct span *before = symtab_find(symtab, address - 1);

		span = before ? before : span;
	}
	return span ? span->symbol : CALLER_OUTSIDE;
}

static void add_note(struct tally *tally, const struct profile *profile,
		     const struct arc *arc)
{
	switch (reserved_meaning(tally->symtab->object, arc->callee)) {
	case GMON_NOTE_SAMPLES_LEFT_OUT:
		if (profile->histograms.length)
			tally->unselected_ns +=
				(double)arc->caller * NS_PER_UNIT /
				profile->histograms.items[0].rate;
		break;
	case GMON_NOTE_LIBRARY_CALLS:
		tally->library_calls += arc->caller;
		break;
	case GMON_NOTE_CALLS_LOST:
		tally->lost_calls += arc->caller;
		break;
	default:
		break;
	}
}

static void add_arc(struct tally *tally, const struct arc *arc)
{
	const struct span *callee = symtab_find(tally->symtab, arc->callee);

	add_call(tally, (struct tallied_call){
				find_caller(tally->symtab, arc->caller),
				callee ? callee->symbol : SYMBOL_ID_UNKNOWN,
				arc->count,
			});
}

struct error *tally_add(struct tally *tally, const struct profile *profile)
{
	if (profile->histograms.length) {
		if (tally->highest_rate &&
		    !unit_equals(&tally->unit, &profile->unit))
			return error_advise(
				error_new(
					profile->path,
					"this profile counts %s, but an earlier one counts %s",
					profile->unit.name, tally->unit.name),
				"Read them one at a time.");
		tally->unit = profile->unit;
	}
	FOR_EACH (histogram, profile->histograms)
		add_histogram(tally, histogram);
	FOR_EACH (arc, profile->arcs)
		if (arc_is_note(tally->symtab->object, arc))
			add_note(tally, profile, arc);
		else
			add_arc(tally, arc);
	return NULL;
}
