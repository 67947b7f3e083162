/* SPDX-License-Identifier: MIT */
/* The empty functions whose calls the calibration times.  Each CPU's folder defines them. */
#ifndef GMON_TRACE_EVENTS_PROBES_H
#define GMON_TRACE_EVENTS_PROBES_H

#include "trace/sites/site.h"

typedef void gmon_probe(void);

/* This one has no hooks. */
GMON_HIDDEN gmon_probe gmon_probe_plain;

gmon_probe *gmon_probe_for(enum gmon_site_kind hook);

#endif
