/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out what no record says alone: which programs ended by exec, and when each run ended. */
#ifndef LOAD_ENDINGS_H
#define LOAD_ENDINGS_H

#include "model/profile.h"

/* For a profile that has all its processes. */
void endings_complete(struct profile *profile);

#endif
