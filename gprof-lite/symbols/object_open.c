/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Opens the executable, and finds its machine and its sections. */
#include "symbols/object_open.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/file_time.h"
#include "base/sniff.h"
#include "symbols/bfd_files.h"
#include "symbols/elsewhere/debug_server.h"
#include "symbols/object_debug.h"
#include "symbols/object_symbols.h"

enum { PE_IMAGE_ALIGNMENT = 64 * 1024 };

static struct error *damaged(const struct object *object)
{
	return error_advise(error_new(object->path, "the executable cannot be read: %s",
				      bfd_errmsg(bfd_get_error())),
			    "Copy or build it again.");
}

static int compare_sections(const void *left, const void *right)
{
	const struct section *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	ORDER_BY(a->high, b->high);
	return 0;
}

static const uint8_t *section_bytes(const struct bfd_files *files, const asection *section)
{
	uint64_t offset = (uint64_t)section->filepos;

	return (section->flags & SEC_HAS_CONTENTS) && offset <= files->mapping_size &&
			       bfd_section_size(section) <= files->mapping_size - offset ?
		       files->mapping + offset :
		       NULL;
}

static void read_sections(struct object *object)
{
	object->image_start = UINT64_MAX;
	for (asection *section = object->files->executable->sections; section;
	     section = section->next) {
		uint64_t low = bfd_section_vma(section);
		uint64_t high = low + bfd_section_size(section);
		uint64_t start = object->target.is_windows ? low - low % PE_IMAGE_ALIGNMENT :
							     low - (uint64_t)section->filepos;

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
			.bytes = section_bytes(object->files, section),
			.handle = section,
		};
	}
	ARRAY_SORT(object->sections, compare_sections);
}

/* From the header, because a libbfd for one machine does not know the others. */
static enum cpu elf_cpu(const struct object *object)
{
	/* From the System V ABI, since not every system has <elf.h>. */
	enum { MACHINE_OFFSET = 18 };
	enum { I386 = 3, PPC = 20, PPC64 = 21, ARM = 40, X86_64 = 62, AARCH64 = 183, RISCV = 243 };
	bool big_endian = object->target.big_endian;

	switch (bytes_load(object->files->mapping + MACHINE_OFFSET, sizeof(uint16_t), big_endian)) {
	case I386:
		return CPU_X86;
	case X86_64:
		return CPU_X86_64;
	case ARM:
		/* With big-endian data, its code may be in either order. */
		return big_endian ? CPU_OTHER : CPU_ARM;
	case AARCH64:
		return CPU_AARCH64;
	case PPC:
	case PPC64:
		return CPU_POWERPC;
	case RISCV:
		return CPU_RISCV;
	default:
		return CPU_OTHER;
	}
}

static void read_machine(struct object *object)
{
	bfd *file = object->files->executable;
	bool is_wide = bfd_get_arch_size(file) == 64;
	bool is_windows = bfd_get_flavour(file) == bfd_target_coff_flavour;

	object->target = (struct target){
		.address_size = is_wide ? 8 : 4,
		.big_endian = bfd_big_endian(file),
		.is_windows = is_windows,
		.has_short_long = is_windows,
	};
	object->may_move = is_windows || (file->flags & DYNAMIC);
	if (is_elf(file))
		object->cpu = elf_cpu(object);
	else if (bfd_get_arch(file) == bfd_arch_i386)
		object->cpu = is_wide ? CPU_X86_64 : CPU_X86;
	if (!file->build_id)
		return;
	object->build_id = file->build_id->data;
	object->build_id_size = file->build_id->size;
}

static struct error *not_an_executable(const struct object *object)
{
	const struct file_type *type = file_type_of(object->path);

	if (type->kind == FILE_EXECUTABLE)
		return damaged(object);

	struct error *error = error_new(object->path, "this is %s, not an executable%s",
					type->description,
					type->kind == FILE_PROFILE || type->kind == FILE_RECORD ?
						"; are the arguments swapped?" :
						"");

	if (type->kind == FILE_SCRIPT)
		return error_advise(error,
				    "Name the program that it runs; libtool keeps that in .libs.");
	return error_advise(error, EXECUTABLE_FIRST);
}

static struct error *inaccessible(const struct object *object)
{
	return error_advise(error_new(object->path, "%s", strerror(errno)), EXECUTABLE_FIRST);
}

/* Code is read a few bytes at a time, all over, which is slow through libbfd. */
static struct error *map_file(struct object *object, size_t size)
{
	int fd = open(object->path, O_RDONLY);

	if (fd < 0)
		return inaccessible(object);

	void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	struct error *error = mapping == MAP_FAILED ? inaccessible(object) : NULL;

	close(fd);
	if (!error) {
		object->files->mapping = mapping;
		object->files->mapping_size = size;
	}
	return error;
}

static struct error *open_executable(struct object *object)
{
	struct stat status;

	if (stat(object->path, &status) || access(object->path, R_OK))
		return inaccessible(object);
	if (!S_ISREG(status.st_mode))
		return error_advise(error_new(object->path, "this is %s, not an executable",
					      S_ISDIR(status.st_mode) ? "a directory" :
									"a device or a pipe"),
				    EXECUTABLE_FIRST);
	object->modified = modification_time(&status);
	object->modified_ns = (uint64_t)status.st_mtim.tv_sec * 1000000000 +
			      (uint64_t)status.st_mtim.tv_nsec;
	object->size = (uint64_t)status.st_size;
	object->files->executable = object_open_file(object->path);
	if (!object->files->executable)
		return not_an_executable(object);
	if (!(object->files->executable->flags & (EXEC_P | DYNAMIC)))
		return error_advise(error_new(object->path,
					      "this is an object file, not an executable"),
				    "Name the linked program that wrote the profile.");
	return map_file(object, (size_t)status.st_size);
}

/* Our own errors say what matters; libbfd's remarks would only precede them. */
static void ignore_remark(const char *format, va_list arguments)
{
	(void)format;
	(void)arguments;
}

struct error *object_open(struct object *object, const char *path,
			  const struct string_list *debug_directories)
{
	object->path = path;
	object->files = XCNEW(struct bfd_files);
	if (bfd_init() != BFD_INIT_MAGIC)
		return error_advise(
			error_new(NULL,
				  "libbfd is not the version that this program was built for"),
			"Build gprof-lite again.");
	bfd_set_error_handler(ignore_remark);

	struct error *error = open_executable(object);

	if (error)
		return error;
	read_machine(object);
	read_sections(object);
	object_find_debug_file(object, debug_directories);
	return object_read_symbols(object) ? NULL : damaged(object);
}

bool object_fetch(struct object *object, const char *path, const uint8_t *build_id,
		  size_t build_id_size, struct notes *notes)
{
	struct server_request request = { FETCH_EXECUTABLE, build_id, build_id_size, path };
	AUTO(pointer) char *copy = debug_server_fetch(request, notes);

	/* A server may have only the debug file, which still has the names and the lines. */
	request.kind = FETCH_DEBUG_FILE;
	if (!copy && !(copy = debug_server_fetch(request, notes)))
		return false;

	struct error *error = object_open(object, copy, &(struct string_list){ 0 });
	bool is_right = !error && object->build_id_size == build_id_size &&
			!memcmp(object->build_id, build_id, build_id_size);

	error_free(error);
	object->path = path;
	object->has_fetched_debug_file = object->has_debug_information;
	if (is_right)
		return true;
	note(notes, "%s, which was fetched, is damaged or is not a copy of %s; remove it", copy,
	     path);
	object_fini(object);
	*object = (struct object){ 0 };
	return false;
}

void object_ask_for_debug_file(struct object *object, const char *name, struct notes *notes)
{
	if (object->has_debug_information || !object->files || !is_elf(object->files->executable))
		return;

	AUTO(pointer)
	char *path = debug_server_fetch((struct server_request){ FETCH_DEBUG_FILE, object->build_id,
								 object->build_id_size, name },
					notes);

	if (!path)
		return;
	object->has_fetched_debug_file = object_use_debug_file(object, path);
	if (!object->has_fetched_debug_file || !object_read_symbols(object))
		note(notes,
		     "%s, which was fetched, is damaged or is not the debug file of %s; remove it",
		     path, name);
}

void object_fini(struct object *object)
{
	struct bfd_files *files = object->files;

	free(object->sections.items);
	free(object->defined.items);
	free(object->undefined.items);
	free(object->missing_debug_file);
	notes_fini(&object->notes);
	if (!files)
		return;
	if (files->mapping)
		munmap(files->mapping, files->mapping_size);
	if (files->debug)
		bfd_close(files->debug);
	if (files->mini_debug)
		bfd_close(files->mini_debug);
	if (files->executable)
		bfd_close(files->executable);
	free(files->debug_path);
	free(files->unpacked.bytes);
	strings_fini(&files->stub_names);
	free(files->full.items);
	free(files->dynamic.items);
	free(files->synthetic);
	free(files);
}
