/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/function_lines.h"

#include <string.h>

#include "symbols/code/calls.h"
#include "symbols/code/instrumentation.h"

struct reader {
	struct function_lines *all;
	struct locator locator;
	const struct counter *functions;
	struct inlined_names *inlined;
	const struct module *module; /* of the code that is being read */
	struct counter lines; /* by function in its file, and number: the line's position plus 1 */
	struct counter callees; /* a set, by line */
};

static void reader_fini(struct reader *reader)
{
	counter_fini(&reader->lines);
	counter_fini(&reader->callees);
}

/* Compilers add suffixes such as .cold and .isra.0, and stubs have @plt. */
uint64_t function_identity(const char *symbol_name)
{
	return hash_bytes(symbol_name, strcspn(symbol_name, ".@"));
}

struct counter_key function_lines_key(const char *symbol_name, const char *path)
{
	const char *file = lbasename(path);

	return (struct counter_key){ function_identity(symbol_name), hash_bytes(file, strlen(file)),
				     0 };
}

struct function_in_file *function_lines_find(struct function_lines *all, struct counter_key key)
{
	return counter_has(&all->index, key) ? &all->items[counter_position(&all->index, key)] :
					       NULL;
}

/* A line that is being read.  The pointers move when another is added. */
struct found_line {
	struct function_in_file *function;
	struct code_line *line; /* NULL if it is not wanted */
	struct counter_key key;
};

static struct found_line find_line(struct reader *reader, const char *name,
				   struct source_place place)
{
	struct function_lines *all = reader->all;

	if (!name || !place.path ||
	    !counter_has(reader->functions,
			 (struct counter_key){ .first = function_identity(name) }))
		return (struct found_line){ 0 };

	struct counter_key key = function_lines_key(name, place.path);
	size_t position = counter_position(&all->index, key);

	if (position == all->length)
		ARRAY_PUSH(*all) = (struct function_in_file){
			key, place.path, .built = reader->module->object->modified
		};

	struct found_line found = { &all->items[position], .key = { position, place.line, 0 } };
	uint64_t *at = counter_count(&reader->lines, found.key);

	if (found.function->path != place.path)
		found.function->path = NULL;
	if (!*at) {
		ARRAY_PUSH(found.function->lines) = (struct code_line){ .number = place.line };
		*at = found.function->lines.length;
	}
	found.line = &found.function->lines.items[*at - 1];
	return found;
}

static void add_definition(struct reader *reader, const char *name, struct source_place place)
{
	struct found_line found = find_line(reader, name, place);

	if (found.line)
		found.function->is_defined_here = true;
}

/* Whether a callee is inlined, and how many copies the line has, must make no difference. */
static void add_callee(struct reader *reader, struct found_line found, const char *callee)
{
	if (!found.line || !callee || is_hook(callee))
		return;
	found.key.third = function_identity(callee);
	if (counter_is_new(&reader->callees, found.key))
		found.line->meaning += found.key.third;
}

static void add_code(struct reader *reader, struct found_line found,
		     const struct location *location)
{
	const struct object *object = reader->module->object;
	uint64_t shift = reader->module->shift, low = location->low - shift,
		 high = location->high - shift;
	const struct section *section = object_code_at(object, low);

	found.line->size += high - low;
	if (!section || !section->bytes || high > section->high)
		return;
	found.line->bytes += hash_bytes(section->bytes + (low - section->low),
					(size_t)(high - low));
	for (uint64_t end = low + 1; end <= high; end++) {
		struct call_instruction call = call_ending_at(object, end);
		const struct span *callee = call.kind == CALL_DIRECT ?
						    symtab_find_entry(reader->locator.symtab,
								      call.target + shift) :
						    NULL;

		if (callee)
			add_callee(reader, found,
				   span_symbol(reader->locator.symtab, callee)->name);
	}
}

/* Returns the symbol that the address is in, and makes its module the current one; or NULL. */
static const struct symbol *go_to(struct reader *reader, uint64_t address)
{
	const struct symtab *symtab = reader->locator.symtab;
	const struct span *span = symtab_find(symtab, address);

	if (!span || !span_module(symtab, span)->object)
		return NULL;
	reader->module = span_module(symtab, span);
	return span_symbol(symtab, span);
}

/* The function that code is from: the inlined one, which may be NULL, or else its symbol. */
static const char *function_of(struct reader *reader, const char *inlined,
			       const struct symbol *symbol)
{
	return inlined ? inlined_names_find(reader->inlined, inlined) : symbol->name;
}

static void read_code(struct reader *reader)
{
	const struct source *source = reader->locator.source;

	FOR_EACH_LOCATION (location, &reader->locator, 0, UINT64_MAX) {
		const struct symbol *symbol = location.path ? go_to(reader, location.low) : NULL;

		if (!symbol)
			continue;
		if (location.low == symbol->address)
			add_definition(reader, symbol->name,
				       source_definition_at(source, symbol->address));

		struct found_line found =
			find_line(reader, function_of(reader, location.inlined, symbol),
				  (struct source_place){ location.path, location.line });

		if (found.line)
			add_code(reader, found, &location);
	}
}

static void read_inlined_calls(struct reader *reader)
{
	const struct source *source = reader->locator.source;

	FOR_EACH (call, source->inlined_calls) {
		const struct symbol *symbol = go_to(reader, call->low);

		if (!symbol)
			continue;

		const struct inlined_call *outer = source_outer_call(source, call);
		const char *caller = function_of(reader, outer ? outer->function : NULL, symbol);
		const char *callee = inlined_names_find(reader->inlined, call->function);

		add_definition(reader, callee, call->definition);
		add_callee(reader, find_line(reader, caller, call->site), callee);
	}
}

static int by_number(const void *left, const void *right)
{
	const struct code_line *a = left, *b = right;

	ORDER_BY(a->number, b->number);
	return 0;
}

void function_lines_read(struct function_lines *all, const struct locator *locator,
			 const struct counter *functions, struct inlined_names *inlined)
{
	AUTO(reader)
	struct reader reader = { all,
				 { locator->symtab, locator->source, .by_line = true },
				 .functions = functions,
				 .inlined = inlined };

	read_code(&reader);
	read_inlined_calls(&reader);
	FOR_EACH (function, *all)
		ARRAY_SORT(function->lines, by_number);
}

void function_lines_fini(struct function_lines *all)
{
	FOR_EACH (function, *all)
		free(function->lines.items);
	free(all->items);
	counter_fini(&all->index);
}
