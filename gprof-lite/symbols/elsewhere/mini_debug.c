/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/elsewhere/mini_debug.h"

#include "symbols/bfd_files.h"

#if HAVE_LIBLZMA
#include <lzma.h>
#include <sys/stat.h>

enum { MOST_BYTES = 512 << 20, FIRST_ROOM = 64 << 10 };

static bool unpack(struct unpacked_file *file, const uint8_t *packed, size_t size)
{
	lzma_stream stream = { .next_in = packed, .avail_in = size };
	lzma_ret result = lzma_stream_decoder(&stream, MOST_BYTES, 0);

	for (size_t room = FIRST_ROOM; result == LZMA_OK && room <= MOST_BYTES; room *= 2) {
		file->bytes = xrealloc(file->bytes, room);
		stream.next_out = file->bytes + file->size;
		stream.avail_out = room - file->size;
		result = lzma_code(&stream, LZMA_FINISH);
		file->size = (size_t)stream.total_out;
	}
	lzma_end(&stream);
	return result == LZMA_STREAM_END;
}

/* libbfd reads the unpacked file through these three. */

static void *open_unpacked(bfd *unused, void *file)
{
	(void)unused;
	return file;
}

static file_ptr read_unpacked(bfd *unused, void *stream, void *bytes, file_ptr size,
			      file_ptr offset)
{
	const struct unpacked_file *file = stream;

	(void)unused;
	if (offset < 0 || size < 0 || offset >= (file_ptr)file->size)
		return 0;
	if (size > (file_ptr)file->size - offset)
		size = (file_ptr)file->size - offset;
	memcpy(bytes, file->bytes + offset, (size_t)size);
	return size;
}

static int describe_unpacked(bfd *unused, void *stream, struct stat *status)
{
	const struct unpacked_file *file = stream;

	(void)unused;
	*status = (struct stat){ .st_size = (off_t)file->size };
	return 0;
}

/* Returns NULL, or what is wrong. */
static const char *open_section(struct bfd_files *files, asection *section)
{
	AUTO(pointer) bfd_byte *packed = NULL;

	if (bfd_malloc_and_get_section(files->executable, section, &packed) &&
	    unpack(&files->unpacked, packed, (size_t)bfd_section_size(section)))
		files->mini_debug = object_check_file(
			bfd_openr_iovec(section->name, NULL, open_unpacked, &files->unpacked,
					read_unpacked, NULL, describe_unpacked));
	return files->mini_debug ? NULL : "it is damaged, or unpacks to more than 512 MB";
}
#else
static const char *open_section(struct bfd_files *files, asection *section)
{
	(void)files, (void)section;
	return "install liblzma-dev and build gprof-lite again";
}
#endif

void object_open_mini_debug(struct object *object)
{
	asection *section = bfd_get_section_by_name(object->files->executable, ".gnu_debugdata");
	const char *problem = section && !object->files->mini_debug ?
				      open_section(object->files, section) :
				      NULL;

	if (problem)
		note(&object->notes, "the names in the section %s of %s cannot be read: %s",
		     section->name, object->path, problem);
}
