/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/inlined_names.h"

#include "base/text.h"

struct plain_name {
	const char *mangled, *file; /* of the symbol that has this name */
	struct source_place definitions[SIDES]; /* of the inlined function */
	bool is_ambiguous;
};

static struct counter_key key_of(struct inlined_names *names, const char *plain)
{
	return counter_key_of(strings_keep(&names->strings, plain));
}

static void add_symbol(struct inlined_names *names, const struct source *source,
		       const struct symbol *symbol)
{
	AUTO(pointer) char *mangled = text_copy_at_most(symbol->name, strcspn(symbol->name, "."));
	AUTO(pointer) char *qualified = name_in_form(mangled, NAME_WITHOUT_PARAMETERS);
	const char *path = source_definition_at(source, symbol->address).path;
	const char *colon = strrchr(qualified, ':');

	if (!path)
		return;

	struct plain_name found = { strings_keep(&names->strings, mangled),
				    .file = lbasename(path) };
	size_t position = counter_position(&names->index,
					   key_of(names, colon ? colon + 1 : qualified));

	if (position == names->names.length)
		ARRAY_PUSH(names->names) = found;
	names->names.items[position].is_ambiguous |= names->names.items[position].mangled !=
						     found.mangled;
}

static void add_call(struct inlined_names *names, enum side side, const struct inlined_call *call)
{
	struct counter_key key = key_of(names, call->function);

	if (!counter_has(&names->index, key))
		return;

	size_t position = counter_position(&names->index, key);
	struct plain_name *name = &names->names.items[position];
	struct source_place *known = &name->definitions[side], place = call->definition;

	name->is_ambiguous |= !place.path || strcmp(lbasename(place.path), name->file) != 0 ||
			      (known->path && known->line != place.line);
	*known = place;
	*counter_count(&names->of_calls, counter_key_of(call->function)) = position;
}

void inlined_names_init(struct inlined_names *names, const struct compared sides[SIDES])
{
	*names = (struct inlined_names){ 0 };
	for (enum side side = OLD; side < SIDES; side++)
		FOR_EACH (node, sides[side].graph->functions)
			if (node->symbol->kind == SYMBOL_FUNCTION && node->symbol->is_local &&
			    text_starts_with(node->symbol->name, "_Z"))
				add_symbol(names, compared_source(sides[side]), node->symbol);
	for (enum side side = OLD; names->names.length && side < SIDES; side++)
		FOR_EACH (call, compared_source(sides[side])->inlined_calls)
			/* Lambdas are many, and the one that is called need not be the inlined one.
			 */
			if (call->function && !text_starts_with(call->function, "_Z") &&
			    strcmp(call->function, "operator()") != 0)
				add_call(names, side, call);
}

void inlined_names_fini(struct inlined_names *names)
{
	free(names->names.items);
	counter_fini(&names->index);
	counter_fini(&names->of_calls);
	strings_fini(&names->strings);
}

const char *inlined_names_find(struct inlined_names *names, const char *function)
{
	struct counter_key key = counter_key_of(function);

	if (!counter_has(&names->of_calls, key))
		return function;

	const struct plain_name *name = &names->names.items[*counter_count(&names->of_calls, key)];

	return name->is_ambiguous ? function : name->mangled;
}
