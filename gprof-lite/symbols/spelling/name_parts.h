/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A name as a tree of parts that can be left out.  The first part is what always stays: of
 * "int ns::Box<long>::get(char) const", that is "ns::Box::get".
 */
#ifndef SYMBOLS_SPELLING_NAME_PARTS_H
#define SYMBOLS_SPELLING_NAME_PARTS_H

#include <stdint.h>

#include "symbols/spelling/name_tokens.h"

enum name_part_kind {
	PART_BARE_NAME,
	PART_ARGUMENT, /* of a template */
	PART_END_OF_ARGUMENTS, /* has no text, but tells a list from a longer one */
	PART_PARAMETERS, /* the whole list, with const and the like */
	PART_RETURN_TYPE,
	PART_DECORATION, /* one token of that kind, or a clone's */
};

/* What says the most to a reader comes first. */
enum name_part_rank { RANK_TYPES, RANK_DECORATIONS, RANK_RETURN_TYPE, RANK_COUNT };

struct name_part {
	enum name_part_kind kind;
	enum name_part_rank rank; /* never before that of the part around it */
	size_t outer, previous; /* positions of parts; only a later argument has a previous one */
	uint64_t place, text; /* hashes of where it stands, and of its text without inner parts */
	size_t length; /* of that text */
	bool has_arguments;
	bool is_blank; /* an argument that is written as _ */
	bool is_shown; /* for the user of the tree to set */
};

/* The parts are in the order of their starts. */
struct name_parts {
	struct name_part *items;
	size_t length, capacity;
	char *name;
	struct tokens tokens;
	size_t *owners; /* the part of each token */
	size_t parameters; /* the function's own, or 0 */
};

/* Takes any text. */
void name_parts_init(struct name_parts *parts, const char *name, size_t length);
void name_parts_fini(struct name_parts *parts);

/* The bare name with the shown parts, and those that they need; for the caller to free. */
char *name_parts_spell(struct name_parts *parts);

#endif
