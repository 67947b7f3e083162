/* SPDX-License-Identifier: GPL-3.0-or-later */
/* libiberty's demangler, for names of any real length, and within bounds for all others. */
#ifndef SYMBOLS_SPELLING_DEMANGLE_H
#define SYMBOLS_SPELLING_DEMANGLE_H

#include <stdbool.h>

/* For the caller to free.  NULL if the name is not mangled, or is beyond the bounds. */
char *demangle(const char *mangled, bool with_parameters);

#endif
