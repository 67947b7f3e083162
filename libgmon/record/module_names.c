/* SPDX-License-Identifier: MIT */
#include "record/module_names.h"

#include "base/file_writer.h"
#include "os/loader.h"
#include "os/memory.h"
#include "os/module_symbols.h"
#include "record/chunks.h"

/*
 * In bytes of symbol tables.  A temporary file is sure to go, so its names are worth a pause of
 * some milliseconds.  Others are kept only if that costs next to nothing.
 */
enum { MOST_IF_TEMPORARY = 16 << 20, MOST_OTHERWISE = 256 << 10, MOST_IN_RECORD = 64 << 20 };

/* With its padding, a chunk must fit the buffer through which it is copied at a save. */
enum { CHUNK_ROOM = GMON_FILE_WRITER_SIZE - 128 };

static struct {
	struct gmon_names_chunk start;
	char items[CHUNK_ROOM];
} chunk;
static size_t used, kept;

static void flush(void)
{
	size_t size = sizeof(chunk.start) + used;

	/* Once memory has run out, what is left of it is for counts and samples. */
	if (used && kept < MOST_IN_RECORD)
		kept = gmon_chunks_add(GMON_CHUNK_NAMES, &chunk, size, size) ? kept + size :
									       MOST_IN_RECORD;
	used = 0;
}

static void add(const struct gmon_module_symbol *symbol)
{
	struct gmon_name_item item = { symbol->address, symbol->size, symbol->is_global };
	size_t length = strlen(symbol->name);
	size_t size = sizeof(item) + gmon_round_up(length + 1, sizeof(uint64_t));

	if (!length || size > sizeof(chunk.items))
		return;
	if (size > sizeof(chunk.items) - used)
		flush();
	memset(chunk.items + used, 0, size);
	memcpy(chunk.items + used, &item, sizeof(item));
	memcpy(chunk.items + used + sizeof(item), symbol->name, length);
	used += size;
}

void gmon_module_names_keep(uint64_t number, const struct gmon_image *image,
			    const struct gmon_module_file *file)
{
	enum gmon_library_place place = gmon_loader_place(file->readable_path);
	bool is_temporary = place >= GMON_PLACE_TEMPORARY;
	/* Without either, the next library at this address could be taken for this one. */
	bool has_identity = file->chunk.build_id_size || file->chunk.file_size;

	if (file->chunk.role != GMON_ROLE_LIBRARY || place == GMON_PLACE_SYSTEM || !has_identity ||
	    kept >= MOST_IN_RECORD)
		return;
	chunk.start = (struct gmon_names_chunk){ .module = number };
	used = 0;

	enum gmon_symbols_result result = gmon_symbols_of_file(
		image, file->readable_path, is_temporary ? MOST_IF_TEMPORARY : MOST_OTHERWISE, add);

	if (result == GMON_SYMBOLS_UNREADABLE ||
	    (result == GMON_SYMBOLS_TOO_MANY && is_temporary)) {
		chunk.start.has_only_exports = true;
		gmon_symbols_in_memory(image, MOST_IF_TEMPORARY, add);
	}
	flush();
}

void gmon_module_names_forget(void)
{
	kept = 0;
}
