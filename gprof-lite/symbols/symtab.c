/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/symtab.h"

#include <string.h>

void symtab_index(struct symtab *symtab)
{
	const struct span *spans = symtab->spans.items;
	size_t count = symtab->spans.length;
	uint32_t span = 0;

	if (!count)
		return;

	uint64_t last_offset = spans[count - 1].high - 1 - spans->low;

	symtab->slice_shift = 0;
	while (last_offset >> symtab->slice_shift >= 2 * count)
		symtab->slice_shift++;
	symtab->slice_count = (size_t)(last_offset >> symtab->slice_shift) + 1;
	symtab->slices = XRESIZEVEC(uint32_t, symtab->slices, symtab->slice_count + 1);
	for (uint64_t slice = 0; slice < symtab->slice_count; slice++) {
		while (spans[span].high - spans->low <= slice << symtab->slice_shift)
			span++;
		symtab->slices[slice] = span;
	}
	symtab->slices[symtab->slice_count] = (uint32_t)count;
}

void symtab_fini(struct symtab *symtab)
{
	free(symtab->modules.items);
	free(symtab->symbols.items);
	free(symtab->spans.items);
	free(symtab->slices);
}

bool module_is_named(const struct module *module, const char *pattern)
{
	return text_fits(pattern, module->name) || text_fits(pattern, module->path) ||
	       (text_starts_with(module->name, pattern) && module->name[strlen(pattern)] == '.');
}

size_t symtab_seek(const struct symtab *symtab, uint64_t address)
{
	if (!symtab->spans.length || address < symtab->spans.items->low)
		return 0;

	uint64_t slice = (address - symtab->spans.items->low) >> symtab->slice_shift;

	if (slice >= symtab->slice_count)
		return symtab->spans.length;

	size_t low = symtab->slices[slice], high = symtab->slices[slice + 1];

	BISECT(low, high, middle, symtab->spans.items[middle].high <= address);
	return low;
}

const struct span *symtab_find(const struct symtab *symtab, uint64_t address)
{
	size_t index = symtab_seek(symtab, address);

	return index < symtab->spans.length && symtab->spans.items[index].low <= address ?
		       &symtab->spans.items[index] :
		       NULL;
}

const struct span *symtab_find_entry(const struct symtab *symtab, uint64_t address)
{
	const struct span *span = symtab_find(symtab, address);

	return span && span->low == address && span_symbol(symtab, span)->kind != SYMBOL_GAP ?
		       span :
		       NULL;
}

const struct span *symtab_find_callee(const struct symtab *symtab, uint64_t target)
{
	/* On 64-bit PowerPC, a call within the module skips two instructions. */
	enum { LOCAL_ENTRY = 8 };
	const struct span *span = symtab_find_entry(symtab, target);

	if (span || symtab->object->cpu != CPU_POWERPC)
		return span;
	return symtab_find_entry(symtab, target - LOCAL_ENTRY);
}

uint32_t symtab_callee_of_arc(const struct symtab *symtab, uint64_t address)
{
	const struct span *span = symtab_find(symtab, address);
	const struct span *before = span && span_symbol(symtab, span)->kind != SYMBOL_GAP ?
					    NULL :
					    symtab_find_entry(symtab, address - 1);

	return before ? before->symbol : span ? span->symbol : SYMBOL_ID_UNKNOWN;
}
