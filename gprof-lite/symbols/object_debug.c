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
	object->has_debug_information = has_dwarf(file) || bfd_get_section_by_name(file, ".stab");
	if (is_elf(file) && has_dwarf(file))
		object->dwarf_path = bfd_get_filename(file);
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
