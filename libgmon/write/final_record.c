/* SPDX-License-Identifier: MIT */
#include "write/final_record.h"

#include <string.h>

#include "common/format/trace.h"
#include "record/chunks.h"
#include "record/collector.h"

static struct gmon_file_writer writer;
static uint64_t written;

/* Other threads may still be changing a live chunk, so it is copied here before it is checked. */
static uint64_t copy[GMON_LARGEST_FINAL_CHUNK / sizeof(uint64_t)];

void gmon_final_record_add(enum gmon_chunk_kind kind, const void *content, size_t size)
{
	struct gmon_chunk chunk = { .label = gmon_chunk_label(kind, size) };

	chunk.check = gmon_check_words(gmon_check_words(0, &chunk.label, sizeof(chunk.label)),
				       content, size);
	gmon_file_writer_put(&writer, &chunk, sizeof(chunk));
	gmon_file_writer_put(&writer, content, size);
	written += sizeof(chunk) + size;
}

static void add_zeros(enum gmon_chunk_kind kind, size_t size)
{
	while (size) {
		size_t piece = size < sizeof(copy) ? size : sizeof(copy);

		memset(copy, 0, piece);
		gmon_final_record_add(kind, copy, piece);
		size -= piece;
	}
}

/* The copying of all chunks of one kind. */
struct pass {
	enum gmon_chunk_kind kind;
	size_t item_size; /* of a list; or 0 */
	size_t withheld; /* the size of unused items, to be written if a used one follows */
};

static size_t size_in_use(const uint64_t *words, size_t size, size_t item_size)
{
	while (size && !words[size / sizeof(*words) - 1])
		size -= sizeof(*words);
	return (size + item_size - 1) / item_size * item_size;
}

static void copy_chunk(void *content, size_t size, void *argument)
{
	struct pass *pass = argument;
	size_t whole = pass->item_size ? size - size % pass->item_size : size;
	size_t used = pass->item_size ? size_in_use(content, whole, pass->item_size) : size;

	if (used && used <= sizeof(copy)) {
		add_zeros(pass->kind, pass->withheld);
		pass->withheld = 0;
		memcpy(copy, content, used);
		gmon_final_record_add(pass->kind, copy, used);
	}
	pass->withheld += whole - used;
}

void gmon_final_record_copy_list(enum gmon_chunk_kind kind, size_t item_size)
{
	gmon_chunks_visit(kind, copy_chunk, &(struct pass){ kind, item_size, 0 });
}

void gmon_final_record_copy(enum gmon_chunk_kind kind)
{
	gmon_final_record_copy_list(kind, 0);
}

/* The blocks are one chunk.  A filler brings it to the place that they have in their own file. */
static void add_blocks(const struct gmon_block_source *blocks)
{
	uint64_t end = GMON_BLOCKS_START, label_offset = end - sizeof(struct gmon_chunk);

	add_zeros(GMON_CHUNK_FILLER, (size_t)(label_offset - written) - sizeof(struct gmon_chunk));
	if (!gmon_file_writer_seek(&writer, label_offset))
		writer.error = blocks->write(writer.fd, &end);

	struct gmon_chunk chunk = { .label = gmon_chunk_label(GMON_CHUNK_BLOCKS,
							      end - GMON_BLOCKS_START) };

	chunk.check = gmon_check_words(0, &chunk.label, sizeof(chunk.label));
	gmon_file_writer_put(&writer, &chunk, sizeof(chunk));
	gmon_file_writer_seek(&writer, end);
	written = end;
}

int gmon_final_record_write(int fd, uint64_t profile_id, const struct gmon_block_source *blocks)
{
	struct gmon_record_header header = gmon_record_header(GMON_FORM_SEALED, sizeof(void *),
							      profile_id);

	gmon_file_writer_init(&writer, fd);
	gmon_file_writer_put(&writer, &header, sizeof(header));
	written = sizeof(header);
	gmon_final_record_copy(GMON_CHUNK_PROCESS);
	if (blocks)
		add_blocks(blocks);
	gmon_final_record_copy(GMON_CHUNK_MODULE);
	gmon_final_record_copy(GMON_CHUNK_NAMES);
	gmon_final_record_copy(GMON_CHUNK_THREAD);
	GMON_TELL_COLLECTORS(write, ());
	gmon_final_record_add(GMON_CHUNK_END, copy, 0);

	header.size = written;
	gmon_file_writer_seek(&writer, 0);
	gmon_file_writer_put(&writer, &header, sizeof(header));
	return gmon_file_writer_seek(&writer, 0);
}
