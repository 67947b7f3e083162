/* SPDX-License-Identifier: MIT */
#include "record/module_names.h"

#include "base/file_writer.h"
#include "os/loader.h"
#include "os/memory.h"
#include "os/module_symbols.h"
#include "os/process.h"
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

/* The files whose many names a parent has kept.  Each child would otherwise pause for them too. */
static uint64_t large_files[MOST_IN_RECORD / MOST_OTHERWISE];
static size_t large_file_count, inherited_count;

static uint64_t identity_of(const struct gmon_module_chunk *module)
{
	return gmon_check_words(module->file_time_ns, module->build_id, sizeof(module->build_id));
}

static bool is_kept_by_parent(const struct gmon_module_chunk *module)
{
	for (size_t i = 0; i < inherited_count; i++)
		if (large_files[i] == identity_of(module))
			return true;
	return false;
}

/* An executable is the file that a report is asked about, unless it has no name left. */
static bool is_worth_keeping(const struct gmon_module_file *file)
{
	/* Without either, the next library at this address could be taken for this one. */
	if ((!file->chunk.build_id_size && !file->chunk.file_size) || kept >= MOST_IN_RECORD ||
	    is_kept_by_parent(&file->chunk))
		return false;
	if (file->chunk.role == GMON_ROLE_EXECUTABLE)
		return file->readable_path != file->path;
	return file->chunk.role == GMON_ROLE_LIBRARY &&
	       gmon_loader_place(file->readable_path) != GMON_PLACE_SYSTEM;
}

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
			    const struct gmon_module_file *file, bool is_loading)
{
	bool is_temporary = gmon_loader_place(file->readable_path) >= GMON_PLACE_TEMPORARY;
	size_t kept_before = kept;

	if (!is_worth_keeping(file))
		return;
	chunk.start = (struct gmon_names_chunk){ .module = number };
	used = 0;

	size_t most_bytes = is_temporary ? MOST_IF_TEMPORARY : MOST_OTHERWISE;
	enum gmon_symbols_result result = GMON_SYMBOLS_NOT_READ;

	if (is_loading || !gmon_process_is_sandboxed())
		result = gmon_symbols_of_file(image, file->readable_path, most_bytes, add);
	if (result == GMON_SYMBOLS_UNREADABLE || (result != GMON_SYMBOLS_VISITED && is_temporary)) {
		chunk.start.has_only_exports = true;
		gmon_symbols_in_memory(image, MOST_IF_TEMPORARY, add);
	}
	flush();
	if (kept - kept_before > MOST_OTHERWISE &&
	    large_file_count < sizeof(large_files) / sizeof(*large_files))
		large_files[large_file_count++] = identity_of(&file->chunk);
}

void gmon_module_names_forget(void)
{
	kept = 0;
	inherited_count = large_file_count;
}
