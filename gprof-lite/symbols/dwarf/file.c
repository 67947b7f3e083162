/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/dwarf/file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "symbols/elsewhere/debug_server.h"
#include "symbols/object_debug.h"

static const char *read_header(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t names;
	const char *name = !elf_getshdrstrndx(elf, &names) && gelf_getshdr(section, header) ?
				   elf_strptr(elf, names, header->sh_name) :
				   NULL;

	return name ? name : "";
}

/* libelf knows zstd only from 0.189 on, and only if it was built with it.  libbfd may know it. */
static void decompress_sections(struct debug_file *file, const char *path)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		GElf_Shdr header = { 0 };
		const char *name = read_header(file->elf, section, &header);
		size_t size;

		if (!text_starts_with(name, ".debug_") || !(header.sh_flags & SHF_COMPRESSED) ||
		    elf_compress(section, 0, 0) >= 0)
			continue;

		Elf_Data *data = elf_getdata(section, NULL);
		void *bytes = data ? object_read_section(path, name, &size) : NULL;

		if (!bytes) {
			file->problem =
				"a compressed section is damaged, or needs a libelf or libbfd that has zstd";
			return;
		}
		ARRAY_PUSH(file->unpacked) = bytes;
		header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
		gelf_update_shdr(section, &header);
		data->d_buf = bytes;
		data->d_size = size;
	}
}

bool debug_file_open(struct debug_file *file, const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK);

	*file = (struct debug_file){ .problem = fd < 0 ? strerror(errno) : NULL };
	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	file->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	if (file->elf)
		decompress_sections(file, path);
	else
		file->problem = elf_errmsg(-1);
	if (!file->problem && !(file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL)))
		file->problem = dwarf_errmsg(-1);
	/* A program may have more split files than we may have descriptors. */
	if (file->elf)
		elf_cntl(file->elf, ELF_C_FDREAD);
	close(fd);
	return file->dwarf;
}

void debug_file_fini(struct debug_file *file)
{
	dwarf_end(file->dwarf);
	elf_end(file->elf);
	FOR_EACH (bytes, file->unpacked)
		free(*bytes);
	free(file->unpacked.items);
	*file = (struct debug_file){ 0 };
}

Elf_Data *debug_file_section(const struct debug_file *file, const char *name)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		GElf_Shdr header;
		const char *whole = read_header(file->elf, section, &header);
		const char *rest = strchr(whole, '_');
		bool is_debug = text_starts_with(whole, ".debug_") ||
				text_starts_with(whole, ".zdebug_");
		Elf_Data *data = is_debug && !strcmp(rest + 1, name) ? elf_getdata(section, NULL) :
								       NULL;

		if (data && data->d_buf)
			return data;
	}
	return NULL;
}

static bool open_with_id(struct debug_file *file, const char *path, struct server_request wanted)
{
	const void *id;

	if (path && debug_file_open(file, path) &&
	    dwelf_elf_gnu_build_id(file->elf, &id) == (ssize_t)wanted.build_id_size &&
	    !memcmp(id, wanted.build_id, wanted.build_id_size))
		return true;
	debug_file_fini(file);
	return false;
}

void debug_file_add_shared_part(struct debug_file *file, struct debug_file *shared,
				const char *path, struct notes *notes)
{
	const char *name;
	const void *id;
	ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &name, &id);

	if (id_size <= 0)
		return;

	struct server_request request = { FETCH_DEBUG_FILE, id, (size_t)id_size, name };
	AUTO(pointer) char *real_path = realpath(path, NULL);
	AUTO(pointer) char *directory = text_directory_of(real_path ? real_path : path);
	AUTO(pointer) char *local = concat(*name == '/' ? "" : directory, name, NULL);
	AUTO(pointer) char *fetched = NULL;

	/* libdw's own search comes second, since it ignores a section that it cannot decompress. */
	if (!open_with_id(shared, local, request) && dwarf_getalt(file->dwarf))
		return;
	if (!shared->dwarf) {
		fetched = debug_server_fetch(request, notes);
		open_with_id(shared, fetched, request);
	}
	if (shared->dwarf)
		dwarf_setalt(file->dwarf, shared->dwarf);
	else
		note(notes,
		     "%s, which has part of the debug information of %s, cannot be found, so inlined functions may lack names; put it back",
		     name, path);
}
