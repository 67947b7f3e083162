/* SPDX-License-Identifier: MIT */
/* The collector that samples stacks by CPU time.  It also fills the host's profil buffer. */
#ifndef GMON_SAMPLE_SAMPLER_H
#define GMON_SAMPLE_SAMPLER_H

#include "record/collector.h"

extern GMON_HIDDEN const struct gmon_collector gmon_sampler;

/* Needs both locks.  Takes a struct gmon_profil_buffer, with or without an open profile. */
void gmon_sampler_set_profil(void *buffer);

#endif
