/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a profile, with counts of any size, as a file that GNU gprof reads. */
#ifndef OUTPUT_EXPORT_PROFILE_FILE_H
#define OUTPUT_EXPORT_PROFILE_FILE_H

#include "input/classic_file.h"
#include "output/printer.h"

/* In the profile's format, which is the tagged one or that of 4.4BSD. */
struct error *profile_file_write(struct printer *out, const struct classic_file *file,
				 struct target target);

#endif
