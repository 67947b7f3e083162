/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "model/uncounted.h"

#include "symbols/instrumentation.h"

/* What the keys of the things that have been seen start with. */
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

/* The processes of a run mostly say the same. */
static bool is_new(struct uncounted *uncounted, struct counter_key key)
{
	return !(*counter_count(&uncounted->seen, key))++;
}

static uint64_t check_text(const char *text)
{
	uint64_t check = 0;

	while (*text)
		check = gmon_mix(check + (uint8_t)*text++);
	return check;
}

/* The runtime does not know which modules were compiled with the flag, but their files show it. */
static bool counts_by_itself(const struct uncounted *uncounted,
			     const struct recorded_module *recorded)
{
	const struct object *object =
		recorded->match == NO_MODULE ?
			NULL :
			uncounted->symtab->modules.items[recorded->match].object;

	return recorded->chunk.role <= GMON_ROLE_EXECUTABLE && object &&
	       (object_counts_calls(object) ||
		(object->is_stripped && object_starts_profile(object)));
}

static void add_module(struct uncounted *uncounted, const struct recorded_module *recorded,
		       enum gmon_reason reason)
{
	/* gmon-run leaves alone all that is linked with the flag, however it was compiled. */
	if (reason == GMON_REASON_COUNTS_ITSELF)
		reason = GMON_REASON_NOT_BUILT;
	/* Only hooks can have counted these. */
	if (recorded->has_calls && reason <= GMON_REASON_UNSEEN)
		return;
	if (recorded->chunk.role > GMON_ROLE_EXECUTABLE)
		reason = reason == GMON_REASON_NOT_BUILT ? reason : GMON_REASON_NEEDED_BY_HOOKS;
	if (!is_new(uncounted, (struct counter_key){ SEEN_MODULE, check_text(recorded->path),
						     (uint64_t)recorded->match << 8 | reason }) ||
	    counts_by_itself(uncounted, recorded))
		return;
	ARRAY_PUSH(uncounted->modules) = (struct uncounted_module){ recorded, reason };
	if (recorded->match != NO_MODULE)
		uncounted->module_reasons[recorded->match] = (uint8_t)reason;
}

static void add_range(struct uncounted *uncounted, uint32_t number,
		      const struct gmon_uncounted_range *range)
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

static void add_ranges(struct uncounted *uncounted, const struct recorded_module *recorded,
		       const struct recorded_uncounted *chunk)
{
	uint64_t check = gmon_check_words(0, chunk->ranges.items,
					  chunk->ranges.length * sizeof(*chunk->ranges.items));

	if (recorded->match != NO_MODULE &&
	    is_new(uncounted, (struct counter_key){ SEEN_RANGES, recorded->match, check }))
		FOR_EACH (range, chunk->ranges)
			add_range(uncounted, recorded->match, range);
}

void uncounted_add(struct uncounted *uncounted, const struct process *process)
{
	AUTO(pointer) bool *has_chunk = XCNEWVEC(bool, process->modules.length + 1);
	enum gmon_reason usual = GMON_REASON_NONE;

	FOR_EACH (each, process->uncounted) {
		enum gmon_reason reason = known_reason(each->chunk.reason);

		has_chunk[each->chunk.module] = true;
		if (!each->chunk.module) {
			usual = reason;
			continue;
		}

		const struct recorded_module *recorded =
			&process->modules.items[each->chunk.module - 1];

		if (reason)
			add_module(uncounted, recorded, reason);
		add_ranges(uncounted, recorded, each);
	}
	for (size_t i = 0; usual && i < process->modules.length; i++)
		if (!has_chunk[i + 1])
			add_module(uncounted, &process->modules.items[i], usual);
	uncounted->is_known |= process->uncounted.length > 0;
	uncounted->is_untold |= !process->uncounted.length && process->calls &&
				(process->chunk.flags & GMON_PROCESS_LAUNCHED);
	uncounted->was_patching |= usual == GMON_REASON_UNSEEN;
}

enum gmon_reason uncounted_reason(const struct uncounted *uncounted, uint32_t symbol)
{
	if (!uncounted->is_known)
		return GMON_REASON_NONE;

	const struct symbol *named = &uncounted->symtab->symbols.items[symbol];

	if (named->kind == SYMBOL_PLACEHOLDER)
		return GMON_REASON_NONE;
	return uncounted->symbol_reasons[symbol] ? uncounted->symbol_reasons[symbol] :
						   uncounted->module_reasons[named->module];
}
