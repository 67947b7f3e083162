/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a profile file of whatever format it turns out to have. */
#ifndef INPUT_LOAD_H
#define INPUT_LOAD_H

#include "base/error.h"
#include "input/profile.h"
#include "input/sniff.h"

/* The profile is empty, and is the caller's to finish whatever the result. */
struct error *profile_load(struct profile *profile, const char *path, struct target target,
			   enum profile_format format);

/* For a file that is not a profile, or cannot be read, as well. */
const struct file_type *file_type_of(const char *path);

#endif
