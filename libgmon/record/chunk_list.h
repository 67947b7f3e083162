/* SPDX-License-Identifier: MIT */
/* A list in the record that grows by chunks, and whose items never move. */
#ifndef GMON_RECORD_CHUNK_LIST_H
#define GMON_RECORD_CHUNK_LIST_H

#include "common/format/record.h"

/* A piece is the content of one chunk of a list.  With its header, it takes 8 KB. */
enum { GMON_PIECE_SIZE = 8192 - sizeof(struct gmon_chunk) };

#define GMON_PIECES_FOR(count, type) ((count) / (GMON_PIECE_SIZE / sizeof(type)) + 1)

struct gmon_chunk_list {
	enum gmon_chunk_kind kind;
	size_t item_size;
	char *_Atomic *pieces; /* enough for the most items that it will have */
	_Atomic size_t piece_count;
};

/* Returns the item, which starts as zeros, growing the list if need be.  NULL if that fails. */
void *gmon_chunk_list_item(struct gmon_chunk_list *list, size_t index);

/* The same without growing: NULL if the list is too short. */
void *gmon_chunk_list_peek(const struct gmon_chunk_list *list, size_t index);

#endif
