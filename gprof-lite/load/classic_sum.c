/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/classic_sum.h"

#include "input/special_addresses.h"
#include "load/call_sites.h"

void sum_init(struct sum *sum, const struct symtab *symtab)
{
	*sum = (struct sum){ .symtab = symtab, .unit = unit_seconds };
}

static void free_counts(struct sum *sum)
{
	counter_fini(&sum->bin_counts);
	counter_fini(&sum->arc_counts);
	counter_fini(&sum->block_counts);
	counter_fini(&sum->shape_counts);
}

void sum_fini(struct sum *sum)
{
	free_counts(sum);
	uncounted_fini(&sum->uncounted);
	free(sum->bins.items);
	free(sum->arcs.items);
	free(sum->blocks.items);
	free(sum->shapes.items);
}

/* If all counts together fit 64 bits, no later sum of some of them can wrap. */
static bool add_to_total(struct sum *sum, const struct profile *profile)
{
	uint64_t total = sum->total_count;
	bool wrapped = false;

	FOR_EACH (histogram, profile->histograms)
		FOR_EACH (bin, histogram->bins)
			wrapped |= __builtin_add_overflow(total, bin->count, &total);
	FOR_EACH (arc, profile->arcs)
		wrapped |= __builtin_add_overflow(total, arc->count, &total);
	FOR_EACH (block, profile->blocks)
		wrapped |= __builtin_add_overflow(total, block->count, &total);
	sum->total_count = total;
	return !wrapped;
}

void sum_add_rate(struct sum *sum, uint32_t rate, uint64_t bin_width)
{
	if (!sum->lowest_rate || rate < sum->lowest_rate)
		sum->lowest_rate = rate;
	if (rate > sum->highest_rate)
		sum->highest_rate = rate;
	if (bin_width > sum->bin_width)
		sum->bin_width = bin_width;
}

static void add_histogram(struct sum *sum, const struct histogram *histogram)
{
	sum_add_rate(sum, histogram->rate, histogram_bin_width(histogram));
	counter_add(&sum->shape_counts,
		    (struct counter_key){ histogram->low, histogram->high, histogram->bin_count },
		    1);
	FOR_EACH (bin, histogram->bins)
		counter_add(&sum->bin_counts,
			    (struct counter_key){
				    histogram_bin_start(histogram, bin->index),
				    histogram_bin_start(histogram, (uint64_t)bin->index + 1),
				    histogram->rate },
			    bin->count);
}

static void add_note(struct sum *sum, const struct profile *profile, const struct arc *arc)
{
	switch (reserved_meaning(sum->symtab->object, arc->callee)) {
	case GMON_NOTE_SAMPLES_LEFT_OUT:
		if (profile->histograms.length)
			sum->unselected_ns += (double)arc->caller * NS_PER_UNIT /
					      profile->histograms.items[0].rate;
		break;
	case GMON_NOTE_LIBRARY_CALLS:
		sum->library_calls += arc->caller;
		break;
	case GMON_NOTE_CALLS_LOST:
		sum->lost_calls += arc->caller;
		break;
	default:
		break;
	}
}

/* Those of the first profile need no search: a pair may be listed twice. */
static void add_arcs(struct sum *sum, const struct profile *profile)
{
	const struct object *object = sum->symtab->object;
	uint64_t window = call_site_window(profile, object);
	bool is_first = !sum->arc_counts.length;

	if (is_first)
		ARRAY_RESERVE(sum->arc_counts, profile->arcs.length);
	sum->has_exact_callers |= window <= 1;
	sum->arc_counts.expected = 0;
	FOR_EACH (arc, profile->arcs) {
		struct counter_key key = { arc->caller, arc->callee, window };

		if (arc_is_note(object, arc))
			add_note(sum, profile, arc);
		else if (is_first)
			ARRAY_PUSH(sum->arc_counts) = (struct counted){ key, arc->count };
		else
			counter_add(&sum->arc_counts, key, arc->count);
	}
}

static struct error *adopt_unit(struct sum *sum, const char *path, const struct unit *unit)
{
	if (sum->highest_rate && !unit_equals(&sum->unit, unit))
		return error_advise(
			error_new(path, "this profile counts %s, but an earlier one counts %s",
				  unit->name, sum->unit.name),
			"Read them one at a time.");
	sum->unit = *unit;
	return NULL;
}

static struct error *too_many(const char *path)
{
	return error_advise(
		error_new(path,
			  "the counts add up to more than 64 bits can hold; the file is damaged"),
		"Run the program again for a fresh profile.");
}

struct error *sum_admit(struct sum *sum, const char *path, uint64_t calls)
{
	sum->lacks_callers = false;
	if (__builtin_add_overflow(sum->total_count, calls, &sum->total_count))
		return too_many(path);
	return adopt_unit(sum, path, &unit_seconds);
}

struct error *sum_add(struct sum *sum, const struct profile *profile)
{
	struct error *error = profile->histograms.length ?
				      adopt_unit(sum, profile->path, &profile->unit) :
				      NULL;

	if (error)
		return error;
	if (!add_to_total(sum, profile))
		return too_many(profile->path);
	sum->lacks_callers = profile->format == PROFILE_MON &&
			     (sum->lacks_callers || !sum->profile_count);
	sum->has_foreign |= !profile->stamp.present;
	sum->profile_count++;
	FOR_EACH (histogram, profile->histograms)
		add_histogram(sum, histogram);
	add_arcs(sum, profile);
	FOR_EACH (block, profile->blocks)
		counter_add(&sum->block_counts, (struct counter_key){ .first = block->address },
			    block->count);
	return NULL;
}

void sum_finish(struct sum *sum)
{
	FOR_EACH (item, sum->bin_counts)
		ARRAY_PUSH(sum->bins) = (struct summed_bin){ item->key.first, item->key.second,
							     item->count,
							     (uint32_t)item->key.third };
	ARRAY_RESERVE(sum->arcs, sum->arc_counts.length);
	FOR_EACH (item, sum->arc_counts) {
		struct arc arc = { item->key.first, item->key.second, item->count };
		struct call_site site = call_site_find(sum->symtab, &arc, item->key.third);

		ARRAY_PUSH(sum->arcs) = (struct summed_arc){ site.first, site.last, arc.callee,
							     arc.count, arc.caller };
	}
	FOR_EACH (item, sum->block_counts)
		ARRAY_PUSH(sum->blocks) = (struct block){ item->key.first, item->count };
	FOR_EACH (item, sum->shape_counts)
		ARRAY_PUSH(sum->shapes) =
			(struct histogram){ .low = item->key.first,
					    .high = item->key.second,
					    .bin_count = (uint32_t)item->key.third };
	free_counts(sum);
}
