/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the symbols of an executable, or those of its debug file. */
#include "symbols/object_symbols.h"

#include "base/text.h"
#include "symbols/bfd_files.h"
#include "symbols/elsewhere/mini_debug.h"

/*
 * libbfd has no call for a symbol's size, but its ELF symbols have always
 * started like this.  The value, which we know, shows whether they still do.
 */
struct elf_symbol {
	asymbol symbol;
	bfd_vma value, size;
};

static uint64_t symbol_size(const asymbol *symbol)
{
	if ((symbol->flags & BSF_SYNTHETIC) || !is_elf(bfd_asymbol_bfd(symbol)))
		return 0;

	const struct elf_symbol *elf = (const void *)symbol;

	return (elf->value | 1) == (bfd_asymbol_value(symbol) | 1) ? elf->size : 0;
}

/* Assemblers leave marks that are no functions, such as ARM's $t and PE's .text. */
static bool is_assembler_mark(const struct object *object, const asymbol *symbol)
{
	if (object->target.is_windows && symbol->name[0] == '.')
		return true;
	if (!strcmp(symbol->name, "_PROCEDURE_LINKAGE_TABLE_"))
		return true;
	return !(symbol->flags & BSF_FUNCTION) &&
	       (symbol->name[0] == '$' || text_starts_with(symbol->name, ".L"));
}

/* PowerPC's linker names its stubs itself, as in 00008000.plt_pic32.puts. */
static bool is_stub(const struct object *object, const asymbol *symbol)
{
	if (symbol->flags & BSF_SYNTHETIC)
		return strstr(symbol->name, "@plt");
	return object->cpu == CPU_POWERPC && strstr(symbol->name, ".plt_");
}

/* mold names its stubs puts$plt or puts$pltgot.  They get the name that they have elsewhere. */
static void rename_stub_of_mold(const struct object *object, struct raw_symbol *raw)
{
	const char *suffix = strrchr(raw->name, '$');

	if (!suffix || (strcmp(suffix, "$plt") != 0 && strcmp(suffix, "$pltgot") != 0))
		return;

	AUTO(pointer) char *name = text_format("%.*s@plt", (int)(suffix - raw->name), raw->name);

	raw->name = strings_keep(&object->files->stub_names, name);
	raw->is_stub = true;
}

struct reading {
	const struct object *object;
	struct raw_symbols *defined, *undefined; /* the latter may be NULL */
	const char *unit;
	uint32_t unit_number, position;
};

static void take_symbol(struct reading *reading, const asymbol *symbol)
{
	const struct object *object = reading->object;
	const char *name = symbol->name;

	if (symbol->flags & BSF_FILE) {
		reading->unit = name && *name ? name : NULL;
		reading->unit_number++;
		return;
	}
	if (!name || !*name || (symbol->flags & (BSF_SECTION_SYM | BSF_OBJECT)) ||
	    is_assembler_mark(object, symbol))
		return;

	struct raw_symbol raw = {
		.name = name + (name[1] &&
				*name == bfd_get_symbol_leading_char(object->files->executable)),
		.unit = symbol->flags & BSF_LOCAL ? reading->unit : NULL,
		.address = bfd_asymbol_value(symbol),
		.size = symbol_size(symbol),
		.position = reading->position++,
		.unit_number = reading->unit_number,
		/* An ifunc is at its resolver, whose own name says more. */
		.is_global = !(symbol->flags & (BSF_LOCAL | BSF_GNU_INDIRECT_FUNCTION)),
		.is_function = symbol->flags & BSF_FUNCTION,
		.is_stub = is_stub(object, symbol),
		.is_indirect = symbol->flags & BSF_GNU_INDIRECT_FUNCTION,
	};

	if ((symbol->flags & BSF_LOCAL) && text_starts_with(symbol->section->name, ".plt"))
		rename_stub_of_mold(object, &raw);
	/* The low bit says that the function is Thumb code. */
	if (object->cpu == CPU_ARM)
		raw.address &= ~UINT64_C(1);
	if (bfd_is_und_section(symbol->section) && reading->undefined)
		ARRAY_PUSH(*reading->undefined) = raw;
	else if (symbol->section->flags & SEC_CODE)
		ARRAY_PUSH(*reading->defined) = raw;
}

static bool read_table(struct symbol_table *table, bfd *file, bool dynamic)
{
	long size = dynamic ? bfd_get_dynamic_symtab_upper_bound(file) :
			      bfd_get_symtab_upper_bound(file);

	if (size < 0)
		return false;
	table->items = xrealloc(table->items, (size_t)size);

	long count = dynamic ? bfd_canonicalize_dynamic_symtab(file, table->items) :
			       bfd_canonicalize_symtab(file, table->items);

	table->length = count < 0 ? 0 : (size_t)count;
	return count >= 0;
}

/* libbfd names the stubs of the PLT, on the machines that it knows. */
static void take_stubs(struct object *object, uint32_t position)
{
	struct bfd_files *files = object->files;
	struct reading reading = { object, &object->defined, .position = position };
	long count = bfd_get_synthetic_symtab(
		files->executable,
		files->symbol_file == files->executable ? (long)files->full.length : 0,
		files->full.items, (long)files->dynamic.length, files->dynamic.items,
		&files->synthetic);

	for (long i = 0; i < count; i++)
		take_symbol(&reading, &files->synthetic[i]);
}

static bfd *choose_symbol_file(struct object *object)
{
	const struct bfd_files *files = object->files;

	if (files->debug && (files->debug->flags & HAS_SYMS))
		return files->debug;
	/* Even an empty table needs room for the NULL at its end. */
	if (bfd_get_symtab_upper_bound(files->executable) > (long)sizeof(asymbol *))
		return files->executable;
	object_open_mini_debug(object);
	return files->mini_debug ? files->mini_debug : files->executable;
}

bool object_read_symbols(struct object *object)
{
	struct bfd_files *files = object->files;
	struct reading reading = { .object = object, &object->defined, &object->undefined };

	object->defined.length = object->undefined.length = 0;
	free(files->synthetic);
	files->synthetic = NULL;
	files->symbol_file = choose_symbol_file(object);
	if (!read_table(&files->full, files->symbol_file, false))
		return false;
	/*
	 * libbfd keeps pointers into this table, so it is read only once.  A static executable has
	 * none, so a failure is no error.
	 */
	if (!files->dynamic.items)
		read_table(&files->dynamic, files->executable, true);
	FOR_EACH (symbol, files->full)
		take_symbol(&reading, *symbol);
	object->is_stripped = !object->defined.length;
	if (object->is_stripped || files->symbol_file == files->mini_debug)
		FOR_EACH (symbol, files->dynamic)
			take_symbol(&reading, *symbol);
	take_stubs(object, reading.position);
	FOR_EACH (symbol, object->defined)
		if (object->target.is_windows &&
		    (!strcmp(symbol->name, "cygwin_crt0") || !strcmp(symbol->name, "msys_crt0")))
			object->target.has_short_long = false;
	return true;
}

void object_list_exports(const struct object *object, struct raw_symbols *exports)
{
	struct reading reading = { .object = object, .defined = exports };

	if (object->files)
		FOR_EACH (symbol, object->files->dynamic)
			take_symbol(&reading, *symbol);
}
