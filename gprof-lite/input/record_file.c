/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/record_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "common/liveness.h"
#include "input/record_links.h"

enum { WORD = sizeof(uint64_t), HIGHEST_RATE_HZ = 1000 * 1000 * 1000 };

struct reader {
	struct cursor *cursor;
	struct recording *recording;
	uint64_t offset; /* of the chunk */
	enum gmon_chunk_kind kind;
	ARRAY(uint8_t) content;
};

static void reader_fini(struct reader *reader)
{
	free(reader->content.items);
	recording_free(reader->recording);
}

static bool is_live(const struct reader *reader)
{
	return reader->recording->header.form == GMON_FORM_LIVE;
}

/* Copies a structure whose first bytes are numbers from the content, if it is all there. */
static bool take(const struct reader *reader, size_t at, void *out, size_t size, size_t numbers)
{
	if (size > reader->content.length - at)
		return false;
	memcpy(out, reader->content.items + at, size);
	bytes_decode_words(out, numbers, reader->recording->big_endian);
	return true;
}

/* The same where more numbers follow a text.  Those that an older record lacks are 0. */
static bool take_around_text(const struct reader *reader, void *out, size_t size, size_t text_start,
			     size_t text_end)
{
	memset(out, 0, size);
	if (reader->content.length < size)
		size = reader->content.length;
	if (size < text_end || !take(reader, 0, out, size, text_start))
		return false;
	bytes_decode_words((uint8_t *)out + text_end, size - text_end,
			   reader->recording->big_endian);
	return true;
}

#define TAKE_AROUND(reader, out, text)                                                             \
	take_around_text(reader, &(out), sizeof(out), offsetof(__typeof__(out), text),             \
			 offsetof(__typeof__(out), text) + sizeof((out).text))
#define TAKE_UP_TO(reader, out, text)                                                              \
	take(reader, 0, &(out), sizeof(out), offsetof(__typeof__(out), text))
#define TAKE_WORDS(reader, at, out) take(reader, at, &(out), sizeof(out), sizeof(out))

/* These return whether the chunk makes sense. */

static bool read_process(struct reader *reader)
{
	struct recording *recording = reader->recording;
	struct gmon_process_chunk chunk;

	if (!TAKE_AROUND(reader, chunk, host) || !chunk.rate_hz ||
	    chunk.rate_hz > HIGHEST_RATE_HZ ||
	    (recording->processes.length && recording->header.form != GMON_FORM_SUM))
		return false;
	chunk.host[sizeof(chunk.host) - 1] = '\0';
	ARRAY_PUSH(recording->processes) = (struct process){ .chunk = chunk };
	return true;
}

static bool read_module(const struct reader *reader, struct process *process)
{
	struct gmon_module_chunk chunk;

	if (!TAKE_UP_TO(reader, chunk, build_id) || chunk.low >= chunk.high ||
	    (chunk.high - chunk.low) >> GMON_OFFSET_BITS ||
	    chunk.build_id_size > GMON_BUILD_ID_SIZE ||
	    process->modules.length == GMON_MOST_MODULES)
		return false;
	ARRAY_PUSH(process->modules) = (struct recorded_module){
		.chunk = chunk,
		.path = text_copy_at_most((const char *)reader->content.items + sizeof(chunk),
					  reader->content.length - sizeof(chunk)),
	};
	return true;
}

static bool read_uncounted(const struct reader *reader, struct process *process)
{
	struct recorded_uncounted uncounted = { 0 };
	struct gmon_uncounted_range range;

	if (!TAKE_WORDS(reader, 0, uncounted.chunk) ||
	    uncounted.chunk.module > process->modules.length)
		return false;
	for (size_t at = sizeof(uncounted.chunk); TAKE_WORDS(reader, at, range);
	     at += sizeof(range))
		if (range.reason)
			ARRAY_PUSH(uncounted.ranges) = range;
	ARRAY_PUSH(process->uncounted) = uncounted;
	return true;
}

static bool read_thread(const struct reader *reader, struct process *process)
{
	struct gmon_thread_chunk chunk;

	if (!TAKE_AROUND(reader, chunk, name))
		return false;
	chunk.name[sizeof(chunk.name) - 1] = '\0';
	ARRAY_PUSH(process->threads) = (struct recorded_thread){ .chunk = chunk };
	return true;
}

static bool read_arcs(const struct reader *reader, struct process *process)
{
	/* No process lives to make this many. */
	const uint64_t most_calls = UINT64_C(1) << 60;
	struct gmon_arcs_chunk chunk;
	struct gmon_slot slot;

	if (!TAKE_WORDS(reader, 0, chunk) || chunk.thread - 1 >= process->threads.length)
		return false;

	struct recorded_thread *thread = &process->threads.items[chunk.thread - 1];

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
		if (node.parent > process->nodes.length ||
		    (node.address && process->nodes.length >= GMON_MOST_NODES))
			return false;
		ARRAY_PUSH(process->nodes) = node;
	}
	return true;
}

static bool read_times(const struct reader *reader, struct process *process)
{
	uint64_t entry;

	for (size_t at = 0; TAKE_WORDS(reader, at, entry); at += sizeof(entry))
		ARRAY_PUSH(process->times) = entry;
	return true;
}

static bool read_trace(const struct reader *reader, struct process *process)
{
	process->trace.exists = TAKE_WORDS(reader, 0, process->trace.chunk);
	return process->trace.exists;
}

static bool read_functions(const struct reader *reader, struct process *process)
{
	struct gmon_function_item item;

	for (size_t at = 0; take(reader, at, &item, sizeof(item), sizeof(item.address));
	     at += sizeof(item)) {
		item.name[sizeof(item.name) - 1] = '\0';
		ARRAY_PUSH(process->trace.functions) = item;
	}
	return true;
}

/* Events are only skipped here.  The cursor is at the chunk's content. */
static bool note_events(const struct reader *reader, uint64_t size)
{
	if (!reader->recording->processes.length)
		return false;

	struct recorded_trace *trace = &ARRAY_LAST(reader->recording->processes).trace;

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
	};

	if (reader->kind == GMON_CHUNK_PROCESS)
		return read_process(reader);
	if (reader->kind >= ARRAY_SIZE(readers) || !readers[reader->kind])
		return true;
	return reader->recording->processes.length &&
	       readers[reader->kind](reader, &ARRAY_LAST(reader->recording->processes));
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

	bytes_decode_words(&chunk, sizeof(chunk), reader->recording->big_endian);
	if (!chunk.label && is_live(reader) && reader->offset >= reader->recording->header.size)
		return NULL;
	if (!bytes)
		return cut;

	uint64_t size = chunk.label >> GMON_KIND_BITS;

	if (size % WORD ||
	    (is_live(reader) ? check != chunk.check : size > reader->recording->header.size))
		return damaged;
	if (!cursor_may_hold(reader->cursor, size) && !reader->recording->is_running)
		return cut;
	reader->kind = (enum gmon_chunk_kind)(chunk.label - (size << GMON_KIND_BITS));
	if (reader->kind == GMON_CHUNK_BUFFER || reader->kind == GMON_CHUNK_BLOCKS) {
		if (check != chunk.check || !note_events(reader, size))
			return damaged;
		return cursor_skip(reader->cursor, size) ? NULL : cut;
	}
	if (!take_content(reader, size))
		return cut;
	if (!is_live(reader) &&
	    gmon_check_words(check, reader->content.items, (size_t)size) != chunk.check)
		return damaged;
	return reader->kind && read_content(reader) ? NULL : damaged;
}

static const char *read_chunks(struct reader *reader, enum record_extent extent)
{
	const char *problem;

	do
		problem = read_chunk(reader);
	while (!problem && extent == RECORD_WHOLE && reader->kind &&
	       (reader->kind != GMON_CHUNK_END || is_live(reader)));
	if (problem || extent != RECORD_WHOLE || is_live(reader))
		return problem;
	reader->offset = reader->cursor->offset;
	if (reader->offset != reader->recording->header.size)
		return "the record is damaged: it is not of the size that its header states";
	return cursor_at_end(reader->cursor) ?
		       NULL :
		       "the record is damaged: stray bytes follow it, as when two files are joined";
}

static struct error *read_header(struct reader *reader)
{
	struct recording *recording = reader->recording;
	struct gmon_record_header *header = &recording->header;
	const uint8_t *bytes = cursor_take(reader->cursor, sizeof(*header));

	if (!bytes)
		return cursor_cut_short(reader->cursor, 0, "the header");
	memcpy(header, bytes, sizeof(*header));

	uint64_t check = gmon_header_check(header);

	recording->big_endian = bytes_load(bytes + sizeof(header->magic), WORD, true) ==
				GMON_BYTE_ORDER;
	bytes_decode_words((uint8_t *)header + sizeof(header->magic),
			   sizeof(*header) - sizeof(header->magic), recording->big_endian);
	if (header->byte_order != GMON_BYTE_ORDER || header->check != check)
		return advise_fresh_profile(
			error_at(recording->path, 0, "the record's header is damaged"));
	if (header->version != GMON_RECORD_VERSION || header->form - 1 >= GMON_FORM_SUM)
		return error_advise(error_at(recording->path, 0,
					     "this record is of format version %" PRIu64
					     ", from a later release",
					     header->version),
				    "Read it with that release's gprof-lite.");
	return NULL;
}

static void link_processes(struct recording *recording)
{
	FOR_EACH (process, recording->processes)
		if (!process_link(process, recording->header.form == GMON_FORM_LIVE) &&
		    !recording->damage && !recording->is_running)
			recording->damage = error_new(
				recording->path, "the record is damaged: its parts do not agree");
	if (recording->damage)
		ARRAY_LAST(recording->processes).chunk.flags |= GMON_PROCESS_DAMAGED;
}

struct error *record_read(struct cursor *cursor, enum record_extent extent, struct recording **out)
{
	AUTO(reader) struct reader reader = { cursor, .recording = XCNEW(struct recording) };
	struct recording *recording = reader.recording;

	recording->path = xstrdup(cursor->path);
	recording->modified = cursor->modified;
	recording->is_file = cursor->size != UINT64_MAX && strcmp(cursor->path, "-") != 0;

	struct error *error = read_header(&reader);

	if (error)
		return error;
	recording->is_running = is_live(&reader) && live_record_is_in_use(cursor->fd);

	const char *problem = read_chunks(&reader, extent);

	if (!recording->processes.length ||
	    (extent == RECORD_WHOLE && !recording->processes.items->modules.length))
		return advise_fresh_profile(error_at(cursor->path, reader.offset, "%s",
						     problem ? problem : "the record is empty"));
	if (problem)
		recording->damage = error_at(cursor->path, reader.offset, "%s", problem);
	if (extent == RECORD_WHOLE)
		link_processes(recording);
	*out = recording;
	reader.recording = NULL;
	return NULL;
}

bool record_has_moved_on(const struct cursor *cursor, const struct recording *recording)
{
	uint8_t word[WORD];

	return recording->is_running &&
	       pread(cursor->fd, word, sizeof(word),
		     sizeof(struct gmon_record_header) + sizeof(struct gmon_chunk) +
			     offsetof(struct gmon_process_chunk, module_changes)) == sizeof(word) &&
	       bytes_load(word, WORD, recording->big_endian) !=
		       recording->processes.items->chunk.module_changes;
}
