/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lets the names that a record has kept stand in for a module whose file is gone. */
#ifndef LOAD_KEPT_NAMES_H
#define LOAD_KEPT_NAMES_H

#include "model/process.h"

/* It has no code and no debug information.  The caller owns it, and it borrows from the record. */
struct object kept_names_as_object(const struct mapping *mapping, const struct kept_names *names,
				   struct target target);

#endif
