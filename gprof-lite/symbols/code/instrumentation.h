/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an executable shows of how it was built for profiling. */
#ifndef SYMBOLS_CODE_INSTRUMENTATION_H
#define SYMBOLS_CODE_INSTRUMENTATION_H

#include "symbols/object.h"

/* Whether the flag was on the link step, or the program starts a profile itself. */
bool object_starts_profile(const struct object *object);

/* Whether the program's own code gives the runtime a range of addresses. */
bool object_chooses_range(const struct object *object);

bool object_starts_threads(const struct object *object);

/* Whether the flag was on any compile step. */
bool object_counts_calls(const struct object *object);

bool object_names_functions(const struct object *object);

/* Whether compilers count calls by calling a function of this name. */
bool is_hook(const char *name);

/* Whether a function of this name is glibc's cost of counting calls. */
bool is_counting_function(const char *name);

#endif
