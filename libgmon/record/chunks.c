/* SPDX-License-Identifier: MIT */
#include "record/chunks.h"

#include "os/arena.h"
#include "os/memory.h"
#include "record/live_file.h"
#include "record/loss_message.h"

enum {
	ALIGNMENT = 64,
	REGION_UNIT = 64 * 1024, /* a whole number of pages on every CPU */
	LARGEST_STEP = 4 << 20, /* writing more at once would stall the host */
};

/* One mapping.  Regions follow each other in the live file, and no chunk lies in two of them. */
struct region {
	struct region *_Atomic next;
	char *start;
	size_t size, used;
	uint64_t offset;
};

static struct region *_Atomic first;
static struct region *last;

/*
 * Ends the used part with a chunk.  Its label comes last, since the process may die at any point.
 */
static void publish(enum gmon_chunk_kind kind, size_t whole_size)
{
	struct gmon_chunk *chunk = (void *)(last->start + last->used);
	struct gmon_record_header *header = (void *)first->start;
	uint64_t label = gmon_chunk_label(kind, whole_size - sizeof(*chunk));

	chunk->check = gmon_check_words(0, &label, sizeof(label));
	__atomic_store_n(&chunk->label, label, __ATOMIC_RELEASE);
	last->used += whole_size;
	__atomic_store_n(&header->size, last->offset + last->used, __ATOMIC_RELEASE);
}

static bool add_region(size_t needed)
{
	uint64_t offset = last ? last->offset + last->size : 0;
	size_t step = offset / 2 < LARGEST_STEP ? (size_t)offset / 2 : LARGEST_STEP;
	size_t size = gmon_round_up(sizeof(struct gmon_record_header) + needed + step, REGION_UNIT);
	char *start = gmon_pages_map(size);
	struct region *region = start ? gmon_arena_new(sizeof(*region)) : NULL;

	if (!region) {
		if (start)
			gmon_pages_unmap(start, size);
		gmon_loss_of_memory(last != NULL);
		return false;
	}
	*region = (struct region){ .start = start, .size = size, .offset = offset };
	if (last) {
		/* Listed first, so that a child that is forked now knows to let go of it. */
		last->next = region;
		gmon_live_file_extend(start, size, offset);
		if (last->used < last->size)
			publish(GMON_CHUNK_FILLER, last->size - last->used);
	} else {
		*(struct gmon_record_header *)(void *)start = gmon_record_header(GMON_FORM_LIVE,
										 sizeof(void *), 0);
		region->used = sizeof(struct gmon_record_header);
		first = region;
	}
	last = region;
	return true;
}

void *gmon_chunks_add(enum gmon_chunk_kind kind, const void *start, size_t start_size, size_t size)
{
	size_t whole_size = gmon_round_up(sizeof(struct gmon_chunk) + size, ALIGNMENT);

	if ((!last || whole_size > last->size - last->used) && !add_region(whole_size))
		return NULL;

	char *content = last->start + last->used + sizeof(struct gmon_chunk);

	if (start_size)
		memcpy(content, start, start_size);
	publish(kind, whole_size);
	return content;
}

void gmon_chunks_persist(void)
{
	if (!first)
		return;
	gmon_live_file_create(first->start, first->size);
	for (const struct region *region = first->next; region; region = region->next)
		gmon_live_file_extend(region->start, region->size, region->offset);
}

void gmon_chunks_visit(enum gmon_chunk_kind kind, gmon_chunk_visitor *visit, void *argument)
{
	size_t at = sizeof(struct gmon_record_header);

	for (const struct region *region = first; region; region = region->next, at = 0)
		while (at < region->used) {
			struct gmon_chunk *chunk = (void *)(region->start + at);
			uint64_t size = chunk->label >> GMON_KIND_BITS;

			/* Only another writer of the file can have made a size so wrong. */
			if (size > region->used - at - sizeof(*chunk))
				break;
			if (chunk->label == gmon_chunk_label(kind, size))
				visit(chunk + 1, (size_t)size, argument);
			at += sizeof(*chunk) + (size_t)size;
		}
}

/*
 * The regions become zeros and are not unmapped.  A signal handler may have forked in the middle of
 * a hook, which will go on to write there.
 */
void gmon_chunks_abandon(void)
{
	for (const struct region *region = first; region; region = region->next)
		gmon_pages_replace(region->start, region->size);
	first = NULL;
	last = NULL;
	gmon_live_file_forget();
}
