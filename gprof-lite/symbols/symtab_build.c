/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/symtab_build.h"

#include "symbols/code/unwind.h"
#include "symbols/merge.h"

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
	ARRAY_PUSH(symtab->spans) = (struct span){ symbol.address, high,
						   (uint32_t)symtab->symbols.length };
	ARRAY_PUSH(symtab->symbols) = symbol;
}

/* How far the code has been cut into spans. */
struct cutter {
	struct symtab *symtab;
	struct unwind_table starts;
	size_t next_start;
	const struct section *section;
	struct symbol open; /* the one whose span has no end yet */
	uint64_t sized_end; /* the furthest that any symbol so far says it goes */
};

static struct symbol nameless(const struct cutter *cutter, uint64_t address, enum symbol_kind kind)
{
	return (struct symbol){ .name = cutter->section->name, .address = address, .kind = kind };
}

/* Ends the open span at the next symbol, or earlier if its size says so. */
static void cut(struct cutter *cutter, struct symbol next)
{
	uint64_t end = cutter->sized_end > cutter->open.address &&
				       cutter->sized_end < next.address ?
			       cutter->sized_end :
			       next.address;

	add_span(cutter->symtab, cutter->open, end);
	add_span(cutter->symtab, nameless(cutter, end, SYMBOL_GAP), next.address);
	cutter->open = next;
}

/* Cuts at the functions before the address that no symbol accounts for. */
static void cut_unnamed(struct cutter *cutter, uint64_t address)
{
	for (; cutter->next_start < cutter->starts.length; cutter->next_start++) {
		uint64_t start = unwind_function_start(&cutter->starts, cutter->next_start);

		if (start >= address)
			return;
		if (start >= cutter->sized_end &&
		    start >= cutter->open.address + (cutter->open.kind != SYMBOL_GAP))
			cut(cutter, nameless(cutter, start, SYMBOL_UNNAMED));
	}
}

static void cut_symbol(struct cutter *cutter, const struct raw_symbol *raw)
{
	bool is_alias = cutter->open.kind != SYMBOL_GAP && raw->address == cutter->open.address;
	bool is_inner_label = !raw->size && !raw->is_function && raw->address < cutter->sized_end;

	cut_unnamed(cutter, raw->address);
	if (!is_alias && !is_inner_label)
		cut(cutter, (struct symbol){
				    .name = raw->name,
				    .unit = raw->unit,
				    .address = raw->address,
				    .kind = raw->is_stub ? SYMBOL_STUB : SYMBOL_FUNCTION,
				    .is_local = !raw->is_global,
			    });
	if (raw->address + raw->size > cutter->sized_end)
		cutter->sized_end = raw->address + raw->size;
}

static void cut_sections(struct symtab *symtab, bool functions_only)
{
	const struct object *object = symtab->object;
	struct cutter cutter = { symtab, .starts = unwind_table_of(object) };
	size_t next = 0;

	FOR_EACH (section, object->sections) {
		if (!section->is_code || section->low < cutter.open.address)
			continue;
		cutter.section = section;
		cutter.open = nameless(&cutter, section->low, SYMBOL_GAP);
		cutter.sized_end = 0;
		for (; next < object->defined.length &&
		       object->defined.items[next].address < section->high;
		     next++) {
			const struct raw_symbol *raw = &object->defined.items[next];

			if (raw->address >= section->low &&
			    (!functions_only || raw->is_global || raw->is_function || raw->is_stub))
				cut_symbol(&cutter, raw);
		}
		cut_unnamed(&cutter, section->high);
		cut(&cutter, nameless(&cutter, section->high, SYMBOL_GAP));
	}
}

void symtab_init(struct symtab *symtab, struct object *object, struct symbol_rules rules,
		 struct notes *notes)
{
	static const char *const placeholders[] = {
		[SYMBOL_ID_LIBRARIES] = "<libraries>",
		[SYMBOL_ID_PROFILER] = "<profiler>",
		[SYMBOL_ID_UNSAMPLED] = "<unsampled>",
		[SYMBOL_ID_UNKNOWN] = "<unknown>",
	};

	*symtab = (struct symtab){ .object = object };
	ARRAY_PUSH(symtab->modules) = (struct module){ object, lbasename(object->path),
						       object->path, .role = ROLE_EXECUTABLE };
	for (size_t i = 0; i < ARRAY_SIZE(placeholders); i++)
		ARRAY_PUSH(symtab->symbols) = (struct symbol){ .name = placeholders[i],
							       .kind = SYMBOL_PLACEHOLDER };
	FOR_EACH (each, object->notes)
		note_if(each->is_needed, notes, "%s", each->text);
	ARRAY_SORT(object->defined, compare_raw_symbols);
	cut_sections(symtab, rules.functions_only);
	symtab_index(symtab);
	merge_cold_parts(symtab, notes);
	if (rules.without_static)
		merge_static_functions(symtab);
}

static void copy_spans(struct symtab *symtab, const struct symtab *own, const struct module *module)
{
	uint32_t first = (uint32_t)symtab->symbols.length;

	FOR_EACH (symbol, own->symbols) {
		struct symbol copy = *symbol;

		copy.address += module->shift;
		copy.module = (uint16_t)(module - symtab->modules.items);
		ARRAY_PUSH(symtab->symbols) = copy;
		ARRAY_LAST(symtab->symbols).kind = SYMBOL_MERGED;
	}
	/*
	 * The first pass keeps the symbols whose own span was loaded, and the second copies their
	 * spans.
	 */
	for (int pass = 0; pass < 2; pass++)
		FOR_EACH (span, own->spans) {
			struct symbol *copy = &symtab->symbols.items[first + span->symbol];

			if (span->low < module->low || span->high - module->low > module->size)
				continue;
			if (!pass && span->low == span_symbol(own, span)->address)
				copy->kind = span_symbol(own, span)->kind;
			if (pass && copy->kind != SYMBOL_MERGED)
				ARRAY_PUSH(symtab->spans) =
					(struct span){ span->low + module->shift,
						       span->high + module->shift,
						       first + span->symbol };
		}
}

uint32_t symtab_append(struct symtab *symtab, struct object *object, struct module module,
		       struct symbol_rules rules, struct notes *notes)
{
	const struct object *named = symtab->object;
	uint64_t named_end = named->sections.length ? ARRAY_LAST(named->sections).high : 0;
	uint32_t position = (uint32_t)symtab->modules.length;
	uint64_t start = ((named_end >> MODULE_SPACING_BITS) + 1 + position) << MODULE_SPACING_BITS;

	if (position == NO_MODULE || named_end > INT64_MAX)
		return NO_MODULE;
	module.object = object;
	module.shift = start - module.low;
	ARRAY_PUSH(symtab->modules) = module;
	if (object) {
		AUTO(symtab) struct symtab own;

		symtab_init(&own, object, rules, notes);
		copy_spans(symtab, &own, &ARRAY_LAST(symtab->modules));
	} else {
		add_span(symtab,
			 (struct symbol){ .name = module.role == ROLE_VDSO ? "<vdso>" : "<unnamed>",
					  .address = start,
					  .kind = SYMBOL_MODULE,
					  .module = (uint16_t)position },
			 start + module.size);
	}
	return position;
}
