/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/export/record_sum.h"

#include "common/format/uncounted.h"
#include "input/record_chunks.h"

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

static void put_uncounted(struct writer *writer, const struct uncounted_code *code)
{
	struct gmon_uncounted_chunk chunk = { code->mapping, code->reason };

	add(writer, &chunk, sizeof(chunk));
	FOR_EACH (range, code->ranges)
		add(writer,
		    &(struct gmon_uncounted_range){ range->low, range->high, range->reason },
		    sizeof(struct gmon_uncounted_range));
	end_chunk(writer, GMON_CHUNK_UNCOUNTED);
}

static void put_names(struct writer *writer, uint64_t module, const struct kept_names *names)
{
	struct gmon_names_chunk chunk = { module, names->has_only_exports };

	add(writer, &chunk, sizeof(chunk));
	FOR_EACH (symbol, *names) {
		add(writer,
		    &(struct gmon_name_item){ symbol->address, symbol->size, symbol->is_global },
		    sizeof(struct gmon_name_item));
		add(writer, symbol->name, strlen(symbol->name) + 1);
	}
	end_chunk(writer, GMON_CHUNK_NAMES);
}

static void put_process(struct writer *writer, const struct process *process)
{
	const struct process_chunks *chunks = process->chunks;
	uint64_t number = 0;

	put_chunk(writer, GMON_CHUNK_PROCESS, &chunks->process, sizeof(chunks->process));
	for (size_t i = 0; i < chunks->modules.length; i++) {
		const char *path = process->mappings.items[i].path;

		add(writer, &chunks->modules.items[i], sizeof(*chunks->modules.items));
		put_chunk(writer, GMON_CHUNK_MODULE, path, strlen(path) + 1);
		if (process->mappings.items[i].names.length)
			put_names(writer, i + 1, &process->mappings.items[i].names);
	}
	FOR_EACH (code, process->uncounted)
		put_uncounted(writer, code);
	FOR_EACH (thread, chunks->threads) {
		put_chunk(writer, GMON_CHUNK_THREAD, &thread->thread, sizeof(thread->thread));
		add(writer, &(struct gmon_arcs_chunk){ .thread = ++number },
		    sizeof(struct gmon_arcs_chunk));
		FOR_EACH (arc, thread->arcs)
			add(writer, &(struct gmon_slot){ arc->callee, arc->caller, arc->count, 0 },
			    sizeof(struct gmon_slot));
		end_chunk(writer, GMON_CHUNK_ARCS);
	}
	put_chunk(writer, GMON_CHUNK_NODES, chunks->nodes.items,
		  chunks->nodes.length * sizeof(*chunks->nodes.items));
	put_chunk(writer, GMON_CHUNK_TIMES, chunks->times.items, chunks->times.length * WORD);
}

static void put_processes(struct writer *writer, const struct profile *profile)
{
	FOR_EACH_PROCESS (process, *profile)
		put_process(writer, process);
	end_chunk(writer, GMON_CHUNK_END);
}

void record_sum_write(struct printer *out, const struct profile *profile, uint64_t profile_id)
{
	struct gmon_record_header header = gmon_record_header(
		GMON_FORM_SUM, profile->symtab->object->target.address_size, profile_id);
	struct writer writer = { .size = sizeof(header) };

	put_processes(&writer, profile);
	header.size = writer.size;
	print_bytes(out, &header, sizeof(header));
	writer.out = out;
	put_processes(&writer, profile);
	free(writer.content.items);
}
