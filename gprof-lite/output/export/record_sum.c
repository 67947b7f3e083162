/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/export/record_sum.h"

enum { WORD = sizeof(uint64_t) };

/* Without a printer it only adds up the size, which the header needs first. */
struct writer {
	struct printer *out;
	uint64_t size;
	ARRAY(uint8_t) content;
};

static void add(struct writer *writer, const void *bytes, size_t size)
{
	size_t end = writer->content.length + (size + WORD - 1) / WORD * WORD;

	if (!size)
		return;
	if (end > writer->content.capacity)
		ARRAY_RESERVE(writer->content, 2 * end);
	memset(writer->content.items + end - WORD, 0, WORD);
	memcpy(writer->content.items + writer->content.length, bytes, size);
	writer->content.length = end;
}

static void end_chunk(struct writer *writer, enum gmon_chunk_kind kind)
{
	size_t size = writer->content.length;
	struct gmon_chunk chunk = { .label = gmon_chunk_label(kind, size) };

	writer->size += sizeof(chunk) + size;
	writer->content.length = 0;
	if (!writer->out)
		return;
	chunk.check = gmon_check_words(gmon_check_words(0, &chunk.label, WORD),
				       writer->content.items, size);
	print_bytes(writer->out, &chunk, sizeof(chunk));
	if (size)
		print_bytes(writer->out, writer->content.items, size);
}

static void put_chunk(struct writer *writer, enum gmon_chunk_kind kind, const void *bytes,
		      size_t size)
{
	add(writer, bytes, size);
	end_chunk(writer, kind);
}

static void put_process(struct writer *writer, const struct process *process)
{
	uint64_t number = 0;

	put_chunk(writer, GMON_CHUNK_PROCESS, &process->chunk, sizeof(process->chunk));
	FOR_EACH (module, process->modules) {
		add(writer, &module->chunk, sizeof(module->chunk));
		put_chunk(writer, GMON_CHUNK_MODULE, module->path, strlen(module->path) + 1);
	}
	FOR_EACH (each, process->uncounted) {
		add(writer, &each->chunk, sizeof(each->chunk));
		put_chunk(writer, GMON_CHUNK_UNCOUNTED, each->ranges.items,
			  each->ranges.length * sizeof(*each->ranges.items));
	}
	FOR_EACH (thread, process->threads) {
		put_chunk(writer, GMON_CHUNK_THREAD, &thread->chunk, sizeof(thread->chunk));
		add(writer, &(struct gmon_arcs_chunk){ .thread = ++number },
		    sizeof(struct gmon_arcs_chunk));
		FOR_EACH (arc, thread->arcs)
			add(writer, &(struct gmon_slot){ arc->callee, arc->caller, arc->count, 0 },
			    sizeof(struct gmon_slot));
		end_chunk(writer, GMON_CHUNK_ARCS);
	}
	put_chunk(writer, GMON_CHUNK_NODES, process->nodes.items,
		  process->nodes.length * sizeof(*process->nodes.items));
	put_chunk(writer, GMON_CHUNK_TIMES, process->times.items, process->times.length * WORD);
}

static void put_runs(struct writer *writer, const struct runs *runs)
{
	FOR_EACH_PROCESS (process, *runs)
		put_process(writer, process);
	end_chunk(writer, GMON_CHUNK_END);
}

void record_sum_write(struct printer *out, const struct runs *runs, uint64_t profile_id)
{
	struct gmon_record_header header = gmon_record_header(
		GMON_FORM_SUM, runs->symtab->object->target.address_size, profile_id);
	struct writer writer = { .size = sizeof(header) };

	put_runs(&writer, runs);
	header.size = writer.size;
	print_bytes(out, &header, sizeof(header));
	writer.out = out;
	put_runs(&writer, runs);
	free(writer.content.items);
}
