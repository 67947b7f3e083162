/* SPDX-License-Identifier: MIT */
/*
 * The name of the profile, from a pattern such as "%e.%p.out".  Everything but
 * the process id is filled in at once, because the host may later change its
 * environment; the id is not, because the host may fork.
 */
#ifndef GMON_SETTINGS_PATTERN_H
#define GMON_SETTINGS_PATTERN_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define GMON_USUAL_PROFILE "gmon.out"

struct gmon_pattern {
	char text[PATH_MAX]; /* a NUL wherever the process id goes */
	size_t length;
};

/* These return NULL, or what is wrong; the pattern is then not usable. */
const char *gmon_pattern_parse(struct gmon_pattern *pattern, const char *text, const char *program);
const char *gmon_pattern_from_prefix(struct gmon_pattern *pattern, const char *prefix);

/*
 * With make_unique, a pattern that lacks the id gets ".PID" after it.  Fails
 * when the path does not fit.
 */
bool gmon_pattern_expand(const struct gmon_pattern *pattern, int pid, bool make_unique,
			 char path[PATH_MAX]);

#endif
