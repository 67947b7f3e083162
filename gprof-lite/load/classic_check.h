/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides whether a classic file may be read with the executable, and at which addresses. */
#ifndef LOAD_CLASSIC_CHECK_H
#define LOAD_CLASSIC_CHECK_H

#include "load/settings.h"

/*
 * Moves the file to link-time addresses if it has run-time ones, and notes whatever makes its
 * figures less sure.  Sets the flag if it is taken only by force, or is not as libgmon wrote it.
 */
struct error *classic_check(const struct symtab *symtab, struct classic_file *file,
			    const struct load_settings *settings, bool *is_doubtful,
			    struct notes *notes);

#endif
