/* SPDX-License-Identifier: MIT */
/* Works out a new site's function, frame and number, and whether it is chosen.  Needs the record
 * lock. */
#ifndef GMON_TRACE_SITES_SITE_FACTS_H
#define GMON_TRACE_SITES_SITE_FACTS_H

#include "record/modules.h"
#include "trace/sites/sites.h"

/* It has its address, kind and any function that its hook was told.  The module may be NULL. */
void gmon_site_describe(struct gmon_site *site, struct gmon_module *module);

/* Warns of each name in the settings that no traced function or module has had. */
void gmon_sites_report_unmatched(void);

/* For the child of a fork. */
void gmon_site_facts_forget(void);

#endif
