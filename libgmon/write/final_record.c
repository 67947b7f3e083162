/* SPDX-License-Identifier: MIT */
#include "write/final_record.h"

#include "base/file_writer.h"
#include "os/file.h"
#include "record/chunks.h"
#include "trace/events/block_file.h"
#include "trace/events/blocks.h"
#include "trace/process/process_trace.h"

static struct gmon_file_writer writer;
static uint64_t written;

/* Other threads may still be changing the original, so the check is of a copy. */
static union {
	struct {
		struct gmon_arcs_chunk start;
		struct gmon_slot slots[480];
	} arcs;
	uint64_t words[GMON_FILE_WRITER_SIZE / sizeof(uint64_t)];
} copy;

static void put_copy(enum gmon_chunk_kind kind, size_t size)
{
	struct gmon_chunk chunk = { .label = gmon_chunk_label(kind, size) };

	chunk.check = gmon_check_words(gmon_check_words(0, &chunk.label, sizeof(chunk.label)),
				       &copy, size);
	gmon_file_writer_put(&writer, &chunk, sizeof(chunk));
	gmon_file_writer_put(&writer, &copy, size);
	written += sizeof(chunk) + size;
}

struct pass {
	enum gmon_chunk_kind kind;
	size_t item_size; /* of a list, whose empty end is left out; or 0 */
	size_t withheld; /* zeros that belong before whatever comes next */
};

static void put_withheld(struct pass *pass)
{
	while (pass->withheld) {
		size_t size = pass->withheld < sizeof(copy) ? pass->withheld : sizeof(copy);

		memset(&copy, 0, size);
		put_copy(pass->kind, size);
		pass->withheld -= size;
	}
}

static size_t size_in_use(const uint64_t *words, size_t size, size_t item_size)
{
	while (size && !words[size / sizeof(*words) - 1])
		size -= sizeof(*words);
	return (size + item_size - 1) / item_size * item_size;
}

static void put_chunk(void *content, size_t size, void *argument)
{
	struct pass *pass = argument;
	size_t whole = pass->item_size ? size - size % pass->item_size : size;
	size_t used = pass->item_size ? size_in_use(content, whole, pass->item_size) : size;

	if (used && used <= sizeof(copy)) {
		put_withheld(pass);
		memcpy(&copy, content, used);
		put_copy(pass->kind, used);
	}
	pass->withheld += whole - used;
}

static void put_arcs(void *content, size_t size, void *unused)
{
	const struct gmon_arcs_chunk *table = content;
	const struct gmon_slot *slots = (const void *)(table + 1);
	size_t count = (size - sizeof(*table)) / sizeof(*slots), used = 0;

	(void)unused;
	copy.arcs.start = (struct gmon_arcs_chunk){ .thread = table->thread };
	for (size_t i = 0; i < count; i++) {
		uint64_t calls = gmon_slot_calls(&slots[i]);

		if (calls)
			copy.arcs.slots[used++] = (struct gmon_slot){ slots[i].address,
								      slots[i].caller, calls, 0 };
		if (used == sizeof(copy.arcs.slots) / sizeof(*slots) || (used && i + 1 == count)) {
			put_copy(GMON_CHUNK_ARCS, sizeof(*table) + used * sizeof(*slots));
			used = 0;
		}
	}
}

static void put_all(enum gmon_chunk_kind kind, size_t item_size)
{
	gmon_chunks_visit(kind, put_chunk, &(struct pass){ kind, item_size, 0 });
}

static void put_buffer(void *content, size_t size, void *end)
{
	const struct gmon_block *block = size >= GMON_BLOCK_SIZE ? gmon_blocks_copy(content) : NULL;

	if (!block || writer.error)
		return;
	writer.error = gmon_write_at(writer.fd, *(uint64_t *)end, block, (size_t)block->size);
	*(uint64_t *)end += block->size;
}

/* The blocks come early, at the place that they have in the spool. */
static void put_blocks(void)
{
	size_t filler_size = GMON_SPOOL_START - (size_t)written - 2 * sizeof(struct gmon_chunk);
	uint64_t end = GMON_SPOOL_START, label_offset = end - sizeof(struct gmon_chunk);

	memset(&copy, 0, filler_size);
	put_copy(GMON_CHUNK_FILLER, filler_size);
	if (!gmon_file_writer_seek(&writer, end))
		writer.error = gmon_block_file_fill(writer.fd, &end);
	gmon_chunks_visit(GMON_CHUNK_BUFFER, put_buffer, &end);

	struct gmon_chunk chunk = { .label = gmon_chunk_label(GMON_CHUNK_BLOCKS,
							      end - GMON_SPOOL_START) };

	chunk.check = gmon_check_words(0, &chunk.label, sizeof(chunk.label));
	gmon_file_writer_seek(&writer, label_offset);
	gmon_file_writer_put(&writer, &chunk, sizeof(chunk));
	gmon_file_writer_seek(&writer, end);
	written = end;
}

int gmon_final_record_write(int fd, uint64_t profile_id)
{
	struct gmon_record_header header = gmon_record_header(GMON_FORM_SEALED, sizeof(void *),
							      profile_id);

	gmon_file_writer_init(&writer, fd);
	gmon_file_writer_put(&writer, &header, sizeof(header));
	written = sizeof(header);
	put_all(GMON_CHUNK_PROCESS, 0);
	if (gmon_trace)
		put_blocks();
	put_all(GMON_CHUNK_MODULE, 0);
	put_all(GMON_CHUNK_UNCOUNTED, 0);
	put_all(GMON_CHUNK_THREAD, 0);
	gmon_chunks_visit(GMON_CHUNK_ARCS, put_arcs, NULL);
	put_all(GMON_CHUNK_NODES, sizeof(struct gmon_node));
	put_all(GMON_CHUNK_TIMES, sizeof(uint64_t));
	put_all(GMON_CHUNK_TRACE, 0);
	put_all(GMON_CHUNK_FUNCTIONS, sizeof(struct gmon_function_item));
	put_copy(GMON_CHUNK_END, 0);
	header.size = written;
	gmon_file_writer_seek(&writer, 0);
	gmon_file_writer_put(&writer, &header, sizeof(header));
	return gmon_file_writer_seek(&writer, 0);
}
