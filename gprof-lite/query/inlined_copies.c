/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/inlined_copies.h"

static uint64_t hash_text(const char *text)
{
	return hash_bytes(text, strlen(text));
}

/*
 * A static function has no linker's name in its inlined copies, so functions are known by where
 * they are defined.  Units may spell a header's directory differently.  libbfd gives only the
 * names.
 */
static struct counter_key key_of(const struct source *source, struct source_place definition,
				 const char *name)
{
	if (source->definitions.length && definition.path)
		return (struct counter_key){ hash_text(lbasename(definition.path)), definition.line,
					     0 };
	return (struct counter_key){ .third = name ? hash_text(name) : 0 };
}

static void list_copies(struct counter *copies, const struct costs *costs,
			const struct hooks *hooks)
{
	const struct source *source = costs->selection.locator.source;
	uint32_t host = SYMBOL_ID_UNKNOWN;
	bool may_have_run = true;

	FOR_EACH (call, source->inlined_calls) {
		const struct span *span = symtab_find(costs->symtab, call->low);

		if (span && span->symbol != host) {
			host = span->symbol;
			/* The costs do not have the calls of a folded function. */
			may_have_run = span_symbol(costs->symtab, span)->is_folded ||
				       !hooks_prove_unused(hooks, host);
		}
		if (span && may_have_run)
			counter_position(copies, key_of(source, call->definition, call->function));
	}
}

/* Then it never has a count, as in the startup code, and nothing is claimed of it anyway. */
static bool lacks_hook(const struct hooks *hooks, const struct symbol *symbol)
{
	return hooks_are_known(hooks, symbol->module) && !hooks_found_in(hooks, symbol);
}

void inlined_copies_find(struct symbol_set *functions, const struct costs *costs,
			 const struct hooks *hooks)
{
	const struct source *source = costs->selection.locator.source;
	const struct symtab *symtab = costs->symtab;
	AUTO(counter) struct counter copies = { 0 };

	list_copies(&copies, costs, hooks);
	for (uint32_t id = 0; copies.length && id < symtab->symbols.length; id++) {
		const struct symbol *symbol = &symtab->symbols.items[id];

		if (!hooks->has_run[id] && symbol_is_listable(symtab, symbol) &&
		    counter_has(&copies,
				key_of(source, source_definition_at(source, symbol->address),
				       symbol->name)) &&
		    !lacks_hook(hooks, symbol))
			symbol_set_add(functions, id);
	}
}

void inlined_copies_leave_out(struct costs *costs, struct notes *notes)
{
	AUTO(hooks) struct hooks hooks;
	size_t count = 0;

	hooks_init(&hooks, costs);
	/* One with samples from a histogram keeps its row. */
	FOR_EACH (part, costs->parts)
		hooks.has_run[part->location.symbol] |= part->self > 0;
	inlined_copies_find(&costs->only_inlined, costs, &hooks);
	for (uint32_t id = 0; symbol_set_seek(&costs->only_inlined, &id); id++)
		count++;
	if (count)
		note(notes,
		     "-z leaves out %zu function%s that had no calls, but may have run inlined; to count such calls, build with -fno-inline",
		     count, count == 1 ? "" : "s");
}
