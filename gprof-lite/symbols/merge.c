/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/merge.h"

struct cold_part {
	char *parent_name;
	const struct raw_symbol *symbol, *parent;
	bool is_ambiguous; /* as in a listing by nm, which has no units */
};

struct cold_parts {
	struct cold_part *items;
	size_t length, capacity;
};

/* The length of the name before .cold or .cold.N, or 0 if it has neither. */
static size_t parent_name_length(const char *name)
{
	static const char suffix[] = ".cold";
	const char *found = strstr(name, suffix);

	if (!found)
		return 0;

	const char *rest = found + strlen(suffix);

	return !*rest || (*rest == '.' && !rest[strspn(rest, ".0123456789")]) ?
		       (size_t)(found - name) :
		       0;
}

/* The unit is compared too, so that static functions of one name stay apart. */
static int compare_with_part(const char *name, uint32_t unit_number, const struct cold_part *part)
{
	int order = strcmp(name, part->parent_name);

	ORDER_BY(order, 0);
	ORDER_BY(unit_number, part->symbol->unit_number);
	return 0;
}

static int compare_parts(const void *left, const void *right)
{
	const struct cold_part *a = left;

	return compare_with_part(a->parent_name, a->symbol->unit_number, right);
}

static size_t first_part_from(const struct cold_parts *parts, const char *name,
			      uint32_t unit_number)
{
	size_t low = 0, high = parts->length;

	BISECT(low, high, middle, compare_with_part(name, unit_number, &parts->items[middle]) > 0);
	return low;
}

/* A static function of the part's own unit beats one that any unit can see. */
static void offer_parent(struct cold_parts *parts, const struct raw_symbol *symbol)
{
	/* Linkers list hidden functions as local, but under no unit. */
	bool is_static = symbol->unit;

	for (size_t i = first_part_from(parts, symbol->name, is_static ? symbol->unit_number : 0);
	     i < parts->length && !strcmp(parts->items[i].parent_name, symbol->name); i++) {
		struct cold_part *part = &parts->items[i];
		bool is_same_unit = !symbol->is_global &&
				    part->symbol->unit_number == symbol->unit_number;

		if (is_static && !is_same_unit)
			return;
		part->is_ambiguous |= part->parent && !part->symbol->unit &&
				      part->parent->address != symbol->address;
		if (is_same_unit || !part->parent)
			part->parent = symbol;
	}
}

static void merge_span(struct symtab *symtab, struct span *span, uint32_t symbol)
{
	if (span->low == span_symbol(symtab, span)->address)
		symtab->symbols.items[span->symbol].kind = SYMBOL_MERGED;
	span->symbol = symbol;
}

/* The parent is sought among all names, since its own may be an alias. */
void merge_cold_parts(struct symtab *symtab, struct notes *notes)
{
	struct cold_parts parts = { 0 };
	bool has_noted = false;

	FOR_EACH (symbol, symtab->object->defined) {
		size_t length = parent_name_length(symbol->name);

		if (length)
			ARRAY_PUSH(parts) = (struct cold_part){ xstrndup(symbol->name, length),
								symbol, NULL, false };
	}
	ARRAY_SORT(parts, compare_parts);
	FOR_EACH (symbol, symtab->object->defined)
		offer_parent(&parts, symbol);
	FOR_EACH (part, parts) {
		const struct span *span = symtab_find_entry(symtab, part->symbol->address);
		const struct span *parent = part->parent && !part->is_ambiguous ?
						    symtab_find_entry(symtab,
								      part->parent->address) :
						    NULL;

		if (span && parent && span_symbol(symtab, span)->name == part->symbol->name &&
		    span->symbol != parent->symbol)
			merge_span(symtab, &symtab->spans.items[span - symtab->spans.items],
				   parent->symbol);
		if (span && part->is_ambiguous && !has_noted) {
			note(notes,
			     "%s keeps its own row, like other cold parts whose function shares its name with another; only symbols from before strip -g tell whose it is",
			     part->symbol->name);
			has_noted = true;
		}
		free(part->parent_name);
	}
	free(parts.items);
}

void merge_static_functions(struct symtab *symtab)
{
	AUTO(pointer) uint32_t *heirs = XCNEWVEC(uint32_t, symtab->symbols.length);
	uint32_t global = 0;

	for (uint32_t id = 0; id < symtab->symbols.length; id++) {
		const struct symbol *symbol = &symtab->symbols.items[id];

		if (symbol->kind == SYMBOL_FUNCTION && symbol->is_local)
			heirs[id] = global;
		else if (symbol->kind == SYMBOL_FUNCTION)
			global = id;
	}
	FOR_EACH (span, symtab->spans)
		if (heirs[span->symbol])
			merge_span(symtab, span, heirs[span->symbol]);
}
