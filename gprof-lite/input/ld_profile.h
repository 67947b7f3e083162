/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What glibc's loader writes about one shared library under LD_PROFILE. */
#ifndef INPUT_LD_PROFILE_H
#define INPUT_LD_PROFILE_H

#include "input/cursor.h"

enum { LD_PROFILE_VERSION = 0x1ffff };

/* The cursor is after the header, which is that of the tagged format. */
struct error *ld_profile_read(struct cursor *cursor, struct classic_file *file);

#endif
