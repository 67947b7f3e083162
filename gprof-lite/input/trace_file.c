/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "input/record_chunks.h"

static bool read_at(int fd, void *bytes, size_t size, uint64_t offset)
{
	return offset <= INT64_MAX && pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* Returns whether its check is right. */
static bool decode_header(const struct trace_file *file, struct gmon_block *block)
{
	uint64_t check = gmon_block_check(block);

	bytes_decode_words(block, sizeof(*block), file->process->record->big_endian);
	return check == block->check;
}

static bool is_sound(const struct trace_file *file, const struct gmon_block *block)
{
	return block->size <= GMON_BLOCK_SIZE && block->word_count <= GMON_BLOCK_WORDS &&
	       block->size >= sizeof(*block) + block->word_count * sizeof(uint32_t) &&
	       block->thread && block->start_depth <= GMON_DEEPEST_TRACE &&
	       (block->thread <= file->process->threads.length ||
		file->process->record->is_running);
}

static void decode_events(const struct trace_file *file, struct gmon_block *block)
{
	uint32_t *words = (uint32_t *)(block + 1);

	if (file->process->record->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
		for (size_t i = 0; i < block->word_count; i++)
			words[i] = __builtin_bswap32(words[i]);
}

static void set_damage_at(struct trace_file *file, uint64_t offset)
{
	if (!file->damage)
		file->damage = error_at(file->path, offset, "the trace is damaged");
}

void trace_file_set_damage(struct trace_file *file, const struct block_place *place)
{
	/* A running process may have overwritten it, or named functions since the record was read.
	 */
	if (!file->process->record->is_running)
		set_damage_at(file, place->offset);
}

static void add_place(struct trace_file *file, const struct gmon_block *block, uint64_t offset,
		      bool is_buffer)
{
	size_t size = sizeof(*block) + (size_t)block->word_count * sizeof(uint32_t);

	if (block->epoch == file->process->chunks->trace.trace.epoch && block->word_count &&
	    block->thread <= file->process->threads.length)
		ARRAY_PUSH(file->blocks) =
			(struct block_place){ block->stream,
					      block->sequence,
					      block->thread,
					      block->tid,
					      block->start_ticks,
					      offset,
					      size,
					      is_buffer ? xmemdup(block, size, size) : NULL };
}

/*
 * Reads a running thread's buffer.  That may start a new block at any moment, so the read is
 * repeated until the header stays the same.
 */
static bool read_still(int fd, uint64_t offset, struct gmon_block *block, bool is_running)
{
	enum { MOST_TRIES = 1000 };
	AUTO(pointer) struct gmon_block *again = xmalloc(GMON_BLOCK_SIZE);

	for (int tries = 0; tries < MOST_TRIES; tries++) {
		if (!read_at(fd, block, GMON_BLOCK_SIZE, offset))
			return false;
		if (!is_running)
			return true;
		if (!read_at(fd, again, sizeof(*again), offset))
			return false;
		if (again->sequence == block->sequence && again->stream == block->stream &&
		    again->word_count && block->word_count)
			return true;
	}
	block->word_count = 0;
	return true;
}

static void add_buffers(struct trace_file *file)
{
	AUTO(pointer) struct gmon_block *block = xmalloc(GMON_BLOCK_SIZE);

	FOR_EACH (offset, file->process->chunks->trace.buffer_offsets) {
		if (!read_still(file->fd, *offset, block, file->process->record->is_running)) {
			set_damage_at(file, *offset);
			return;
		}
		decode_header(file, block);
		if (!block->word_count)
			continue;
		if (!is_sound(file, block)) {
			set_damage_at(file, *offset);
			continue;
		}
		decode_events(file, block);
		add_place(file, block, *offset, true);
	}
}

/* Lists the blocks from the offset on, and returns where the last sound one ends. */
static uint64_t add_blocks(struct trace_file *file, uint64_t offset, uint64_t end)
{
	struct gmon_block block;

	for (; offset < end && read_at(file->fd, &block, sizeof(block), offset);
	     offset += block.size) {
		if (!decode_header(file, &block) || !is_sound(file, &block) ||
		    block.size > end - offset)
			break;
		add_place(file, &block, offset, false);
	}
	return offset;
}

static char *block_file_path_of(const char *record_path)
{
	const char *dot = strrchr(record_path, '.');
	size_t length = dot && !strcmp(dot, GMON_RECORD_SUFFIX) ? (size_t)(dot - record_path) :
								  strlen(record_path);

	return text_format("%.*s" GMON_BLOCK_FILE_SUFFIX, (int)length, record_path);
}

/*
 * Adds the blocks of a live record's second file.  One that is cut short there is in a buffer too.
 */
static void add_block_file(struct trace_file *file)
{
	uint64_t known_end = GMON_BLOCKS_START + file->process->chunks->trace.trace.block_file_size;
	struct stat status;

	close(file->fd);
	free(file->path);
	file->path = block_file_path_of(file->process->record->path);
	file->fd = open(file->path, O_RDONLY | O_NONBLOCK);
	if (file->fd < 0 || fstat(file->fd, &status)) {
		if (known_end > GMON_BLOCKS_START && !file->damage)
			file->damage = error_new(file->path, "%s, and it belongs with its record",
						 strerror(errno));
		return;
	}

	uint64_t end = add_blocks(file, GMON_BLOCKS_START, (uint64_t)status.st_size);

	if (end < known_end && !file->process->record->is_running)
		set_damage_at(file, end);
}

static int by_stream(const void *left, const void *right)
{
	const struct block_place *a = left, *b = right;

	ORDER_BY(a->stream, b->stream);
	ORDER_BY(a->sequence, b->sequence);
	ORDER_BY(!a->copy, !b->copy);
	ORDER_BY(a->offset, b->offset);
	return 0;
}

/* A thread's buffer is its last block: whatever follows was written after it was read. */
static void find_streams(struct trace_file *file)
{
	ARRAY_SORT(file->blocks, by_stream);
	FOR_EACH (place, file->blocks) {
		if (place == file->blocks.items || place->stream != place[-1].stream)
			ARRAY_PUSH(file->streams) = (struct stream){ file, place, 0 };

		struct stream *stream = &ARRAY_LAST(file->streams);

		if (!stream->length || !stream->items[stream->length - 1].copy)
			stream->length++;
	}
}

static bool is_same_record(const struct trace_file *file)
{
	struct gmon_record_header header;

	if (!read_at(file->fd, &header, sizeof(header), 0))
		return false;
	bytes_decode_words(&header, sizeof(header), file->process->record->big_endian);
	return header.check == file->process->record->header_check;
}

static struct trace_facts find_facts(const struct gmon_trace_chunk *chunk)
{
	return (struct trace_facts){
		.has_times = chunk->clock != GMON_TICKS_NONE,
		.has_wrapped = chunk->flags & GMON_TRACE_WRAPPED,
		.is_full = chunk->flags & GMON_TRACE_FULL,
		.was_unwritable = chunk->flags & GMON_TRACE_UNWRITABLE,
		.was_disturbed = chunk->flags & GMON_TRACE_DISTURBED,
		.has_lost_stack = chunk->flags & GMON_TRACE_LOST_STACK,
		.had_shared_storage = chunk->flags & GMON_TRACE_SHARED_STORAGE,
		.start_ns = chunk->start_ns,
		.start_ticks = chunk->start_ticks,
		.latest_ticks = chunk->latest_ticks,
		.tick_ns = ldexp((double)chunk->tick_length, -GMON_TICK_LENGTH_BITS),
		.inner_ticks = ldexp((double)chunk->inner_cost, -GMON_COST_BITS),
		.whole_ticks = ldexp((double)chunk->whole_cost, -GMON_COST_BITS),
		.call_ticks = ldexp((double)chunk->call_cost, -GMON_COST_BITS),
		.cost_factor =
			chunk->cost_factor ? ldexp((double)chunk->cost_factor, -GMON_COST_BITS) : 1,
		.size_limit = chunk->size_limit,
		.lost_calls = chunk->lost_calls,
	};
}

struct error *trace_file_open(struct trace_file *file, const struct process *process,
			      const struct symtab *symtab)
{
	const struct record *record = process->record;
	const struct trace_chunks *trace = &process->chunks->trace;

	*file = (struct trace_file){ process, find_facts(&trace->trace),
				     .path = xstrdup(record->path), .fd = -1 };
	FOR_EACH (item, trace->functions)
		ARRAY_PUSH(file->functions) = (struct traced_function){
			symtab_symbol_before(symtab,
					     pinned_in_symtab(symtab, process, item->address)),
			*item->name ? item->name : NULL,
		};
	if (!record->is_file)
		return error_advise(
			error_new(record->path,
				  "a trace cannot be read from a pipe or standard input"),
			"Save the record in a file, and name that.");
	file->fd = open(record->path, O_RDONLY | O_NONBLOCK);
	if (file->fd < 0 && errno != ENOENT)
		return error_advise(
			error_new(record->path, "%s", strerror(errno)),
			"Choose fewer processes, or raise the limit on open files with ulimit -n.");
	if (file->fd < 0 || !is_same_record(file))
		return error_advise(
			error_new(record->path,
				  "the record was removed or replaced while it was read"),
			"Try again.");
	if (record->is_live) {
		add_buffers(file);
		add_block_file(file);
	} else {
		uint64_t end = trace->blocks_offset + trace->blocks_size;
		uint64_t reached = add_blocks(file, trace->blocks_offset, end);

		if (reached != end)
			set_damage_at(file, reached);
	}
	find_streams(file);
	return NULL;
}

void trace_file_fini(struct trace_file *file)
{
	if (file->path && file->fd >= 0)
		close(file->fd);
	FOR_EACH (place, file->blocks)
		free(place->copy);
	free(file->functions.items);
	free(file->blocks.items);
	free(file->streams.items);
	free(file->path);
	error_free(file->damage);
}

static bool read_block(const struct trace_file *file, const struct block_place *place,
		       struct gmon_block *block)
{
	if (!read_at(file->fd, block, (size_t)place->size, place->offset) ||
	    !decode_header(file, block) || block->stream != place->stream ||
	    block->sequence != place->sequence || !is_sound(file, block) ||
	    sizeof(*block) + block->word_count * sizeof(uint32_t) != place->size)
		return false;
	decode_events(file, block);
	return gmon_block_sum((const uint32_t *)(block + 1), (size_t)block->word_count) ==
	       block->sum;
}

bool trace_file_read(struct trace_file *file, const struct block_place *place,
		     struct gmon_block *block)
{
	if (place->copy)
		return memcpy(block, place->copy, (size_t)place->size);
	if (read_block(file, place, block))
		return true;
	trace_file_set_damage(file, place);
	return false;
}
