/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds an executable's debug information, and reads it where libdw cannot. */
#include "symbols/object_debug.h"

#include "symbols/bfd_files.h"

#include <sys/stat.h>

static bool has_dwarf(bfd *file)
{
	return bfd_get_section_by_name(file, ".debug_info") ||
	       bfd_get_section_by_name(file, ".zdebug_info");
}

/* libbfd checks the file's build id, or the check sum in the link. */
static char *search(bfd *file, const char *directory)
{
	AUTO(pointer) char *with_slash = concat(directory, "/", NULL);
	char *path = bfd_follow_build_id_debuglink(file, with_slash);

	return path ? path : bfd_follow_gnu_debuglink(file, with_slash);
}

/* libbfd looks beside the name that it was given, which may be a link. */
static char *search_beside_real_file(const char *path)
{
	AUTO(pointer) char *real_path = realpath(path, NULL);
	struct stat status;
	bfd *file = real_path && !lstat(path, &status) && S_ISLNK(status.st_mode) ?
			    object_open_file(real_path) :
			    NULL;
	char *found = file ? search(file, SYSTEM_DEBUG_DIRECTORY) : NULL;

	if (file)
		bfd_close(file);
	return found;
}

static void take_information_from(struct object *object, bfd *file)
{
	object->has_debug_information = has_dwarf(file) || bfd_get_section_by_name(file, ".stab");
	if (!is_elf(file) || !has_dwarf(file))
		return;
	object->dwarf_path = bfd_get_filename(file);
	object->has_system_debug_file = text_starts_with(object->dwarf_path,
							 SYSTEM_DEBUG_DIRECTORY);
}

void object_find_debug_file(struct object *object, const struct string_list *directories)
{
	struct bfd_files *files = object->files;
	bfd *file = files->executable;

	if (!has_dwarf(file)) {
		/* The type of the check sum differs between releases of libbfd. */
		unsigned long check_sum;

		FOR_EACH (directory, *directories)
			if (!files->debug_path)
				files->debug_path = search(file, *directory);
		if (!files->debug_path)
			files->debug_path = search(file, SYSTEM_DEBUG_DIRECTORY);
		if (!files->debug_path)
			files->debug_path = search_beside_real_file(object->path);
		if (files->debug_path)
			files->debug = object_open_file(files->debug_path);
		if (files->debug)
			file = files->debug;
		else
			object->missing_debug_file = bfd_get_debug_link_info(file,
									     (void *)&check_sum);
	}
	take_information_from(object, file);
}

bool object_use_debug_file(struct object *object, const char *path)
{
	struct bfd_files *files = object->files;
	bfd *file = object_open_file(path);

	if (!file)
		return false;
	if (!file->build_id || file->build_id->size != object->build_id_size ||
	    memcmp(file->build_id->data, object->build_id, object->build_id_size) != 0) {
		bfd_close(file);
		return false;
	}
	if (files->debug)
		bfd_close(files->debug);
	files->debug = file;
	free(object->missing_debug_file);
	object->missing_debug_file = NULL;
	take_information_from(object, file);
	return true;
}

void *object_read_section(const char *path, const char *name, size_t *size)
{
	bfd *file = object_open_file(path);
	asection *section = file ? bfd_get_section_by_name(file, name) : NULL;
	bfd_byte *bytes = NULL;

	if (section && bfd_malloc_and_get_section(file, section, &bytes))
		*size = (size_t)bfd_section_size(section);
	if (file)
		bfd_close(file);
	return bytes;
}

static bfd *debug_file(const struct object *object)
{
	return object->files->debug ? object->files->debug : object->files->executable;
}

struct position object_find_position(const struct object *object, uint64_t address)
{
	const struct section *section = object_code_at(object, address);
	bfd *file = debug_file(object);
	asection *handle = !section		? NULL :
			   object->files->debug ? bfd_get_section_by_name(file, section->name) :
						  section->handle;
	const char *path = NULL, *function = NULL, *outer_path, *outer_function;
	unsigned line = 0, outer_line;

	/* Without a line, the path is only a guess from the symbol table. */
	if (!handle ||
	    !bfd_find_nearest_line(file, handle, object->files->full.items, address - section->low,
				   &path, &function, &line) ||
	    !line || !path)
		return (struct position){ 0 };
	return (struct position){
		.path = path,
		.inlined = bfd_find_inliner_info(file, &outer_path, &outer_function, &outer_line) ?
				   function :
				   NULL,
		.line = line,
	};
}
