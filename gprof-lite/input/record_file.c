/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/record_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "common/format/liveness.h"
#include "common/format/uncounted.h"
#include "input/record_chunks.h"
#include "input/record_links.h"
#include "input/record_to_model.h"

enum { WORD = sizeof(uint64_t), HIGHEST_RATE_HZ = 1000 * 1000 * 1000 };

struct reader {
	struct cursor *cursor;
	struct record *record;
	uint64_t size; /* of the record, as its header has it */
	uint64_t offset; /* of the chunk */
	enum gmon_chunk_kind kind;
	ARRAY(uint8_t) content;
};

static void process_fini(struct process *process)
{
	FOR_EACH (mapping, process->mappings) {
		free(mapping->path);
		free(mapping->names.items);
		strings_fini(&mapping->names.texts);
	}
	FOR_EACH (code, process->uncounted)
		free(code->ranges.items);
	FOR_EACH (thread, process->threads)
		thread_fini(thread);
	free(process->mappings.items);
	free(process->uncounted.items);
	free(process->threads.items);
	chunks_free(process->chunks);
}

void record_free(struct record *record)
{
	if (!record)
		return;
	FOR_EACH (process, record->processes)
		process_fini(process);
	free(record->processes.items);
	free(record->path);
	error_free(record->damage);
	free(record);
}

static void reader_fini(struct reader *reader)
{
	free(reader->content.items);
	record_free(reader->record);
}

/* Copies a structure whose first bytes are numbers from the content, if it is all there. */
static bool take(const struct reader *reader, size_t at, void *out, size_t size, size_t numbers)
{
	if (size > reader->content.length - at)
		return false;
	memcpy(out, reader->content.items + at, size);
	bytes_decode_words(out, numbers, reader->record->big_endian);
	return true;
}

/*
 * The same for a structure with more numbers after a text.  Those that an older record lacks are 0.
 */
static bool take_around_text(const struct reader *reader, void *out, size_t size, size_t text_start,
			     size_t text_end)
{
	memset(out, 0, size);
	if (reader->content.length < size)
		size = reader->content.length;
	if (size < text_end || !take(reader, 0, out, size, text_start))
		return false;
	bytes_decode_words((uint8_t *)out + text_end, size - text_end, reader->record->big_endian);
	return true;
}

#define TAKE_AROUND(reader, out, text)                                                             \
	take_around_text(reader, &(out), sizeof(out), offsetof(__typeof__(out), text),             \
			 offsetof(__typeof__(out), text) + sizeof((out).text))
#define TAKE_UP_TO(reader, out, text)                                                              \
	take(reader, 0, &(out), sizeof(out), offsetof(__typeof__(out), text))
#define TAKE_WORDS(reader, at, out) take(reader, at, &(out), sizeof(out), sizeof(out))

/* The read_ functions for each kind of chunk return whether the chunk makes sense. */

static bool read_process(struct reader *reader)
{
	struct record *record = reader->record;
	struct gmon_process_chunk chunk;

	if (!TAKE_AROUND(reader, chunk, host) || !chunk.rate_hz ||
	    chunk.rate_hz > HIGHEST_RATE_HZ || (record->processes.length && !record->is_sum))
		return false;
	chunk.host[sizeof(chunk.host) - 1] = '\0';
	ARRAY_PUSH(record->processes) = (struct process){ record,
							  .chunks = XCNEW(struct process_chunks) };
	ARRAY_LAST(record->processes).chunks->process = chunk;
	return true;
}

static bool read_module(const struct reader *reader, struct process *process)
{
	struct gmon_module_chunk chunk;

	if (!TAKE_UP_TO(reader, chunk, build_id) || chunk.low >= chunk.high ||
	    (chunk.high - chunk.low) >> GMON_OFFSET_BITS ||
	    chunk.build_id_size > GMON_BUILD_ID_SIZE ||
	    process->mappings.length == GMON_MOST_MODULES)
		return false;
	ARRAY_PUSH(process->chunks->modules) = chunk;
	ARRAY_PUSH(process->mappings) = (struct mapping){
		.path = text_copy_at_most((const char *)reader->content.items + sizeof(chunk),
					  reader->content.length - sizeof(chunk)),
	};
	return true;
}

static bool read_names(const struct reader *reader, struct process *process)
{
	struct gmon_names_chunk chunk;
	struct gmon_name_item item;

	if (!TAKE_WORDS(reader, 0, chunk) || chunk.module - 1 >= process->mappings.length)
		return false;

	struct kept_names *names = &process->mappings.items[chunk.module - 1].names;

	names->has_only_exports |= chunk.has_only_exports != 0;
	for (size_t at = sizeof(chunk); TAKE_WORDS(reader, at, item) && item.size;) {
		const char *name = (const char *)reader->content.items + (at += sizeof(item));
		size_t length = strnlen(name, reader->content.length - at);

		if (!length || length == reader->content.length - at ||
		    item.size > UINT64_MAX - item.address)
			return false;
		ARRAY_PUSH(*names) =
			(struct raw_symbol){ strings_keep(&names->texts, name),
					     .address = item.address, .size = item.size,
					     .is_global = item.is_global, .is_function = true };
		at += (length / WORD + 1) * WORD;
	}
	return true;
}

static bool read_uncounted(const struct reader *reader, struct process *process)
{
	struct gmon_uncounted_chunk chunk;
	struct gmon_uncounted_range range;

	if (!TAKE_WORDS(reader, 0, chunk) || chunk.module > process->mappings.length)
		return false;

	struct uncounted_code code = { (uint32_t)chunk.module, .reason = chunk.reason };

	for (size_t at = sizeof(chunk); TAKE_WORDS(reader, at, range); at += sizeof(range))
		if (range.reason)
			ARRAY_PUSH(code.ranges) = (struct uncounted_range){ range.low, range.high,
									    range.reason };
	ARRAY_PUSH(process->uncounted) = code;
	return true;
}

static bool read_thread(const struct reader *reader, struct process *process)
{
	struct gmon_thread_chunk chunk;

	if (!TAKE_AROUND(reader, chunk, name))
		return false;
	chunk.name[sizeof(chunk.name) - 1] = '\0';
	ARRAY_PUSH(process->chunks->threads) = (struct thread_chunks){ .thread = chunk };
	return true;
}

static bool read_arcs(const struct reader *reader, struct process *process)
{
	/* No process lives to make this many calls, so more are a sign of damage. */
	const uint64_t most_calls = UINT64_C(1) << 60;
	struct gmon_arcs_chunk chunk;
	struct gmon_slot slot;

	if (!TAKE_WORDS(reader, 0, chunk) || chunk.thread - 1 >= process->chunks->threads.length)
		return false;

	struct thread_chunks *thread = &process->chunks->threads.items[chunk.thread - 1];

	for (size_t at = sizeof(chunk); TAKE_WORDS(reader, at, slot); at += sizeof(slot)) {
		uint64_t calls = gmon_slot_calls(&slot);

		if (calls > most_calls - process->calls || (calls && !slot.address))
			return false;
		process->calls += calls;
		if (calls)
			ARRAY_PUSH(thread->arcs) = (struct arc){ slot.caller, slot.address, calls };
	}
	return true;
}

static bool read_nodes(const struct reader *reader, struct process *process)
{
	struct gmon_node node;

	for (size_t at = 0; TAKE_WORDS(reader, at, node); at += sizeof(node)) {
		if (node.parent > process->chunks->nodes.length ||
		    (node.address && process->chunks->nodes.length >= GMON_MOST_NODES))
			return false;
		ARRAY_PUSH(process->chunks->nodes) = node;
	}
	return true;
}

static bool read_times(const struct reader *reader, struct process *process)
{
	uint64_t entry;

	for (size_t at = 0; TAKE_WORDS(reader, at, entry); at += sizeof(entry))
		ARRAY_PUSH(process->chunks->times) = entry;
	return true;
}

static bool read_trace(const struct reader *reader, struct process *process)
{
	process->has_trace = TAKE_WORDS(reader, 0, process->chunks->trace.trace);
	return process->has_trace;
}

static bool read_functions(const struct reader *reader, struct process *process)
{
	struct gmon_function_item item;

	for (size_t at = 0; take(reader, at, &item, sizeof(item), sizeof(item.address));
	     at += sizeof(item)) {
		item.name[sizeof(item.name) - 1] = '\0';
		ARRAY_PUSH(process->chunks->trace.functions) = item;
	}
	return true;
}

/* Only their place is kept, for trace_file.c.  The cursor is at the chunk's content. */
static bool remember_events(const struct reader *reader, uint64_t size)
{
	if (!reader->record->processes.length)
		return false;

	struct trace_chunks *trace = &ARRAY_LAST(reader->record->processes).chunks->trace;

	if (reader->kind == GMON_CHUNK_BUFFER) {
		ARRAY_PUSH(trace->buffer_offsets) = reader->cursor->offset;
		return size >= GMON_BLOCK_SIZE;
	}
	trace->blocks_offset = reader->cursor->offset;
	trace->blocks_size = size;
	return true;
}

static bool read_content(struct reader *reader)
{
	static bool (*const readers[])(const struct reader *, struct process *) = {
		[GMON_CHUNK_MODULE] = read_module,	 [GMON_CHUNK_THREAD] = read_thread,
		[GMON_CHUNK_ARCS] = read_arcs,		 [GMON_CHUNK_NODES] = read_nodes,
		[GMON_CHUNK_TIMES] = read_times,	 [GMON_CHUNK_TRACE] = read_trace,
		[GMON_CHUNK_FUNCTIONS] = read_functions, [GMON_CHUNK_UNCOUNTED] = read_uncounted,
		[GMON_CHUNK_NAMES] = read_names,
	};

	if (reader->kind == GMON_CHUNK_PROCESS)
		return read_process(reader);
	if (reader->kind >= ARRAY_SIZE(readers) || !readers[reader->kind])
		return true;
	return reader->record->processes.length &&
	       readers[reader->kind](reader, &ARRAY_LAST(reader->record->processes));
}

/* Memory grows with the bytes that are really there, not with the size that is claimed. */
static bool take_content(struct reader *reader, uint64_t size)
{
	for (reader->content.length = 0; reader->content.length < size;) {
		uint64_t left = size - reader->content.length;
		size_t piece = left < CURSOR_WINDOW ? (size_t)left : CURSOR_WINDOW;
		const uint8_t *bytes = cursor_take(reader->cursor, piece);

		if (!bytes)
			return false;
		if (reader->content.length + piece > reader->content.capacity)
			ARRAY_RESERVE(reader->content, 2 * (reader->content.length + piece));
		memcpy(reader->content.items + reader->content.length, bytes, piece);
		reader->content.length += piece;
	}
	return true;
}

/* Returns NULL, or what is wrong.  The kind is 0 where the chunks end. */
static const char *read_chunk(struct reader *reader)
{
	static const char cut[] =
		"the record is truncated, as by a full disk or an interrupted copy";
	static const char damaged[] = "the record is damaged";
	struct gmon_chunk chunk = { 0 };

	reader->offset = reader->cursor->offset;
	reader->kind = 0;

	const uint8_t *bytes = cursor_take(reader->cursor, sizeof(chunk));

	if (bytes)
		memcpy(&chunk, bytes, sizeof(chunk));

	uint64_t check = gmon_check_words(0, &chunk.label, WORD);

	bytes_decode_words(&chunk, sizeof(chunk), reader->record->big_endian);
	if (!chunk.label && reader->record->is_live && reader->offset >= reader->size)
		return NULL;
	if (!bytes)
		return cut;

	uint64_t size = chunk.label >> GMON_KIND_BITS;

	if (size % WORD || (reader->record->is_live ? check != chunk.check : size > reader->size))
		return damaged;
	if (!cursor_may_hold(reader->cursor, size) && !reader->record->is_running)
		return cut;
	reader->kind = (enum gmon_chunk_kind)(chunk.label - (size << GMON_KIND_BITS));
	if (reader->kind == GMON_CHUNK_BUFFER || reader->kind == GMON_CHUNK_BLOCKS) {
		if (check != chunk.check || !remember_events(reader, size))
			return damaged;
		return cursor_skip(reader->cursor, size) ? NULL : cut;
	}
	if (!take_content(reader, size))
		return cut;
	if (!reader->record->is_live &&
	    gmon_check_words(check, reader->content.items, (size_t)size) != chunk.check)
		return damaged;
	return reader->kind && read_content(reader) ? NULL : damaged;
}

static const char *read_chunks(struct reader *reader, enum record_extent extent)
{
	const char *problem;

	do
		problem = read_chunk(reader);
	while (!problem && reader->kind &&
	       (extent == RECORD_WHOLE || reader->kind != GMON_CHUNK_MODULE) &&
	       (reader->kind != GMON_CHUNK_END || reader->record->is_live));
	if (problem || extent != RECORD_WHOLE || reader->record->is_live)
		return problem;
	reader->offset = reader->cursor->offset;
	if (reader->offset != reader->size)
		return "the record is damaged: it is not of the size that its header states";
	return cursor_at_end(reader->cursor) ?
		       NULL :
		       "the record is damaged: stray bytes follow it, as when two files are joined";
}

static struct error *read_header(struct reader *reader)
{
	struct record *record = reader->record;
	struct gmon_record_header header;
	const uint8_t *bytes = cursor_take(reader->cursor, sizeof(header));

	if (!bytes)
		return cursor_cut_short(reader->cursor, 0, "the header");
	memcpy(&header, bytes, sizeof(header));

	uint64_t check = gmon_header_check(&header);

	record->big_endian = bytes_load(bytes + sizeof(header.magic), WORD, true) ==
			     GMON_BYTE_ORDER;
	bytes_decode_words((uint8_t *)&header + sizeof(header.magic),
			   sizeof(header) - sizeof(header.magic), record->big_endian);
	if (header.byte_order != GMON_BYTE_ORDER || header.check != check)
		return advise_fresh_profile(
			error_at(record->path, 0, "the record's header is damaged"));
	if (header.version != GMON_RECORD_VERSION || header.form - 1 >= GMON_FORM_SUM)
		return error_advise(error_at(record->path, 0,
					     "this record is of format version %" PRIu64
					     ", from a later release",
					     header.version),
				    "Read it with that release's gprof-lite.");
	reader->size = header.size;
	record->version = header.version;
	record->address_size = header.address_size;
	record->profile_id = header.profile_id;
	record->header_check = header.check;
	record->is_live = header.form == GMON_FORM_LIVE;
	record->is_sum = header.form == GMON_FORM_SUM;
	return NULL;
}

static void link_processes(struct record *record)
{
	FOR_EACH (process, record->processes)
		if (!process_link(process) && !record->damage && !record->is_running)
			record->damage = error_new(record->path,
						   "the record is damaged: its parts do not agree");
	if (record->damage)
		ARRAY_LAST(record->processes).chunks->process.flags |= GMON_PROCESS_DAMAGED;
}

struct error *record_read(struct cursor *cursor, enum record_extent extent, struct record **out)
{
	AUTO(reader) struct reader reader = { cursor, .record = XCNEW(struct record) };
	struct record *record = reader.record;

	record->path = xstrdup(cursor->path);
	record->modified = cursor->modified;
	record->is_file = cursor->size != UINT64_MAX && strcmp(cursor->path, "-") != 0;

	struct error *error = read_header(&reader);

	if (error)
		return error;
	record->is_running = record->is_live && live_record_is_in_use(cursor->fd);

	const char *problem = read_chunks(&reader, extent);

	if (!record->processes.length ||
	    (extent == RECORD_WHOLE && !record->processes.items->mappings.length))
		return advise_fresh_profile(error_at(cursor->path, reader.offset, "%s",
						     problem ? problem : "the record is empty"));
	if (problem)
		record->damage = error_at(cursor->path, reader.offset, "%s", problem);
	if (extent == RECORD_WHOLE)
		link_processes(record);
	FOR_EACH (process, record->processes)
		process_describe(process);
	*out = record;
	reader.record = NULL;
	return NULL;
}

bool record_has_moved_on(const struct cursor *cursor, const struct record *record)
{
	uint8_t word[WORD];

	return record->is_running &&
	       pread(cursor->fd, word, sizeof(word),
		     sizeof(struct gmon_record_header) + sizeof(struct gmon_chunk) +
			     offsetof(struct gmon_process_chunk, module_changes)) == sizeof(word) &&
	       bytes_load(word, WORD, record->big_endian) !=
		       record->processes.items->chunks->process.module_changes;
}

char *record_path_of(const char *profile_path)
{
	size_t size = strlen(profile_path) + 1;
	char *path = xmemdup(profile_path, size, size + strlen(GMON_RECORD_SUFFIX));

	gmon_name_record(path);
	return path;
}

uint64_t record_progress(const struct record *record)
{
	const struct process *process = record->processes.items;
	uint64_t rank = 1;

	/* A live record goes on from where it was finalized, but may lack some of the final one. */
	if (record->is_live)
		rank = process->is_finished ? 0 : 2 + record->is_running;
	return 1 + ((process->wall_ns & UINT64_MAX >> 3) << 2 | rank);
}
