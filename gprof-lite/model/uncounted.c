/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "model/uncounted.h"

#include "symbols/code/instrumentation.h"

/*
 * The processes of a run mostly say the same, so each statement is applied only once.  This is the
 * first number of its key in the counter of what has been seen.
 */
enum { SEEN_MODULE, SEEN_RANGES };

void uncounted_init(struct uncounted *uncounted, const struct symtab *symtab)
{
	*uncounted = (struct uncounted){
		.symtab = symtab,
		.module_reasons = XCNEWVEC(uint8_t, symtab->modules.length),
		.symbol_reasons = XCNEWVEC(uint8_t, symtab->symbols.length),
	};
}

void uncounted_fini(struct uncounted *uncounted)
{
	free(uncounted->modules.items);
	free(uncounted->module_reasons);
	free(uncounted->symbol_reasons);
	counter_fini(&uncounted->seen);
}

static enum gmon_reason known_reason(uint64_t reason)
{
	return reason < GMON_REASONS ? (enum gmon_reason)reason : GMON_REASONS;
}

/* The runtime does not know which modules were compiled with the flag, but their files show it. */
static bool counts_by_itself(const struct uncounted *uncounted, const struct mapping *mapping)
{
	const struct object *object =
		mapping->module == NO_MODULE ?
			NULL :
			uncounted->symtab->modules.items[mapping->module].object;

	return mapping->role <= ROLE_EXECUTABLE && object &&
	       (object_counts_calls(object) ||
		(object->is_stripped && object_starts_profile(object)));
}

static void add_module(struct uncounted *uncounted, const struct mapping *mapping,
		       enum gmon_reason reason)
{
	/* gmon-run leaves alone all that is linked with the flag, however it was compiled. */
	if (reason == GMON_REASON_COUNTS_ITSELF)
		reason = GMON_REASON_NOT_BUILT;
	/* The module has calls although nothing patched it, so it was compiled with hooks. */
	if (mapping->has_calls && reason <= GMON_REASON_UNSEEN)
		return;
	if (mapping->role > ROLE_EXECUTABLE)
		reason = reason == GMON_REASON_NOT_BUILT ? reason : GMON_REASON_NEEDED_BY_HOOKS;
	if (!counter_is_new(&uncounted->seen,
			    (struct counter_key){ SEEN_MODULE,
						  hash_bytes(mapping->path, strlen(mapping->path)),
						  (uint64_t)mapping->module << 8 | reason }) ||
	    counts_by_itself(uncounted, mapping))
		return;
	ARRAY_PUSH(uncounted->modules) = (struct uncounted_module){ mapping, reason };
	if (mapping->module != NO_MODULE)
		uncounted->module_reasons[mapping->module] = (uint8_t)reason;
}

static void add_range(struct uncounted *uncounted, uint32_t number,
		      const struct uncounted_range *range)
{
	const struct symtab *symtab = uncounted->symtab;
	uint64_t shift = symtab->modules.items[number].shift;

	for (size_t i = symtab_seek(symtab, range->low + shift);
	     i < symtab->spans.length && symtab->spans.items[i].low < range->high + shift; i++) {
		const struct span *span = &symtab->spans.items[i];
		const struct symbol *symbol = span_symbol(symtab, span);

		/* A cold part is a span of its function, which starts elsewhere. */
		if (symbol->module == number && symbol->kind != SYMBOL_MODULE &&
		    symbol->address >= range->low + shift &&
		    symbol->address < range->high + shift &&
		    !uncounted->symbol_reasons[span->symbol])
			uncounted->symbol_reasons[span->symbol] =
				(uint8_t)known_reason(range->reason);
	}
}

static void add_ranges(struct uncounted *uncounted, const struct mapping *mapping,
		       const struct uncounted_code *code)
{
	uint64_t check = hash_bytes(code->ranges.items,
				    code->ranges.length * sizeof(*code->ranges.items));

	if (mapping->module != NO_MODULE &&
	    counter_is_new(&uncounted->seen,
			   (struct counter_key){ SEEN_RANGES, mapping->module, check }))
		FOR_EACH (range, code->ranges)
			add_range(uncounted, mapping->module, range);
}

void uncounted_add(struct uncounted *uncounted, const struct process *process)
{
	AUTO(pointer) bool *has_entry = XCNEWVEC(bool, process->mappings.length + 1);
	enum gmon_reason usual = GMON_REASON_NONE;

	FOR_EACH (each, process->uncounted) {
		enum gmon_reason reason = known_reason(each->reason);

		has_entry[each->mapping] = true;
		if (!each->mapping) {
			usual = reason;
			continue;
		}

		const struct mapping *mapping = &process->mappings.items[each->mapping - 1];

		if (reason)
			add_module(uncounted, mapping, reason);
		add_ranges(uncounted, mapping, each);
	}
	for (size_t i = 0; usual && i < process->mappings.length; i++)
		if (!has_entry[i + 1])
			add_module(uncounted, &process->mappings.items[i], usual);
	uncounted->is_known |= process->uncounted.length > 0;
	uncounted->is_untold |= !process->uncounted.length && process->calls &&
				process->is_launched;
	uncounted->was_patching |= usual == GMON_REASON_UNSEEN;
}

enum gmon_reason uncounted_reason(const struct uncounted *uncounted, uint32_t symbol)
{
	/* A query may add symbols for inlined functions, which make no calls to count. */
	if (!uncounted->is_known || symbol >= uncounted->symtab->symbols.length)
		return GMON_REASON_NONE;

	const struct symbol *named = &uncounted->symtab->symbols.items[symbol];

	if (named->kind == SYMBOL_PLACEHOLDER)
		return GMON_REASON_NONE;
	return uncounted->symbol_reasons[symbol] ? uncounted->symbol_reasons[symbol] :
						   uncounted->module_reasons[named->module];
}
