/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/inlined.h"

#include <string.h>

#include "base/counter.h"

struct symtab *symtab_with_inlined(const struct symtab *symtab, struct source *source)
{
	struct symtab *copy = xmemdup(symtab, sizeof(*symtab), sizeof(*symtab));
	size_t first = symtab->symbols.length, size = first * sizeof(struct symbol);
	AUTO(counter) struct counter index = { 0 };

	copy->symbols.items = xmemdup(symtab->symbols.items, size, size);
	copy->symbols.capacity = first;
	FOR_EACH (call, source->inlined_calls) {
		const struct span *span = symtab_find(symtab, call->low);

		if (!span || !call->function)
			continue;

		uint16_t module = span_symbol(symtab, span)->module;
		/* Static functions of two files may have one name. */
		struct counter_key key = { (uint64_t)call->definition.line << 16 | module,
					   (uintptr_t)call->function,
					   (uintptr_t)call->definition.path };

		call->symbol = (uint32_t)(first + counter_position(&index, key));
		if (call->symbol == copy->symbols.length)
			ARRAY_PUSH(copy->symbols) = (struct symbol){ .name = call->function,
								     .address = call->low,
								     .kind = SYMBOL_INLINED,
								     .module = module };
	}
	return copy;
}

void symtab_with_inlined_free(struct symtab *symtab)
{
	if (symtab)
		free(symtab->symbols.items);
	free(symtab);
}

const struct inlined_call *inlined_symbol_call(const struct source *source,
					       const struct symtab *symtab, uint32_t symbol)
{
	const struct inlined_call *calls = source->inlined_calls.items;
	size_t low = 0, high = source->inlined_calls.length;

	BISECT(low, high, middle, calls[middle].low < symtab->symbols.items[symbol].address);
	while (calls[low].symbol != symbol)
		low++;
	return &calls[low];
}

char *replace_inlined_mark(const char *name, const char *text)
{
	const char *mark = strstr(name, INLINED_MARK);

	if (!mark)
		return xstrdup(name);
	return text_format("%.*s%s%s", (int)(mark - name), name, text, mark + strlen(INLINED_MARK));
}
