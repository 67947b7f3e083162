/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What -d shows: how addresses become names. */
#include <inttypes.h>

#include "load/classic_sum.h"
#include "output/text/text.h"
#include "symbols/names.h"

enum { DEBUG_SYMBOLS = 1, DEBUG_SAMPLES = 2, DEBUG_ARCS = 4 };

static void write_owner(struct printer *out, const struct symtab *symtab, uint64_t address)
{
	const struct span *span = symtab_find(symtab, address);
	AUTO(pointer)
	char *name = span ? symbol_display_name(symtab, span_symbol(symtab, span), NAME_MANGLED) :
			    NULL;

	print_format(out, " %s", name ? name : "<outside>");
}

static void write_symbols(struct printer *out, const struct symtab *symtab)
{
	FOR_EACH (span, symtab->spans) {
		print_format(out, "[symbol] 0x%" PRIx64 "-0x%" PRIx64, span->low, span->high);
		write_owner(out, symtab, span->low);
		print(out, "\n");
	}
}

static void write_samples(struct printer *out, const struct classic_sum *sum)
{
	FOR_EACH (bin, sum->bins) {
		print_format(out,
			     "[sample] 0x%" PRIx64 "-0x%" PRIx64 " count %" PRIu64 " rate %" PRIu32,
			     bin->low, bin->high, bin->count, bin->rate);
		write_owner(out, sum->symtab, bin->low);
		print(out, "\n");
	}
}

static void write_arcs(struct printer *out, const struct classic_sum *sum)
{
	FOR_EACH (arc, sum->arcs) {
		print_format(out, "[arc] 0x%" PRIx64 " -> 0x%" PRIx64 " count %" PRIu64,
			     arc->caller, arc->callee, arc->count);
		write_owner(out, sum->symtab, arc->caller - 1);
		print(out, " ->");
		write_owner(out, sum->symtab, arc->callee);
		print(out, "\n");
	}
}

struct error *debug_write(struct output *output, const void *result)
{
	const struct classic_sum *sum = result;
	struct printer *out = output->out;
	uint64_t bits = output->style->debug_bits;

	if (bits & DEBUG_SYMBOLS)
		write_symbols(out, sum->symtab);
	if (bits & DEBUG_SAMPLES)
		write_samples(out, sum);
	if (bits & DEBUG_ARCS)
		write_arcs(out, sum);
	return NULL;
}
