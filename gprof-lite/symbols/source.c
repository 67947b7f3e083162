/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/source.h"

#include "symbols/dwarf.h"

void source_add_line(struct source *source, struct source_line line)
{
	if (source->lines.length && ARRAY_LAST(source->lines).address == line.address)
		source->lines.length--;
	if (!source->lines.length || ARRAY_LAST(source->lines).path != line.path ||
	    ARRAY_LAST(source->lines).line != line.line)
		ARRAY_PUSH(source->lines) = line;
}

void source_add_inlining(struct source *source, struct source_inlining inlining)
{
	if (source->inlinings.length && ARRAY_LAST(source->inlinings).address == inlining.address)
		source->inlinings.length--;
	if (inlining.function !=
	    (source->inlinings.length ? ARRAY_LAST(source->inlinings).function : NULL))
		ARRAY_PUSH(source->inlinings) = inlining;
}

static const char *keep(struct source *source, const char *text)
{
	return text ? strings_keep(&source->strings, text) : NULL;
}

static void probe(struct source *source, const struct object *object, uint64_t address)
{
	struct position position = object_find_position(object, address);

	source_add_line(source, (struct source_line){ address, keep(source, position.path),
						      position.line });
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
}

void source_read(struct source *source, const struct object *object, struct source_needs needs)
{
	if (!object->has_debug_information)
		return;
#if HAVE_LIBDW
	if (object->dwarf_path) {
		dwarf_read(source, object, needs);
		return;
	}
#endif
	if (needs.lines || needs.inlinings)
		probe_all_code(source, object);
	else
		FOR_EACH (symbol, object->defined)
			probe(source, object, symbol->address);
}

void source_fini(struct source *source)
{
	free(source->lines.items);
	free(source->inlinings.items);
	strings_fini(&source->strings);
}
