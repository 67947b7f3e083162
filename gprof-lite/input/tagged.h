/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tagged format, which glibc and libgmon write; see gmon.out(5). */
#ifndef INPUT_TAGGED_H
#define INPUT_TAGGED_H

#include "input/cursor.h"

/* The cursor is at the start of a file that begins with the magic. */
struct error *tagged_read(struct cursor *cursor, struct classic_file *file);

/* From the header alone, so the content is never found intact. */
struct stamp tagged_peek_stamp(struct cursor *cursor);

#endif
