/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/object.h"

#include <bfd.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/text.h"
#include "input/load.h"

#define NAME_THE_EXECUTABLE                                                    \
	"Name the executable first and its profiles after it: gprof-lite prog gmon.out."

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
	if (bfd_get_flavour(bfd_asymbol_bfd(symbol)) != bfd_target_elf_flavour)
		return 0;

	const struct elf_symbol *elf = (const void *)symbol;

	return (elf->value | 1) == (bfd_asymbol_value(symbol) | 1) ? elf->size :
								     0;
}

/* Assemblers leave marks that are no functions, such as ARM's $t. */
static bool is_assembler_mark(const asymbol *symbol)
{
	return !(symbol->flags & BSF_FUNCTION) &&
	       (symbol->name[0] == '$' || text_starts_with(symbol->name, ".L"));
}

static void take_symbol(struct object *object, const asymbol *symbol,
			uint32_t position)
{
	if (!symbol->name || !*symbol->name ||
	    (symbol->flags & (BSF_SECTION_SYM | BSF_FILE | BSF_OBJECT)) ||
	    is_assembler_mark(symbol))
		return;

	struct raw_symbol raw = {
		.name = symbol->name,
		.address = bfd_asymbol_value(symbol),
		.size = symbol_size(symbol),
		.position = position,
		/* An ifunc is at its resolver, whose own name says more. */
		.is_global = !(symbol->flags &
			       (BSF_LOCAL | BSF_GNU_INDIRECT_FUNCTION)),
		.is_function = symbol->flags & BSF_FUNCTION,
	};

	if (bfd_is_und_section(symbol->section))
		ARRAY_PUSH(object->undefined) = raw;
	else if (symbol->section->flags & SEC_CODE)
		ARRAY_PUSH(object->defined) = raw;
}

static struct error *damaged(const struct object *object)
{
	return error_advise(error_new(object->path,
				      "the executable cannot be read: %s",
				      bfd_errmsg(bfd_get_error())),
			    "Copy or build it again.");
}

static struct error *read_symbols(struct object *object)
{
	long size = bfd_get_symtab_upper_bound(object->file);

	if (size < 0)
		return damaged(object);
	object->table = xmalloc((size_t)size);

	long count = bfd_canonicalize_symtab(object->file, object->table);

	if (count < 0)
		return damaged(object);
	for (long i = 0; i < count; i++)
		take_symbol(object, object->table[i], (uint32_t)i);
	if (object->defined.length)
		return NULL;
	return error_advise(
		error_new(
			object->path,
			"the executable is stripped: it has no symbols to name its functions"),
		"Name a copy from before strip, or link again without -s.  The profile itself is still good.");
}

static int compare_sections(const void *left, const void *right)
{
	const struct section *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	ORDER_BY(a->high, b->high);
	return 0;
}

static void read_sections(struct object *object)
{
	object->image_start = UINT64_MAX;
	for (asection *section = object->file->sections; section;
	     section = section->next) {
		uint64_t low = bfd_section_vma(section);
		uint64_t high = low + bfd_section_size(section);
		uint64_t start = low - (uint64_t)section->filepos;

		if (!(section->flags & SEC_ALLOC) || high <= low ||
		    !(section->flags & (SEC_READONLY | SEC_CODE)))
			continue;
		if (start < object->image_start)
			object->image_start = start;
		ARRAY_PUSH(object->sections) = (struct section){
			.name = bfd_section_name(section),
			.low = low,
			.high = high,
			.is_code = section->flags & SEC_CODE,
			.handle = section,
		};
	}
	ARRAY_SORT(object->sections, compare_sections);
}

static struct error *not_an_executable(const struct object *object)
{
	const struct file_type *type = file_type_of(object->path);

	if (type->kind == FILE_EXECUTABLE)
		return damaged(object);

	struct error *error = error_new(object->path,
					"this is %s, not an executable%s",
					type->description,
					type->kind == FILE_PROFILE ?
						"; are the arguments swapped?" :
						"");

	if (type->kind == FILE_SCRIPT)
		return error_advise(
			error,
			"Name the program that it runs; libtool keeps that in .libs.");
	return error_advise(error, NAME_THE_EXECUTABLE);
}

static struct error *open_file(struct object *object)
{
	struct stat status;

	if (stat(object->path, &status))
		return error_advise(error_new(object->path, "%s",
					      strerror(errno)),
				    NAME_THE_EXECUTABLE);
	if (!S_ISREG(status.st_mode))
		return error_advise(error_new(object->path,
					      "this is %s, not an executable",
					      S_ISDIR(status.st_mode) ?
						      "a directory" :
						      "a device or a pipe"),
				    NAME_THE_EXECUTABLE);
	object->modified = status.st_mtime;
	object->file = bfd_openr(object->path, NULL);
	if (!object->file)
		return damaged(object);
	object->file->flags |= BFD_DECOMPRESS;
	if (!bfd_check_format(object->file, bfd_object))
		return not_an_executable(object);
	if (!(object->file->flags & (EXEC_P | DYNAMIC)))
		return error_advise(
			error_new(object->path,
				  "this is an object file, not an executable"),
			"Name the linked program that wrote the profile.");
	return NULL;
}

/* Our own errors say what matters; libbfd's remarks would only precede them. */
static void ignore_remark(const char *format, va_list arguments)
{
	(void)format;
	(void)arguments;
}

struct error *object_open(struct object *object, const char *path)
{
	object->path = path;
	if (bfd_init() != BFD_INIT_MAGIC)
		return error_advise(
			error_new(
				NULL,
				"libbfd is not the version that this program was built for"),
			"Build gprof-lite again.");
	bfd_set_error_handler(ignore_remark);

	struct error *error = open_file(object);

	if (error)
		return error;

	bfd *file = object->file;

	object->target.address_size = bfd_get_arch_size(file) == 64 ? 8 : 4;
	object->target.big_endian = bfd_big_endian(file);
	object->is_x86 = bfd_get_arch(file) == bfd_arch_i386;
	if (file->build_id)
		object->build_tag = gmon_build_tag(file->build_id->data,
						   file->build_id->size);
	read_sections(object);
	return read_symbols(object);
}

void object_fini(struct object *object)
{
	free(object->sections.items);
	free(object->defined.items);
	free(object->undefined.items);
	if (object->file)
		bfd_close(object->file);
	free(object->table);
}

const struct section *object_find_code(const struct object *object,
				       uint64_t low, uint64_t high)
{
	FOR_EACH (section, object->sections)
		if (section->is_code && low < section->high &&
		    high > section->low)
			return section;
	return NULL;
}

bool object_read_code(const struct object *object, uint64_t address,
		      uint8_t *bytes, size_t size)
{
	const struct section *section = object_find_code(object, address,
							 address + 1);

	return section && (section->handle->flags & SEC_HAS_CONTENTS) &&
	       bfd_get_section_contents(object->file, section->handle, bytes,
					(file_ptr)(address - section->low),
					size);
}

const char *object_find_source(const struct object *object, uint64_t address)
{
	const struct section *section = object_find_code(object, address,
							 address + 1);
	const char *path = NULL, *function = NULL;
	unsigned line = 0;

	/* Without a line, the path is only a guess from the symbol table. */
	return section &&
			       bfd_find_nearest_line(object->file,
						     section->handle,
						     object->table,
						     address - section->low,
						     &path, &function, &line) &&
			       line ?
		       path :
		       NULL;
}
