/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The decoders of classic files, one to a source file.  read.c chooses among them. */
#ifndef INPUT_CLASSIC_FORMATS_H
#define INPUT_CLASSIC_FORMATS_H

#include "input/cursor.h"

enum { BSD44_VERSION = 0x00051879, BSD44_SPARE_SIZE = 12, LD_PROFILE_VERSION = 0x1ffff };

/* For these the cursor is at the start of the file.  A tagged one begins with the magic. */
struct error *tagged_read(struct cursor *cursor, struct classic_file *file);
struct error *bsd_read(struct cursor *cursor, struct classic_file *file);
struct error *mon_out_read(struct cursor *cursor, struct classic_file *file);

/* The cursor is after the header, which is that of the tagged format. */
struct error *ld_profile_read(struct cursor *cursor, struct classic_file *file);

/* From the header alone, so the content is never found intact. */
struct stamp tagged_peek_stamp(struct cursor *cursor);

/* These look at the start of a file, and do not move on. */
bool bsd_has_version(struct cursor *cursor, struct target target);
bool bsd_header_is_plausible(struct cursor *cursor);

#endif
