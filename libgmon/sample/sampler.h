/* SPDX-License-Identifier: MIT */
/* The collector that samples stacks by CPU time.  It also fills the host's profil buffer. */
#ifndef GMON_SAMPLE_SAMPLER_H
#define GMON_SAMPLE_SAMPLER_H

#include "os/copies.h"
#include "record/collector.h"

extern GMON_HIDDEN const struct gmon_collector gmon_sampler;

/* As profil(3), which works with or without an open profile. */
void gmon_sampler_set_profil(const struct gmon_profil_buffer *buffer);

#endif
