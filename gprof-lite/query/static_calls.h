/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the direct calls that the code has, whether or not they ran. */
#ifndef QUERY_STATIC_CALLS_H
#define QUERY_STATIC_CALLS_H

#include "query/costs.h"

/* Adds them with counts of 0.  Returns whether the code has any. */
bool costs_add_static_calls(struct costs *costs, struct notes *notes);

#endif
