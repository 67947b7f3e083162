/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/classic/sum_file.h"

#include <math.h>

#include "common/format/gmon_out.h"
#include "input/special_addresses.h"

enum {
	CELL_SIZE = GMON_BIN_SIZE,
	MOST_REPEATED_BINS = 8 << 20, /* beyond this, records are repeated for single cells */
	LONGEST_EMPTY_RUN = 64 * 1024, /* bytes of code, after which a new record is shorter */
};

/* Neither number may be 0. */
static uint64_t least_common_multiple(uint64_t a, uint64_t b)
{
	uint64_t divisor = a, rest = b;

	do {
		uint64_t next = divisor % rest;

		divisor = rest;
		rest = next;
	} while (rest);
	return a / divisor * b;
}

/* The lowest rate at which every bin has a whole number of samples, or 0 if that is too high. */
static uint32_t common_rate(const struct classic_sum *sum)
{
	uint64_t rate = sum->sampling.highest_rate;

	FOR_EACH (bin, sum->bins) {
		rate = least_common_multiple(rate, bin->rate);
		if (rate > INT32_MAX && rate != sum->sampling.highest_rate)
			return 0;
	}
	return (uint32_t)rate;
}

struct cells {
	struct summed_bin *items;
	size_t length, capacity;
};

static int by_address(const void *left, const void *right)
{
	const struct summed_bin *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	ORDER_BY(a->high, b->high);
	return 0;
}

/* Sorts the cells, and adds up those that have the same range. */
static void settle(struct cells *cells)
{
	size_t kept = 0;

	ARRAY_SORT(*cells, by_address);
	FOR_EACH (cell, *cells)
		if (kept && !by_address(cell, &cells->items[kept - 1]))
			cells->items[kept - 1].count += cell->count;
		else
			cells->items[kept++] = *cell;
	cells->length = kept;
}

static bool convert_bins(const struct classic_sum *sum, uint32_t rate, struct cells *bins)
{
	uint64_t total = 0;

	FOR_EACH (bin, sum->bins) {
		struct summed_bin converted = { bin->low, bin->high, 0, rate };

		if (__builtin_mul_overflow(bin->count, rate / bin->rate, &converted.count) ||
		    __builtin_add_overflow(total, converted.count, &total))
			return false;
		ARRAY_PUSH(*bins) = converted;
	}
	settle(bins);
	return true;
}

/* GNU gprof refuses histograms whose scales, worked out in this way, differ by more. */
static bool have_one_scale(const struct histogram *a, const struct histogram *b)
{
	uint64_t a_units = (a->high - a->low) / 2, b_units = (b->high - b->low) / 2;

	return fabs((double)a_units / a->bin_count - (double)b_units / b->bin_count) <= 1e-6;
}

static int by_low(const void *left, const void *right)
{
	const struct histogram *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	return 0;
}

static uint32_t bin_index(const struct histogram *histogram, uint64_t address)
{
	uint32_t low = 0, high = histogram->bin_count - 1;

	BISECT(low, high, middle, histogram_bin_start(histogram, middle) < address);
	return low;
}

/* If all files have the same histograms, the sum gets those too.  Returns whether they do. */
static bool keep_shapes(const struct classic_sum *sum, const struct cells *bins, uint32_t rate,
			struct classic_file *file)
{
	uint64_t repeated_bins = 0;
	size_t next = 0;

	FOR_EACH (shape, sum->shapes)
		ARRAY_PUSH(file->histograms) = *shape;
	ARRAY_SORT(file->histograms, by_low);
	FOR_EACH (histogram, file->histograms) {
		if (!have_one_scale(histogram, file->histograms.items) ||
		    (histogram > file->histograms.items && histogram->low < histogram[-1].high))
			return false;
		histogram->rate = rate;
		for (; next < bins->length && bins->items[next].low < histogram->high; next++)
			ARRAY_PUSH(histogram->bins) = (struct bin){
				bin_index(histogram, bins->items[next].low), bins->items[next].count
			};

		uint64_t repeats = histogram_record_count(histogram) - 1;

		if (histogram->bin_count > 1 &&
		    (repeats > MOST_REPEATED_BINS ||
		     (repeated_bins += repeats * histogram->bin_count) > MOST_REPEATED_BINS))
			return false;
	}
	return next == bins->length;
}

static void add_cell(struct cells *cells, uint64_t address, uint64_t count)
{
	address -= address % CELL_SIZE;
	ARRAY_PUSH(*cells) =
		(struct summed_bin){ .low = address, .high = address + CELL_SIZE, .count = count };
}

/*
 * Returns how many bytes of the bin are in functions.  Given that number and
 * the cells, it also shares the samples evenly among those bytes.
 */
static uint64_t spread(const struct symtab *symtab, const struct summed_bin *bin, uint64_t bytes,
		       struct cells *cells)
{
	uint64_t seen = 0, given = 0;

	for (size_t i = symtab_seek(symtab, bin->low);
	     i < symtab->spans.length && symtab->spans.items[i].low < bin->high; i++) {
		const struct span *span = &symtab->spans.items[i];
		uint64_t low = span->low > bin->low ? span->low : bin->low;
		uint64_t high = span->high < bin->high ? span->high : bin->high;

		if (span_symbol(symtab, span)->kind == SYMBOL_GAP)
			continue;
		if (!cells)
			seen += high - low;
		for (uint64_t address = low; cells && address < high; address++) {
			uint64_t due = ++seen == bytes ? bin->count :
							 (uint64_t)((long double)bin->count *
									    (long double)seen /
									    (long double)bytes +
								    0.5L);

			if (due > given)
				add_cell(cells, address, due - given);
			given = due;
		}
	}
	return seen;
}

static void split_into_cells(const struct classic_sum *sum, const struct cells *bins,
			     struct cells *cells)
{
	/* Empty cells keep the ends of the ranges, by which a reader checks them. */
	FOR_EACH (shape, sum->shapes) {
		add_cell(cells, shape->low, 0);
		add_cell(cells, shape->high - 1, 0);
	}
	FOR_EACH (bin, *bins) {
		uint64_t bytes = spread(sum->symtab, bin, 0, NULL);

		if (bytes && bytes <= MOST_REPEATED_BINS)
			spread(sum->symtab, bin, bytes, cells);
		else
			add_cell(cells, bin->low, bin->count);
	}
	settle(cells);
}

/* A cell that needs several records has a histogram to itself. */
static void gather_cells(const struct cells *cells, uint32_t rate, struct classic_file *file)
{
	bool follows_large = true;

	FOR_EACH (cell, *cells) {
		bool is_large = cell->count > UINT16_MAX;

		if (is_large || follows_large ||
		    cell->low - ARRAY_LAST(file->histograms).high > LONGEST_EMPTY_RUN ||
		    ARRAY_LAST(file->histograms).bin_count > INT32_MAX / 2)
			ARRAY_PUSH(file->histograms) = (struct histogram){ .low = cell->low,
									   .rate = rate };

		struct histogram *histogram = &ARRAY_LAST(file->histograms);

		histogram->high = cell->high;
		histogram->bin_count = (uint32_t)((cell->high - histogram->low) / CELL_SIZE);
		if (cell->count)
			ARRAY_PUSH(histogram->bins) = (struct bin){ histogram->bin_count - 1,
								    cell->count };
		follows_large = is_large;
	}
}

static bool add_histograms(const struct classic_sum *sum, uint32_t rate, struct classic_file *file)
{
	const char *path = file->path;
	struct cells bins = { 0 }, cells = { 0 };
	bool fits = convert_bins(sum, rate, &bins);

	if (fits && !keep_shapes(sum, &bins, rate, file)) {
		classic_file_clear(file);
		file->path = path;
		split_into_cells(sum, &bins, &cells);
		gather_cells(&cells, rate, file);
	}
	free(bins.items);
	free(cells.items);
	return fits;
}

static void add_special_arc(const struct object *object, struct classic_file *file,
			    enum gmon_reserved meaning, uint64_t value)
{
	uint64_t most = object->target.address_size == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;

	while (value) {
		uint64_t part = value < most ? value : most;

		ARRAY_PUSH(file->arcs) = (struct arc){ part, special_address(object, meaning), 0 };
		value -= part;
	}
}

/* If all files round their callers, the sum does too, so that its reader has the same doubts. */
static void add_counts(const struct classic_sum *sum, const struct filter *filter, uint32_t rate,
		       struct classic_file *file)
{
	const struct object *object = sum->symtab->object;
	AUTO(counter) struct counter arcs = { 0 };
	double left_out =
		measure_in_units(&sum->sampling.measure, sum->sampling.unselected) * rate + 0.5;

	FOR_EACH (arc, sum->arcs)
		if (filter_keeps_arc(filter, arc->caller, arc->callee))
			counter_add(
				&arcs,
				(struct counter_key){
					sum->has_exact_callers ?
						arc->caller :
						sum->recorded_callers.items[arc - sum->arcs.items],
					arc->callee, 0 },
				arc->count);
	FOR_EACH (arc, arcs)
		ARRAY_PUSH(file->arcs) = (struct arc){ arc->key.first, arc->key.second,
						       arc->count };
	add_special_arc(object, file, GMON_NOTE_SAMPLES_LEFT_OUT,
			left_out < (double)INT64_MAX ? (uint64_t)left_out : INT64_MAX);
	add_special_arc(object, file, GMON_NOTE_LIBRARY_CALLS, sum->library_calls);
	add_special_arc(object, file, GMON_NOTE_CALLS_LOST, sum->lost_calls);
	FOR_EACH (block, sum->blocks)
		ARRAY_PUSH(file->blocks) = *block;
}

struct error *sum_file_make(const struct classic_sum *sum, const struct filter *filter,
			    struct classic_file *file)
{
	uint32_t rate = common_rate(sum);

	if (sum->sampling.highest_rate && (!rate || !add_histograms(sum, rate, file)))
		return error_advise(
			error_new(
				file->path,
				"the profiles' sampling rates have no common multiple that the format can hold"),
			"Sum the profiles of each rate on their own, and name all the sums for a report.");
	file->unit = sum->sampling.measure.unit;
	add_counts(sum, filter, rate, file);
	return NULL;
}
