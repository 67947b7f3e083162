/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/call_counts.h"

#include "load/identity.h"
#include "query/hooks.h"

/* What one side shows of the functions that have calls only on the other. */
struct search {
	struct compared side;
	struct hooks hooks;
	struct strings names;
	struct counter doubts; /* by module and name: the functions that may have been called */
	bool *lacks_names; /* by module */
};

static void search_fini(struct search *search)
{
	hooks_fini(&search->hooks);
	strings_fini(&search->names);
	counter_fini(&search->doubts);
	free(search->lacks_names);
}

static struct counter_key name_key(struct search *search, size_t module, const char *name)
{
	return (struct counter_key){ module, (uintptr_t)strings_keep(&search->names, name), 0 };
}

static void search_init(struct search *search, struct compared side)
{
	const struct symtab *symtab = side.graph->symtab;

	*search = (struct search){ side, .lacks_names = XCNEWVEC(bool, symtab->modules.length) };
	hooks_init(&search->hooks, side.graph->costs);
	for (size_t i = 0; i < symtab->modules.length; i++) {
		const struct object *object = symtab->modules.items[i].object;

		search->lacks_names[i] = !object || object->is_stripped;
	}
	FOR_EACH (symbol, symtab->symbols)
		if (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_MERGED)
			counter_add(
				&search->doubts, name_key(search, symbol->module, symbol->name),
				!hooks_prove_unused(&search->hooks,
						    (uint32_t)(symbol - symtab->symbols.items)));
	FOR_EACH (node, side.graph->functions)
		if (node->symbol->kind == SYMBOL_UNNAMED && node->calls)
			search->lacks_names[node->symbol->module] = true;
}

static bool is_called_from_elsewhere(const struct node *node)
{
	FOR_EACH (call, node->callers)
		if ((*call)->caller->symbol->module != node->symbol->module)
			return true;
	return node->outside_calls;
}

/*
 * For a library that is not in this side's table, as it has neither calls nor samples.  A record
 * need not list such a one, so its absence does not show that it never ran.
 */
static bool has_same_library(const struct search *search, const struct module *library)
{
	bool is_listed = false;

	FOR_EACH_PROCESS (process, *search->side.graph->profile)
		FOR_EACH (module, process->mappings) {
			enum likeness likeness = mapping_likeness(module, library->object);

			if (likeness == LIKENESS_NAME)
				return false;
			is_listed |= likeness == LIKENESS_SAME && !module->is_used;
		}
	return is_listed && !search->side.graph->profile->classic_files;
}

/* Whether the searched side proves that a function of the other side had no calls. */
static bool was_unused(struct search *search, const struct search *other, const struct node *node)
{
	const struct profile *profile = search->side.graph->profile;
	const struct symbol *symbol = node->symbol;
	const struct module *module = symbol_module(other->hooks.symtab, symbol);
	size_t number = 0;

	/* Other runtimes drop the calls that come from outside the executable. */
	if (!search->hooks.is_on || symbol->kind != SYMBOL_FUNCTION ||
	    (profile->has_foreign && is_called_from_elsewhere(node)))
		return false;
	if (symbol->module) {
		for (number = 1; number < profile->symtab->modules.length; number++)
			if (!strcmp(profile->symtab->modules.items[number].name, module->name))
				break;
		if (number == profile->symtab->modules.length)
			return hooks_found_in(&other->hooks, symbol) &&
			       has_same_library(search, module);
	}

	struct counter_key key = name_key(search, number, symbol->name);

	/* A function that this build does not have had no calls in it. */
	if (!counter_has(&search->doubts, key))
		return !search->lacks_names[number];

	size_t position = counter_position(&search->doubts, key);

	return !search->doubts.items[position].count;
}

void call_counts_settle(struct changes *changes, struct change *whole,
			const struct compared sides[SIDES], struct notes *notes)
{
	struct search searches[SIDES];

	for (enum side side = OLD; side < SIDES; side++)
		search_init(&searches[side], sides[side]);
	for (enum side side = OLD; side < SIDES; side++) {
		size_t unknown = 0;

		FOR_EACH (change, *changes)
			if (change->counted && !change->knows_calls[side]) {
				change->knows_calls[side] = was_unused(&searches[side],
								       &searches[other_side(side)],
								       change->counted);
				unknown += !change->knows_calls[side];
			}
		if (unknown)
			note(notes,
			     "the %s may not have counted %zu function%s that the other did; such calls are blank, and are left out of the total and of --fail-on=calls",
			     side_name(side), unknown, unknown == 1 ? "" : "s");
	}
	for (enum side side = OLD; side < SIDES; side++) {
		FOR_EACH (change, *changes)
			if (change_compares_calls(change)) {
				whole->calls[side] += change->calls[side];
				whole->knows_calls[side] = true;
			}
		search_fini(&searches[side]);
	}
}
