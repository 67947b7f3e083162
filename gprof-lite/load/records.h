/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds what the records hold to the profile that lists them. */
#ifndef LOAD_RECORDS_H
#define LOAD_RECORDS_H

#include "model/profile.h"

/* All their modules are in the symbol table.  See process_add_to_profile for the flag. */
void records_add_to_profile(struct profile *profile, bool keeps_chunks);

#endif
