/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A histogram's bin may cover several functions or lines.  They share it by their bytes in it. */
#include "query/stacks.h"

#include "symbols/code/instrumentation.h"

static void add_share(struct stack_rewriter *rewriter, const struct location *location,
		      uint64_t address, double value)
{
	struct costs *costs = rewriter->costs;
	uint32_t function = address ? symtab_symbol_before(costs->symtab, address + 1) :
				      location->symbol;

	if (is_counting_function(costs->symtab->symbols.items[function].name)) {
		costs->in_mcount += value;
		return;
	}
	/* Code that the filter leaves out gets no frame either. */
	if (!costs_add_part(costs, location))
		return;

	struct sample sample = { stack_tree_add(shown_frames_input(&rewriter->shown),
						(struct frame){ .function = function,
								.is_from_bin = true }),
				 NO_POSITION, address, .value = value };

	shown_frames_move(&rewriter->shown, &sample);
	costs_add_sample(costs, sample, location);
}

/*
 * Moves the start or end of a location into the bin.  A sample is at the start of an instruction.
 * The last byte of a line is seldom that, so an odd edge inside a function is rounded down.  The
 * last byte of a function often is, as x86's ret, so an edge between functions stays.
 */
static uint64_t edge_in_bin(const struct symtab *symtab, uint64_t address, const struct sample *bin)
{
	if (address <= bin->address)
		return bin->address;
	if (address >= bin->address + bin->width)
		return bin->address + bin->width;

	const struct span *span = symtab_find(symtab, address);

	return span && span->low < address ? address & ~UINT64_C(1) : address;
}

static uint64_t bytes_in_bin(const struct symtab *symtab, const struct location *location,
			     const struct sample *bin)
{
	return edge_in_bin(symtab, location->high, bin) - edge_in_bin(symtab, location->low, bin);
}

static bool is_gap(const struct symtab *symtab, const struct location *location)
{
	return symtab->symbols.items[location->symbol].kind == SYMBOL_GAP;
}

void bin_share_out(struct stack_rewriter *rewriter, const struct sample *bin)
{
	const struct costs *costs = rewriter->costs;
	const struct locator *locator = &costs->selection.locator;
	const struct symtab *symtab = costs->symtab;
	uint64_t low = bin->address, high = low + bin->width;
	uint64_t function_bytes = 0, gap_bytes = 0;

	FOR_EACH_LOCATION (location, locator, low, high)
		if (is_gap(symtab, &location))
			gap_bytes += bytes_in_bin(symtab, &location, bin);
		else
			function_bytes += bytes_in_bin(symtab, &location, bin);

	/* Padding never runs, so it gets a share only of a bin that touches no function. */
	uint64_t bytes = function_bytes ? function_bytes : gap_bytes;

	if (!bytes) {
		uint32_t placeholder = costs->profile->stacks.items[bin->stack].function;

		add_share(rewriter, &(struct location){ .symbol = placeholder }, 0, bin->value);
		return;
	}
	FOR_EACH_LOCATION (location, locator, low, high) {
		double share = (double)bytes_in_bin(symtab, &location, bin) / (double)bytes;

		if (is_gap(symtab, &location) == !function_bytes)
			add_share(rewriter, &location, location.low > low ? location.low : low,
				  bin->value * share);
	}
}
