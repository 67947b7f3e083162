/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes a record, live or sealed, as gmon.rec(5) describes it. */
#ifndef INPUT_RECORD_FILE_H
#define INPUT_RECORD_FILE_H

#include "input/cursor.h"
#include "input/record_chunks.h"

enum record_extent { RECORD_WHOLE, RECORD_FIRST_PROCESS_CHUNK };

/* Damage after the start is no error; the recording tells of it. */
struct error *record_read(struct cursor *cursor, enum record_extent extent, struct recording **out);

/* Whether its process has since unloaded a module, which may have torn what was read. */
bool record_has_moved_on(const struct cursor *cursor, const struct recording *recording);

#endif
