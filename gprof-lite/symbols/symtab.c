/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/symtab.h"

static int leading_underscores(const char *name)
{
	return name[0] != '_' ? 0 : name[1] != '_' ? 1 : 2;
}

/* By address; of several names for one address, the best comes first. */
static int compare_raw_symbols(const void *left, const void *right)
{
	const struct raw_symbol *a = left, *b = right;

	ORDER_BY(a->address, b->address);
	ORDER_BY(b->is_global, a->is_global);
	ORDER_BY(b->is_function, a->is_function);
	ORDER_BY(leading_underscores(a->name), leading_underscores(b->name));
	ORDER_BY(a->position, b->position);
	return 0;
}

static void add_span(struct symtab *symtab, struct symbol symbol, uint64_t high)
{
	if (symbol.address >= high)
		return;
	ARRAY_PUSH(symtab->spans) = (struct span){
		symbol.address, high, (uint32_t)symtab->symbols.length
	};
	ARRAY_PUSH(symtab->symbols) = symbol;
}

/* Where a section is in being cut into spans. */
struct cutter {
	struct symtab *symtab;
	const struct section *section;
	struct symbol open; /* the function whose span has no end yet */
	uint64_t sized_end; /* the furthest that any symbol so far says it goes
			     */
};

/* Ends the open span, and calls what is left up to the address unnamed. */
static void cut_at(struct cutter *cutter, uint64_t address)
{
	uint64_t end = cutter->open.address;

	if (cutter->open.name) {
		/* A symbol without a size reaches to the next one. */
		end = cutter->sized_end > end && cutter->sized_end < address ?
			      cutter->sized_end :
			      address;
		add_span(cutter->symtab, cutter->open, end);
	}
	add_span(cutter->symtab,
		 (struct symbol){ .name = cutter->section->name,
				  .address = end,
				  .kind = SYMBOL_UNNAMED },
		 address);
}

static void cut_symbol(struct cutter *cutter, const struct raw_symbol *raw)
{
	bool is_alias = cutter->open.name &&
			raw->address == cutter->open.address;
	bool is_inner_label = !raw->size && !raw->is_function &&
			      raw->address < cutter->sized_end;

	if (!is_alias && !is_inner_label) {
		cut_at(cutter, raw->address);
		cutter->open = (struct symbol){ .name = raw->name,
						.address = raw->address,
						.is_local = !raw->is_global };
	}
	if (raw->address + raw->size > cutter->sized_end)
		cutter->sized_end = raw->address + raw->size;
}

void symtab_init(struct symtab *symtab, struct object *object)
{
	static const char *const placeholders[] = {
		[SYMBOL_ID_LIBRARIES] = "<libraries>",
		[SYMBOL_ID_PROFILER] = "<profiler>",
		[SYMBOL_ID_UNSAMPLED] = "<unsampled>",
		[SYMBOL_ID_UNKNOWN] = "<unknown>",
	};
	uint64_t covered = 0;
	size_t next = 0;

	*symtab = (struct symtab){ .object = object };
	for (size_t i = 0; i < ARRAY_SIZE(placeholders); i++)
		ARRAY_PUSH(symtab->symbols) = (struct symbol){
			.name = placeholders[i], .kind = SYMBOL_PLACEHOLDER
		};
	ARRAY_SORT(object->defined, compare_raw_symbols);
	FOR_EACH (section, object->sections) {
		if (!section->is_code || section->low < covered)
			continue;

		struct cutter cutter = { symtab, section,
					 .open.address = section->low };

		for (; next < object->defined.length &&
		       object->defined.items[next].address < section->high;
		     next++)
			if (object->defined.items[next].address >= section->low)
				cut_symbol(&cutter,
					   &object->defined.items[next]);
		cut_at(&cutter, section->high);
		covered = section->high;
	}
}

void symtab_fini(struct symtab *symtab)
{
	free(symtab->symbols.items);
	free(symtab->spans.items);
}

size_t symtab_seek(const struct symtab *symtab, uint64_t address)
{
	size_t low = 0, high = symtab->spans.length;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symtab->spans.items[middle].high <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct span *symtab_find(const struct symtab *symtab, uint64_t address)
{
	size_t index = symtab_seek(symtab, address);

	return index < symtab->spans.length &&
			       symtab->spans.items[index].low <= address ?
		       &symtab->spans.items[index] :
		       NULL;
}
