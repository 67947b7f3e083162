/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/call_sites.h"

#include "symbols/code/calls.h"

enum { BSD_WINDOW = 4, WIDEST_WINDOW = 16 };

uint64_t call_site_window(const struct classic_file *file, const struct object *object)
{
	uint64_t low = file->histograms.length ? file->histograms.items[0].low : 0;
	uint64_t glibc_window = 2 * (uint64_t)object->target.address_size, offsets = 0;

	if (classic_file_has_exact_callers(file))
		return 0;
	FOR_EACH (arc, file->arcs)
		offsets |= arc->caller - low;
	return !(offsets % glibc_window) ? glibc_window : !(offsets % BSD_WINDOW) ? BSD_WINDOW : 1;
}

/* How well a call instruction fits an arc.  A call of another function may fit, by a tail call. */
enum fit { FIT_NONE, FIT_OTHER_CALLEE, FIT_POINTER, FIT_CALLEE };

static enum fit judge(const struct symtab *symtab, const struct arc *arc, uint64_t address,
		      struct call_instruction call)
{
	const struct span *target = call.kind == CALL_DIRECT ?
					    symtab_find_callee(symtab, call.target) :
					    NULL;

	if (target && arc->callee >= target->low && arc->callee < target->high)
		return FIT_CALLEE;
	/* Tools that convert other data give the start of the caller. */
	if (address == arc->caller && symtab_find_entry(symtab, address))
		return FIT_NONE;
	/* The callee's address follows a call of the hook, which shows us the hook. */
	if (call.target && call.target == call_ending_at(symtab->object, arc->callee).target)
		return FIT_NONE;
	return call.kind == CALL_INDIRECT ? FIT_POINTER : FIT_OTHER_CALLEE;
}

/* Whether an address that follows no call is itself in the caller, and not just after it. */
static bool is_in_caller(const struct symtab *symtab, uint64_t address, uint64_t window)
{
	const struct span *span = symtab_find(symtab, address);

	if (!span || span_symbol(symtab, span)->kind == SYMBOL_GAP)
		return false;
	/* A signal handler returns to the start of a function. */
	return window || (address == span->low && !call_ending_at(symtab->object, address).kind);
}

struct call_site call_site_find(const struct symtab *symtab, const struct arc *arc, uint64_t window)
{
	struct call_instruction calls[WIDEST_WINDOW];
	struct call_site site = { 0 };
	enum fit best = FIT_NONE;

	for (uint32_t left = window ? calls_ending_from(symtab->object, arc->caller,
							(unsigned)window, calls) :
				      0;
	     left; left &= left - 1) {
		unsigned offset = (unsigned)__builtin_ctz(left);
		enum fit fit = judge(symtab, arc, arc->caller + offset, calls[offset]);

		if (fit > best) {
			best = fit;
			site.first = arc->caller + offset;
		}
		if (fit == best)
			site.last = arc->caller + offset;
	}
	if (best == FIT_NONE)
		site.first = site.last = arc->caller + is_in_caller(symtab, arc->caller, window);
	return site;
}
