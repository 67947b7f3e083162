/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/source_read.h"

#include "symbols/dwarf/dwarf.h"
#include "symbols/object_debug.h"

static const char *keep(struct source *source, const char *text)
{
	return text ? strings_keep(&source->strings, text) : NULL;
}

static void probe(struct source *source, const struct object *object, uint64_t address)
{
	struct position position = object_find_position(object, address);

	source_add_line(source, (struct source_line){ address, keep(source, position.path),
						      .line = position.line });
	source_add_inlining(source,
			    (struct source_inlining){ address, keep(source, position.inlined) });
}

/* libbfd cannot list lines; it only answers for one address at a time. */
static void probe_all_code(struct source *source, const struct object *object)
{
	uint64_t address = 0;

	FOR_EACH (section, object->sections) {
		if (!section->is_code || !section->bytes || section->low < address)
			continue;
		for (address = section->low; address < section->high; address++)
			probe(source, object, address);
		probe(source, object, address);
	}
	/* libbfd was asked only for the innermost function, so these calls have no outer ones. */
	for (size_t i = 1; i < source->inlinings.length; i++) {
		const struct source_inlining *inlining = &source->inlinings.items[i - 1];

		if (inlining->function)
			ARRAY_PUSH(source->inlined_calls) = (struct inlined_call){
				inlining->address, inlining[1].address, inlining->function,
				.definition = source_definition_at(source, inlining->address)
			};
	}
}

static void read_object(struct source *source, const struct object *object,
			struct source_needs needs, struct notes *notes)
{
	if (!object->has_debug_information)
		return;
#if HAVE_LIBDW
	if (object->dwarf_path) {
		dwarf_read(source, object, needs, notes);
		return;
	}
#else
	if (object->dwarf_path && (needs.lines || needs.inlinings))
		note(notes,
		     "this gprof-lite has no libdw, so code from headers may be placed in the wrong file, and split debug information is not read; install libdw-dev and build it again");
#endif
	if (needs.lines || needs.inlinings)
		probe_all_code(source, object);
	else
		FOR_EACH (symbol, object->defined)
			probe(source, object, symbol->address);
}

static bool is_worth_reading(const struct module *module, struct source_needs needs)
{
	const struct object *object = module->object;

	if (!object || !object->has_debug_information)
		return false;
	return module->has_calls || ((needs.lines || needs.inlinings) && object->dwarf_path &&
				     !object->has_system_debug_file);
}

static void add_inlined_calls(struct source *source, const struct source *own,
			      const struct module *module)
{
	size_t first = 0, earlier = source->inlined_calls.length;

	FOR_EACH (call, own->inlined_calls) {
		first += call->low < module->low;
		if (call->low - module->low >= module->size)
			continue;
		ARRAY_PUSH(source->inlined_calls) = (struct inlined_call){
			call->low + module->shift,
			call->high + module->shift,
			keep(source, call->function),
			call->outer > first ? call->outer - first + earlier : 0,
			.site = { keep(source, call->site.path), call->site.line },
			.definition = { keep(source, call->definition.path),
					call->definition.line },
		};
	}
}

static struct source_line in_module(struct source *source, const struct source_line *line,
				    const struct module *module)
{
	return (struct source_line){ line->address + module->shift, keep(source, line->path),
				     .line = line->line };
}

static void add_module(struct source *source, const struct module *module,
		       struct source_needs needs, struct notes *notes)
{
	AUTO(source) struct source own = { 0 };

	read_object(&own, module->object, needs, notes);
	FOR_EACH (line, own.lines)
		if (line->address - module->low < module->size)
			source_add_line(source, in_module(source, line, module));
	FOR_EACH (line, own.definitions)
		if (line->address - module->low < module->size)
			source_add_definition(source, in_module(source, line, module));
	FOR_EACH (inlining, own.inlinings)
		if (inlining->address - module->low < module->size)
			source_add_inlining(source, (struct source_inlining){
							    inlining->address + module->shift,
							    keep(source, inlining->function) });
	add_inlined_calls(source, &own, module);
	if (module->object->modified > source->newest->modified)
		source->newest = module->object;
}

void source_read(struct source *source, const struct symtab *symtab, struct source_needs needs,
		 struct notes *notes)
{
	source->newest = symtab->object;
	if (!symtab->object->symbol_table)
		read_object(source, symtab->object, needs, notes);
	for (size_t i = 1; i < symtab->modules.length; i++) {
		const struct module *module = &symtab->modules.items[i];
		uint64_t start = module->low + module->shift;

		/* What held at the end of one module does not hold in the next. */
		if (source->lines.length)
			source_add_line(source, (struct source_line){ .address = start });
		source_add_definition(source, (struct source_line){ .address = start });
		source_add_inlining(source, (struct source_inlining){ .address = start });
		if (is_worth_reading(module, needs))
			add_module(source, module, needs, notes);
	}
}
