/* SPDX-License-Identifier: MIT */
/* A list in the record that grows by chunks, and whose items never move. */
#ifndef GMON_RECORD_CHUNK_LIST_H
#define GMON_RECORD_CHUNK_LIST_H

#include "common/format/record.h"

/* With its header and the padding after it, a piece takes 8 KB. */
enum { GMON_PIECE_SIZE = 8192 - sizeof(struct gmon_chunk) };

#define GMON_PIECES_FOR(count, type) ((count) / (GMON_PIECE_SIZE / sizeof(type)) + 1)

struct gmon_chunk_list {
	enum gmon_chunk_kind kind;
	size_t item_size;
	char *_Atomic *pieces; /* enough for the most items that it will have */
	_Atomic size_t piece_count;
};

/* An item starts as zeros.  NULL when memory runs out. */
void *gmon_chunk_list_item(struct gmon_chunk_list *list, size_t index);

/* NULL if the list has not come that far. */
void *gmon_chunk_list_peek(const struct gmon_chunk_list *list, size_t index);

#endif
