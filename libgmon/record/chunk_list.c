/* SPDX-License-Identifier: MIT */
#include "record/chunk_list.h"

#include "record/chunks.h"
#include "record/record_lock.h"

struct growth {
	struct gmon_chunk_list *list;
	size_t index;
};

void *gmon_chunk_list_peek(const struct gmon_chunk_list *list, size_t index)
{
	size_t per_piece = GMON_PIECE_SIZE / list->item_size;

	return index / per_piece < list->piece_count ?
		       list->pieces[index / per_piece] + index % per_piece * list->item_size :
		       NULL;
}

static void grow(void *argument)
{
	const struct growth *growth = argument;
	struct gmon_chunk_list *list = growth->list;

	while (!gmon_chunk_list_peek(list, growth->index)) {
		char *piece = gmon_chunks_add(list->kind, NULL, 0, GMON_PIECE_SIZE);

		if (!piece)
			return;
		list->pieces[list->piece_count] = piece;
		list->piece_count++;
	}
}

void *gmon_chunk_list_item(struct gmon_chunk_list *list, size_t index)
{
	if (!gmon_chunk_list_peek(list, index))
		gmon_with_record_lock(grow, &(struct growth){ list, index });
	return gmon_chunk_list_peek(list, index);
}
