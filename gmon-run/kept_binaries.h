/* SPDX-License-Identifier: MIT */
/* Copies the user's programs and libraries into a run's directory, so that it outlasts a rebuild.
 */
#ifndef GMON_RUN_KEPT_BINARIES_H
#define GMON_RUN_KEPT_BINARIES_H

#include "base/text.h"

/* The run is still good without the copies, so a failure is silent. */
void binaries_keep(const char *directory, const struct texts *records);

#endif
