/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The formats of 4.4BSD and older, which MinGW and Cygwin write too. */
#ifndef INPUT_BSD_H
#define INPUT_BSD_H

#include "input/cursor.h"

enum { BSD44_VERSION = 0x00051879, BSD44_SPARE_SIZE = 12 };

/* These look at the start of a file, and do not move on. */
bool bsd_has_version(struct cursor *cursor, struct target target);
bool bsd_header_is_plausible(struct cursor *cursor);

struct error *bsd_read(struct cursor *cursor, struct classic_file *file);

#endif
