/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/classic_sum.h"

#include "input/special_addresses.h"
#include "load/call_sites.h"

void classic_sum_init(struct classic_sum *sum, const struct symtab *symtab)
{
	*sum = (struct classic_sum){ .symtab = symtab,
				     .sampling.measure = measures[MEASURE_CPU_TIME] };
}

static void free_counts(struct classic_sum *sum)
{
	counter_fini(&sum->bin_counts);
	counter_fini(&sum->arc_counts);
	counter_fini(&sum->block_counts);
	counter_fini(&sum->shape_counts);
}

void classic_sum_fini(struct classic_sum *sum)
{
	free_counts(sum);
	free(sum->recorded_callers.items);
	free(sum->unsure_sites.items);
	free(sum->bins.items);
	free(sum->arcs.items);
	free(sum->blocks.items);
	free(sum->shapes.items);
}

/* Fails if the total no longer fits. */
static bool add_to_total(struct classic_sum *sum, const struct classic_file *file)
{
	uint64_t total = sum->total_count;
	bool wrapped = false;

	FOR_EACH (histogram, file->histograms)
		FOR_EACH (bin, histogram->bins)
			wrapped |= __builtin_add_overflow(total, bin->count, &total);
	FOR_EACH (arc, file->arcs)
		wrapped |= __builtin_add_overflow(total, arc->count, &total);
	FOR_EACH (block, file->blocks)
		wrapped |= __builtin_add_overflow(total, block->count, &total);
	sum->total_count = total;
	return !wrapped;
}

static void add_histogram(struct classic_sum *sum, const struct histogram *histogram)
{
	sampling_add_rate(&sum->sampling, histogram->rate, histogram_bin_width(histogram));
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

static void add_special_arc(struct classic_sum *sum, const struct classic_file *file,
			    const struct arc *arc)
{
	switch (special_meaning(sum->symtab->object, arc->callee)) {
	case GMON_NOTE_SAMPLES_LEFT_OUT:
		if (file->histograms.length)
			sum->sampling.unselected += (double)arc->caller *
						    sum->sampling.measure.values_per_unit /
						    file->histograms.items[0].rate;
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

/* The first file's arcs need no search, because the sum may list a pair twice. */
static void add_arcs(struct classic_sum *sum, const struct classic_file *file)
{
	const struct object *object = sum->symtab->object;
	uint64_t window = call_site_window(file, object);
	bool is_first = !sum->arc_counts.length;

	if (is_first)
		ARRAY_RESERVE(sum->arc_counts, file->arcs.length);
	sum->has_exact_callers |= window <= 1;
	sum->arc_counts.expected = 0;
	FOR_EACH (arc, file->arcs) {
		struct counter_key key = { arc->caller, arc->callee, window };

		if (arc_is_special(object, arc))
			add_special_arc(sum, file, arc);
		else if (is_first)
			ARRAY_PUSH(sum->arc_counts) = (struct counted){ key, arc->count };
		else
			counter_add(&sum->arc_counts, key, arc->count);
	}
}

static struct error *adopt_unit(struct classic_sum *sum, const char *path, const struct unit *unit)
{
	if (sum->sampling.highest_rate && !unit_equals(&sum->sampling.measure.unit, unit))
		return error_advise(
			error_new(path, "this profile counts %s, but an earlier one counts %s",
				  unit->name, sum->sampling.measure.unit.name),
			"Read them one at a time.");
	sum->sampling.measure.unit = *unit;
	return NULL;
}

static struct error *too_many(const char *path)
{
	return error_advise(
		error_new(path,
			  "the counts add up to more than 64 bits can hold; the file is damaged"),
		"Run the program again for a fresh profile.");
}

struct error *classic_sum_check_process(struct classic_sum *sum, const struct process *process)
{
	if (__builtin_add_overflow(sum->total_count, process->calls, &sum->total_count))
		return too_many(process->record->path);
	return adopt_unit(sum, process->record->path, &measures[MEASURE_CPU_TIME].unit);
}

struct error *classic_sum_add(struct classic_sum *sum, const struct classic_file *file)
{
	struct error *error = file->histograms.length ? adopt_unit(sum, file->path, &file->unit) :
							NULL;

	if (error)
		return error;
	if (!add_to_total(sum, file))
		return too_many(file->path);

	FOR_EACH (histogram, file->histograms)
		add_histogram(sum, histogram);
	add_arcs(sum, file);
	FOR_EACH (block, file->blocks)
		counter_add(&sum->block_counts, (struct counter_key){ .first = block->address },
			    block->count);
	return NULL;
}

static void finish_arcs(struct classic_sum *sum)
{
	ARRAY_RESERVE(sum->arcs, sum->arc_counts.length);
	ARRAY_RESERVE(sum->recorded_callers, sum->arc_counts.length);
	FOR_EACH (item, sum->arc_counts) {
		struct arc arc = { item->key.first, item->key.second, item->count };
		struct call_site site = call_site_find(sum->symtab, &arc, item->key.third);

		ARRAY_PUSH(sum->recorded_callers) = arc.caller;
		ARRAY_PUSH(sum->arcs) = (struct arc){ site.first, arc.callee, arc.count };
		if (site.first != site.last)
			ARRAY_PUSH(sum->unsure_sites) = (struct unsure_site){ site.first, site.last,
									      arc.count };
	}
}

void classic_sum_finish(struct classic_sum *sum)
{
	FOR_EACH (item, sum->bin_counts)
		ARRAY_PUSH(sum->bins) = (struct summed_bin){ item->key.first, item->key.second,
							     item->count,
							     (uint32_t)item->key.third };
	finish_arcs(sum);
	FOR_EACH (item, sum->block_counts)
		ARRAY_PUSH(sum->blocks) = (struct block){ item->key.first, item->count };
	FOR_EACH (item, sum->shape_counts)
		ARRAY_PUSH(sum->shapes) =
			(struct histogram){ .low = item->key.first,
					    .high = item->key.second,
					    .bin_count = (uint32_t)item->key.third };
	free_counts(sum);
}

/* An ordinary bin may cover several functions, so its frame names none.  A query shares it out. */
static void move_bin(struct profile *profile, const struct summed_bin *bin)
{
	const struct object *object = profile->symtab->object;
	double per_unit = profile->sampling[MEASURE_CPU_TIME].measure.values_per_unit;
	struct frame frame = { .function = SYMBOL_ID_UNKNOWN, .is_from_bin = true };
	struct sample sample = { .value = (double)bin->count * (per_unit / bin->rate) };

	if (bin_is_special(object, bin->low, bin->high)) {
		frame.function = special_bin_symbol(object, bin->low);
	} else {
		sample.address = bin->low;
		sample.width = bin->high - bin->low;
	}
	profile_add_unattributed(profile, MEASURE_CPU_TIME, frame, sample);
}

void classic_sum_move_to(struct profile *profile, struct classic_sum *sum)
{
	profile->sampling[MEASURE_CPU_TIME] = sum->sampling;
	profile->library_calls = sum->library_calls;
	profile->lost_calls = sum->lost_calls;
	FOR_EACH (bin, sum->bins)
		move_bin(profile, bin);
	profile->unattributed.arcs = sum->arcs;
	profile->unsure_sites = sum->unsure_sites;
	profile->blocks = sum->blocks;
	sum->arcs = (struct arcs){ 0 };
	sum->unsure_sites = (struct unsure_sites){ 0 };
	sum->blocks = (struct blocks){ 0 };
}
